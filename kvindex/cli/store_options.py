"""The options that say where the server keeps its work."""

from collections.abc import Callable
from pathlib import Path

import click

from kvindex.cli.options import FILE


def _default_folder() -> Path:
    from platformdirs import user_data_path

    return user_data_path("kvindex")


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
        metavar="FOLDER",
        help="Where the server keeps its work. Default: kvindex in your data folder.",
    )(command)
