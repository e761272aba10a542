"""`kvindex rules`"""

from pathlib import Path

import click

from kvindex.cli import options


@click.group("rules")
def command() -> None:
    """Check house rules, or propose some from indexed records."""


@command.command()
@click.argument("file", type=options.FILE)
@options.model_file
@options.vocab
@options.lang
def check(file: Path, model_file: Path | None, vocab: str | None, lang: str | None) -> None:
    """Check a rules file's syntax and concepts."""
    from kvindex.patterns.rules import Rules

    count = len(Rules.read(file, options.open_model(model_file, vocab, lang)).statements)
    click.echo(f"{file} is in order, with {count:,} rule{'s' * (count != 1)}.")
