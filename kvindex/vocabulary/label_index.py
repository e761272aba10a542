"""Finding labels by any part of their words, fast enough to follow a person's typing."""

import re
import unicodedata
from bisect import bisect_left
from dataclasses import dataclass
from itertools import chain
from typing import Self

import numpy as np

from kvindex.base.arrays import Array, members, offsets_of, stable_order
from kvindex.base.storage import Stored, Strings
from kvindex.text.languages import fold

MAX_QUERY_CHARACTERS = 500
_ACCENTS = re.compile("[\u0300-\u036f]")
_PLAIN_LETTERS = str.maketrans({"ø": "o", "ł": "l", "đ": "d", "ı": "i", "æ": "ae", "œ": "oe"})
_PUNCTUATION = re.compile(r"[\x00-/:-@\[-`{-\xbf\u2000-\u206f\u2212\u3000-\u3002]+")
_AFTER_ALL = "\U0010ffff"


def search_key(text: str) -> str:
    """The words without case, accents or punctuation, each followed by a space."""
    text = fold(text)
    if not text.isascii():
        text = _ACCENTS.sub("", unicodedata.normalize("NFD", text)).translate(_PLAIN_LETTERS)
    words = _PUNCTUATION.sub(" ", text).split() or text.split()
    return " ".join([*words, ""])


@dataclass(frozen=True, eq=False)
class LabelIndex(Stored):
    """Labels are numbered by merit: descriptors before synonyms, and short ones before long ones."""

    literals: Array  # label -> the vocabulary's literal
    keys: Strings  # sorted
    key_labels: Array
    words: Strings  # sorted and distinct, each with its final space
    word_offsets: Array  # word -> its places in `word_labels`
    word_labels: Array

    @classmethod
    def of(cls, literals: Array, texts: list[str], kinds: Array) -> Self:
        order = np.lexsort((np.fromiter(map(len, texts), int), kinds))
        keys = [search_key(texts[label]) for label in order.tolist()]
        by_key = sorted(range(len(keys)), key=keys.__getitem__)
        split = [key.split() for key in keys]
        words = {word: number for number, word in enumerate(sorted(set(chain.from_iterable(split))))}
        uses = np.fromiter(map(words.__getitem__, chain.from_iterable(split)), np.int64)
        labels = np.repeat(np.arange(len(keys), dtype=np.int32), [len(each) for each in split])
        return cls(
            literals[order],
            Strings.of(keys[label] for label in by_key),
            np.array(by_key, np.int32),
            Strings.of(f"{word} " for word in words),
            offsets_of(np.bincount(uses, minlength=len(words))),
            labels[stable_order(uses)],
        )

    def find(self, query: str) -> list[Array]:
        """Literals in four groups, which may repeat each other, and each in order of merit.

        The label is the query; begins with it; has words that begin with all of its words; has words that hold them.
        """
        key = search_key(query[:MAX_QUERY_CHARACTERS])
        if not key:
            return []
        beginning = _starting(self.keys, key[:-1])
        whole = slice(bisect_left(self.keys, key), bisect_left(self.keys, f"{key}\0"))
        begun, held = np.ones((2, len(self.literals)), bool)
        for word in set(key.split()):
            starts = _starting(self.words, word)
            found = np.zeros(len(self.literals), bool)
            found[self.word_labels[self.word_offsets[starts.start] : self.word_offsets[starts.stop]]] = True
            begun &= found
            found[self.word_labels[members(self.word_offsets, self._holding(word))[1]]] = True
            held &= found
            if not held.any():
                break
        groups = (np.sort(self.key_labels[whole]), np.sort(self.key_labels[beginning]), begun, held & ~begun)
        return [self.literals[group] for group in groups]

    def _holding(self, part: str) -> Array:
        """Compounds and Chinese need this. One or two Latin letters are inside nearly everything, and find nothing."""
        utf8 = part.encode(errors="replace")
        hits = re.finditer(re.escape(utf8), self.words.utf8.data) if len(utf8) >= 3 else ()
        return np.searchsorted(self.words.offsets, [hit.start() for hit in hits], "right") - 1


def _starting(strings: Strings, prefix: str) -> slice:
    return slice(bisect_left(strings, prefix), bisect_left(strings, prefix + _AFTER_ALL))
