"""A starter's sources, under names of their own, so that they can stand beside those fitted on the user's corpus."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, ClassVar, Self

from kvindex.base.arrays import Array, Sparse
from kvindex.evidence.coassignment import CoAssignment
from kvindex.evidence.cohorts import Cohorts
from kvindex.evidence.corpus import Corpus
from kvindex.evidence.source import Features, Source
from kvindex.evidence.usage import Usage
from kvindex.evidence.word_model import WordModel
from kvindex.matching.batch import Batch
from kvindex.matching.pairs import Pairs

PREFIX = "starter_"
_KINDS: list[type[Source[Any]]] = [Usage, WordModel, CoAssignment, Cohorts]


@dataclass(frozen=True, eq=False)
class Borrowed(Source[list[Any]]):
    descriptions: ClassVar = {
        PREFIX + name: f"{text} (starter)" for kind in _KINDS for name, text in kind.descriptions.items()
    }

    sources: list[Source[Any]]

    @classmethod
    def fit(cls, corpus: Corpus) -> Self:
        return cls([kind.fit(corpus) for kind in _KINDS])

    def renumbered(self, successors: Sparse) -> Self:
        return type(self)([source.renumbered(successors) for source in self.sources])

    def survey(self, batch: Batch) -> list[Any]:
        return [source.survey(batch) for source in self.sources]

    def propose(self, survey: list[Any]) -> Iterable[Sparse]:
        return [matrix for source, own in zip(self.sources, survey, strict=True) for matrix in source.propose(own)]

    def describe(self, survey: list[Any], pairs: Pairs) -> Features:
        return _prefixed(source.describe(own, pairs) for source, own in zip(self.sources, survey, strict=True))

    def reconsider(self, survey: list[Any], pairs: Pairs, chances: Array) -> Features:
        surveyed = zip(self.sources, survey, strict=True)
        return _prefixed(source.reconsider(own, pairs, chances) for source, own in surveyed)


def _prefixed(parts: Iterable[Features]) -> Features:
    return {PREFIX + name: values for part in parts for name, values in part.items()}
