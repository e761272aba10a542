"""What the model asks of a ranker."""

from typing import Protocol

import numpy as np

from kvindex.base.arrays import Array


class Scorer(Protocol):
    @property
    def features(self) -> list[str]:
        """The names of the columns that it expects."""

    def log_odds(self, table: Array, offsets: Array | None = None) -> Array:
        """For each row, the calibrated log-odds that an indexer assigns the candidate.

        Given the `offsets` at which documents begin, a row's result does not depend on the other documents.
        """


class Ranker(Scorer, Protocol):
    def contributions(self, table: Array, reference: Array) -> Array:
        """Rows × features: how far each feature moves a row's log-odds from those of the reference row."""


def probabilities(log_odds: Array) -> Array:
    return np.asarray(1 / (1 + np.exp(-np.clip(log_odds, -30, 30))))
