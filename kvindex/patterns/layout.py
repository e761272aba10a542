"""The sentences, paragraphs and titles of a batch, numbered across its texts."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from kvindex.base.arrays import Array, changes, run_offsets
from kvindex.patterns.syntax import Scope
from kvindex.text.tokens import LINE, SENTENCE, Tokens

SIGNS_BEFORE, SIGNS_AFTER = "$€£¥", "%°"
_PAIRS = {"(": ")", "[": "]"}


class Units(NamedTuple):
    """A way to divide the texts into runs of sentences."""

    of_sentence: Array
    document: Array  # of each unit


@dataclass(frozen=True, eq=False)
class Layout:
    tokens: Tokens

    @cached_property
    def _bounds(self) -> Array:
        gap = self.tokens.gap
        return np.append(np.flatnonzero((gap == SENTENCE) | (gap == LINE)), len(gap))

    @cached_property
    def bounds(self) -> list[int]:
        """The token with which each sentence begins, and the end of the last."""
        return list(self._bounds.tolist())

    @cached_property
    def sentence(self) -> Array:
        """Of each token."""
        return np.repeat(np.arange(len(self._bounds) - 1, dtype=np.int32), np.diff(self._bounds))

    @cached_property
    def document(self) -> Array:
        """Of each sentence."""
        return np.searchsorted(self.tokens.offsets, self._bounds[:-1], "right") - 1

    @cached_property
    def _line_ends_before(self) -> Array:
        """For each sentence, how many lie between it and the one before."""
        tokens, first = self.tokens, self._bounds[:-1]
        line_ends = np.flatnonzero(tokens.codes == ord("\n"))
        previous = np.where(first > 0, tokens.end[first - 1], 0)
        return np.asarray(np.searchsorted(line_ends, tokens.start[first]) - np.searchsorted(line_ends, previous))

    @cached_property
    def paragraph(self) -> Array:
        """Of each sentence."""
        return np.cumsum(self._line_ends_before > 1) - 1

    @cached_property
    def paragraph_bounds(self) -> list[int]:
        """The sentence with which each paragraph begins, and the end of the last."""
        return list(run_offsets(self.paragraph).tolist())

    @cached_property
    def _units(self) -> dict[Scope, Units]:
        return {}

    def units(self, scope: Scope) -> Units:
        """For "title", each text is two units: its title, and then the rest."""
        if scope not in self._units:
            documents = np.arange(len(self.tokens.offsets) - 1)
            match scope:
                case "sentence":
                    units = Units(np.arange(len(self.document)), self.document)
                case "paragraph":
                    units = Units(self.paragraph, self.document[changes(self.paragraph)])
                case "title":
                    units = Units(2 * self.document + ~self._in_title(), np.repeat(documents, 2))
                case "document":
                    units = Units(self.document, documents)
            self._units[scope] = units
        return self._units[scope]

    def _in_title(self) -> Array:
        """The title is the first line, or the first sentence of a text that is all one line."""
        offsets, line = run_offsets(self.document), np.cumsum(self._line_ends_before > 0)
        first, last = (np.repeat(line[each], np.diff(offsets)) for each in (offsets[:-1], offsets[1:] - 1))
        return np.where(first == last, changes(self.document), line == first)

    def characters(self, start: int, end: int) -> tuple[int, int]:
        """Where a run of tokens lies in `tokens.text`, with the signs and the closing bracket that belong to it."""
        text, first, last = self.tokens.text, int(self.tokens.start[start]), int(self.tokens.end[end - 1])
        if text[first].isdigit():
            for signs in (".", SIGNS_BEFORE, "-−"):
                first -= text[first - 1] in signs and (text[first - 2].isspace() or text[first - 2] in "(=<>-−:")
        last += text[last] in SIGNS_AFTER and text[last - 1].isdigit()
        for opening, closing in _PAIRS.items():
            last += text[last] == closing and text.count(opening, first, last) > text.count(closing, first, last)
        return first, last
