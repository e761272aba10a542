"""Comparing words, texts and concepts by the cosine of their category vectors."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from heapq import nlargest

import numpy as np

from kvindex.base.arrays import Array
from kvindex.base.errors import InputError
from kvindex.categories.scheme import Scheme
from kvindex.categories.terms import TermKind
from kvindex.categories.vectors import best_first, unit_rows
from kvindex.documents.document import Document, Subject
from kvindex.matching.matcher import in_batches

# A heading's label counts for as much as this many of its records.
_LABEL_RECORDS = 3
# The vector of a rare word or heading is mostly chance, so lists of the nearest leave out those in fewer records.
_MIN_SHARE = 1 / 2000


@dataclass(frozen=True)
class Space:
    """Vectors have unit length, so the product of two is their similarity. Anything unknown is all zeros."""

    scheme: Scheme

    def of_texts(self, documents: Iterable[str | Document]) -> Array:
        lexicon, vectors = self.scheme.lexicon, self.scheme.main.vectors
        groups = in_batches(Document(each) if isinstance(each, str) else each for each in documents)
        nothing = np.zeros((0, len(vectors.sizes)), np.float32)
        return np.vstack([nothing, *(vectors.of_texts(lexicon, lexicon.count(group)) for group in groups)])

    def of_concepts(self, subjects: Sequence[Subject]) -> Array:
        """From the training records indexed with each, and from its label's words where those are few."""
        return unit_rows(self.scheme.main.vectors.levelled(self.concept_shares(subjects)[0]))

    def concept_shares(self, subjects: Sequence[Subject]) -> tuple[Array, Array]:
        """Subjects × categories: the share of its records in each. And each subject's number of records."""
        lexicon, attribute = self.scheme.lexicon, self.scheme.main
        counts, records = attribute.headings.of(subjects)
        by_words = attribute.vectors.mean_shares(lexicon, lexicon.count_texts([each.label or "" for each in subjects]))
        return (counts + _LABEL_RECORDS * by_words) / (records + _LABEL_RECORDS)[:, None], records

    def similarity(self, one: str | Document, other: str | Document) -> float:
        first, second = self.of_texts([one, other])
        return float(known(first, one) @ known(second, other))

    def nearest_words(self, vector: Array, limit: int) -> list[tuple[str, float]]:
        lexicon = self.scheme.lexicon
        terms = np.flatnonzero(np.isin(lexicon.kinds, (TermKind.WORD, TermKind.PHRASE)) & self._common(lexicon.records))
        similarities = self.scheme.main.vectors.similarities(vector, terms)
        return [(lexicon.spellings[terms[each]], float(similarities[each])) for each in best_first(similarities, limit)]

    def nearest_concepts(self, vector: Array, subjects: Sequence[Subject], limit: int) -> list[tuple[Subject, float]]:
        """Indexing through word-to-heading associations. Headings that enough training records have are preferred."""
        common = np.flatnonzero(self._common(self.scheme.main.headings.of(subjects)[1]))
        subjects = [subjects[each] for each in common.tolist()] or subjects
        similarities = self.of_concepts(subjects) @ vector
        return [(subjects[each], float(similarities[each])) for each in best_first(similarities, limit)]

    def nearest_documents(
        self, vector: Array, documents: Iterable[Document], limit: int
    ) -> list[tuple[Document, float]]:
        return nlargest(limit, self._compared(vector, documents), key=lambda pair: pair[1])

    def stop_words(self) -> list[tuple[str, float]]:
        """The words whose vectors are nearest to that of "the", with their similarity to it."""
        vectors, spellings = self.scheme.main.vectors, self.scheme.lexicon.spellings
        return list(
            zip((spellings[each] for each in vectors.stop_words), vectors.stop_similarities.tolist(), strict=True)
        )

    def _compared(self, vector: Array, documents: Iterable[Document]) -> Iterator[tuple[Document, float]]:
        for group in in_batches(documents):
            yield from (pair for pair in zip(group, (self.of_texts(group) @ vector).tolist(), strict=True) if pair[1])

    def _common(self, records: Array) -> Array:
        return np.asarray(records > _MIN_SHARE * self.scheme.main.records)


def known(vector: Array, source: object) -> Array:
    """The vector, unless it is that of something wholly unknown."""
    if not vector.any():
        name = f"document {source.id}" if isinstance(source, Document) else repr(str(source)[:60])
        raise InputError(name, "it has no word that the scheme knows", "Check its spelling and language.")
    return vector
