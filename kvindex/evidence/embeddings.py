"""Evidence from sentence embeddings: labels that are close in meaning to the text's opening, in whatever words."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import ClassVar, Self

import numpy as np

from kvindex.base.arrays import Array, Sparse, sparse
from kvindex.base.cache import cached, fingerprint
from kvindex.base.progress import Progress
from kvindex.base.storage import Stored
from kvindex.evidence.source import Features, Source
from kvindex.matching.batch import Batch
from kvindex.matching.pairs import Pairs
from kvindex.text.encoder import Encoder
from kvindex.vocabulary.vocabulary import Vocabulary

_OPENING_CHARACTERS, _TITLE_CHARACTERS = 1500, 150
_CANDIDATES = 20


@dataclass(frozen=True, eq=False)
class LabelVectors(Stored):
    vectors: Array  # concepts × dimensions


@dataclass(frozen=True, eq=False)
class Embeddings(Source[tuple[Array, Array]]):
    """A survey is the vectors of the openings, and of the first words."""

    descriptions: ClassVar = {
        "meaning": "closeness in meaning to the opening",
        "meaning_rank": "rank by closeness in meaning",
        "title_meaning": "closeness in meaning to the first words",
        "company_meaning": "closeness in meaning to the text's likely terms",
    }

    encoder: Encoder
    labels: LabelVectors

    @classmethod
    def of(cls, encoder: Encoder, vocabulary: Vocabulary, lang: str, progress: Progress) -> Self:
        def embed() -> LabelVectors:
            labels = [vocabulary.label(concept, lang) for concept in range(len(vocabulary))]
            return LabelVectors(encoder.encode(labels, 64, progress))

        return cls(encoder, cached(LabelVectors, fingerprint(vocabulary.fingerprint, lang, encoder.fingerprint), embed))

    def survey(self, batch: Batch) -> tuple[Array, Array]:
        openings, titles = (
            self.encoder.encode([each.text[:length] for each in batch.documents])
            for length in (_OPENING_CHARACTERS, _TITLE_CHARACTERS)
        )
        # An empty text is close to nothing.
        has_words = np.diff(batch.tokens.offsets)[:, None] > 0
        return openings * has_words, titles * has_words

    def propose(self, survey: tuple[Array, Array]) -> Iterable[Sparse]:
        closeness = (survey[0] + survey[1]) @ self.labels.vectors.T
        best = np.argpartition(-closeness, min(_CANDIDATES, closeness.shape[1] - 1))[:, :_CANDIDATES]
        rows, ranks = np.nonzero(np.take_along_axis(closeness, best, 1) > 0)
        yield sparse(rows, best[rows, ranks], 1, closeness.shape)

    def describe(self, survey: tuple[Array, Array], pairs: Pairs) -> Features:
        labels = self.labels.vectors[pairs.concept]
        opening, title = (np.einsum("ij,ij->i", labels, each[pairs.document]) for each in survey)
        return {"meaning": 4 * opening, "meaning_rank": pairs.closeness_to_top(opening), "title_meaning": 4 * title}

    def reconsider(self, survey: tuple[Array, Array], pairs: Pairs, chances: Array) -> Features:
        labels, likely = self.labels.vectors[pairs.concept], pairs.matrix(chances)
        others = (likely @ self.labels.vectors)[pairs.document] - labels * chances[:, None]
        return {"company_meaning": 4 * np.einsum("ij,ij->i", labels, others) / (np.linalg.norm(others, axis=1) + 0.1)}
