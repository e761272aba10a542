"""Heading-category vectors: how the records indexed with a heading are spread over the categories."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from kvindex.base.arrays import Array, Sparse, find
from kvindex.base.storage import Stored
from kvindex.categories.packed import Packed
from kvindex.categories.terms import name_keys
from kvindex.categories.vectors import membership
from kvindex.documents.document import Document, Subject


@dataclass(frozen=True, eq=False)
class Headings(Stored):
    """A heading is known by a hash of its label, so the table serves any edition of a vocabulary."""

    keys: Array  # sorted
    counts: Packed  # headings × categories: records
    records: Array

    @classmethod
    def fit(cls, documents: Sequence[Document], categories: Sparse) -> Self:
        names, having = membership([list(map(str, each.subjects)) for each in documents])
        keys = name_keys(names)
        order = np.argsort(keys)
        by_heading = having.T.tocsr()[order]
        return cls(keys[order], Packed.of(by_heading @ categories), by_heading.sum(axis=1).astype(np.int32))

    def of(self, subjects: Sequence[Subject]) -> tuple[Array, Array]:
        """Subjects × categories counts, and each subject's number of records. Zeros for those never seen."""
        counts, records = np.zeros((len(subjects), self.counts.width), np.float32), np.zeros(len(subjects), np.float32)
        for names in ([each.uri or "" for each in subjects], [each.label or "" for each in subjects]):
            known, rows = find(self.keys, name_keys(names))
            counts[known], records[known] = self.counts[rows].toarray(), self.records[rows]
        return counts, records
