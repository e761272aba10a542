"""A linear SVM for each subject, pruned into one sparse matrix: the learner for large corpora."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from kvindex.base.arrays import Array, Sparse, column_means, keep_entries, owners, with_values
from kvindex.base.progress import Progress, no_progress
from kvindex.base.storage import Stored


@dataclass(frozen=True, eq=False)
class LinearSvm(Stored):
    weights: Sparse  # terms × concepts
    biases: Array

    @classmethod
    def fit(cls, vectors: Sparse, subjects: Sparse, progress: Progress = no_progress) -> Self:
        from kvindex.evidence.svm_solver import solve

        return cls(*solve(vectors, subjects, progress))

    def pruned(self, vectors: Sparse, count: int) -> Self:
        """With only the weights that move these records' scores most."""
        effects = np.abs(self.weights.data) * column_means(vectors)[owners(self.weights.indptr)]
        return type(self)(keep_entries(self.weights, np.sort(np.argsort(-effects)[:count])), self.biases)

    def renumbered(self, terms: Sparse, successors: Sparse) -> Self:
        """Concepts that were merged get the mean of their models."""
        means = with_values(successors, 1 / successors.sum(axis=0)[successors.indices])
        return type(self)(terms @ self.weights @ means, (self.biases + 1) @ means - 1)

    def predict(self, vectors: Sparse) -> Sparse:
        """Documents × concepts, with the margins at 0 and 1, like the ridge's targets."""
        scores = vectors @ self.weights
        return with_values(scores, (scores.data + self.biases[scores.indices] + 1) / 2)
