"""Kernel ridge regression of subjects on words, solved exactly: the learner for small corpora."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
from scipy.sparse import csr_array

from kvindex.base.arrays import Array, Sparse, distinct
from kvindex.base.storage import Stored

_PENALTY = 0.25
_BLOCK_ROWS = 64


@dataclass(frozen=True, eq=False)
class KernelRidge(Stored):
    inverse: Array  # records × records: (similarities + penalty × I)⁻¹

    @classmethod
    def fit(cls, vectors: Sparse) -> Self:
        kernel = all_similarities(vectors, vectors.T.tocsr())
        kernel[np.diag_indices_from(kernel)] += _PENALTY
        return cls(np.linalg.inv(kernel))

    def predict(self, similarities: Array, subjects: Sparse) -> Sparse:
        """Documents × concepts, from documents × records and records × concepts."""
        return csr_array((similarities @ self._precise).astype(np.float32)) @ subjects

    @cached_property
    def _precise(self) -> Array:
        """A product rounds a row by its place in the batch. In double precision, that is lost on return to single."""
        return self.inverse.astype(float)


def all_similarities(vectors: Sparse, index: Sparse) -> Array:
    """Documents × records, from documents × terms and terms × records.

    Nearly every pair shares a term, and then a dense block of documents multiplies much faster than a sparse one.
    """
    result = np.zeros((vectors.shape[0], index.shape[1]), np.float32)
    for start in range(0, len(result), _BLOCK_ROWS):
        block = vectors[start : start + _BLOCK_ROWS]
        used = distinct(block.indices)
        result[start : start + _BLOCK_ROWS] = (index[used].T @ block[:, used].toarray(order="F").T).T
    return result
