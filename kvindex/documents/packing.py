"""Documents and suggestions as JSON, for a store that must give them back whole."""

import json
from dataclasses import replace
from typing import Any

from pymarc import Field, Indicators, Leader, Record, Subfield

from kvindex.documents.document import Document, Original, Subject
from kvindex.documents.jsonl import result_of
from kvindex.documents.suggestion import Qualifier, Suggestion


def pack_details(document: Document) -> str:
    """All but the id, the text and the path."""
    original = document.original
    record = original and (_pack_marc(original.record) if original.format == "marc" else original.record)
    details = {
        "metadata": dict(document.metadata),
        "subjects": [each._asdict() for each in document.subjects],
        "original": original and {"format": original.format, "record": record},
    }
    return json.dumps(details, default=str, separators=(",", ":"))


def unpack_document(identifier: str, text: str, packed: str) -> Document:
    details = json.loads(packed)
    subjects = [Subject(**each | {"subheadings": tuple(each["subheadings"])}) for each in details["subjects"]]
    if original := details["original"]:
        record = original["record"]
        original = Original(original["format"], _unpack_marc(record) if original["format"] == "marc" else record)
    return Document(text, identifier, subjects, details["metadata"], original=original)


def pack_suggestion(suggestion: Suggestion) -> dict[str, Any]:
    """Without its evidence."""
    return result_of(replace(suggestion, evidence=None) if suggestion.evidence else suggestion)


def unpack_suggestion(packed: dict[str, Any]) -> Suggestion:
    qualifiers = tuple(Qualifier(**each) for each in packed.get("qualifiers", ()))
    heading = packed["uri"], packed["label"], packed["notation"]
    return Suggestion(*heading, packed["score"], rules=tuple(packed.get("rules", ())), qualifiers=qualifiers)


def _pack_marc(record: Record) -> list[Any]:
    # pymarc's own JSON cannot bring back a local control field such as FMT.
    fields = [
        [each.tag, each.data] if each.control_field else [each.tag, each.indicators, each.subfields]
        for each in record.fields
    ]
    return [str(record.leader), fields]


def _unpack_marc(packed: list[Any]) -> Record:
    record = Record()
    record.leader = Leader(packed[0])
    for tag, *rest in packed[1]:
        if len(rest) == 1:
            field = Field(tag)
            field.control_field, field.data = True, rest[0]
        else:
            field = Field(tag, Indicators(*rest[0]), [Subfield(*each) for each in rest[1]])
        record.fields.append(field)
    return record
