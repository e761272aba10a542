"""How likely it is that an assigned term is wrong, or that a missing one was forgotten."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from kvindex.base.arrays import Array, Sparse, members
from kvindex.categories.packed import used_columns
from kvindex.ranking.ranker import probabilities

# Logistic regressions on wrong headings planted in MEDLINE training records that the model had not seen, one to a
# record, over the columns of `Suspicion.inputs`. `python -m benchmarks.suspicion` fits them.
_STRAYED = np.array([-1.11, 0.53, -0.11, -1.32, -2.32])  # a heading of another record
_MISREAD = np.array([-1.02, 0.02, -0.06, -0.19, -2.42])  # a heading that the text names, but is not about
# Assumptions: the shares of records that have each kind of wrong term, and the share of terms that are forgotten.
_STRAYED_RATE, _MISREAD_RATE, _OMISSION_RATE = 0.15, 0.05, 0.05
_SMOOTHING = 0.3


@dataclass(frozen=True, eq=False)
class Suspicion:
    subjects: Sparse  # records × concepts, of records other than those judged

    @cached_property
    def uses(self) -> Array:
        return np.bincount(self.subjects.indices, minlength=self.subjects.shape[1])

    def company(self, assigned: Sparse) -> tuple[Array, Array]:
        """For each assigned term, the sum and the best of log(seen / expected together) with its record's others."""
        concepts, own = used_columns(assigned)
        having = self.subjects[:, concepts]
        together = (having.T @ having).tocsr()
        together.sort_indices()
        sizes = np.diff(own.indptr)
        entry, other = members(own.indptr, np.repeat(np.arange(len(sizes)), sizes))
        first, second = own.indices[entry], own.indices[other]
        expected = self.uses[concepts[first]] * self.uses[concepts[second]] / max(self.subjects.shape[0], 1)
        lifts = np.log((together[first, second] + _SMOOTHING) / (expected + _SMOOTHING)) * (entry != other)
        best = np.zeros(own.nnz)
        np.maximum.at(best, entry, lifts)
        return np.bincount(entry, lifts) / np.sqrt(np.repeat(sizes, sizes)), best

    def inputs(self, assigned: Sparse, log_odds: Array) -> Array:
        """A row for each entry. A rare term has a low probability even where it is right, so its rate counts too."""
        records, concepts = self.subjects.shape
        # Half a use for each concept, in records of ten terms: a small corpus must not make unseen terms look common.
        rates = np.log((self.uses[assigned.indices] + 0.5) / (records + concepts / 20))
        return np.column_stack([log_odds, rates, *self.company(assigned), np.ones(len(rates))])

    def of_assigned(self, assigned: Sparse, log_odds: Array, named: Array) -> tuple[Array, Array]:
        """For each entry, its chance of being wrong, and how well it goes with the record's other terms."""
        inputs = self.inputs(assigned, log_odds)
        strayed, misread = inputs @ _STRAYED + np.log(_STRAYED_RATE), inputs @ _MISREAD + np.log(_MISREAD_RATE)
        wrong = np.logaddexp(strayed, np.where(named, misread, -np.inf))
        return probabilities(wrong - _caution(self.subjects.shape[0])), inputs[:, 2]


def _caution(records: int) -> float:
    """A model of fewer records is more often surprised by a right term. Fitted on terms planted in training records."""
    return max(0.45 * float(np.log(37_000 / (records + 400))), 0)


def omission_chances(log_odds: Array) -> Array:
    return probabilities(log_odds + np.log(_OMISSION_RATE))
