"""Word-category vectors: how a word's records are spread over the categories, as in Humphrey's JD Indexing."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from kvindex.base.arrays import Array, Sparse, with_values
from kvindex.base.storage import Stored
from kvindex.categories.lexicon import Lexicon
from kvindex.categories.packed import Packed, used_columns
from kvindex.categories.terms import TermKind
from kvindex.categories.vectors import unit_rows

# Added to each category's size, so that one with a handful of records is not on top for every word in them.
_EXTRA_RECORDS = 30
STOP_SIMILARITY = 0.65
# In a small corpus, or with few categories, many telling words are that near to "the" by chance.
_MAX_STOP_SHARE = 0.05
_ROWS_AT_ONCE = 10_000


@dataclass(frozen=True, eq=False)
class WordVectors(Stored):
    counts: Packed  # terms × categories: records, or occurrences
    totals: Array  # for each term, the same in all records that have a category
    sizes: Array  # for each category, its records
    stop_words: Array  # terms, nearest to "the" first
    stop_similarities: Array

    @classmethod
    def fit(cls, lexicon: Lexicon, terms: Sparse, categories: Sparse, by_occurrence: bool = False) -> Self:
        """`terms` is records × terms and `categories` is records × categories."""
        counted = terms if by_occurrence else with_values(terms, 1)
        counts, totals = Packed.of((counted.T @ categories).tocsr()), counted.sum(axis=0).astype(np.int32)
        unstopped = cls(counts, totals, categories.sum(axis=0), np.zeros(0, np.int32), np.zeros(0, np.float32))
        words = np.flatnonzero(lexicon.kinds <= TermKind.FUNCTION_WORD)
        if not len(words):
            return unstopped
        # The commonest word is "the" in English, and its like in other languages.
        the = words[[terms.sum(axis=0)[words].argmax()]]
        similarities = unstopped.similarities(unstopped.of_terms(the)[0], words)
        nearest = np.argsort(-similarities, kind="stable")[: int(_MAX_STOP_SHARE * len(words)) + 1]
        nearest = nearest[similarities[nearest] >= STOP_SIMILARITY]
        return cls(counts, totals, unstopped.sizes, words[nearest].astype(np.int32), similarities[nearest])

    def shares(self, terms: Array) -> Array:
        """Terms × categories: the paper's score, records with both / records with the word."""
        return np.asarray(self.counts[terms].toarray() / np.maximum(self.totals[terms, None], 1).astype(np.float32))

    def levelled(self, shares: Array, power: float = 1) -> Array:
        """Raw scores follow the size of each category, which this takes out wholly (1) or by half (0.5)."""
        return np.asarray(shares / (self.sizes + _EXTRA_RECORDS) ** power, np.float32)

    def of_terms(self, terms: Array) -> Array:
        """Unit vectors, for comparing."""
        return unit_rows(self.levelled(self.shares(terms)))

    def mean_weights(self, lexicon: Lexicon, counts: Sparse) -> Sparse:
        """Texts × terms: each term's part in its text's mean. Stop words count only in a text that has no others."""
        telling = lexicon.kinds != TermKind.FUNCTION_WORD
        telling[self.stop_words] = False
        weights = with_values(counts, telling[counts.indices])
        lengths = np.diff(counts.indptr)
        weights.data[np.repeat(weights.sum(axis=1) == 0, lengths)] = 1
        return with_values(weights, weights.data / np.repeat(weights.sum(axis=1), lengths))

    def mean_shares(self, lexicon: Lexicon, counts: Sparse) -> Array:
        """Texts × categories: the mean of their words' scores."""
        terms, weights = used_columns(self.mean_weights(lexicon, counts))
        return np.asarray(weights @ self.shares(terms))

    def of_texts(self, lexicon: Lexicon, counts: Sparse) -> Array:
        """Unit vectors, for comparing. A text with no known word has zeros."""
        return unit_rows(self.levelled(self.mean_shares(lexicon, counts)))

    def similarities(self, vector: Array, terms: Array) -> Array:
        """The cosine of a unit vector with each of the terms."""
        parts = np.array_split(terms, len(terms) // _ROWS_AT_ONCE + 1)
        return np.concatenate([self.of_terms(part) @ vector for part in parts])
