"""Finds words by their shape: numbers, and what a regular expression matches."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from kvindex.base.arrays import Array, expand
from kvindex.base.hash_index import number_distinct
from kvindex.patterns.allowance import Allowance
from kvindex.patterns.layout import SIGNS_AFTER, SIGNS_BEFORE
from kvindex.patterns.regexps import compiled
from kvindex.text.characters import NEWLINE, SPACE, code_points, hash_spans, roles_of
from kvindex.text.tokens import SENTENCE, Tokens

_MAX_TOKENS = 8  # in a word such as 2.5mg/kg/day
_MAX_CHARACTERS = 200
_LINES_AT_A_TIME = 4000
_SPACES = code_points(" \u00a0\u2009\u202f")
_HYPHENS = code_points("-\u2010\u2011\u2012\u2013\u2212_'’&*")


@dataclass(frozen=True, eq=False)
class Shapes:
    tokens: Tokens
    allowance: Allowance

    @cached_property
    def numbers(self) -> tuple[Array, Array]:
        """(first token, end token). 1,200.5 is one number, and so is 12 000."""
        tokens = self.tokens
        digits = np.array([stem.isdecimal() for stem in tokens.words.stem_texts], bool)
        token = np.flatnonzero(digits[tokens.word])
        mark = tokens.codes[tokens.end[token[:-1]]]
        length = tokens.end[token] - tokens.start[token]
        is_thousands = np.isin(mark, _SPACES) & (length[:-1] <= 3) & (length[1:] == 3)
        joined = tokens.start[token[1:]] == tokens.end[token[:-1]] + 1
        joined &= (mark == ord(".")) | (mark == ord(",")) | is_thousands
        return token[np.append(True, ~joined)[: len(token)]], token[np.append(~joined, True)[: len(token)]] + 1

    def matching(self, source: str) -> tuple[Array, Array]:
        """(first token, end token) of what the expression matches whole. Each distinct word is tried once."""
        start, end, line, blocks = self._words
        regexp, matches = compiled(source, whole_lines=True), []
        for number, (block, offsets) in enumerate(blocks):
            self.allowance.spend(len(block))
            found = np.searchsorted(offsets, [match.start() for match in regexp.finditer(block)], "right") - 1
            matches.append(found + number * _LINES_AT_A_TIME)
        if not any(map(len, matches)):
            return start[:0], end[:0]
        matched = np.zeros(len(blocks) * _LINES_AT_A_TIME, bool)
        matched[np.concatenate(matches)] = True
        chosen = np.flatnonzero(matched[line])
        return start[chosen], end[chosen]

    @cached_property
    def _words(self) -> tuple[Array, Array, Array, list[tuple[bytes, Array]]]:
        """Tokens and runs of them: (first token, end token, line), and the distinct lines in blocks."""
        tokens, single = self.tokens, np.arange(len(self.tokens))
        start, end, first, last = self._compounds()
        compound, examples = number_distinct(hash_spans(tokens.codes, first, last))
        example = np.zeros(len(tokens.words.stem), np.int64)
        example[tokens.word] = single
        first, last = np.append(tokens.start[example], first[examples]), np.append(tokens.end[example], last[examples])
        last = np.minimum(last, first + _MAX_CHARACTERS)
        codes = tokens.codes[expand(first, last + 1)[1]]
        # A word that was hyphenated at a line's end must still be one line.
        codes[codes == ord("\n")] = ord("\r")
        codes[np.cumsum(last + 1 - first) - 1] = ord("\n")
        data = codes.tobytes().decode("utf-32-le").encode()
        offsets = np.append(0, np.flatnonzero(np.frombuffer(data, np.uint8) == ord("\n")) + 1)
        parts = (offsets[at : at + _LINES_AT_A_TIME + 1] for at in range(0, len(first), _LINES_AT_A_TIME))
        blocks = [(data[part[0] : part[-1] - 1], part - part[0]) for part in parts]
        line = np.append(tokens.word, len(example) + compound)
        return np.append(single, start), np.append(single + 1, end), line, blocks

    def _compounds(self) -> tuple[Array, Array, Array, Array]:
        """Tokens with no space between them or with a sign: (first token, end token, first and end character)."""
        tokens, codes = self.tokens, self.tokens.codes
        distance, mark = tokens.start[1:] - tokens.end[:-1], codes[tokens.end[:-1]]
        is_blank = ((roles_of(mark) & (SPACE | NEWLINE)) > 0) & ~np.isin(mark, _HYPHENS)
        is_blank |= (mark < ord(" ")) | (mark >= 0xD800)
        glued = np.append(((distance == 0) | ((distance == 1) & ~is_blank)) & (tokens.gap[1:] != SENTENCE), False)
        runs = [np.arange(len(tokens))]
        for length in range(1, _MAX_TOKENS):
            runs.append(runs[-1][glued[runs[-1] + length - 1]])
        start, end = np.concatenate(runs), np.concatenate([run + size for size, run in enumerate(runs, 1)])
        first, last = tokens.start[start], tokens.end[end - 1]
        before = np.isin(codes[first - 1], code_points(SIGNS_BEFORE))
        after = np.isin(codes[last], code_points(SIGNS_AFTER + "+#"))
        several, signed = np.flatnonzero(end - start > 1), np.flatnonzero(before | after)
        both = np.append(several, signed)
        first = np.append(first[several], first[signed] - before[signed])
        return start[both], end[both], first, np.append(last[several], last[signed] + after[signed])
