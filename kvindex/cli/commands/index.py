"""`kvindex index`"""

from __future__ import annotations

import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

import click

from kvindex.base.files import suffix_of
from kvindex.cli import options
from kvindex.cli.inputs import Inputs, reads_documents
from kvindex.cli.terminal import check_output, open_output, show_progress
from kvindex.documents.writers import FORMAT_OF_SUFFIX, FORMATS, Terms, Writer, best_first, encoded, writer_for

if TYPE_CHECKING:
    from kvindex.batch.outputs import Output
    from kvindex.documents.document import Document
    from kvindex.model.model import Model


@click.command("index")
@reads_documents("INPUT...")
@click.option(
    "--model",
    "model_files",
    type=options.FILE,
    multiple=True,
    metavar="FILE",
    help="A model written by `kvindex train`. Repeatable.",
)
@click.option(
    "--vocab", "vocabs", multiple=True, metavar="V", help="A vocabulary file, or an installed one's name. Repeatable."
)
@click.option(
    "--lang",
    "langs",
    multiple=True,
    metavar="L",
    help="The language. Default: the model's, else en. Repeatable with --vocab.",
)
@options.synonyms
@options.starter
@click.option("--limit", type=click.IntRange(min=1), metavar="N", help="Give the best N terms.")
@click.option("--threshold", type=options.PROBABILITY, metavar="P", help="Give the terms that score P or more.")
@click.option(
    "--format",
    "format_name",
    type=click.Choice(["table", *FORMATS], case_sensitive=False),
    help="Default: by the output file's extension, else table.",
)
@options.output
@click.option("--explain", is_flag=True, help="Show all the evidence for each term, in a table or JSON Lines.")
@click.option("--rules", "rules_file", type=options.FILE, metavar="FILE", help="House rules, which outrank the model.")
@click.option("--qualifiers", is_flag=True, help="Give each term its side, site, severity and certainty.")
@click.option(
    "--jobs",
    type=click.IntRange(1, 256),
    metavar="N",
    help="Processes to use. Default: all cores, if the input is large.",
)
@click.option("--scheduler", metavar="ADDRESS", help="Do the work on this Dask cluster.")
@click.option("--resume", is_flag=True, help="Finish the --output of an interrupted run.")
def command(
    documents: Inputs,
    model_files: tuple[Path, ...],
    vocabs: tuple[str, ...],
    langs: tuple[str, ...],
    synonyms: Path | None,
    starter: bool,
    limit: int | None,
    threshold: float | None,
    format_name: str | None,
    output: Path | None,
    explain: bool,
    rules_file: Path | None,
    qualifiers: bool,
    jobs: int | None,
    scheduler: str | None,
    resume: bool,
) -> None:
    """Suggest terms for documents.

    INPUT is a document, a file of records, a folder of them, or - for standard input. With neither --model nor
    --vocab, terms come from the demo thesaurus. With neither --limit nor --threshold, kvindex chooses how many terms
    each document gets. Given models in several languages, it sends each document to those of its language.
    """
    from kvindex.batch.job import Job
    from kvindex.batch.running import run

    chosen, format_name = format_name, format_name or (output and FORMAT_OF_SUFFIX.get(suffix_of(output))) or "table"
    annotated = bool(rules_file or qualifiers)
    writer = (
        Writer(partial(_render_table, explain))
        if format_name == "table"
        else writer_for(format_name, annotated=annotated)
    )
    if qualifiers and format_name not in ("table", "jsonl", "csv", "xlsx"):
        raise click.UsageError(f"{format_name} has no place for qualifiers. Use table, jsonl, csv or xlsx.")
    if output and suffix_of(output) in (".key", ".tsv") and (writer.suffix or not chosen) and not output.is_dir():
        raise click.UsageError("key and tsv write a file for each document, into a folder. For one table, use .csv.")
    if resume and not (output or writer.suffix):
        raise click.UsageError("--resume needs the --output of the interrupted run.")
    if format_name in ("xlsx", "marc") and not output and sys.stdout.isatty():
        raise click.UsageError(f"{format_name} is a binary format. Give --output a file name.")
    if output and not writer.suffix:
        check_output(output, [*documents.paths, *model_files, *vocabs, synonyms, rules_file])
    with show_progress(live=bool(output or writer.suffix) or not sys.stdout.isatty()) as progress:
        models = _open_models(model_files, vocabs, langs, synonyms, starter)
        rules, records = None, iter(documents)
        if rules_file:
            from kvindex.patterns.metadata import noting_absent_fields
            from kvindex.patterns.rules import Rules

            rules = Rules.read(rules_file, *models)
            records = noting_absent_fields(records, rules.conditions)
        explained = format_name == "table" or (explain and format_name == "jsonl")
        job = Job(models, limit, threshold, explained, writer.render, rules, qualifiers)
        choices = [format_name, limit, threshold, explain, rules and rules.fingerprint, qualifiers, starter]
        settings = _settings(models, model_files, choices)
        with _open_output(output, writer, settings, resume) as opened:
            run(job, records, opened, jobs, scheduler, documents.reject, progress)


def _open_models(
    files: Sequence[Path], vocabs: Sequence[str], langs: Sequence[str], synonyms: Path | None, starter: bool
) -> list[Model]:
    if files and len(langs) > 1:
        raise click.UsageError("Give a --model for each language, and leave --lang out.")
    if synonyms and (len(vocabs) > 1 or len(langs) > 1):
        raise click.UsageError("--synonyms goes with one vocabulary in one language.")
    return [
        options.open_model(file, vocab, lang, synonyms, starter=starter)
        for file in dict.fromkeys(files or (None,))
        for vocab in dict.fromkeys(vocabs or (None,))
        for lang in dict.fromkeys(langs or (None,))
    ]


def _render_table(explain: bool, document: Document, terms: Sequence[Terms]) -> bytes:
    from kvindex.cli.suggestion_table import format_explained, format_summary

    return encoded((format_explained if explain else format_summary)(document, [each for each, _ in best_first(terms)]))


def _settings(models: Sequence[Model], files: Sequence[Path], choices: Sequence[object]) -> str:
    from kvindex.base.cache import fingerprint

    versions = [(file.stat().st_size, file.stat().st_mtime_ns) for file in files]
    return fingerprint(repr([choices, versions, [(model.vocabulary.fingerprint, model.lang) for model in models]]))


@contextmanager
def _open_output(path: Path | None, writer: Writer, settings: str, resume: bool) -> Iterator[Output]:
    from kvindex.batch.outputs import SubjectFileOutput, stream_output

    if writer.suffix:
        yield SubjectFileOutput(writer.suffix, path)
    elif path and (path.is_file() or not path.exists()):
        from kvindex.batch.resuming import file_output

        with file_output(path, writer, settings, resume) as output:
            yield output
    else:
        with open_output(path) as stream, stream_output(stream, writer) as output:
            yield output
