"""`kvindex model ...`"""

from pathlib import Path

import click

from kvindex.cli import options
from kvindex.cli.terminal import check_output, show_progress, show_table


@click.group("model")
def command() -> None:
    """Look into model files, and move them to a new edition of their vocabulary."""


@command.command()
@click.argument("file", type=options.FILE)
def info(file: Path) -> None:
    """Show what a model was trained on, and how."""
    loaded = options.open_model(file, None, None)
    show_table(
        [
            ("vocabulary", f"{loaded.vocabulary.name} ({len(loaded.vocabulary):,} concepts)"),
            ("language", loaded.lang),
            ("word forms", ", then ".join(loaded.matcher.language.tools) or "as written"),
            ("method", loaded.method),
            ("records", f"{loaded.records:,}"),
            ("starter", f"{loaded.starter.name} ({loaded.starter.records:,} records)" if loaded.starter else "none"),
            ("embeddings", loaded.encoder.name if loaded.encoder else "none"),
            ("features", str(len(loaded.ranker.features))),
        ]
    )


@command.command()
@click.argument("file", type=options.FILE)
@click.option("--vocab", metavar="V", help="The new edition. Default: the model's own, to add --synonyms.")
@options.synonyms
@click.option("--output", required=True, type=options.FILE, metavar="FILE", help="Where to write the new model.")
def upgrade(file: Path, vocab: str | None, synonyms: Path | None, output: Path) -> None:
    """Move a model to a new edition of its vocabulary, without training again."""
    if not (vocab or synonyms):
        raise click.UsageError("Give --vocab, --synonyms or both.")
    from kvindex.model.upgrade import upgrade as upgrade_model
    from kvindex.vocabulary.vocabulary import Vocabulary

    check_output(output, [file, vocab, synonyms])
    with show_progress():
        old = options.open_model(file, None, None)
        new, succession = upgrade_model(old, Vocabulary.load(vocab) if vocab else old.vocabulary, synonyms)
        new.save(output)
    kept, replaced = len(succession.same), len(succession.replaced)
    click.echo(
        f"Wrote {output}: {kept:,} concepts kept, {replaced:,} replaced, "
        f"{len(old.vocabulary) - kept - replaced:,} dropped and {len(new.vocabulary) - kept:,} new.",
        err=True,
    )
