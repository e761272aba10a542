"""What every request must satisfy, and what every response tells the browser."""

import ipaddress
import socket
from functools import lru_cache
from urllib.parse import urlsplit

from flask import abort, request
from werkzeug import Response

from kvindex.server.access import Access, access_of_request
from kvindex.server.settings import MAX_BODY_BYTES, MAX_CALL_BYTES, Settings, is_loopback, settings

_MAX_BYTES = {Access.PUBLIC: 64 * 1024, Access.STATELESS: MAX_CALL_BYTES, Access.PROGRAM: MAX_CALL_BYTES}
_POLICY = (
    "default-src 'self'; img-src 'self' data:; object-src 'none'; base-uri 'none'; form-action 'self'; "
    "frame-ancestors 'none'"
)


def check_request() -> None:
    # Another site can point a name of its own at this address, and its pages would then count as ours.
    if not is_our_host(request.host, settings()):
        abort(400, "The server does not answer to this host name. Start it with --url, and the address that you use.")
    if settings().is_local and ("X-Forwarded-For" in request.headers or "Forwarded" in request.headers):
        abort(400, "This request came through a proxy. Start the server with --url, and the address that you use.")
    _limit_size()


def _limit_size() -> None:
    access = access_of_request()
    if request.mimetype == "multipart/form-data" and access not in _MAX_BYTES:
        return
    request.max_content_length = _MAX_BYTES.get(access, MAX_BODY_BYTES)
    # A body of unstated length would be cut at the limit in silence, unless we try to read past it.
    if request.content_length is None and len(request.get_data()) == request.max_content_length:
        abort(413)


@lru_cache(maxsize=64)
def is_our_host(host: str, settings: Settings) -> bool:
    try:
        name = urlsplit(f"//{host}").hostname or ""
    except ValueError:
        return False
    if is_loopback(name) or settings.is_local:
        return is_loopback(name)
    try:
        return bool(ipaddress.ip_address(name))
    except ValueError:
        return name in (settings.host.lower(), socket.gethostname().lower(), urlsplit(settings.url or "").hostname)


def add_headers(response: Response) -> Response:
    headers = response.headers
    headers["X-Content-Type-Options"] = "nosniff"
    headers.setdefault("Content-Security-Policy", _POLICY)
    headers.setdefault("Cache-Control", "no-store")
    if settings().uses_tls:
        headers["Strict-Transport-Security"] = "max-age=31536000"
    if access_of_request() is Access.STATELESS:
        headers["Access-Control-Allow-Origin"] = "*"
        if request.method == "OPTIONS":
            headers["Access-Control-Allow-Headers"] = "Authorization, Content-Type"
            headers["Access-Control-Max-Age"] = "7200"
    else:
        headers["Referrer-Policy"] = "same-origin"
        headers["Cross-Origin-Resource-Policy"] = "same-origin"
    return response
