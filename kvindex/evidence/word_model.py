"""Word statistics with no records behind them: what a starter can ship."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import ClassVar, Self

import numpy as np

from kvindex.base.arrays import Sparse, top_per_row
from kvindex.evidence.corpus import Corpus
from kvindex.evidence.source import Features, Source
from kvindex.evidence.svm import LinearSvm
from kvindex.evidence.terms import TermSpace, count_terms
from kvindex.matching.batch import Batch
from kvindex.matching.pairs import Pairs

PREDICTED_CANDIDATES = 60
PREDICTION_FEATURES = {
    "prediction": "word statistics",
    "prediction_share": "word statistics, against the best term",
    "prediction_rank": "rank by word statistics",
    "predicted_narrower": "word statistics of narrower terms",
    "predicted_broader": "word statistics of broader terms",
    "predicted_related": "word statistics of related terms",
}
_MAX_TERMS, _MAX_WEIGHTS = 130_000, 1_100_000


@dataclass(frozen=True, eq=False)
class WordModel(Source[tuple[Batch, Sparse]]):
    descriptions: ClassVar = PREDICTION_FEATURES

    space: TermSpace
    learner: LinearSvm

    @classmethod
    def fit(cls, corpus: Corpus) -> Self:
        space = TermSpace.fit(corpus.terms).commonest(_MAX_TERMS)
        vectors = space.vectors(corpus.terms)
        return cls(space, LinearSvm.fit(vectors, corpus.subjects).pruned(vectors, _MAX_WEIGHTS))

    def renumbered(self, successors: Sparse) -> Self:
        space, terms = self.space.renumbered(successors)
        return type(self)(space, self.learner.renumbered(terms, successors))

    def survey(self, batch: Batch) -> tuple[Batch, Sparse]:
        return batch, self.learner.predict(self.space.vectors(count_terms(batch)))

    def propose(self, survey: tuple[Batch, Sparse]) -> Iterable[Sparse]:
        yield top_per_row(survey[1], PREDICTED_CANDIDATES)

    def describe(self, survey: tuple[Batch, Sparse], pairs: Pairs) -> Features:
        return describe_predictions(*survey, pairs)


def describe_predictions(batch: Batch, predictions: Sparse, pairs: Pairs) -> Features:
    """`predictions` is documents × concepts, with 0 for no and 1 for yes."""
    prediction, vocabulary = pairs.values_in(predictions), batch.vocabulary
    leading = top_per_row(pairs.matrix(np.maximum(prediction, 0)), 20)
    return {
        "prediction": np.sign(prediction) * np.sqrt(np.abs(prediction)),
        "prediction_share": pairs.share_of_best(prediction),
        "prediction_rank": pairs.closeness_to_top(prediction),
        "predicted_narrower": np.sqrt(pairs.values_in(leading @ vocabulary.broader)),
        "predicted_broader": np.sqrt(pairs.values_in(leading @ vocabulary.narrower)),
        "predicted_related": np.sqrt(pairs.values_in(leading @ vocabulary.related)),
    }
