"""`kvindex rules`"""

from pathlib import Path

import click

from kvindex.cli import options
from kvindex.cli.inputs import Inputs, reads_documents
from kvindex.cli.terminal import check_output, open_output, show_progress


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

    count = len(Rules.read(file, options.open_model(model_file, vocab, lang, starter=bool(model_file))).statements)
    click.echo(f"{file} is in order, with {count:,} rule{'s' * (count != 1)}.")


@command.command()
@reads_documents("CORPUS...")
@options.model_file
@options.vocab
@options.lang
@click.option(
    "--precision",
    type=options.PROBABILITY,
    default=0.8,
    metavar="P",
    help="How often a rule must agree with the indexers. Default: 0.8.",
)
@click.option(
    "--min-records",
    type=click.IntRange(min=2),
    default=5,
    metavar="N",
    help="How many records each pattern must account for. Default: 5.",
)
@click.option("--limit", type=click.IntRange(min=1), default=200, metavar="N", help="At most N rules. Default: 200.")
@options.output
def propose(
    documents: Inputs,
    model_file: Path | None,
    vocab: str | None,
    lang: str | None,
    precision: float,
    min_records: int,
    limit: int,
    output: Path | None,
) -> None:
    """Write rules that the records' subjects bear out, for a person to edit."""
    if not (model_file or vocab):
        raise click.UsageError("Give the subjects' vocabulary, with --vocab or --model.")
    from kvindex.documents.writers import encoded
    from kvindex.model.proposing import propose_rules

    if output:
        check_output(output, [*documents.paths, model_file, vocab])
    model = options.open_model(model_file, vocab, lang)
    with show_progress() as progress:
        text = propose_rules(documents, model.vocabulary, model.lang, precision, min_records, limit, progress)
    with open_output(output) as stream:
        stream.write(encoded(text))
