"""A module for each format of results. Each is imported only when it is asked for."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from heapq import merge
from importlib import import_module
from typing import IO, TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from kvindex.documents.document import Document
    from kvindex.documents.suggestion import Suggestion
    from kvindex.vocabulary.vocabulary import Vocabulary

# The module that has each format's writer, under the format's name in capitals.
_MODULES = {
    "jsonl": "json",
    "csv": "tables",
    "xlsx": "tables",
    "key": "subject_files",
    "tsv": "subject_files",
    "rdf": "rdf",
    "ttl": "rdf",
    "ris": "ris",
    "marc": "marc",
    "marcxml": "marc",
}
FORMATS = list(_MODULES)
FORMAT_OF_SUFFIX = {f".{name}": name for name in FORMATS if name not in ("key", "tsv")} | {
    ".ndjson": "jsonl",
    ".json": "jsonl",
    ".nt": "ttl",
    ".mrc": "marc",
    ".xml": "marcxml",
}


class Terms(NamedTuple):
    """What one model suggested for a document."""

    vocabulary: Vocabulary
    lang: str
    suggestions: Sequence[Suggestion]


@dataclass(frozen=True)
class Writer:
    """Each document is rendered by itself, so that workers can do it and a run can resume between any two."""

    render: Callable[[Document, Sequence[Terms]], bytes]
    header: bytes = b""
    footer: bytes = b""
    pack: Callable[[IO[bytes], IO[bytes]], None] | None = None  # turns all that was rendered into the file
    suffix: str | None = None  # set if each document gets a file of its own


def writer_for(format_name: str, reviewed: bool = False, annotated: bool = False) -> Writer:
    """A table of `reviewed` terms has columns for what people add, and an `annotated` one for rules and qualifiers."""
    writers, name = vars(import_module(f"{__name__}.{_MODULES[format_name]}")), format_name.upper()
    writer: Writer = writers.get(("REVIEWED_" if reviewed else "ANNOTATED_" * annotated) + name, writers[name])
    return writer


def best_first(terms: Sequence[Terms]) -> list[tuple[Suggestion, Terms]]:
    """Each model's own order is kept, since a rule may have put a term before one with a higher score."""
    lists = [[(each, source) for each in source.suggestions] for source in terms]
    return lists[0] if len(lists) == 1 else list(merge(*lists, key=lambda pair: -pair[0].score))


def encoded(text: str) -> bytes:
    """JSON can bring lone surrogates, which UTF-8 cannot hold."""
    return text.encode(errors="backslashreplace")
