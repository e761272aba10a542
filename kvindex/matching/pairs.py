"""(document, concept) pairs: the rows of every feature table."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import Self

import numpy as np

from kvindex.base.arrays import Array, Sparse, changes, descending_order, distinct, owners, sparse_rows


@dataclass(frozen=True, eq=False)
class Pairs:
    """Distinct pairs, sorted by document and then by concept."""

    keys: Array  # document × number of concepts + concept
    shape: tuple[int, int]

    @classmethod
    def union(cls, matrices: Iterable[Sparse], shape: tuple[int, int]) -> Self:
        """The entries that any of these documents × concepts matrices has."""
        keys = [owners(matrix.indptr) * shape[1] + matrix.indices for matrix in matrices]
        return cls(distinct(np.concatenate(keys)), shape)

    def __len__(self) -> int:
        return len(self.keys)

    @cached_property
    def offsets(self) -> Array:
        """Where each document's pairs begin."""
        return np.searchsorted(self.keys, np.arange(self.shape[0] + 1) * self.shape[1])

    @cached_property
    def document(self) -> Array:
        return owners(self.offsets)

    @cached_property
    def concept(self) -> Array:
        return np.asarray(self.keys - self.document * self.shape[1])

    def matrix(self, values: Array) -> Sparse:
        return sparse_rows(self.offsets, self.concept, values, self.shape[1])

    def values_in(self, matrix: Sparse) -> Array:
        """Each pair's entry in a documents × concepts matrix. Products are unsorted, so rows are spread out in turn."""
        values, row = np.zeros(len(self), np.float32), np.zeros(self.shape[1], np.float32)
        columns, data, concept = matrix.indices.astype(np.intp), matrix.data, self.concept
        spans = zip(pairwise(matrix.indptr.tolist()), pairwise(self.offsets.tolist()), strict=True)
        for (start, end), (first, last) in spans:
            if end > start:
                filled = columns[start:end]
                row[filled] = data[start:end]
                values[first:last] = row.take(concept[first:last])
                row[filled] = 0
        return values

    def share_of_best(self, values: Array) -> Array:
        """Each value divided by the largest in its document."""
        values, best = np.asarray(values, np.float32), np.full(self.shape[0], 1e-6, np.float32)
        np.maximum.at(best, self.document, values)
        return np.asarray(np.maximum(values, 0) / best[self.document])

    def closeness_to_top(self, values: Array) -> Array:
        """1 for a document's largest value, falling with the logarithm of the rank to 0, as for no value at all."""
        order = descending_order(self.document, values)
        # Equal values share their mean rank, so that the order of the vocabulary has no say.
        ties = np.flatnonzero(np.append(changes(values[order]) | changes(self.document), True))
        ranks = np.empty(len(self), np.float32)
        ranks[order] = np.repeat((ties[:-1] + ties[1:] - 1) / 2, np.diff(ties)) - self.offsets[self.document]
        return np.asarray(np.maximum(1 - np.log1p(ranks) / 6, 0) * (values > 0))
