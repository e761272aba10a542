"""Evidence from a text's other likely terms, and what indexers assign together with them."""

from dataclasses import dataclass
from typing import ClassVar, Self

import numpy as np

from kvindex.base.arrays import Array, Sparse, keep_entries, members, owners, sparse, top_per_row, with_values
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
        leader, entry = members(self.companions.indptr, leaders.indices)
        pull = leaders.data[leader] * self.companions.data[entry]
        strong = np.flatnonzero(pull > 0.1)
        rows, columns = owners(leaders.indptr)[leader[strong]], self.companions.indices[entry[strong]]
        # A high power lets the strongest companion outweigh the rest, as a maximum would.
        close = pairs.values_in(sparse(rows, columns, pull[strong] ** 6, pairs.shape)) ** (1 / 6)
        return {
            "company": np.sqrt(company),
            "company_lift": np.log((company + 0.005) / (self.rates[pairs.concept] + 0.005)),
            "close_company": close,
        }
