"""Evidence from the record's year. Policies and vocabularies change, so each period has its own usage."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import ClassVar, Self

import numpy as np

from kvindex.base.arrays import Array, Sparse, distinct, sparse, with_values
from kvindex.documents.document import Document
from kvindex.evidence.cohorts import cohort_standings, mean_of_predecessors
from kvindex.evidence.corpus import Corpus
from kvindex.evidence.source import Features, Source
from kvindex.evidence.terms import year_of
from kvindex.matching.batch import Batch
from kvindex.matching.pairs import Pairs

_MAX_PERIODS = 8
_MIN_RECORDS = 1000


@dataclass(frozen=True, eq=False)
class Periods(Source[Array]):
    """A text from outside the corpus's years is in the nearest period. With no year, every feature is 0."""

    descriptions: ClassVar = {
        "dated": "whether the record has a year",
        "period_ratio": "its use in the record's period, against other times",
        "period_keyphraseness": "how often it is assigned when named, in the record's period against other times",
        "period_assigned": "how many training records of the period have it",
        "period_cohort_used": "how many terms of about its age were in use in the period",
        "period_cohort_keyphraseness": "how often terms of about its age were assigned when named, in the period",
    }

    starts: Array  # the first year of each period
    sizes: Array  # period -> its records
    # Concepts × periods, the records that:
    assigned: Array
    named: Array
    both: Array
    standings: Array  # concepts × (periods × 2); see `cohort_standings`

    @classmethod
    def fit(cls, corpus: Corpus) -> Self:
        years = np.sort([year for each in corpus.documents if (year := year_of(each))]).astype(np.int32)
        count = min(len(years) // _MIN_RECORDS, _MAX_PERIODS)
        starts = distinct(years[np.arange(count) * len(years) // max(count, 1)])
        starts = starts[: len(starts) * (len(starts) > 1)]
        periods, named = _periods(corpus.documents, starts), with_values(corpus.occurrences, 1)
        dated = np.flatnonzero(periods >= 0)
        within = sparse(periods[dated], dated, 1, (len(starts), len(corpus)))
        counts = [(within @ each).toarray() for each in (corpus.subjects, named, corpus.subjects * named)]
        standings = np.array([cohort_standings(corpus.code_order, *own) for own in zip(*counts, strict=True)], "f")
        tables = (each.reshape(-1, corpus.subjects.shape[1]).T.copy() for each in (*counts, standings))
        return cls(starts, within.sum(axis=1), *tables)

    def renumbered(self, successors: Sparse) -> Self:
        counts = [np.minimum(successors.T @ each, self.sizes) for each in (self.assigned, self.named, self.both)]
        tables = [*counts, mean_of_predecessors(successors, self.standings)]
        return type(self)(self.starts, self.sizes, *tables)

    def survey(self, batch: Batch) -> Array:
        return _periods(batch.documents, self.starts)

    def reconsider(self, survey: Array, pairs: Pairs, chances: Array) -> Features:
        if not len(self.starts):
            return dict.fromkeys(self.descriptions, np.zeros(len(pairs), np.float32))
        period = survey[pairs.document]
        own = np.arange(len(pairs)) * len(self.starts) + period.clip(0)
        tables = [each.take(pairs.concept, axis=0) for each in (self.assigned, self.named, self.both)]
        assigned, named, both = (each.take(own) for each in tables)
        all_assigned, all_named, all_both = (np.einsum("ij->i", each) for each in tables)
        features = {
            "dated": 1,
            "period_ratio": np.log((assigned + 0.5) / (all_assigned * self.sizes[period] / self.sizes.sum() + 0.5)),
            "period_keyphraseness": np.log((both + 0.7) / (named * all_both / (all_named + 1) + 0.7)),
            "period_assigned": np.log1p(assigned),
            "period_cohort_used": self.standings[pairs.concept, 2 * period],
            "period_cohort_keyphraseness": self.standings[pairs.concept, 2 * period + 1],
        }
        return {name: values * (period >= 0) for name, values in features.items()}


def _periods(documents: Sequence[Document], starts: Array) -> Array:
    """Each document's period, or -1."""
    years = np.array([year_of(each) if len(starts) else 0 for each in documents], np.int32)
    return np.where(years > 0, starts[1:].searchsorted(years, "right"), -1)
