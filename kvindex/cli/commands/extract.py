"""`kvindex extract`"""

from pathlib import Path

import click

from kvindex.base.files import suffix_of
from kvindex.cli import options
from kvindex.cli.inputs import Inputs, reads_documents
from kvindex.cli.terminal import check_output, open_output, show_progress

_FORMAT_OF_SUFFIX = {".jsonl": "jsonl", ".ndjson": "jsonl", ".json": "jsonl", ".csv": "csv"}


@click.command("extract")
@reads_documents("INPUT...")
@click.option("--pattern", "texts", multiple=True, metavar="TEXT", help="A pattern. Repeatable.")
@click.option("--patterns", "file", type=options.FILE, metavar="FILE", help="A file with a pattern on each line.")
@options.vocab
@options.model_file
@options.lang
@click.option(
    "--merge",
    type=click.Choice(["paragraph", "sentence", "document", "none"], case_sensitive=False),
    default="paragraph",
    help="The passage whose matches make one entity. Default: paragraph.",
)
@click.option(
    "--format",
    "format_name",
    type=click.Choice(["table", "jsonl", "csv"], case_sensitive=False),
    help="Default: by the output file's extension, else table.",
)
@options.output
@options.jobs
def command(
    documents: Inputs,
    texts: tuple[str, ...],
    file: Path | None,
    vocab: str | None,
    model_file: Path | None,
    lang: str | None,
    merge: str,
    format_name: str | None,
    output: Path | None,
    jobs: int,
) -> None:
    """Find entities and their properties by patterns.

    \b
    word  "two words"  /regexp/  <concept>  $variable  $dose:number  $tip:word  $effect=positive
    [in this order]  {any of these}  (all of these)

    For example: kvindex extract notes.txt --pattern '[$dose:number {mg ml}]'. Concepts are those of --vocab or --model.
    """
    if bool(texts) == bool(file):
        raise click.UsageError("Give --pattern or --patterns, and not both.")
    import gzip
    import sys
    from contextlib import nullcontext
    from typing import cast

    from kvindex.cli.entity_formats import entity_format
    from kvindex.documents.writers import encoded
    from kvindex.patterns.extraction import Merge, Patterns
    from kvindex.patterns.metadata import noting_absent_fields

    if output:
        check_output(output, [*documents.paths, file, vocab, model_file])
    vocabulary = None
    if vocab or model_file:
        model = options.open_model(model_file, vocab, lang, starter=bool(model_file))
        vocabulary, lang = model.vocabulary, model.lang
    if file:
        patterns = Patterns.read(file, vocabulary, lang or "en")
    else:
        patterns = Patterns.parse("\n".join(texts), vocabulary, lang or "en", source="--pattern", seconds=None)
    format_name = format_name or (output and _FORMAT_OF_SUFFIX.get(suffix_of(output))) or "table"
    header, render = entity_format(format_name, patterns.properties)
    records = noting_absent_fields(documents, [each.condition for each in patterns.extractions])
    total, is_packed = 0, output and output.suffix.lower() == ".gz"
    with (
        show_progress(live=bool(output) or not sys.stdout.isatty()) as progress,
        open_output(output) as raw,
        gzip.GzipFile("", "wb", 6, raw, 0) if is_packed else nullcontext(raw) as stream,
    ):
        stream.write(encoded(header))
        for done, (document, entities) in enumerate(patterns.extract_many(records, cast(Merge, merge), jobs=jobs), 1):
            stream.write(encoded(render(document, entities)))
            total += len(entities)
            if done % 256 == 0:
                progress("Extracting", done, None)
    if not total:
        click.echo("Nothing matched.", err=True)
