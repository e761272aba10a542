"""`kvindex backup`"""

from pathlib import Path

import click

from kvindex.base.errors import InputError
from kvindex.cli import options
from kvindex.cli.store_options import store_options
from kvindex.cli.terminal import show_progress


@click.command("backup")
@click.argument("file", type=options.FILE)
@store_options
def command(file: Path, folder: Path, database: str | None) -> None:
    """Write the server's database and the models that it made to one zip FILE. The server may be running."""
    from kvindex.server.backup import back_up
    from kvindex.server.settings import Settings

    if file.suffix.lower() != ".zip":
        raise InputError(file, "a backup is a zip file", "Give a name that ends in .zip.")
    with show_progress() as progress:
        back_up(Settings(folder, database), file, progress)
    click.echo(f"Wrote {file}.", err=True)
