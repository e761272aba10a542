"""`kvindex restore`"""

from pathlib import Path

import click

from kvindex.cli import options
from kvindex.cli.store_options import store_options
from kvindex.cli.terminal import show_progress


@click.command("restore")
@click.argument("file", type=options.FILE)
@store_options
@click.option("--replace", is_flag=True, help="Discard the work that the database holds now.")
def command(file: Path, folder: Path, database: str | None, replace: bool) -> None:
    """Fill the server's database and folder from a FILE written by `kvindex backup`."""
    from kvindex.server.backup import restore
    from kvindex.server.settings import Settings

    with show_progress() as progress:
        restore(Settings(folder, database), file, replace, progress)
    click.echo(f"Restored {file}.", err=True)
