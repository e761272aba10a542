"""The connection to SQLite or PostgreSQL, and one session for each request or job."""

import json
from datetime import UTC, datetime
from functools import partial
from importlib import import_module
from pathlib import Path
from pkgutil import iter_modules
from typing import Any, ClassVar

from flask import current_app, g
from sqlalchemy import JSON, URL, Dialect, Engine, MetaData, Text, TypeDecorator, create_engine, event
from sqlalchemy.exc import DBAPIError
from sqlalchemy.orm import DeclarativeBase, Session

from kvindex.base.errors import InputError
from kvindex.base.files import writing
from kvindex.server import store
from kvindex.server.settings import DATABASE_FILE, Settings
from kvindex.server.store.addresses import parse_address

# SQLite would give a removed row's number to the next, and a tab left open would then change the wrong one.
NEVER_REUSE_IDS = {"sqlite_autoincrement": True}


class AnyText(TypeDecorator[str]):
    """Text as users send it. PostgreSQL refuses NUL, and UTF-8 has no lone surrogates. The length stays the same."""

    impl = Text
    cache_ok = True

    def process_bind_param(self, value: str | None, dialect: Dialect) -> str | None:
        return value and value.replace("\0", " ").encode(errors="replace").decode()


class Base(DeclarativeBase):
    # A migration can only alter a constraint that has a name.
    metadata = MetaData(
        naming_convention={
            "pk": "pk_%(table_name)s",
            "fk": "fk_%(table_name)s_%(column_0_N_name)s",
            "uq": "uq_%(table_name)s_%(column_0_N_name)s",
            "ix": "ix_%(table_name)s_%(column_0_N_name)s",
        }
    )
    type_annotation_map: ClassVar[dict[Any, Any]] = {str: AnyText, dict[str, Any]: JSON, list[Any]: JSON}


def now() -> datetime:
    """The time in UTC, without the zone, which SQLite cannot keep."""
    return datetime.now(UTC).replace(tzinfo=None)


def all_tables() -> MetaData:
    for module in iter_modules(store.__path__):
        import_module(f"{store.__name__}.{module.name}")
    return Base.metadata


def open_database(settings: Settings) -> Engine:
    """Connect, and bring the tables up to date."""
    from kvindex.server.store.migrations import migrate

    with writing(settings.folder):
        settings.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        settings.files.mkdir(mode=0o700, exist_ok=True)
    default = URL.create("sqlite", database=str(settings.folder / DATABASE_FILE))
    url, arguments = parse_address(settings.database) if settings.database else (default, {})
    serializer = partial(json.dumps, default=str)
    if url.drivername == "sqlite":
        with writing(file := Path(str(url.database))):
            if not file.exists():
                file.touch(0o600)
        engine = create_engine(
            url, json_serializer=serializer, max_overflow=-1, hide_parameters=True, connect_args={"timeout": 60}
        )
        event.listen(engine, "connect", _make_durable)
    else:
        engine = create_engine(
            url, json_serializer=serializer, pool_pre_ping=True, hide_parameters=True, connect_args=arguments
        )
    try:
        migrate(engine)
    except (DBAPIError, OSError) as error:
        raise InputError(url, f"the database cannot be used ({cause_of(error)})", "Check --database.") from None
    return engine


def cause_of(error: Exception) -> str:
    """The database's own message, without the statement and its values."""
    original = getattr(error, "orig", error)
    return str(original.args[0].get("M") if original.args and isinstance(original.args[0], dict) else original)


def _make_durable(connection: Any, record: object) -> None:
    # A commit returns only once it is on the disk, and readers never wait for a writer.
    connection.executescript("PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA foreign_keys = ON")


def engine() -> Engine:
    current: Engine = current_app.extensions["engine"]
    return current


def db() -> Session:
    """The session of this request or job. What is not committed by its end is rolled back."""
    if "db" not in g:
        g.db = Session(engine(), expire_on_commit=False)
    session: Session = g.db
    return session


def close_session(error: BaseException | None = None) -> None:
    if session := g.pop("db", None):
        session.close()
