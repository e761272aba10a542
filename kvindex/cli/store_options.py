"""The options that say where the server keeps its work."""

import os
from collections.abc import Callable
from functools import wraps
from pathlib import Path
from typing import Any

import click

from kvindex.cli.options import FILE


def _default_folder() -> Path:
    from platformdirs import user_data_path

    return user_data_path("kvindex")


def _check_system(context: click.Context, parameter: click.Parameter, folder: Path) -> Path:
    if os.name != "posix":
        raise click.ClickException("The server needs Linux or macOS. On Windows, run it in WSL.")
    return folder.absolute()


def store_options(command: Callable[..., None]) -> Callable[..., None]:
    command = click.option(
        "--database",
        envvar="KVINDEX_DATABASE",
        metavar="URL",
        help="postgresql://USER:PASSWORD@HOST/NAME or sqlite:///FILE. Default: SQLite, in the folder.",
    )(command)
    return click.option(
        "--folder",
        type=FILE,
        envvar="KVINDEX_FOLDER",
        default=_default_folder,
        callback=_check_system,
        metavar="FOLDER",
        help="Where the server keeps its work. Default: kvindex in your data folder.",
    )(command)


def in_store(command: Callable[..., str | None]) -> Callable[..., None]:
    """Give a command a session, commit it, and only then print what the command returned."""

    @store_options
    @wraps(command)
    def run(folder: Path, database: str | None, **others: Any) -> None:
        from sqlalchemy.orm import Session

        from kvindex.server.settings import Settings
        from kvindex.server.store.database import open_database

        engine = open_database(Settings(folder, database))
        try:
            with Session(engine) as db, db.begin():
                result = command(db, **others)
        finally:
            engine.dispose()
        if result:
            click.echo(result)

    return run
