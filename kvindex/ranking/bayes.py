"""KEA's ranker: naive Bayes over discretised features."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from kvindex.base.arrays import Array
from kvindex.base.storage import Stored
from kvindex.ranking.examples import Examples

_MAX_BINS = 8


@dataclass(frozen=True, eq=False)
class NaiveBayes(Stored):
    features: list[str]
    cuts: list[Array]  # for each feature, the bounds between its bins
    weights: list[Array]  # for each feature and bin, the log-likelihood ratio, scaled for calibration
    bias: float

    @classmethod
    def fit(cls, examples: Examples, features: Sequence[str]) -> Self:
        """The examples must hold both assigned and unassigned candidates."""
        from sklearn.linear_model import LogisticRegression
        from sklearn.naive_bayes import CategoricalNB

        table, assigned = examples.columns(features), examples.assigned > 0
        cuts = [_entropy_cuts(column, assigned) for column in table.T]
        bins = np.column_stack([np.searchsorted(bounds, column) for bounds, column in zip(cuts, table.T, strict=True)])
        ratios = [each[1] - each[0] for each in CategoricalNB().fit(bins, assigned).feature_log_prob_]
        # The features are far from independent, which makes the plain product overconfident (Platt scaling).
        platt = LogisticRegression().fit(cls(list(features), cuts, ratios, 0).log_odds(table)[:, None], assigned)
        return cls(list(features), cuts, [each * platt.coef_[0, 0] for each in ratios], float(platt.intercept_[0]))

    def log_odds(self, table: Array, offsets: Array | None = None) -> Array:
        return np.asarray(self._terms(table).sum(axis=1) + self.bias)

    def contributions(self, table: Array, reference: Array) -> Array:
        return np.asarray(self._terms(table) - self._terms(reference))

    def _terms(self, table: Array) -> Array:
        parts = zip(self.cuts, self.weights, table.T, strict=True)
        return np.column_stack([weights[np.searchsorted(cuts, column)] for cuts, weights, column in parts])


def _entropy_cuts(values: Array, assigned: Array) -> Array:
    from sklearn.tree import DecisionTreeClassifier

    tree = DecisionTreeClassifier(criterion="entropy", max_leaf_nodes=_MAX_BINS, min_samples_leaf=20, random_state=0)
    nodes = tree.fit(values[:, None], assigned).tree_
    return np.sort(nodes.threshold[nodes.feature >= 0])
