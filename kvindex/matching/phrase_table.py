"""Finds a fixed list of phrases, word for word and in order, in one pass over a batch's tokens."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from kvindex.base.arrays import Array, distinct, mix, stable_order
from kvindex.base.hash_index import HashIndex
from kvindex.text.languages import Language
from kvindex.text.tokens import PAUSE, Tokens, tokenize


@dataclass(frozen=True, eq=False)
class PhraseTable:
    stemmed: bool  # whether other forms of a word match
    keys: HashIndex  # one for each phrase and for each of its beginnings
    whole: Array  # for each key, whether it is a phrase
    goes_on: Array  # and whether it begins a longer one
    entries: Array  # for each of the given phrases, its place in `keys`

    @classmethod
    def of(cls, phrases: Sequence[str], language: Language, stemmed: bool) -> Self:
        """Every phrase must have a word."""
        tokens = tokenize(phrases, language)
        hashes, starts, lengths = _hashes(tokens, stemmed), tokens.offsets[:-1], np.diff(tokens.offsets)
        own = hashes[tokens.word[starts]]
        beginnings = [own[:0]]
        for length in range(1, lengths.max(initial=0)):
            longer = np.flatnonzero(lengths > length)
            beginnings.append(own[longer])
            own[longer] = _extended(own[longer], tokens, hashes, starts[longer] + length)
        keys = distinct(np.concatenate([own, *beginnings]))
        whole, goes_on = np.isin(keys, own), np.isin(keys, np.concatenate(beginnings))
        return cls(stemmed, HashIndex.of(keys), whole, goes_on, np.searchsorted(keys, own))

    def find(self, tokens: Tokens) -> tuple[Array, Array, Array]:
        """(first token, end token, place in `keys`) of every occurrence, shorter phrases first."""
        hashes = _hashes(tokens, self.stemmed)
        of_word = self.keys.positions(hashes)
        first = np.flatnonzero((of_word >= 0).take(tokens.word))
        entry, length, found = of_word.take(tokens.word.take(first)), 1, []
        while True:
            whole = np.flatnonzero(self.whole.take(entry))
            if length > 1:
                whole = whole[tokens.owner[first[whole]] == tokens.owner[first[whole] + length - 1]]
            found.append((first.take(whole), first.take(whole) + length, entry.take(whole)))
            room = np.flatnonzero(self.goes_on.take(entry) & (first < len(tokens) - length))
            first, entry = first.take(room), entry.take(room)
            longer, entry = self.keys.find(_extended(self.keys.keys[entry], tokens, hashes, first + length))
            first, length = first[longer], length + 1
            if not len(first):
                start, end, entry = map(np.concatenate, zip(*found, strict=True))
                return start, end, entry

    def find_apart(self, tokens: Tokens) -> tuple[Array, Array, Array]:
        """The same, in order and without overlaps: the first phrase wins, and then the longest."""
        start, end, entry = self.find(tokens)
        longest = int((end - start).max(initial=0))
        order = stable_order(start * longest + longest - (end - start))
        start, end, entry = start[order], end[order], entry[order]
        kept = start >= np.append(0, np.maximum.accumulate(end))[:-1]
        return start[kept], end[kept], entry[kept]


def _hashes(tokens: Tokens, stemmed: bool) -> Array:
    return tokens.words.stem if stemmed else tokens.words.form


def _extended(keys: Array, tokens: Tokens, hashes: Array, token: Array) -> Array:
    """Punctuation inside a phrase counts, and a wrapped line does not."""
    gap = tokens.gap[token]
    return np.asarray(mix(keys + gap * (gap >= PAUSE)) + hashes[tokens.word[token]])
