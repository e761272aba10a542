"""Where the terminals of a set of patterns occur in one batch."""

from bisect import bisect_left
from functools import cached_property

import numpy as np

from kvindex.base.arrays import Array, members, stable_order
from kvindex.matching.batch import Batch
from kvindex.matching.negation import word_stances
from kvindex.patterns.allowance import Allowance
from kvindex.patterns.dictionary import Dictionary
from kvindex.patterns.layout import Layout
from kvindex.patterns.shapes import Shapes
from kvindex.patterns.syntax import Number, Regexp, Terms
from kvindex.text.tokens import Tokens


class Scan:
    """`batch` is needed only by patterns that name concepts."""

    def __init__(self, dictionary: Dictionary, tokens: Tokens, batch: Batch | None, allowance: Allowance) -> None:
        self.dictionary, self.tokens, self.batch, self.allowance = dictionary, tokens, batch, allowance
        self.layout = Layout(tokens)
        self._shapes, self._shaped = Shapes(tokens, allowance), dict[Number | Regexp, tuple[Array, Array]]()

    @cached_property
    def stances(self) -> Array:
        return self.batch.word_stances if self.batch else word_stances(self.tokens)

    @cached_property
    def listed(self) -> tuple[Array, Array, Array]:
        """(node, first token, end token) for all words and concepts, by node and then by first token."""
        found = [(*table.find(self.tokens), nodes) for table, nodes in self.dictionary.tables]
        if self.batch and self.dictionary.concepts is not None:
            mentions = self.batch.mentions
            found.append((mentions.start, mentions.end, mentions.concept, self.dictionary.concepts))
        parts = [(np.zeros(0, np.int64),) * 3]
        for start, end, entry, nodes in found:
            self.allowance.hold(int((nodes.indptr[entry + 1] - nodes.indptr[entry]).sum()) // 2)
            which, link = members(nodes.indptr, entry)
            parts.append((nodes.indices[link], start[which], end[which]))
        node, start, end = map(np.concatenate, zip(*parts, strict=True))
        order = stable_order(node * len(self.tokens) + start)
        return node[order], start[order], end[order]

    def shaped(self, terminal: Number | Regexp) -> tuple[Array, Array]:
        if terminal not in self._shaped:
            found = self._shapes.numbers if isinstance(terminal, Number) else self._shapes.matching(terminal.source)
            self.allowance.hold(len(found[0]) // 8)
            self._shaped[terminal] = found
        return self._shaped[terminal]


class Occurrences:
    """A scan without the occurrences whose stance has one of the bits `hidden`."""

    def __init__(self, scan: Scan, hidden: int) -> None:
        self._scan, self._hidden = scan, hidden
        node, start, end = scan.listed
        if hidden:
            shown = np.flatnonzero((scan.stances[start] & hidden) == 0)
            node, start, end = node[shown], start[shown], end[shown]
        self._offsets = np.searchsorted(node, np.arange(len(scan.dictionary.numbers) + 1)).tolist()
        self._columns = start, end, scan.layout.sentence[start]
        self._arrays: dict[Terms, tuple[Array, ...]] = {}
        self._lists: dict[Terms, tuple[list[int], list[int]]] = {}

    def sentences(self, node: Terms) -> Array:
        """The sentence of each occurrence."""
        return self._of(node)[2]

    def between(self, node: Terms, first: int, last: int) -> tuple[list[int], list[int]]:
        """The first and end tokens of the occurrences that begin in a range of tokens."""
        if (lists := self._lists.get(node)) is None:
            start, end, _ = self._of(node)
            self._scan.allowance.hold(len(start) // 2)
            lists = self._lists[node] = start.tolist(), end.tolist()
        starts, ends = lists
        low = bisect_left(starts, first)
        high = bisect_left(starts, last, low)
        return starts[low:high], ends[low:high]

    def _of(self, node: Terms) -> tuple[Array, ...]:
        if (arrays := self._arrays.get(node)) is None:
            number = self._scan.dictionary.numbers[node]
            own = slice(self._offsets[number], self._offsets[number + 1])
            start, end, sentence = self._columns
            arrays = (
                self._with_shaped(node, start[own], end[own]) if node.shapes else (start[own], end[own], sentence[own])
            )
            self._arrays[node] = arrays
        return arrays

    def _with_shaped(self, node: Terms, start: Array, end: Array) -> tuple[Array, ...]:
        parts = [(start, end), *map(self._scan.shaped, node.shapes)]
        self._scan.allowance.hold(sum(len(each) for each, _ in parts) // 4)
        start, end = map(np.concatenate, zip(*parts, strict=True))
        order = stable_order(start)
        if self._hidden:
            order = order[(self._scan.stances[start[order]] & self._hidden) == 0]
        return start[order], end[order], self._scan.layout.sentence[start[order]]
