"""Conditions on the documents' fields."""

import logging
import operator
import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any

import numpy as np

from kvindex.base.arrays import Array
from kvindex.categories.fields import plain, values_of
from kvindex.documents.document import Document
from kvindex.patterns.allowance import Allowance
from kvindex.patterns.regexps import compiled
from kvindex.patterns.syntax import Comparison, Node, walk

_ORDERS: dict[str, Callable[[Any, Any], bool]] = {
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}
_NUMBER = re.compile(r"(?<!\w)-\d+(\.\d+)?|\d+(\.\d+)?")
_YEAR = re.compile(r"(?<!\d)\d{4}(?!\d)")
_DATE = re.compile(r"(\d{4})[-/.](\d\d?)(?:[-/.](\d\d?))?")


class Fields:
    """A field may have several values, and a comparison holds if it does for one of them."""

    def __init__(self, documents: Sequence[Document], allowance: Allowance) -> None:
        self._documents, self._allowance = documents, allowance
        self._fields: dict[str, dict[str, list[int]]] = {}

    def hold(self, comparison: Comparison) -> Array:
        """For each document."""
        values, test = self._documents_by_value(plain(comparison.field)), _test(comparison)
        holds = np.zeros(len(self._documents), bool)
        for value, numbers in values.items():
            self._allowance.spend(10 + len(value))
            if test(value):
                holds[numbers] = True
        return holds

    def _documents_by_value(self, field: str) -> dict[str, list[int]]:
        if field not in self._fields:
            self._fields[field] = values = defaultdict[str, list[int]](list)
            for number, document in enumerate(self._documents):
                for value in _values(document, field):
                    values[value].append(number)
        return self._fields[field]


def noting_absent_fields(documents: Iterable[Document], conditions: Iterable[Node | None]) -> Iterator[Document]:
    """The documents, and at their end a warning of each field that is compared but that none had: a typo, perhaps."""
    absent = {plain(each.field) for each in walk(conditions) if isinstance(each, Comparison) and each.operator != "has"}
    for document in documents:
        absent = {field for field in absent if not _values(document, field)}
        yield document
    for field in sorted(absent):
        logging.getLogger(__name__).warning("A condition asks for the field “%s”, which no document has.", field)


def _values(document: Document, field: str) -> list[str]:
    implied = document.id if field in ("id", "document id") else document.full_title if field == "title" else ""
    return values_of(document, field) or list(filter(None, [implied]))


def _test(comparison: Comparison) -> Callable[[str], object]:
    wanted = plain(comparison.value)
    match comparison.operator:
        case "has":
            return bool
        case "=":
            return lambda value: plain(value) == wanted
        case "contains":
            return lambda value: f" {wanted} " in f" {plain(value)} "
        case "matches":
            regexp = compiled(comparison.value, whole_lines=False)
            return lambda value: regexp.search(value.encode(errors="replace"))
    order = _ORDERS[comparison.operator]
    if "-" in comparison.value[1:]:
        date = _date(comparison.value)
        return lambda value: (own := _date(value)[: len(date)]) and order(own, date[: len(own)])
    # A year is compared with the year in "12 March 1998", not with the day.
    number, is_year = float(comparison.value), _YEAR.fullmatch(comparison.value)

    def compare(value: str) -> bool:
        found = (is_year and _YEAR.search(value)) or _NUMBER.search(value)
        return bool(found and order(float(found[0]), number))

    return compare


def _date(text: str) -> tuple[int, ...]:
    if found := _DATE.search(text):
        return tuple(int(part) for part in found.groups() if part)
    return tuple(map(int, _YEAR.findall(text)[:1]))
