"""An abbreviation that a text defines counts as its long form, wherever that text uses it.

Definitions read "heart failure (HF)" or "HF (heart failure)". The letters of the short form must appear in the long
form in order, the first at the start of a word (Schwartz and Hearst, 2003).
"""

import re
from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from kvindex.base.arrays import Array, expand, find, mix
from kvindex.matching.mentions import Mentions
from kvindex.text.tokens import SENTENCE, Tokens

_MAX_SHORT_TOKENS = 3
_MAX_SHORT_LENGTH = 12
_BRACKET = re.compile(r"\(([^();,]{2,100})[);,]")


class _Definition(NamedTuple):
    short_start: int
    short_end: int
    long_start: int
    long_end: int


def expand_abbreviations(tokens: Tokens, mentions: Mentions) -> Mentions:
    """Copy the mentions in each long form to the uses of its short form. `mentions` must be in text order."""
    definitions = np.array(list(_definitions(tokens)), np.int64).reshape(-1, 4)
    if not len(definitions):
        return mentions
    short_start, short_end, long_start, long_end = definitions.T
    use, definition = _uses(tokens, short_start, short_end)
    use_end = use + (short_end - short_start)[definition]
    which, source = expand(*(np.searchsorted(mentions.start, bound[definition]) for bound in (long_start, long_end)))
    inside = mentions.end[source] <= long_end[definition[which]]
    which, source = which[inside], source[inside]
    copies = replace(mentions[source], start=use[which], end=use_end[which], abbreviated=np.ones(len(which), bool))

    # Where the whole long form is a label, the text has said what its short form means: other senses go.
    whole = (mentions.end - mentions.start)[source] == (long_end - long_start)[definition[which]]
    settled = np.zeros(len(tokens), bool)
    settled[expand(use[which[whole]], use_end[which[whole]])[1]] = True
    mentions = mentions[~(settled[mentions.start] & settled[mentions.end - 1])]
    is_new = use[which] != short_start[definition[which]]
    is_new[find(np.sort(_identities(mentions)), _identities(copies))[0]] = False
    return mentions + copies[is_new]


def _identities(mentions: Mentions) -> Array:
    return np.asarray((mentions.start << 32) | mentions.concept)


def _uses(tokens: Tokens, short_start: Array, short_end: Array) -> tuple[Array, Array]:
    """(first token, definition) for each use of a short form. The first definition in a text holds."""
    acronyms = np.flatnonzero(tokens.words.acronym[tokens.word])
    definition_at = np.full(len(tokens), -1)
    # Longer short forms come last, so that IL-6 wins over IL.
    for length in range(1, _MAX_SHORT_TOKENS + 1):
        defined, first = np.flatnonzero(short_end - short_start == length), acronyms[acronyms + length <= len(tokens)]
        keys, queries = (_short_form_keys(tokens, at, length) for at in (short_start[defined], first))
        keys, earliest = np.unique(keys, return_index=True)
        found, places = find(keys, queries)
        definition_at[first[found]] = defined[earliest[places]]
    use = np.flatnonzero(definition_at >= 0)
    return use, definition_at[use]


def _short_form_keys(tokens: Tokens, first: Array, length: int) -> Array:
    forms = tokens.words.form[tokens.word[np.arange(length)[:, None] + first]]
    return np.asarray(forms.sum(axis=0) + mix(tokens.owner[first]))


def _definitions(tokens: Tokens) -> Iterator[_Definition]:
    brackets = np.array([match.span(1) for match in _BRACKET.finditer(tokens.text)], np.int64).reshape(-1, 2)
    first, end = np.searchsorted(tokens.start, brackets.T)
    filled = (first > 0) & (end > first)
    first, end = first[filled], end[filled]
    one_text = tokens.owner[first - 1] == tokens.owner[end - 1]
    first, end = first[one_text], end[one_text]
    acronym = tokens.words.acronym[tokens.word]
    short_inside = acronym[first] & (end - first <= _MAX_SHORT_TOKENS)
    possible = short_inside | (acronym[first - 1] & (end - first > 1))
    if not possible.any():
        return
    aligner = _Aligner(tokens)
    for opening, closing, inside in zip(*(each[possible].tolist() for each in (first, end, short_inside)), strict=True):
        short, limits = ((opening, closing), (0, opening)) if inside else ((opening - 1, opening), (opening, closing))
        if (long_start := aligner.long_form_start(short, *limits)) >= 0:
            yield _Definition(*short, long_start, limits[1])


class _Aligner:
    """Holds strings with a character for each token, so that the search is a few calls of `rfind`."""

    def __init__(self, tokens: Tokens) -> None:
        initials = tokens.codes[tokens.start]
        self._text, self._starts, self._ends = tokens.text, tokens.start.data, tokens.end.data
        self._initials, self._content_initials = _lower(initials), _lower(initials * ~tokens.stop)
        self._gaps = tokens.gap.tobytes()

    def long_form_start(self, short: tuple[int, int], earliest: int, end: int) -> int:
        """The first token of the long form that ends at `end`, or -1."""
        written = self._text[self._starts[short[0]] : self._ends[short[1] - 1]].removesuffix("s").lower()
        letters = "".join(filter(str.isalnum, written))
        if not 2 <= len(letters) <= _MAX_SHORT_LENGTH:
            return -1
        earliest = max(earliest, end - min(len(letters) + 5, 2 * len(letters)))
        earliest = max(earliest, self._gaps.rfind(SENTENCE, earliest, end))
        # Initials settle it where they fit: in "acute angle glaucoma (AAG)", "angle glaucoma" has the letters too.
        second = _latest_start(letters[1:], self._initials, earliest, end)
        if second >= 0 and (first := self._content_initials.rfind(letters[0], earliest, second)) >= 0:
            return first
        origin = self._starts[earliest]
        words = self._text[origin : self._ends[end - 1]].lower()
        second = _latest_start(letters[1:], words, 0, len(words))
        if second < 0 or words.endswith(written):
            return -1
        return self._content_initials.rfind(
            letters[0], earliest, bisect_left(self._starts, origin + second, earliest, end)
        )


def _lower(codes: Array) -> str:
    # İ is the one letter whose lower case is two characters.
    return codes.tobytes().decode("utf-32-le").replace("İ", "i").lower()


def _latest_start(letters: str, text: str, start: int, end: int) -> int:
    """The last place from which the letters occur in order in `text[start:end]`, or -1."""
    for letter in reversed(letters):
        if (end := text.rfind(letter, start, end)) < 0:
            break
    return end
