"""`kvindex serve`"""

from pathlib import Path

import click

from kvindex.cli import options
from kvindex.cli.store_options import store_options


@click.command("serve")
@click.option(
    "--model",
    "models",
    type=options.FILE,
    multiple=True,
    metavar="FILE",
    help="A model to offer. Repeatable. Default: the demo thesaurus.",
)
@click.option("--host", default="127.0.0.1", metavar="H", help="The address to listen on. Default: 127.0.0.1.")
@click.option("--port", type=click.IntRange(0, 65535), default=5000, metavar="P", help="Default: 5000.")
@store_options
@click.option("--jobs", type=click.IntRange(1, 256), default=2, metavar="N", help="Processes that answer requests.")
def command(models: tuple[Path, ...], host: str, port: int, folder: Path, database: str | None, jobs: int) -> None:
    """Start the workbench and the API."""
    from kvindex.server.running import serve
    from kvindex.server.settings import Settings

    settings = Settings(folder.absolute(), database, models, host=host)
    serve(settings, port, jobs, lambda address: click.echo(f"kvindex is at {address} (Ctrl+C stops it).", err=True))
