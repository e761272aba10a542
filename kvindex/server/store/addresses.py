"""From the URL that --database gives, as `psql` would take it, to what SQLAlchemy and pg8000 need."""

import ssl
from pathlib import Path
from typing import Any

from sqlalchemy import URL, make_url
from sqlalchemy.exc import ArgumentError

from kvindex.base.errors import InputError
from kvindex.base.files import reading

_DRIVERS = {"sqlite": "sqlite", "postgresql": "postgresql+pg8000", "postgres": "postgresql+pg8000"}
_URLS = "Give sqlite:///FILE or postgresql://USER:PASSWORD@HOST/NAME."
_OPTIONS = ("host", "sslmode", "sslrootcert")
_UNVERIFIED = {"disable": False, "prefer": None, "require": True}
_VERIFIED = ("verify-ca", "verify-full")


def parse_address(given: str) -> tuple[URL, dict[str, Any]]:
    """The URL, and further arguments for the driver."""
    try:
        url = make_url(given)
    except (ArgumentError, ValueError):
        raise InputError("--database", "this is not a database URL", _URLS) from None
    plain = url.set(drivername=_DRIVERS.get(url.get_backend_name()), query={})
    if url.get_backend_name() not in _DRIVERS or url.database in (None, "", ":memory:"):
        raise InputError(plain, "this is no SQLite file or PostgreSQL database", _URLS)
    if unknown := [name for name in url.query if name not in _OPTIONS or plain.drivername == "sqlite"]:
        raise InputError(plain, f"the option {unknown[0]!r} is unknown", f"PostgreSQL takes {', '.join(_OPTIONS)}.")
    if plain.drivername == "sqlite":
        return plain, {}
    if not url.username:
        raise InputError(plain, "it names no user", _URLS)
    host, mode, authority = (str(url.query.get(name, "")) for name in _OPTIONS)
    arguments: dict[str, Any] = {"ssl_context": _tls(mode or "prefer", authority)}
    if host.startswith("/"):
        return plain, arguments | {"unix_sock": f"{host}/.s.PGSQL.{url.port or 5432}"}
    return plain.set(host=host or None), arguments


def _tls(mode: str, authority: str) -> ssl.SSLContext | bool | None:
    if mode in _UNVERIFIED:
        return _UNVERIFIED[mode]
    if mode not in _VERIFIED:
        raise InputError("--database", f"{mode!r} is no sslmode", f"Give {', '.join([*_UNVERIFIED, *_VERIFIED])}.")
    with reading(Path(authority)):
        context = ssl.create_default_context(cafile=authority or None)
    context.check_hostname = mode == "verify-full"
    return context
