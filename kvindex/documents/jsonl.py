"""JSON Lines: Annif's corpus format in, and one line of results for each document out."""

import json
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict
from functools import lru_cache
from typing import Any

from kvindex.base.errors import InputError
from kvindex.documents.document import Document, Subject
from kvindex.documents.suggestion import Suggestion
from kvindex.vocabulary.uris import uri_in

_LINE = re.compile(r"[^\r\n]*(?:\r\n?|\n|$)")
_ENCODER = json.JSONEncoder(ensure_ascii=False, check_circular=False)
_DECODER = json.JSONDecoder(strict=False)


def parse_lines(text: str | Iterable[str], place: str) -> Iterator[tuple[int, dict[str, Any] | InputError]]:
    """(line number, its object or what is wrong with it) for each line that is not blank."""
    lines = (match[0] for match in _LINE.finditer(text)) if isinstance(text, str) else text
    for number, line in enumerate(lines, 1):
        if line := line.strip().removeprefix("\ufeff"):
            yield number, parse_object(line, f"{place}, line {number}")


def parse_object(text: str, place: str) -> dict[str, Any] | InputError:
    remedy = "Write each record as one JSON object on one line, and check that the file is whole."
    try:
        record = _DECODER.decode(text)
    except (ValueError, RecursionError) as error:
        return InputError(place, f"it is not valid JSON ({getattr(error, 'msg', 'too large or deep')})", remedy)
    if not isinstance(record, dict):
        return InputError(place, "it is not a JSON object", remedy)
    return {key.lower(): value for key, value in record.items()}


def read_jsonl(text: str | Iterable[str], place: str, name: str) -> Iterator[Document | InputError]:
    for number, record in parse_lines(text, place):
        try:
            if isinstance(record, InputError):
                raise record
            yield to_document(record, f"{place}, line {number}", f"{name}:{number}")
        except InputError as problem:
            yield problem


def record_id(record: dict[str, Any], default: str) -> str:
    return next((str(record[key]) for key in ("document_id", "id") if record.get(key) not in (None, "")), default)


def to_document(record: dict[str, Any], place: str, default_id: str) -> Document:
    text, metadata = record.get("text"), record.get("metadata") or {}
    if not isinstance(text, str):
        raise InputError(place, 'the record has no "text" string', 'Write it as {"document_id": ..., "text": ...}.')
    if not isinstance(metadata, dict):
        raise InputError(place, '"metadata" is not an object', 'Write it as {"field": "value"}.')
    return Document(text, record_id(record, default_id), to_subjects(record.get("subjects") or [], place), metadata)


def to_subjects(items: object, place: str) -> list[Subject]:
    try:
        if not isinstance(items, list):
            raise TypeError
        return [
            _subject(each.get("uri"), each.get("label")) if isinstance(each, dict) else _named(each) for each in items
        ]
    except (TypeError, AttributeError):
        raise InputError(
            place, "a subject has no URI or label", 'Write a list of {"uri": ..., "label": ...}.'
        ) from None


def _named(name: str) -> Subject:
    return _subject(name, None) if uri_in(name.strip()) else _subject(None, name)


@lru_cache(maxsize=32_768)  # A corpus has the same subjects again and again.
def _subject(uri: str | None, label: str | None) -> Subject:
    if not (uri or label):
        raise TypeError
    return Subject((uri or "").strip().strip("<>") or None, (label or "").strip() or None)


def format_results(document: Document, suggestions: Sequence[Suggestion]) -> str:
    return format_line(document, [result_of(each) for each in suggestions])


def format_line(document: Document, results: list[dict[str, Any]]) -> str:
    return _ENCODER.encode({"document_id": document.id, "results": results}) + "\n"


def result_of(suggestion: Suggestion) -> dict[str, Any]:
    result: dict[str, Any] = {
        "uri": suggestion.uri,
        "label": suggestion.label,
        "notation": suggestion.notation,
        "score": suggestion.score,
    }
    if suggestion.rules:
        result["rules"] = list(suggestion.rules)
    if suggestion.qualifiers:
        result["qualifiers"] = [asdict(each) for each in suggestion.qualifiers]
    if suggestion.evidence:
        result["evidence"] = asdict(suggestion.evidence)
    return result
