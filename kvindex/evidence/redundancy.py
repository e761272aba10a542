"""Evidence from labels that say the same as a text's other likely terms. Indexers seldom give Fish with Fish ponds."""

from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from kvindex.base.arrays import (
    Array,
    members,
    run_offsets,
)
from kvindex.evidence.source import Features, Source
from kvindex.matching.batch import Batch
from kvindex.matching.pairs import Pairs


@dataclass(frozen=True, eq=False)
class Redundancy(Source[Batch]):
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
