"""`kvindex serve`"""

import re
from pathlib import Path

import click

from kvindex.cli import options
from kvindex.cli.store_options import store_options


def _checked_url(context: click.Context, parameter: click.Parameter, url: str | None) -> str | None:
    if url and not re.fullmatch(r"https?://([\w.-]+|\[[\da-f:]+\])(:\d+)?(/[^?#\s]*)?", url, re.ASCII | re.IGNORECASE):
        raise click.BadParameter("Give an address such as https://index.example.org/.")
    return url


@click.command("serve")
@click.option(
    "--model",
    "models",
    type=options.FILE,
    multiple=True,
    metavar="FILE",
    help="A model to offer. Repeatable. Default: the demo thesaurus.",
)
@click.option("--rules", type=options.FILE, metavar="FILE", help="House rules, applied to every suggestion.")
@click.option("--host", default="127.0.0.1", metavar="H", help="The address to listen on. Default: 127.0.0.1.")
@click.option("--port", type=click.IntRange(0, 65535), default=5000, metavar="P", help="Default: 5000.")
@store_options
@click.option(
    "--url", callback=_checked_url, metavar="URL", help="The address that users reach it at, such as a TLS proxy's."
)
@click.option("--public-api", is_flag=True, help="Let anyone get suggestions and search vocabularies without a token.")
@click.option(
    "--jobs", type=click.IntRange(1, 256), metavar="N", help="Processes that answer. Default: a core each, up to 4."
)
def command(
    models: tuple[Path, ...],
    rules: Path | None,
    host: str,
    port: int,
    folder: Path,
    database: str | None,
    url: str | None,
    public_api: bool,
    jobs: int | None,
) -> None:
    """Start the workbench and the API."""
    from kvindex.parallel import cores
    from kvindex.server.running import serve
    from kvindex.server.settings import Settings

    settings = Settings(folder, database, models, rules, host, url, public_api)
    workers = jobs or min(cores(), 4)
    serve(settings, port, workers, lambda address: click.echo(f"kvindex is at {address} (Ctrl+C stops it).", err=True))
