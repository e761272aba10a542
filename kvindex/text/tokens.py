"""The tokeniser. Labels and documents both go through it, a batch at a time."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from kvindex.base.arrays import Array, changes, expand, find, members, offsets_of, owners
from kvindex.base.hash_index import number_distinct
from kvindex.text import characters
from kvindex.text.characters import IN_WORD, MARK, UNSPACED, code_points, roles_of, span_keys
from kvindex.text.languages import Language
from kvindex.text.word_memory import words_at
from kvindex.text.words import Words

# What lies between a token and the one before it.
JOINED = 0  # spaces, hyphens or quotes
LINE = 1  # a new line that opens with a capital: the end of a heading, or just a wrapped line
PAUSE = 2  # a comma, bracket or the like
SENTENCE = 3

# Normalising a longer "word" of combining marks would take quadratic time.
_MAX_WORD_LENGTH = 200
_LINE_END_HYPHEN = re.compile(r"[-\u00ad\u2010][ \t]*\r?\n[ \t]*")


@dataclass(frozen=True, eq=False)
class Tokens:
    """The tokens of several texts, end to end. `start`, `end`, `word`, `gap` and `stop` have an item for each."""

    text: str  # the texts, each after a blank line
    codes: Array
    text_starts: Array  # where each text begins in `text`
    offsets: Array  # where each text's tokens begin
    start: Array
    end: Array
    word: Array  # index into `words`
    gap: Array
    stop: Array
    words: Words

    def __len__(self) -> int:
        return len(self.word)

    @cached_property
    def owner(self) -> Array:
        """The text that each token is in."""
        return owners(self.offsets)

    @cached_property
    def position(self) -> Array:
        """How many tokens come before each in its text."""
        return np.arange(len(self)) - self.offsets[self.owner]

    @cached_property
    def sentence(self) -> Array:
        """How many sentences and headings come before each token in its text."""
        number = np.cumsum((self.gap == SENTENCE) | (self.gap == LINE))
        return np.asarray(number - number[self.offsets[self.owner]])

    @cached_property
    def stem(self) -> Array:
        return np.asarray(self.words.stem[self.word])

    @cached_property
    def content(self) -> Array:
        """The tokens that are not stop words."""
        return np.flatnonzero(~self.stop)

    @cached_property
    def continues(self) -> Array:
        """For each content token, whether it can be in one phrase with the content token before it."""
        breaks = np.cumsum(self.gap >= PAUSE)[self.content]
        return np.asarray(~changes(breaks) & (np.diff(self.content, prepend=0) <= 3))

    @cached_property
    def pieces(self) -> tuple[Array, Array]:
        """The loose keys of the content tokens, as (token, index into the hashes of `words.pieces`)."""
        if not self.words.language.forms_compounds:
            return self.content, self.word[self.content]
        which, piece = members(self.words.pieces[0], self.word[self.content])
        return self.content[which], piece


def tokenize(texts: Sequence[str], language: Language, known_stems: Array | None = None) -> Tokens:
    """Split texts into tokens. A word hyphenated at a line end is rejoined if that gives one of `known_stems`."""
    text = "\n\n".join(["", *texts, ""])
    text_starts = offsets_of([len(each) + 2 for each in texts]) + 2
    codes = code_points(text)
    roles = roles_of(codes)
    start, end = _spans(roles)
    start, end = _join(roles, start, end, _dotted_letters(codes, roles, start, end))
    if known_stems is not None:
        start, end = _join(roles, start, end, _broken_words(text, codes, start, end, language, known_stems))
    kept_end = np.minimum(end, start + _MAX_WORD_LENGTH)
    word, examples = number_distinct(span_keys(codes, start, kept_end))
    words = words_at(codes, start[examples], kept_end[examples], language)
    gap = _gaps(codes, roles, start, end)
    stop = _stop_words(codes, start, end, word, gap, words)
    return Tokens(text, codes, text_starts, np.searchsorted(start, text_starts), start, end, word, gap, stop, words)


def _spans(roles: Array) -> tuple[Array, Array]:
    inside = (roles & IN_WORD) != 0
    edge = inside[1:] != inside[:-1]
    if roles.max() < UNSPACED:
        bounds = np.flatnonzero(edge) + 1
        return bounds[::2].copy(), bounds[1::2].copy()
    # Each character of an unspaced script is a token, with the marks that follow it.
    unmarked = np.flatnonzero(roles != MARK)
    alone = roles[unmarked] == UNSPACED
    edge[unmarked[1:][alone[1:] | alone[:-1]] - 1] = True
    return np.flatnonzero(edge & inside[1:]) + 1, np.flatnonzero(edge & inside[:-1]) + 1


def _join(roles: Array, start: Array, end: Array, first: Array) -> tuple[Array, Array]:
    """The spans with each of the `first` tokens joined to the next. What lay between them is no longer punctuation."""
    if not len(first):
        return start, end
    roles[expand(end[first], start[first + 1])[1]] = MARK
    return np.delete(start, first + 1), np.delete(end, first)


def _dotted_letters(codes: Array, roles: Array, start: Array, end: Array) -> Array:
    """The letters of "U.K." and "U.S.A" that another follows. Each such abbreviation is one word."""
    letter = np.flatnonzero(end - start == 1)
    letter = letter[roles[start[letter]] == characters.CAPITAL]
    first = letter[:-1][(np.diff(start[letter]) == 2) & (codes[end[letter[:-1]]] == ord("."))]
    # Like a line's end, the last dot ends a sentence only before a capital, and even then a label may go on.
    dots = end[first + 1]
    roles[dots[(codes[dots] == ord(".")) & (roles[dots + 1] != characters.NEWLINE)]] = characters.NEWLINE
    return np.asarray(first)


def _broken_words(text: str, codes: Array, start: Array, end: Array, language: Language, known_stems: Array) -> Array:
    """The tokens that are the first part of a known word, split at the end of a line."""
    following = codes.take(end[:-1])
    first = np.flatnonzero(((following == ord("-")) | (following == ord("\u2010"))) & (start[1:] - end[:-1] > 1))
    hyphen = end[first]
    if "\u00ad" in text:
        # A soft hyphen is inside its token, and any other is just after it.
        soft = np.flatnonzero(codes[end[:-1] - 1] == ord("\u00ad"))
        first, hyphen = np.append(first, soft), np.append(hyphen, end[soft] - 1)
    spans = zip(hyphen.tolist(), start[first + 1].tolist(), strict=True)
    first = first[[bool(_LINE_END_HYPHEN.fullmatch(text, *span)) for span in spans]]
    if not len(first):
        return first
    joined = words_at(codes, start[first], np.minimum(end[first + 1], start[first] + _MAX_WORD_LENGTH), language)
    return np.asarray(first[find(known_stems, joined.stem)[0]])


def _gaps(codes: Array, roles: Array, start: Array, end: Array) -> Array:
    gap = np.zeros(len(start), np.uint8)
    breaks = np.flatnonzero((roles & (characters.NEWLINE | characters.PAUSE | characters.STOP)) != 0)
    breaks = breaks[breaks < (start[-1] if len(start) else 0)]
    role, token = roles[breaks], np.searchsorted(start, breaks)
    capital_follows = roles[start[token]] == characters.CAPITAL
    new_line = role == characters.NEWLINE
    gap[token[new_line & capital_follows]] = LINE
    gap[token[~new_line]] = PAUSE
    # The full stops in "3.5" and "E. coli" end no sentence.
    abbreviates = (start[token] == breaks + 1) | ((end - start)[token - 1] <= 3) & ~capital_follows
    gap[token[(role == characters.STOP) & ~((codes[breaks] == ord(".")) & abbreviates)]] = SENTENCE
    after_line = token[new_line]
    gap[after_line[~changes(after_line)]] = SENTENCE
    return gap


def _stop_words(codes: Array, start: Array, end: Array, word: Array, gap: Array, words: Words) -> Array:
    stop: Array = words.stop[word]
    short = np.flatnonzero((words.length <= 2)[word])
    short_word = word[short]
    # "A" is a stop word, but it is all that tells Vitamin A from Vitamin D.
    letter = (words.length[short_word] == 1) & words.capitalised[short_word]
    stop[short[letter & (gap[short] != SENTENCE) & (gap[short] != LINE)]] = False
    # The clitics in "Crohn's" and "l'eau".
    left, right = start[short], end[short]
    enclitic = _is_apostrophe(codes[left - 1]) & (end[short - 1] == left - 1)
    stop[short[enclitic]] = True
    if words.language.code != "en":
        proclitic = _is_apostrophe(codes[right]) & (start.take(short + 1, mode="clip") == right + 1)
        stop[short[proclitic & (words.length[word.take(short + 1, mode="clip")] > 1)]] = True
    return stop


def _is_apostrophe(codes: Array) -> Array:
    return np.asarray((codes == ord("'")) | (codes == ord("’")))
