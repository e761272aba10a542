"""What every source of evidence does. A new idea is one new subclass, added to a method in `model/methods.py`."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar, Generic, Self, TypeVar

import numpy as np

from kvindex.base.arrays import Array, Sparse, distinct, find
from kvindex.base.storage import Stored
from kvindex.evidence.corpus import Corpus
from kvindex.matching.batch import Batch
from kvindex.matching.pairs import Pairs

Survey = TypeVar("Survey")
Features = dict[str, Array]


class Source(Stored, ABC, Generic[Survey]):
    descriptions: ClassVar[dict[str, str]]  # what each feature means, in words for users

    @classmethod
    def fit(cls, corpus: Corpus) -> Self:
        """Learn from a corpus, which may be empty."""
        return cls()

    def renumbered(self, successors: Sparse) -> Self:
        """What was learned, for another edition of the vocabulary. `successors` is old concepts × new, of ones."""
        return self

    @abstractmethod
    def survey(self, batch: Batch) -> Survey:
        """Do the work on a batch that `propose` and `describe` share."""

    def propose(self, survey: Survey) -> Iterable[Sparse]:
        """Documents × concepts matrices, each entry of which is a candidate."""
        return ()

    def describe(self, survey: Survey, pairs: Pairs) -> Features:
        """A column for each feature, for any pairs, proposed or not. Values should be of the order of 1."""
        return {}

    def reconsider(self, survey: Survey, pairs: Pairs, chances: Array) -> Features:
        """Further features, for the shortlist alone. `chances` are the probabilities of the first pass."""
        return {}


@dataclass(frozen=True, eq=False)
class Candidates:
    """What the sources together have to say of a batch."""

    batch: Batch
    surveys: list[Any]
    pairs: Pairs
    features: Features

    @classmethod
    def gather(
        cls, sources: Sequence[Source[Any]], batch: Batch, wanted: Pairs | None = None, barred: Array | None = None
    ) -> Self:
        """Describe what any source proposes but the keys `barred`, and `wanted` too. Ranks need the whole field."""
        surveyed = [(source, source.survey(batch)) for source in sources]
        proposals = [matrix for source, survey in surveyed for matrix in source.propose(survey)]
        keys = Pairs.union(proposals, batch.shape).keys
        if barred is not None:
            keys = np.delete(keys, find(keys, barred)[1])
        pairs = Pairs(distinct(np.append(keys, wanted.keys)) if wanted else keys, batch.shape)
        features: Features = {}
        for source, survey in surveyed:
            features |= source.describe(survey, pairs)
        return cls(batch, [survey for _, survey in surveyed], pairs, features)

    def reconsidered(self, sources: Sequence[Source[Any]], kept: Array, chances: Array) -> Self:
        """Only the pairs at the positions `kept`, with the features of the second pass."""
        pairs, chances = Pairs(self.pairs.keys[kept], self.pairs.shape), chances[kept]
        features = {name: values.take(kept) for name, values in self.features.items()}
        for source, survey in zip(sources, self.surveys, strict=True):
            features |= source.reconsider(survey, pairs, chances)
        return type(self)(self.batch, self.surveys, pairs, features)

    def table(self, names: Sequence[str]) -> Array:
        """Pairs × the named features."""
        return np.array([self.features[name] for name in names], np.float32).T
