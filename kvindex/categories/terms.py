"""What a text is reduced to before it is categorised: words, synonym sets, pairs of words, and chosen fields."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from enum import IntEnum
from functools import cached_property
from typing import NamedTuple

import numpy as np

from kvindex.base.arrays import Array, expand, mix
from kvindex.base.storage import Stored
from kvindex.categories.fields import SUBJECTS, plain, values_of
from kvindex.documents.document import Document
from kvindex.matching.cues import cues_of
from kvindex.matching.negation import NEGATED, word_stances
from kvindex.matching.phrase_table import PhraseTable
from kvindex.text.characters import as_runs, hash_runs
from kvindex.text.languages import Language
from kvindex.text.tokens import LINE, SENTENCE, Tokens, tokenize


class TermKind(IntEnum):
    WORD = 0
    FUNCTION_WORD = 1  # on the language's own stop list, or a number
    PHRASE = 2
    FIELD = 3
    SPARSE_PAIR = 4


class _Occurrences(NamedTuple):
    """Arrays with an item for each occurrence of a term, of which the fields' come last."""

    document: Array
    key: Array
    kind: Array
    tokens: Tokens
    first: Array  # token
    last: Array
    synset: Array  # of each token, or -1
    field_values: list[str]


@dataclass(frozen=True, eq=False)
class TermRules(Stored):
    language: Language
    variants: bool = True  # whether "kidney" and "kidneys" are one word
    phrases: bool = True
    fields: list[str] = field(default_factory=list)  # metadata fields, or "subjects", whose values are terms too
    withheld: list[str] = field(default_factory=list)  # headings that give the answer away, so are no terms
    gap: int = 0  # if not 0, two words with up to so many between them are a term too
    synsets: list[list[str]] = field(default_factory=list)  # words and phrases that count as one
    affirmed: bool = False  # whether negated words are left out

    def find(self, documents: Sequence[Document]) -> _Occurrences:
        tokens = tokenize([each.text for each in documents], self.language)
        words = tokens.stem if self.variants else tokens.words.form[tokens.word]
        numbers = np.array([stem.isdigit() for stem in tokens.words.stem_texts], bool)
        is_function, counted = tokens.stop | numbers[tokens.word], np.ones(len(tokens), bool)
        synset = np.full(len(tokens), -1, np.int32)
        if self.affirmed and (cues := cues_of(self.language)):
            counted &= (word_stances(tokens) & NEGATED) == 0
            counted[cues.negating(tokens)] = False
        continued = counted.copy()
        if self.synsets:
            table, sets, keys = self._synset_table
            start, end, entry = table.find_apart(tokens)
            which, token = expand(start, end)
            words, synset[token], is_function[token] = words.copy(), sets[entry[which]], False
            words[token] = keys[synset[token]]
            # A synonym of several words is one occurrence, and its words make no phrase with each other.
            counted[token[token > start[which]]] = False

        second = np.flatnonzero(tokens.continues & self.phrases)
        opening, closing = tokens.content[second - 1], tokens.content[second]
        whole = continued[opening] & counted[closing]
        opening, closing, single = opening[whole], closing[whole], np.flatnonzero(counted)
        left, right = self._sparse_pairs(tokens, np.flatnonzero(counted & ~is_function))
        values = [(row, value) for row, each in enumerate(documents) for value in self._field_values(each)]
        texts, first = [value for _, value in values], np.concatenate([single, opening, left])
        pairs = [mix(words[opening]) + words[closing], mix(mix(words[left])) + words[right]]
        lengths = {TermKind.PHRASE: len(opening), TermKind.SPARSE_PAIR: len(left), TermKind.FIELD: len(texts)}
        return _Occurrences(
            np.append(tokens.owner[first], np.array([row for row, _ in values], np.int64)),
            np.concatenate([words[single], *pairs, name_keys(texts)]),
            np.append(is_function[single], np.repeat(list(lengths), list(lengths.values()))),
            tokens,
            first,
            np.concatenate([single, closing, right]),
            synset,
            texts,
        )

    def spelling(self, found: _Occurrences, index: int) -> str:
        """Sparse pairs and synonym sets are spelled as patterns."""
        if index >= len(found.first):
            return found.field_values[index - len(found.first)]
        tokens, first, last = found.tokens, found.first[index], found.last[index]

        def words(first: int, last: int) -> str:
            return " ".join(tokens.text[tokens.start[first] : tokens.end[last]].lower().split())

        def element(token: int) -> str:
            members = self.synsets[found.synset[token]] if found.synset[token] >= 0 else []
            listed = " ".join(each if each.isalnum() else f'"{each}"' for each in members)
            return f"{{{listed}}}" if members else words(token, token)

        if found.kind[index] == TermKind.SPARSE_PAIR:
            return f"[{element(first)} ~{self.gap} {element(last)}]"
        return element(first) if first == last else words(first, last)

    @cached_property
    def _synset_table(self) -> tuple[PhraseTable, Array, Array]:
        """The synonyms, the set of each of the table's entries, and each set's key."""
        table = PhraseTable.of([each for members in self.synsets for each in members], self.language, self.variants)
        sets = np.zeros(len(table.keys), np.int32)
        sets[table.entries] = np.repeat(np.arange(len(self.synsets)), [len(members) for members in self.synsets])
        return table, sets, mix(np.arange(len(self.synsets)))

    def _sparse_pairs(self, tokens: Tokens, telling: Array) -> tuple[Array, Array]:
        """Two telling words in one sentence, with at most `gap` words between them."""
        lefts, rights = [telling[:0]], [telling[:0]]
        if self.gap:
            sentence = np.cumsum((tokens.gap == SENTENCE) | (tokens.gap == LINE))
            for step in range(1, self.gap + 2):
                left, right = telling[:-step], telling[step:]
                near = (right - left <= self.gap + 1) & (sentence[left] == sentence[right])
                lefts.append(left[near])
                rights.append(right[near])
        return np.concatenate(lefts), np.concatenate(rights)

    def _field_values(self, document: Document) -> list[str]:
        values = []
        for name in self.fields:
            own = self._subjects(document) if plain(name) == SUBJECTS else values_of(document, name)
            values += [f"{name}: {value}" for value in own]
        return values

    def _subjects(self, document: Document) -> list[str]:
        # "Mice, Knockout" gives as much away as "Mice".
        withheld = [f" {plain(each)} " for each in self.withheld]
        names = ((str(each), f" {plain(each.label or '')} {plain(each.uri or '')} ") for each in document.subjects)
        return [name for name, words in names if not any(each in words for each in withheld)]


def name_keys(names: Sequence[str]) -> Array:
    """A hash of each name that ignores case and punctuation."""
    return mix(hash_runs(*as_runs([plain(name) for name in names]))) if names else np.zeros(0, np.uint64)
