"""Boosted trees. They err in other places than the networks do, so the mean of the two is better than either."""

from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np

from kvindex.base.arrays import Array
from kvindex.base.storage import Stored
from kvindex.ranking.examples import Examples

TREES = 100
DEPTH = 4
_BINS = 64
_CHUNK_ROWS = 512


@dataclass(frozen=True, eq=False)
class TreeRanker(Stored):
    """Every tree is full, with its nodes numbered level by level, so that all can be walked at once."""

    features: list[str]
    tested: Array  # nodes × trees: the feature
    thresholds: Array  # nodes × trees: a greater value goes right
    leaves: Array  # trees × leaves: log-odds to add

    @classmethod
    def fit(cls, examples: Examples, chances: Array) -> Self:
        from sklearn.ensemble import HistGradientBoostingClassifier

        rows, labels, weights = examples.sample(chances, np.random.default_rng(0))
        # scikit-learn would spend most of its time on weighted quantiles, so it is given the numbers of our own bins.
        table = examples.table[rows]
        edges = np.quantile(table[:: len(rows) // 20_000 + 1], np.arange(1, _BINS) / _BINS, axis=0, method="lower")
        bins = np.column_stack([own.searchsorted(values) for own, values in zip(edges.T, table.T, strict=True)])
        learner = HistGradientBoostingClassifier(
            max_iter=TREES,
            max_depth=DEPTH,
            learning_rate=0.1,
            max_features=0.2,
            min_samples_leaf=30,
            l2_regularization=5,
            early_stopping=False,
            random_state=0,
        )
        trees = cls.of(learner.fit(bins, labels, weights), examples.features)
        return replace(trees, thresholds=edges[trees.thresholds.clip(0, _BINS - 2).astype(int), trees.tested])

    @classmethod
    def of(cls, learner: Any, features: list[str]) -> Self:
        """From a fitted HistGradientBoostingClassifier, which has no public way to show its trees."""
        tested, thresholds, leaves = [], [], []
        for (tree,) in learner._predictors:
            nodes, places = tree.nodes, np.zeros(1, np.intp)
            for _ in range(DEPTH):
                level = nodes[places]
                tested.append(level["feature_idx"])
                thresholds.append(level["num_threshold"])
                # An early leaf is both of its own children.
                places = np.where(level["is_leaf"], places, [level["left"], level["right"]]).T.ravel().astype(np.intp)
            leaves.append(nodes[places]["value"] + learner._baseline_prediction.item() / learner.n_iter_)

        def by_node(levels: list[Array], kind: type) -> Array:
            return np.concatenate(levels).astype(kind).reshape(len(leaves), -1).T.copy()

        return cls(features, by_node(tested, np.int32), by_node(thresholds, np.float32), np.array(leaves, np.float32))

    def log_odds(self, table: Array, offsets: Array | None = None) -> Array:
        chunks = (table[start : start + _CHUNK_ROWS].T for start in range(0, len(table), _CHUNK_ROWS))
        return np.concatenate([np.zeros(0, np.float32), *map(self._sum_of_leaves, chunks)])

    def _sum_of_leaves(self, columns: Array) -> Array:
        goes_right = np.ascontiguousarray(columns).take(self.tested, axis=0) > self.thresholds[:, :, None]
        turns: list[Array] = []
        leaf = np.zeros(goes_right.shape[1:], np.uint8)
        for level in range(self.leaves.shape[1].bit_length() - 1):
            reached = goes_right[(1 << level) - 1 : (2 << level) - 1]
            for turn in turns:
                left, right = reached[: len(reached) // 2], reached[len(reached) // 2 :]
                reached = left ^ (turn & (left ^ right))
            turns.append(reached[0])
            leaf += leaf + reached[0]
        firsts = np.arange(0, self.leaves.size, self.leaves.shape[1])[:, None]
        # Double precision makes the order of the sum, which follows the shape of the batch, of no account.
        return np.asarray(self.leaves.take(firsts + leaf).sum(axis=0, dtype=np.float64), np.float32)
