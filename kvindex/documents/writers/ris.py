"""RIS: each record as it came, with a KW line for each term that it lacks."""

from collections.abc import Collection, Iterable, Sequence
from itertools import pairwise

from kvindex.documents.document import Document, Subject
from kvindex.documents.keywords import split_subjects
from kvindex.documents.readers.ris import TAGGED_LINE, keywords_in
from kvindex.documents.reviewed import additions
from kvindex.documents.writers import Terms, Writer, best_first, encoded

_TAGS = {"abstract": "AB", "journal": "JO", "issn": "SN", "year": "PY", "language": "LA", "doi": "DO"}


def record_bytes(lines: Iterable[str]) -> bytes:
    return encoded("\r\n".join([*lines, "ER  - ", "", ""]))


def _render(document: Document, terms: Sequence[Terms]) -> bytes:
    original = document.original
    lines = list(original.record) if original and original.format == "ris" else _new_record(document)
    present = {str(subject).casefold() for subject in document.subjects}
    for each, _ in best_first(terms):
        # A label is compared as it would be read back, which for "a; b" is as two keywords.
        if (read_back := {str(subject).casefold() for subject in split_subjects(each.label)}) - present:
            present |= read_back
            lines.append(_keyword(Subject(each.uri, each.label, *additions(each)[:2])))
    return record_bytes(lines)


def _new_record(document: Document) -> list[str]:
    metadata = document.metadata
    return [
        _line("TY", "JOUR" if metadata.get("journal") else "GEN"),
        _line("ID", document.id),
        _line("TI", document.full_title),
        *(_line(tag, metadata[field]) for field, tag in _TAGS.items() if metadata.get(field)),
        *map(_keyword, document.subjects),
    ]


def _keyword(subject: Subject) -> str:
    return _line("KW", "*" * subject.major + "/".join([str(subject), *subject.subheadings]))


def without_subjects(lines: list[str], unwanted: Collection[Subject]) -> list[str]:
    """The record less these keywords. A KW field may hold several, and go on over lines that have no tag."""
    kept: list[str] = []
    starts = [number for number, line in enumerate(lines) if not number or TAGGED_LINE.match(line)]
    for start, end in pairwise([*starts, len(lines)]):
        keywords = keywords_in(lines[start:end])
        others = [each for each in keywords if each not in unwanted]
        kept += lines[start:end] if others == keywords else map(_keyword, others)
    return kept


def _line(tag: str, value: object) -> str:
    return f"{tag}  - {' '.join(str(value).split())}"


RIS = Writer(_render)
