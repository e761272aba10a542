"""Evidence from a text's other likely terms: those that indexers assign together, and labels that say the same."""

from dataclasses import dataclass
from typing import ClassVar, Self

import numpy as np

from kvindex.base.arrays import (
    Array,
    Sparse,
    keep_entries,
    members,
    owners,
    run_offsets,
    sparse,
    top_per_row,
    with_values,
)
from kvindex.evidence.corpus import Corpus
from kvindex.evidence.source import Features, Source
from kvindex.matching.batch import Batch
from kvindex.matching.pairs import Pairs

_LEADERS = 15
_COMPANIONS = 100


@dataclass(frozen=True, eq=False)
class CoAssignment(Source[Batch]):
    descriptions: ClassVar = {
        "company": "how often it is assigned with the text's likely terms",
        "company_lift": "its use with the text's likely terms, against its use at large",
        "close_company": "how surely one of the text's likely terms brings it along",
    }

    companions: Sparse  # concepts × concepts: the share of the row's records that have the column too
    rates: Array  # concept -> its share of all records

    @classmethod
    def fit(cls, corpus: Corpus) -> Self:
        together, assigned = corpus.subjects.T.tocsr() @ corpus.subjects, corpus.subjects.sum(axis=0)
        rows = owners(together.indptr)
        shares = with_values(together, together.data / (assigned[rows] + 2))
        # In a large corpus, one shared record is chance.
        telling = (rows != together.indices) & (together.data > (len(corpus) > 2000))
        return cls(
            top_per_row(keep_entries(shares, np.flatnonzero(telling)), _COMPANIONS), assigned / (len(corpus) + 2)
        )

    def renumbered(self, successors: Sparse) -> Self:
        companions = successors.T.tocsr() @ self.companions @ successors
        return type(self)(with_values(companions, np.minimum(companions.data, 1)), self.rates @ successors)

    def survey(self, batch: Batch) -> Batch:
        return batch

    def reconsider(self, survey: Batch, pairs: Pairs, chances: Array) -> Features:
        leaders = top_per_row(pairs.matrix(chances), _LEADERS)
        others = (leaders.sum(axis=1)[pairs.document] - pairs.values_in(leaders)).clip(0.1)
        company = pairs.values_in(leaders @ self.companions) / others
        # A high power lets the strongest companion outweigh the rest, as a maximum would.
        leader, entry = members(self.companions.indptr, leaders.indices)
        pull = leaders.data[leader] * self.companions.data[entry]
        strong = np.flatnonzero(pull > 0.1)
        rows, columns = owners(leaders.indptr)[leader[strong]], self.companions.indices[entry[strong]]
        close = pairs.values_in(sparse(rows, columns, pull[strong] ** 6, pairs.shape)) ** (1 / 6)
        return {
            "company": np.sqrt(company),
            "company_lift": np.log((company + 0.005) / (self.rates[pairs.concept] + 0.005)),
            "close_company": close,
        }


@dataclass(frozen=True, eq=False)
class Redundancy(Source[Batch]):
    """Indexers seldom give both Fish and Fish ponds."""

    descriptions: ClassVar = {
        "words_shared": "likely terms with the same words",
        "inside_likely": "likely terms that hold its whole label",
        "holds_likely": "likely terms that its label holds",
        "likely_terms": "how many likely terms the text has",
    }

    def survey(self, batch: Batch) -> Batch:
        return batch

    def reconsider(self, survey: Batch, pairs: Pairs, chances: Array) -> Features:
        shares = survey.matcher.label_words.shares
        pair, entry = members(shares.indptr, pairs.concept)
        word = np.unique(pairs.document[pair] << 32 | shares.indices[entry], return_inverse=True)[1]
        share, chance, runs = shares.data[entry], chances[pair], run_offsets(pair)[:-1]

        def of_others(values: Array) -> Array:
            return np.asarray((np.bincount(word, values)[word] - values).clip(0))

        elsewhere, inside = of_others(chance), np.zeros(len(pairs))
        inside[pair[runs]] = np.minimum.reduceat(elsewhere, runs)
        return {
            "words_shared": np.sqrt(np.bincount(pair, share * elsewhere, len(pairs))),
            "inside_likely": np.sqrt(inside),
            "holds_likely": np.sqrt(np.bincount(pair, of_others(chance * share**3), len(pairs))),
            "likely_terms": np.log1p(np.bincount(pairs.document, chances))[pairs.document],
        }
