"""What a ranker learns from: candidates, described by sources that never saw their documents."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np

from kvindex.base.arrays import Array
from kvindex.documents.document import Document
from kvindex.evidence.corpus import Corpus
from kvindex.evidence.source import Source
from kvindex.matching.matcher import Matcher, in_batches
from kvindex.ranking.ranker import Ranker
from kvindex.ranking.shortlist import shortlist


@dataclass(frozen=True, eq=False)
class Examples:
    features: list[str]
    table: Array  # candidates × features
    assigned: Array  # the candidate's weight among its record's subjects: 1 or 0 unless indexers disagree
    record: Array  # which record each candidate is for
    subject_counts: Array  # for each record

    @classmethod
    def describe(
        cls, held_out: Corpus, matcher: Matcher, sources: Sequence[Source[Any]], screen: Ranker | None = None
    ) -> Self:
        parts, start = [], 0
        for documents in in_batches(held_out.documents):
            candidates = shortlist(sources, screen, matcher.analyze(_some_without_metadata(documents)))
            subjects, pairs = held_out.subjects[start : start + len(documents)], candidates.pairs
            names = list(candidates.features)
            counts = subjects.sum(axis=1)
            parts.append(cls(names, candidates.table(names), pairs.values_in(subjects), pairs.document, counts))
            start += len(documents)
        return cls.join(parts)

    @classmethod
    def join(cls, parts: Sequence[Self]) -> Self:
        starts = np.cumsum([0, *(len(part.subject_counts) for part in parts[:-1])])
        return cls(
            parts[0].features,
            np.concatenate([part.table for part in parts]),
            np.concatenate([part.assigned for part in parts]),
            np.concatenate([part.record + start for part, start in zip(parts, starts, strict=True)]),
            np.concatenate([part.subject_counts for part in parts]),
        )

    def columns(self, names: Sequence[str]) -> Array:
        return self.table[:, [self.features.index(name) for name in names]]

    def sample(self, chances: Array, random: np.random.Generator) -> tuple[Array, Array, Array]:
        """(rows, labels, weights): every subject, and each other candidate by its chance, weighted to match."""
        right = np.flatnonzero(self.assigned)
        wrong = np.flatnonzero((random.random(len(chances)) < chances) & (self.assigned < 1))
        weights = np.append(self.assigned[right], (1 - self.assigned[wrong]) / chances[wrong])
        return np.append(right, wrong), np.repeat([1, 0], [len(right), len(wrong)]), weights


def _some_without_metadata(documents: list[Document]) -> list[Document]:
    """Texts will also come with no journal or year, so the ranker must have met some."""
    return [replace(each, metadata={}) if number % 10 == 9 else each for number, each in enumerate(documents)]
