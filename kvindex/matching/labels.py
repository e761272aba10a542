"""A vocabulary's labels, compiled into tables that can be looked up by hash.

A label is a *pseudo-phrase* if its stop words can go: its key is the sum of its stems' hashes, so word order is lost.
Labels that depend on their order, stop words or punctuation are also, or only, matched *literally*, stem by stem.
"""

import re
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from kvindex.base.arrays import Array, distinct, members, mix, run_offsets
from kvindex.base.hash_index import HashIndex
from kvindex.base.storage import Stored
from kvindex.text import english
from kvindex.text.languages import Language
from kvindex.text.tokens import PAUSE, Tokens, tokenize
from kvindex.vocabulary.vocabulary import Kind, Vocabulary

MAX_PSEUDO_PHRASE_WORDS = 6
MAX_LABEL_WORDS = 40
# Longer words in capitals (UNESCO, FISHERIES) are not confused with other words when case is ignored.
MAX_ACRONYM_LENGTH = 5

_QUALIFIER = re.compile(r"(?<=\w\w\w)(?: \([^()]*\)|（[^（）]*）| <[^<>]*>)$")


@dataclass(frozen=True, eq=False)
class LabelTable(Stored):
    keys: HashIndex
    offsets: Array  # key -> its labels
    labels: Array

    @classmethod
    def of(cls, keys: Array, labels: Array) -> Self:
        order = np.argsort(keys, kind="stable")
        offsets = run_offsets(keys[order])
        return cls(HashIndex.of(keys[order][offsets[:-1]]), offsets.astype(np.int32), labels[order].astype(np.int32))

    def get(self, keys: Array) -> tuple[Array, Array]:
        """(position in `keys`, label) for every label under each key."""
        found, places = self.keys.find(keys)
        which, entries = members(self.offsets, places)
        return found.take(which), self.labels.take(entries).astype(np.intp)


@dataclass(frozen=True, eq=False)
class Labels(Stored):
    pseudo_phrases: LabelTable
    literals: LabelTable
    literal_prefixes: HashIndex  # the keys of the literal labels' beginnings
    stems: Array  # sorted; every stem in a label
    # One item for each label:
    concept: Array
    preferred: Array
    unqualified: Array  # the label with its bracketed qualifier removed
    forms: Array  # the sum of its words' form hashes
    spellings: Array  # and of their spelling hashes
    symbol: Array  # the code of the + or # that ends it, or 0
    first_stem: Array
    acronym: Array  # a short word in capitals, and nothing else
    has_acronym: Array  # has a word that is another word in lower case: AIDS, WHO
    inner_capital: Array  # has a later word that opens with a capital: South Africa


@dataclass(frozen=True, eq=False)
class LabelTokens:
    """The labels in one language, tokenised as documents are. Arrays have an item for each label."""

    tokens: Tokens
    concept: Array
    preferred: Array
    unqualified: Array

    @classmethod
    def of(cls, vocabulary: Vocabulary, language: Language) -> Self:
        literals = vocabulary.labels_in(language.code)
        all_texts = list(vocabulary.literal_texts)
        texts = [all_texts[literal] for literal in literals.tolist()]
        if language.code == "en":
            others = {index: other for index, text in enumerate(texts) if (other := english.other_number(text))}
            texts, literals = [*texts, *others.values()], np.append(literals, literals[list(others)])
        qualified = [index for index, text in enumerate(texts) if text[-1] in ")）>" and _QUALIFIER.search(text)]
        texts += [_QUALIFIER.sub("", texts[index]) for index in qualified]
        unqualified = np.arange(len(texts)) >= len(literals)
        literals = np.append(literals, literals[qualified])
        preferred = vocabulary.literal_kinds[literals] == Kind.PREFERRED
        return cls(tokenize(texts, language), vocabulary.literal_concepts[literals], preferred, unqualified)

    def any(self, flags: Array) -> Array:
        """For each label, whether any of its tokens has the flag."""
        return np.bincount(self.tokens.owner[flags], minlength=len(self.concept)) > 0

    def total(self, values: Array) -> Array:
        """For each label, the sum over its tokens."""
        return np.diff(running_total(values)[self.tokens.offsets])

    @cached_property
    def acronym_tokens(self) -> Array:
        words, word = self.tokens.words, self.tokens.word
        # Some thesauri print every term in capitals.
        if np.mean(words.acronym[word][words.length[word] > MAX_ACRONYM_LENGTH].tolist() or 0) > 0.5:
            return np.zeros(len(word), bool)
        return np.asarray((words.acronym & (words.length <= MAX_ACRONYM_LENGTH))[word])

    @property
    def symbol(self) -> Array:
        symbols, worded = np.zeros(len(self.concept), np.uint8), np.diff(self.tokens.offsets) > 0
        symbols[worded] = symbol_after(self.tokens, self.tokens.offsets[1:][worded] - 1)
        return symbols

    @property
    def is_acronym(self) -> Array:
        return np.asarray(self.any(self.acronym_tokens) & (np.diff(self.tokens.offsets) == 1))

    @property
    def has_acronym(self) -> Array:
        words = self.tokens.words
        return self.any(self.acronym_tokens & (words.stop | (words.stem != words.form))[self.tokens.word])


