"""`kvindex vocab ...`"""

from __future__ import annotations

import json
from collections.abc import Sized
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING

import click

from kvindex.base.errors import InputError
from kvindex.base.files import reading
from kvindex.cli import options
from kvindex.cli.inputs import Inputs, reads_documents
from kvindex.cli.terminal import check_output, open_output, show_progress, show_table

if TYPE_CHECKING:
    from kvindex.vocabulary.vocabulary import Vocabulary

_FORMATS = ["ttl", "rdf", "nt", "jsonld", "tsv", "csv"]
_EXAMPLES_SHOWN = 10
_source = click.argument("source", metavar="V")
_lang = click.option("--lang", metavar="L", help="The labels' language. Default: en, else the vocabulary's main one.")


@click.group("vocab")
def command() -> None:
    """Fetch, inspect and compare vocabularies. V is a file, an installed vocabulary's name, or a model."""


@command.command()
@click.argument("name")
@click.option("--url", metavar="ADDRESS", help="Fetch it from here, not from the publisher's usual address.")
def get(name: str, url: str | None) -> None:
    """Download and install mesh, agrovoc, stw or yso."""
    from kvindex.vocabulary.download import catalogue, install

    name, known = name.lower(), catalogue()
    if name not in known:
        raise InputError(name, "kvindex has no address for it", f"Name one of: {', '.join(known)}.")
    click.echo(f"{known[name].title}\nLicence: {known[name].licence} See {known[name].page}", err=True)
    with show_progress() as progress:
        vocabulary = install(known[name], url, progress)
    click.echo(f"Installed {len(vocabulary):,} concepts. Use them with --vocab {name}.", err=True)


@command.command("list")
def list_installed() -> None:
    """List the installed vocabularies."""
    from kvindex.vocabulary.loading import installed

    show_table((name, f"{len(_open(name)[0]):,} concepts") for name in installed())


@command.command()
@_source
@_lang
@options.as_json
def info(source: str, lang: str | None, as_json: bool) -> None:
    """Count concepts, labels and links, and list defects."""
    from kvindex.vocabulary.defects import find_defects

    vocabulary, lang = _open(source, lang)
    counts = {
        "concepts": len(vocabulary),
        "deprecated": len(vocabulary.deprecated_uris),
        "labels": len(vocabulary.labels_in(lang)),
        "broader_links": vocabulary.broader.nnz,
        "related_links": vocabulary.related.nnz // 2,
    }
    languages, defects = vocabulary.languages(), find_defects(vocabulary, lang)
    if as_json:
        click.echo(json.dumps(counts | {"languages": languages, "defects": defects}, indent=2))
        return
    rows = [(name.replace("_", " "), f"{count:,}") for name, count in counts.items()]
    rows.append(("languages", ", ".join(f"{code or 'untagged'} ({count:,})" for code, count in languages.items())))
    for kind, messages in defects.items():
        rows += [(kind, _count(messages)), *(("", message) for message in messages[:_EXAMPLES_SHOWN])]
    show_table(rows)


@command.command()
@_source
@click.argument("words", nargs=-1, required=True)
@_lang
@click.option("--limit", type=click.IntRange(min=1), default=20, metavar="N", help="Show at most N. Default: 20.")
def search(source: str, words: tuple[str, ...], lang: str | None, limit: int) -> None:
    """Find the concepts with a label that holds all the WORDS."""
    vocabulary, lang = _open(source, lang)
    query = " ".join(words)
    hits = [(vocabulary.heading(concept, lang), text) for concept, text in vocabulary.lookup.search(query, lang, limit)]
    if not hits:
        raise InputError(source, f"no label holds {query!r}", "Try fewer or shorter words.")
    show_table((label, uri, "" if text == label else f"for “{text}”") for (uri, label, _), text in hits)


@command.command()
@_source
@click.argument("term")
@_lang
@options.as_json
def show(source: str, term: str, lang: str | None, as_json: bool) -> None:
    """Show the concept that has TERM as its URI or label."""
    vocabulary, lang = _open(source, lang)
    lookup = vocabulary.lookup
    concepts = [vocabulary.concept(each, lang) for each in lookup.resolve(term.strip("<>"), term, lang)]
    if not concepts:
        near = "; ".join(f"{each.label} <{each.uri}>" for each in vocabulary.search(term, lang, 3))
        raise InputError(
            source, f"{term!r} names no single concept", f"Try: {near}" if near else "Try `kvindex vocab search`."
        )
    for concept in concepts:
        if as_json:
            click.echo(json.dumps(asdict(concept), ensure_ascii=False))
            continue
        rows = [("label", concept.label), ("URI", concept.uri)]
        for name, texts in (("synonym", concept.synonyms), ("notation", concept.notations), ("note", concept.notes)):
            rows += [(name, text) for text in texts]
        rows += [("semantic type", each) for each in concept.semantic_types]
        rows += [("qualifiers", "; ".join(concept.qualifiers))] if concept.qualifiers else []
        for name, uris in (("broader", concept.broader), ("narrower", concept.narrower), ("related", concept.related)):
            rows += [(name, f"{vocabulary.label(lookup.resolve(uri, None, lang)[0], lang)} <{uri}>") for uri in uris]
        show_table(rows)


