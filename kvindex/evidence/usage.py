"""Evidence from how indexers used each concept: how often they assign it when the text names it, and when not."""

import math
from dataclasses import dataclass
from typing import ClassVar, Self

import numpy as np

from kvindex.base.arrays import Array, Sparse, members, with_values
from kvindex.evidence.corpus import Corpus
from kvindex.evidence.source import Features, Source
from kvindex.matching.batch import Batch
from kvindex.matching.pairs import Pairs


def records_with(matrix: Sparse) -> Array:
    """How many rows have an entry in each column."""
    return np.bincount(matrix.indices, minlength=matrix.shape[1]).astype(np.float32)


@dataclass(frozen=True, eq=False)
class Usage(Source[Batch]):
    descriptions: ClassVar = {
        "trained": "whether the model was trained",
        "corpus_size": "the number of training records",
        "subjects_per_record": "the usual number of subjects",
        "assigned": "how many training records have it",
        "assigned_rate": "the share of training records that have it",
        "named": "how many training texts name it",
        "named_rate": "the share of training texts that name it",
        "keyphraseness": "how often it is assigned when a text names it",
        "assigned_unnamed": "how often it is assigned when a text does not name it",
        "assigned_over_expected": "how often it is assigned, against concepts named as prominently",
        "usual_salience": "how prominent it usually is in texts that name it",
        "salience_surplus": "its prominence, against that in the records that have it",
        "relatives_assigned": "how often linked terms are assigned",
        "tfidf": "TF×IDF",
        "tfidf_share": "TF×IDF, against the text's best",
        "tfidf_rank": "rank by TF×IDF",
    }

    records: int
    # For each concept, the records that:
    assigned: Array
    named: Array
    both: Array
    expected: Array  # would have it if only the number of mentions mattered
    # For each concept, the sum of its salience in:
    salience_named: Array  # all records
    salience_assigned: Array  # those that have it

    @classmethod
    def fit(cls, corpus: Corpus) -> Self:
        occurrences = corpus.occurrences
        hits = Pairs.union([occurrences], occurrences.shape).values_in(corpus.subjects)
        band = np.log2(occurrences.data).astype(int)
        rates = np.bincount(band, hits) / np.maximum(np.bincount(band), 1)
        both, expected = (with_values(occurrences, each).sum(axis=0) for each in (hits, rates[band]))
        counts = corpus.subjects.sum(axis=0), records_with(occurrences), both, expected
        return cls(len(corpus), *counts, corpus.salience.sum(axis=0), (corpus.salience * corpus.subjects).sum(axis=0))

    def renumbered(self, successors: Sparse) -> Self:
        counts = (self.assigned, self.named, self.both, self.expected)
        assigned, named, both, expected = (np.minimum(each @ successors, self.records) for each in counts)
        sums = self.salience_named @ successors, self.salience_assigned @ successors
        return type(self)(self.records, assigned, named, both, expected, *sums)

    def survey(self, batch: Batch) -> Batch:
        return batch

    def describe(self, survey: Batch, pairs: Pairs) -> Features:
        assigned, named, both, expected, salience_named, salience_assigned = (
            each.take(pairs.concept)
            for each in (
                self.assigned,
                self.named,
                self.both,
                self.expected,
                self.salience_named,
                self.salience_assigned,
            )
        )
        records, links, salience = self.records, survey.vocabulary.links, survey.lift(pairs)(survey.salience)
        pair, link = members(links.indptr, pairs.concept)
        relatives = np.bincount(pair, self.assigned.take(links.indices.take(link)), len(pairs))
        tfidf = salience * np.log((records + 2) / (named + 1)) / math.log(records + 2)
        constant = np.ones(len(pairs), np.float32)
        return {
            "trained": constant * (records > 0),
            "corpus_size": constant * math.log1p(records),
            "subjects_per_record": constant * math.log1p(self.assigned.sum() / max(records, 1)),
            "assigned": np.log1p(assigned),
            "assigned_rate": np.sqrt(assigned / (records + 3)),
            "named": np.log1p(named),
            "named_rate": np.sqrt(named / (records + 3)),
            "keyphraseness": np.sqrt(both / (named + 2)),
            "assigned_unnamed": np.sqrt((assigned - both) / (records - named + 3)),
            "assigned_over_expected": np.log((both + 0.7) / (expected + 0.7)),
            "usual_salience": (salience_named + 1) / (named + 1),
            "salience_surplus": salience - (salience_assigned + 2) / (assigned + 1),
            "relatives_assigned": np.log1p(relatives * 100 / (records + 20)),
            "tfidf": tfidf,
            "tfidf_share": pairs.share_of_best(tfidf),
            "tfidf_rank": pairs.closeness_to_top(tfidf),
        }
