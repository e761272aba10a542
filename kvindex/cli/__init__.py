"""The command line: a thin skin on the library. Commands import the library late, so that `--help` is instant."""

import gc
import logging
import os
from importlib import import_module
from pkgutil import iter_modules

import click

from kvindex.base.errors import InputError
from kvindex.cli import commands
from kvindex.cli.terminal import MessageHandler


class _Program(click.Group):
    def invoke(self, ctx: click.Context) -> object:
        # Our matrices are small: more threads only wait for each other. Cores are put to work with --jobs.
        os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
        # Loading libraries and vocabularies makes millions of objects and no garbage, which Python would keep seeking.
        gc.set_threshold(100_000)
        logger, handler = logging.getLogger("kvindex"), MessageHandler()
        logger.addHandler(handler)
        logging.getLogger("kvindex.model.starters").setLevel(logging.INFO)
        logging.getLogger("bs4").setLevel(logging.ERROR)
        try:
            return super().invoke(ctx)
        except InputError as error:
            logger.error("%s", error)
            ctx.exit(1)
        finally:
            logger.removeHandler(handler)


@click.group(
    cls=_Program,
    commands=[import_module(f"{commands.__name__}.{each.name}").command for each in iter_modules(commands.__path__)],
    context_settings={"help_option_names": ["-h", "--help"]},
)
@click.version_option(package_name="kvindex")
def main() -> None:
    """Assign terms from a controlled vocabulary to documents, with the reason for each."""
