"""Extracted entities as a table, JSON Lines or CSV."""

import csv
import io
import json
import re
from collections.abc import Callable, Iterable, Sequence
from functools import partial

from kvindex.base.tables import as_text_cell
from kvindex.cli.terminal import format_table, printable
from kvindex.documents.document import Document
from kvindex.patterns.entities import Entity
from kvindex.patterns.lexer import shortened

_COLUMNS = ("document_id", "start", "end", "text")
_NEGATIVE_NUMBER = re.compile(r"-[\d.,]+%?")


def entity_format(name: str, properties: Sequence[str]) -> tuple[str, Callable[[Document, list[Entity]], str]]:
    """The header, and what renders one document."""
    if name == "csv":
        header = [*_COLUMNS, *(f"${each}" if each in _COLUMNS else each for each in properties)]
        return _csv_lines([header]), partial(_csv, properties)
    return "", _jsonl if name == "jsonl" else _table


def _jsonl(document: Document, entities: list[Entity]) -> str:
    line = {"document_id": document.id, "matches": [each.as_json() for each in entities]}
    return json.dumps(line, ensure_ascii=False) + "\n"


def _table(document: Document, entities: list[Entity]) -> str:
    if not entities:
        return ""
    rows = []
    for entity in entities:
        rows.append(["", f"{entity.start}–{entity.end}", f"“{shortened(' '.join(entity.text.split()), 100)}”"])
        rows += [["", "", f"{name}: {value}"] for name, value in entity.values.items()]
    return printable(f"{document.id}: {document.title}") + "\n" + format_table(rows) + "\n"


def _csv(properties: Sequence[str], document: Document, entities: list[Entity]) -> str:
    return _csv_lines(
        [document.id, str(each.start), str(each.end), each.text, *(each.values.get(name, "") for name in properties)]
        for each in entities
    )


def _csv_lines(rows: Iterable[list[str]]) -> str:
    stream = io.StringIO()
    cells = ([cell if _NEGATIVE_NUMBER.fullmatch(cell) else as_text_cell(cell) for cell in row] for row in rows)
    csv.writer(stream).writerows(cells)
    return stream.getvalue()
