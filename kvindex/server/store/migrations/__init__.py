"""The schema's history. After a change to the tables, `python -m kvindex.server.store.migrations TITLE` adds a step."""

from pathlib import Path

from alembic import command
from alembic.config import Config
from alembic.util import CommandError
from sqlalchemy import Connection, Engine

from kvindex.base.errors import InputError


def configuration(connection: Connection) -> Config:
    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", str(Path(__file__).parent).replace("%", "%%"))
    return config


def migrate(engine: Engine) -> None:
    with engine.begin() as connection:
        if engine.name == "sqlite":
            # Python's driver would commit each change of the schema by itself, and a crash would leave half of them.
            connection.exec_driver_sql("BEGIN IMMEDIATE")
        try:
            command.upgrade(configuration(connection), "head")
        except CommandError:
            raise InputError(engine.url, "a newer kvindex made this database", "Upgrade kvindex.") from None
