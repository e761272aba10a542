"""Training records as matrices: all that the sources need in order to learn."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.sparse import vstack

from kvindex.base.arrays import Array, Sparse, offsets_of, sparse_rows, top_per_row
from kvindex.base.progress import Progress, no_progress
from kvindex.documents.document import Document
from kvindex.evidence.terms import count_terms
from kvindex.matching.batch import Batch
from kvindex.vocabulary.uris import code_of
from kvindex.vocabulary.vocabulary import Vocabulary

_PROMINENT = 100


@dataclass(frozen=True, eq=False)
class Corpus:
    documents: Sequence[Document]
    subjects: Sparse  # records × concepts
    occurrences: Sparse  # records × concepts
    salience: Sparse  # records × concepts, for the most prominent of them
    terms: Sparse  # records × hashed terms
    whole_size: int  # of the corpus that this is part of, so that every fold learns as the whole will
    code_order: Array  # the concepts, from the lowest code to the highest
    progress: Progress = no_progress  # for a source that takes long to fit

    @classmethod
    def of(cls, batch: Batch, subjects: Sequence[Mapping[int, float]]) -> Self:
        """A part, to be joined to others. `subjects` gives each record's concepts with their weights, from 0 to 1."""
        concepts, weights = (
            np.array([entry for record in subjects for entry in sorted(record.items())]).reshape(-1, 2).T
        )
        offsets = offsets_of([len(record) for record in subjects])
        assigned = sparse_rows(offsets, concepts, weights, batch.shape[1])
        occurrences, salience = batch.found.matrix(batch.counts), batch.found.matrix(batch.salience)
        salience = top_per_row(salience, _PROMINENT)
        return cls(
            batch.documents, assigned, occurrences, salience, count_terms(batch), len(subjects), np.zeros(0, int)
        )

    @classmethod
    def join(cls, parts: Sequence[Self], vocabulary: Vocabulary) -> Self:
        documents = [document for part in parts for document in part.documents]
        subjects, occurrences, salience, terms = (
            vstack(matrices, "csr") for matrices in zip(*(part._matrices for part in parts), strict=True)
        )
        codes = [(len(code), code) for code in map(code_of, vocabulary.uris)]
        code_order = np.array(sorted(range(len(codes)), key=codes.__getitem__))
        return cls(documents, subjects, occurrences, salience, terms, len(documents), code_order)

    def __len__(self) -> int:
        return len(self.documents)

    def __getitem__(self, rows: Array) -> Self:
        documents = [self.documents[row] for row in rows]
        subjects, occurrences, salience, terms = (matrix[rows] for matrix in self._matrices)
        return type(self)(
            documents, subjects, occurrences, salience, terms, self.whole_size, self.code_order, self.progress
        )

    @property
    def _matrices(self) -> list[Sparse]:
        return [self.subjects, self.occurrences, self.salience, self.terms]