@command.command()
@_source
@click.option(
    "--format",
    "format_name",
    type=click.Choice(_FORMATS, case_sensitive=False),
    help="Default: the output file's extension, else ttl.",
)
@options.output
@_lang
def export(source: str, format_name: str | None, output: Path | None, lang: str | None) -> None:
    """Write the vocabulary as SKOS, or as one of Annif's tables."""
    from kvindex.vocabulary.export import export as to_text

    if output:
        check_output(output, [source])
    vocabulary, lang = _open(source, lang)
    extension = output.suffix.lower()[1:] if output else ""
    text = to_text(vocabulary, format_name or (extension if extension in _FORMATS else "ttl"), lang)
    with open_output(output) as stream:
        stream.write(text.encode())


@command.command()
@click.argument("old")
@click.argument("new")
@_lang
@options.as_json
def diff(old: str, new: str, lang: str | None, as_json: bool) -> None:
    """Show what changed between two editions."""
    from kvindex.vocabulary.editions import compare

    before, lang = _open(old, lang)
    differences = vars(compare(before, _open(new)[0], lang))
    if as_json:
        listed = {kind: [change._asdict() for change in changes] for kind, changes in differences.items()}
        click.echo(json.dumps(listed, indent=2, ensure_ascii=False))
        return
    rows = []
    for kind, changes in differences.items():
        rows.append((kind.replace("_uri", " URI"), _count(changes)))
        for uri, label, lost, gained in changes[:_EXAMPLES_SHOWN]:
            details = [f"{lead} {'; '.join(texts)}" for lead, texts in (("was", lost), ("now", gained)) if texts]
            rows.append(("", "  ".join([label, f"<{uri}>", *details])))
    show_table(rows)


@command.command()
@click.argument("records", type=options.FILE)
@click.option("--from", "old", required=True, metavar="V", help="The edition that the records were indexed with.")
@click.option("--to", "new", required=True, metavar="V", help="The new edition.")
@_lang
@options.output
def migrate(records: Path, old: str, new: str, lang: str | None, output: Path | None) -> None:
    """Bring indexed records up to a new edition.

    RECORDS is JSON Lines, MARC, MARCXML, RIS, a .key or .tsv file, or a folder of those two. They are written in the
    same format, with nothing else changed. A folder needs another folder as --output.
    """
    from kvindex.batch.migrated_records import migrate_folder, migrated_file
    from kvindex.batch.migration import Migration

    if records.is_dir() and not output:
        raise click.UsageError("Give --output a folder for the migrated files.")
    if output and not records.is_dir():
        check_output(output, [records, old, new])
    before, lang = _open(old, lang)
    migration = Migration(before, _open(new)[0], lang)
    with show_progress(live=bool(output)) as progress:
        if output and records.is_dir():
            migrate_folder(records, output, migration)
        else:
            with open_output(output) as stream:
                for done, part in enumerate(migrated_file(records, migration)):
                    stream.write(part)
                    progress("Migrating", done, None)
    click.echo(migration.summary(), err=True)
    if migration.unread:
        raise click.exceptions.Exit(1)


@command.command()
@reads_documents("CORPUS...")
@click.option("--vocab", required=True, metavar="V", help="The vocabulary to compare the documents with.")
@options.synonyms
@_lang
@click.option("--limit", type=click.IntRange(min=1), default=50, metavar="N", help="Show at most N. Default: 50.")
@options.as_json
def missing(documents: Inputs, vocab: str, synonyms: Path | None, lang: str | None, limit: int, as_json: bool) -> None:
    """List phrases that are frequent in the documents and that the vocabulary lacks."""
    from kvindex.reports.missing_phrases import missing_phrases

    vocabulary, lang = _open(vocab, lang)
    with show_progress() as progress:
        phrases = missing_phrases(documents, vocabulary.with_synonyms(synonyms, lang), lang, limit, progress)
    if as_json:
        click.echo(json.dumps([asdict(each) for each in phrases], indent=2, ensure_ascii=False))
    else:
        rows = [(each.phrase, f"{each.documents:,}", f"{each.occurrences:,}", each.example) for each in phrases]
        show_table([("phrase", "documents", "occurrences", "as in"), *rows])


def _count(items: Sized) -> str:
    return f"{len(items):,}" + (" (--json lists them all)" if len(items) > _EXAMPLES_SHOWN else "")


def _open(source: str, lang: str | None = None) -> tuple[Vocabulary, str]:
    from kvindex.vocabulary.vocabulary import Vocabulary

    if _is_model(Path(source)):
        model = options.open_model(Path(source), None, None)
        return model.vocabulary, lang or model.lang
    with show_progress():
        vocabulary = Vocabulary.load(source)
    languages = vocabulary.languages()
    return vocabulary, lang or ("en" if "en" in languages else next(iter(languages)) or "en")


def _is_model(path: Path) -> bool:
    if not path.is_file():
        return False
    with reading(path), path.open("rb") as stream:
        return b'{"kvindex"' in stream.read(64)
