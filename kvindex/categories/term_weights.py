"""A linear SVM for each category, on TF×IDF."""

import warnings
from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.sparse import csr_array, vstack

from kvindex.base.arrays import Array, Sparse, owners, with_values
from kvindex.base.progress import Progress
from kvindex.base.storage import Stored
from kvindex.categories.lexicon import Lexicon
from kvindex.categories.packed import Packed

_COST = 20  # divided by the square root of the number of records
# Weights are stored as multiples of this, so most fit in a byte and the negligible ones vanish.
_STEP = 0.04
_KIND_WEIGHTS = np.array([1, 0, 0.6, 1, 0.3], np.float32)  # by TermKind


def tfidf(lexicon: Lexicon, counts: Sparse) -> Sparse:
    """Rows of unit length."""
    terms, rows = counts.indices, owners(counts.indptr)
    values = (1 + np.log(counts.data)) * lexicon.idf(terms) * _KIND_WEIGHTS[lexicon.kinds[terms]]
    return with_values(counts, values / np.sqrt(np.bincount(rows, values**2) + 1e-12)[rows])


@dataclass(frozen=True, eq=False)
class TermWeights(Stored):
    steps: Packed  # terms × categories
    biases: Array

    @classmethod
    def fit(cls, lexicon: Lexicon, counts: Sparse, categories: Sparse, progress: Progress) -> Self:
        vectors, present = tfidf(lexicon, counts).astype(np.float64), with_values(counts, 1)
        records, by_category = present.sum(axis=0), categories.T.tocsr()
        rows, biases = [], np.ones(categories.shape[1], np.float32)
        for category in range(len(biases)):
            progress("Learning the categories", category, len(biases))
            members, weights = by_category[[category]].toarray()[0], np.zeros(len(lexicon))
            if not members.all():
                inside = members @ present
                weights, biases[category] = _separate(vectors, members, inside + 1, records - inside + 1)
            rows.append(csr_array(np.rint(weights[None] / _STEP)))
        return cls(Packed.of(vstack(rows).T.tocsr()), biases)

    def of_terms(self, terms: Array) -> Array:
        """Terms × categories."""
        return np.asarray(self.steps[terms].toarray() * np.float32(_STEP))


def _separate(vectors: Sparse, members: Array, inside: Array, outside: Array) -> tuple[Array, float]:
    """Weights and bias. `inside` and `outside` are each term's smoothed records in the category and out of it."""
    from sklearn.exceptions import ConvergenceWarning
    from sklearn.svm import LinearSVC

    # Stretching the terms that naive Bayes finds telling lets a dozen records teach that "elegans" means a worm.
    stretch = np.sqrt(np.abs(np.log(inside / inside.sum()) - np.log(outside / outside.sum())))
    stretched = csr_array((vectors.data * stretch[vectors.indices], vectors.indices, vectors.indptr), vectors.shape)
    cost, rarity = min(_COST / len(members) ** 0.5, 2), (len(members) / members.sum() - 1) ** 0.5
    svm = LinearSVC(C=cost, class_weight={0: 1, 1: rarity}, tol=0.05, dual=True, random_state=0)
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        svm.fit(stretched, members)
    return svm.coef_[0] * stretch, float(svm.intercept_[0])