def running_total(values: Array) -> Array:
    """`result[end] - result[start]` is the sum of `values[start:end]`. Hashes wrap around."""
    totals = np.empty(len(values) + 1, np.uint64)
    totals[0], totals[1:] = 0, values
    return totals.cumsum(out=totals)


def symbol_after(tokens: Tokens, token: Array) -> Array:
    """The + or # that follows each token, or 0. It is all that tells C++ from C#."""
    codes = tokens.codes[tokens.end[token]]
    return np.asarray(codes * ((codes == ord("+")) | (codes == ord("#"))))


def extend_literal(keys: Array, tokens: Tokens, token: Array) -> Array:
    """The keys of literal phrases that go on with these tokens. Punctuation counts; a wrapped line does not."""
    gap = tokens.gap[token]
    return np.asarray(mix(keys + gap * (gap >= PAUSE)) + tokens.stem[token])


def compile_labels(labels: LabelTokens) -> Labels:
    tokens = labels.tokens
    words, word, stop = tokens.words, tokens.word, tokens.stop
    lengths = np.diff(tokens.offsets)
    opens_part = tokens.gap >= PAUSE
    acronym = labels.acronym_tokens
    # "Diseases of the skin" can lose its stop words. "In vitro" and "care without walls" cannot.
    essential = stop & (opens_part | np.roll(opens_part, -1) | (words.length[word] > 3) | acronym)
    content_words = labels.total(~stop)
    is_pseudo = ~labels.any(essential | words.unspaced[word]) & (content_words <= MAX_PSEUDO_PHRASE_WORDS)
    # A text may write these in ways that a pseudo-phrase misses: "Type 1, juvenile" or "vitamin a".
    fragile = labels.any((opens_part & (tokens.position > 0)) | (words.stop[word] & ~stop))
    usable = (lengths > 0) & (lengths <= MAX_LABEL_WORDS)
    pseudo, literal = np.flatnonzero(usable & is_pseudo), np.flatnonzero(usable & (fragile | ~is_pseudo))
    literal_keys, prefixes = _literal_keys(tokens, literal)
    first_stem = np.zeros(len(lengths), np.uint64)
    first_stem[usable] = tokens.stem[tokens.offsets[:-1][usable]]
    return Labels(
        pseudo_phrases=LabelTable.of(labels.total(tokens.stem * ~stop)[pseudo], pseudo),
        literals=LabelTable.of(literal_keys, literal),
        literal_prefixes=HashIndex.of(prefixes),
        stems=distinct(words.stem),
        concept=labels.concept.astype(np.int32),
        preferred=labels.preferred,
        unqualified=labels.unqualified,
        forms=labels.total(words.form[word]),
        spellings=labels.total(words.spelling[word]),
        symbol=labels.symbol,
        first_stem=first_stem,
        acronym=labels.is_acronym,
        has_acronym=labels.has_acronym,
        inner_capital=labels.any(words.capitalised[word] & (tokens.position > 0)),
    )


def _literal_keys(tokens: Tokens, labels: Array) -> tuple[Array, Array]:
    starts, lengths = tokens.offsets[labels], np.diff(tokens.offsets)[labels]
    keys, prefixes = tokens.stem[starts], [np.zeros(0, np.uint64)]
    for length in range(1, lengths.max(initial=0)):
        longer = np.flatnonzero(lengths > length)
        prefixes.append(keys[longer])
        keys[longer] = extend_literal(keys[longer], tokens, starts[longer] + length)
    return keys, distinct(np.concatenate(prefixes))
