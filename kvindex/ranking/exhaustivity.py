"""How many subjects a record gets. That is an indexing policy, which the evidence in a text cannot tell."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from kvindex.base.arrays import Array
from kvindex.base.storage import Stored
from kvindex.ranking.examples import Examples
from kvindex.ranking.ranker import probabilities

# The defaults count as this many records.
_DEFAULT_WEIGHT = 3


@dataclass(frozen=True, eq=False)
class Exhaustivity(Stored):
    """The defaults, for a model with no training, suppose five or six subjects to a record."""

    proposed: float = 4.0  # the mean number of a record's subjects that are among its candidates
    missed: float = 1.5  # the mean number that are not
    elasticity: float = 0.2  # how far a text with more evidence than usual is believed to have more subjects

    @classmethod
    def fit(cls, examples: Examples, default: Self | None = None) -> Self:
        default, records, proposed = default or cls(), len(examples.subject_counts), float(examples.assigned.sum())
        missed, weight = float(examples.subject_counts.sum()) - proposed, _DEFAULT_WEIGHT
        return cls(
            (proposed + weight * default.proposed) / (records + weight),
            (missed + weight * default.missed) / (records + weight),
            1 - (1 - default.elasticity) * 100 / (records + 100),
        )

    def calibrate(self, log_odds: Array, document: Array) -> Array:
        """Probabilities, lowered alike within each document where they add up to more than the policy allows.

        A long text, or a vocabulary with many links, gives a ranker evidence for far more terms than anyone assigns.
        """
        scores = probabilities(log_odds)
        totals = np.bincount(document, scores)
        wanted = np.minimum(totals, self.proposed * (totals / self.proposed) ** self.elasticity)
        shift = np.zeros(len(totals), np.float32)
        for _ in range(4):
            slopes = np.bincount(document, scores * (1 - scores)) + 1e-3
            shift += np.clip(np.log((wanted + 1e-9) / (totals + 1e-9)) * totals / slopes, -2, 2)
            scores = probabilities(log_odds + shift[document])
            totals = np.bincount(document, scores)
        return scores
