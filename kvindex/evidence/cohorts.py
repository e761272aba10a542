"""Evidence from concepts with neighbouring codes.

Codes are issued in sequence, so neighbours entered the vocabulary together. If indexers have never used the others,
they are unlikely to use this one, however well it fits.
"""

from dataclasses import dataclass
from typing import ClassVar, Self

import numpy as np

from kvindex.base.arrays import Array, Sparse, with_values
from kvindex.evidence.corpus import Corpus
from kvindex.evidence.source import Features, Source
from kvindex.matching.batch import Batch
from kvindex.matching.pairs import Pairs

_REACH = 150


@dataclass(frozen=True, eq=False)
class Cohorts(Source[None]):
    descriptions: ClassVar = {
        "cohort_used": "how many terms of about its age are in use",
        "cohort_keyphraseness": "how often terms of about its age are assigned when named",
    }

    standings: Array  # concepts × 2; see `cohort_standings`

    @classmethod
    def fit(cls, corpus: Corpus) -> Self:
        named = with_values(corpus.occurrences, np.log1p(corpus.occurrences.data))
        counts = (each.sum(axis=0) for each in (corpus.subjects, named, corpus.subjects * named))
        return cls(np.column_stack(cohort_standings(corpus.code_order, *counts)))

    def renumbered(self, successors: Sparse) -> Self:
        return type(self)(mean_of_predecessors(successors, self.standings))

    def survey(self, batch: Batch) -> None:
        return None

    def reconsider(self, survey: None, pairs: Pairs, chances: Array) -> Features:
        return dict(zip(self.descriptions, self.standings.take(pairs.concept, axis=0).T, strict=True))


def cohort_standings(code_order: Array, assigned: Array, named: Array, both: Array) -> tuple[Array, Array]:
    """How much each concept's cohort is used, and used when named: log-ratios to the whole vocabulary."""
    places = np.argsort(code_order)
    first, end = (np.clip(places + step, 0, len(places)) for step in (-_REACH, _REACH + 1))

    def ratio(seen: Array, chances: Array) -> Array:
        expected = chances * seen.sum() / max(chances.sum(), 1e-6)
        sums = (np.append(0, each[code_order].cumsum(dtype=float)) for each in (seen, expected))
        near_seen, near_expected = (each[end] - each[first] + 0.7 for each in sums)
        return np.asarray(np.log(near_seen / near_expected), np.float32)

    # A common concept must not speak for its whole cohort.
    damping = 1 / (named + 10)
    return ratio(assigned > 0, np.ones(len(places))), ratio(both * damping, named * damping)


def mean_of_predecessors(successors: Sparse, values: Array) -> Array:
    """For another edition, from values with a row for each old concept. New concepts get 0."""
    return np.asarray(successors.T @ values / successors.sum(axis=0).clip(1)[:, None])
