"""CSV and XLSX: a row for each term, and one for a document that got none."""

import csv
import io
import json
from collections.abc import Sequence
from functools import partial
from typing import IO, Any

from kvindex.base.tables import as_text_cell
from kvindex.documents.document import Document
from kvindex.documents.reviewed import Additions, additions
from kvindex.documents.writers import Terms, Writer, best_first, encoded

HEADER = ("document_id", "title", "uri", "label", "notation", "score", "vocabulary")
REVIEWED_HEADER = (*HEADER, *Additions._fields)
ANNOTATED_HEADER = (*HEADER, "rules", "qualifiers")
SHEET_ROWS = 1_048_576  # Excel's limit
_WIDTHS = (16, 60, 42, 36, 20, 8, 20)


def _rows(document: Document, terms: Sequence[Terms], header: Sequence[str]) -> list[list[Any]]:
    start = [document.id, document.title]
    rows = [
        [*start, each.uri, each.label, each.notation or "", each.score, source.vocabulary.name]
        + (["; ".join(each.rules), "; ".join(map(str, each.qualifiers))] if header == ANNOTATED_HEADER else [])
        for each, source in best_first(terms)
    ]
    if header is REVIEWED_HEADER:
        for row, (each, _) in zip(rows, best_first(terms), strict=True):
            subheadings, major, reviewed = additions(each)
            row += ["; ".join(subheadings), "yes" if major else "no", "yes" if reviewed else "no"]
    return rows or [[*start, *[""] * (len(header) - len(start))]]


def _render_csv(header: Sequence[str], document: Document, terms: Sequence[Terms]) -> bytes:
    stream = io.StringIO()
    rows = _rows(document, terms, header)
    csv.writer(stream).writerows(
        [as_text_cell(cell) if isinstance(cell, str) else cell for cell in row] for row in rows
    )
    return encoded(stream.getvalue())


def _render_for_xlsx(header: Sequence[str], document: Document, terms: Sequence[Terms]) -> bytes:
    return json.dumps(_rows(document, terms, header)).encode() + b"\n"


def _pack_xlsx(header: Sequence[str], rendered: IO[bytes], output: IO[bytes]) -> None:
    from openpyxl import Workbook
    from openpyxl.cell import WriteOnlyCell

    from kvindex.base.xml import writable

    def new_sheet() -> Any:
        sheet = book.create_sheet(f"Terms {len(book.worksheets) + 1}" if book.worksheets else "Terms")
        sheet.freeze_panes = "A2"
        for letter, width in zip("ABCDEFG", _WIDTHS, strict=True):
            sheet.column_dimensions[letter].width = width
        sheet.append(header)
        return sheet

    def cell_of(value: object) -> object:
        if not isinstance(value, str):
            return value
        if not (value := writable(value)).startswith(("=", "#")):
            return value or None
        # openpyxl would take these for a formula or an error value.
        cell = WriteOnlyCell(sheet, value)
        cell.data_type = "s"
        return cell

    book = Workbook(write_only=True)
    sheet = new_sheet()
    for number, row in enumerate(row for line in rendered for row in json.loads(line)):
        if number and number % (SHEET_ROWS - 1) == 0:
            sheet = new_sheet()
        sheet.append(list(map(cell_of, row)))
    book.save(output)


def _writers(header: Sequence[str]) -> tuple[Writer, Writer]:
    return (
        Writer(partial(_render_csv, header), ",".join(header).encode() + b"\r\n"),
        Writer(partial(_render_for_xlsx, header), pack=partial(_pack_xlsx, header)),
    )


CSV, XLSX = _writers(HEADER)
REVIEWED_CSV, REVIEWED_XLSX = _writers(REVIEWED_HEADER)
ANNOTATED_CSV, ANNOTATED_XLSX = _writers(ANNOTATED_HEADER)
