"""Matches patterns against the occurrences of their terminals.

Nothing backtracks. A sequence is followed from left to right, and of all the ways to reach a token only the best is
kept, so the time is about the size of the pattern times the number of occurrences. Sentences that lack one of a
pattern's elements are never looked at.
"""

from collections import deque
from collections.abc import Iterable, Iterator
from itertools import groupby, repeat
from operator import itemgetter
from typing import NamedTuple

from kvindex.patterns.scan import Occurrences, Scan
from kvindex.patterns.syntax import UNLIMITED, AllOf, AnyOf, Capture, Constant, InOrder, Node, Slot, Terms

# Added to the cost of a conjunction, so that any ordered match beats it.
UNORDERED = 1 << 32
_MANY = 100  # threads in one sentence; fewer are no burden on memory

# A property with its first and end token, or a constant.
Binding = tuple[str, int, int] | Constant
_Bindings = tuple[Binding, ...]
_Fillers = tuple[Slot | Constant, ...]
_Region = tuple[int, int]  # of sentences
_Piece = tuple[int, int, int, _Bindings]  # first token, end token, cost, bindings
_Thread = tuple[int, int, _Bindings, _Fillers]  # cost, first token, bindings, and what stands before the first element
# What has been passed since the last element, and the threads by their end token: None before the first element.
_Frontier = list[tuple[_Fillers, dict[int, _Thread] | None]]


class Match(NamedTuple):
    start: int
    end: int
    cost: int  # the words between its elements
    bindings: _Bindings = ()
    # The variables at the edges of a sequence, which have not been given their words yet:
    leading: _Fillers = ()
    trailing: _Fillers = ()


class Search:
    """In one batch, among the words whose stance has none of the bits `hidden`."""

    def __init__(self, scan: Scan, hidden: int = 0) -> None:
        self._layout, self._allowance = scan.layout, scan.allowance
        self.occurrences = Occurrences(scan, hidden)
        self._sentences: dict[Node, set[int]] = {}

    def matches(self, node: Node) -> list[Match]:
        """The best match that ends at each token. They may overlap."""
        found = self._matches(node, None)
        self._allowance.hold(len(found))
        return found

    def without_overlaps(self, matches: Iterable[Match]) -> list[Match]:
        """Complete matches, in order. The tightest are chosen first, then the earliest and longest."""
        found = sorted(matches, key=_preference)
        # Variables at the edges may share words with each other, but not with another match's elements.
        size, chosen = len(self._layout.tokens) if found else 0, []
        taken, needed = bytearray(size), bytearray(size)
        for match in found:
            start, end = match[:2]
            first, last = start - _limits(match.leading)[0], end + _limits(match.trailing)[0]
            if needed.find(1, start, end) < 0 and taken.find(1, first, last) < 0:
                taken[start:end], needed[first:last] = b"\1" * (end - start), b"\1" * (last - first)
                chosen.append(match)
        chosen.sort(key=itemgetter(0))
        ends, starts = [0, *(each.end for each in chosen)], [*(each.start for each in chosen[1:]), UNLIMITED]
        completed = map(self._completed, chosen, ends, starts)
        return [match for match in completed if match]

    def _matches(self, node: Node, region: _Region | None) -> list[Match]:
        """`region` None is the whole batch."""
        self._allowance.spend(1)
        match node:
            case Terms():
                return list(map(Match, *self._occurrences(node, region), repeat(0)))
            case InOrder():
                return [each for sentence in self._candidates(node, region) for each in self._in_order(node, sentence)]
            case AllOf():
                return [
                    each for own in ([region] if region else self._paragraphs(node)) for each in self._all_of(node, own)
                ]
            case Capture():
                pieces = self._pieces(node.pattern, region)
                return [Match(start, end, cost, ((node.name, start, end), *own)) for start, end, cost, own in pieces]
        found = list[Match]()
        for option in node.children:
            found += self._matches(option, region)
            self._allowance.check_room(len(found))
        return found

    def _occurrences(self, node: Terms, region: _Region | None) -> tuple[list[int], list[int]]:
        bounds = self._layout.bounds
        first, last = (bounds[region[0]], bounds[region[1]]) if region else (0, UNLIMITED)
        return self.occurrences.between(node, first, last)

    def _pieces(self, node: Node, region: _Region | None) -> list[_Piece]:
        """Complete matches, by their first token."""
        if isinstance(node, Terms):
            return list(zip(*self._occurrences(node, region), repeat(0), repeat(())))
        completed = (self._completed(match, 0, UNLIMITED) for match in self._matches(node, region))
        return sorted((match[:4] for match in completed if match), key=itemgetter(0))

    def _completed(self, match: Match, first: int, last: int) -> Match | None:
        """The variables at the edges take the words up to the sentence's edge, but none outside a range."""
        if not (match.leading or match.trailing):
            return match
        sentence = self._layout.sentence[match.start]
        first, last = max(first, self._layout.bounds[sentence]), min(last, self._layout.bounds[sentence + 1])
        start, end, bindings = match.start, match.end, match.bindings
        (least_before, most_before), (least_after, most_after) = _limits(match.leading), _limits(match.trailing)
        if start - first < least_before or max(last - end, 0) < least_after:
            return None
        start, end = max(first, start - most_before), max(min(last, end + most_after), end)
        bindings = _filled(match.leading, start, match.start) + bindings + _filled(match.trailing, match.end, end)
        return Match(start, end, match.cost, bindings)

    def _candidates(self, node: Node, region: _Region | None) -> list[int]:
        possible = self._possible(node)
        self._allowance.spend(region[1] - region[0] if region else 0)
        return [each for each in range(*region) if each in possible] if region else sorted(possible)

    def _possible(self, node: Node) -> set[int]:
        """The sentences that have all that the pattern needs, in whatever order."""
        if (sentences := self._sentences.get(node)) is not None:
            return sentences
        if isinstance(node, Terms):
            sentences = set(self.occurrences.sentences(node).tolist())
        elif isinstance(node, InOrder | AllOf):
            for element in node.elements:
                sentences = self._possible(element) if sentences is None else sentences & self._possible(element)
                if not sentences:
                    break
            sentences = set(range(len(self._layout.bounds) - 1)) if sentences is None else sentences
        else:
            sentences = set().union(*map(self._possible, node.children))
        self._allowance.hold(len(sentences) // 2)
        self._sentences[node] = sentences
        return sentences

    def _paragraphs(self, node: AllOf) -> list[_Region]:
        bounds = self._layout.paragraph_bounds
        return [(bounds[each], bounds[each + 1]) for each in sorted(self._possible_paragraphs(node))]

    def _possible_paragraphs(self, node: Node) -> set[int]:
        if isinstance(node, AllOf):
            return set.intersection(*map(self._possible_paragraphs, node.elements))
        if isinstance(node, AnyOf | Capture):
            return set().union(*map(self._possible_paragraphs, node.children))
        self._allowance.spend(1 + len(self._possible(node)))
        return set(self._layout.paragraph[list(self._possible(node))].tolist())

    def _all_of(self, node: AllOf, region: _Region) -> Iterator[Match]:
        """For each token at which a part ends, the shortest stretch up to there that holds all parts."""
        events = list[tuple[int, int, _Piece]]()
        for number, element in enumerate(node.elements):
            if not (pieces := self._pieces(element, region)):
                return
            events += [(piece[1], number, piece) for piece in pieces]
            self._allowance.check_room(len(events))
        constants = tuple(part for part in node.parts if isinstance(part, Constant))
        latest: dict[int, _Piece] = {}
        for end, ending in groupby(sorted(events, key=itemgetter(0)), itemgetter(0)):
            self._allowance.spend(node.size)
            for _, number, piece in ending:
                if number not in latest or piece[0] > latest[number][0]:
                    latest[number] = piece
            if len(latest) == len(node.elements):
                start = min(piece[0] for piece in latest.values())
                bindings = tuple(binding for piece in latest.values() for binding in piece[3])
                self._allowance.hold(len(bindings) // 8)
                yield Match(start, end, UNORDERED + end - start, bindings + constants)

    def _in_order(self, node: InOrder, sentence: int) -> Iterator[Match]:
        first, last = self._layout.bounds[sentence : sentence + 2]
        for trailing, threads in self._advance(node, [((), None)], sentence):
            least = _limits(trailing)[0]
            if threads is None and last - first >= least:
                end = min(last, first + _limits(trailing)[1])
                yield Match(first, end, 0, _filled(trailing, first, end))
            for end, (cost, start, bindings, leading) in (threads or {}).items():
                if not least or last - end >= least:
                    yield Match(start, end, cost, bindings, leading, trailing)

    def _advance(self, node: Node, frontier: _Frontier, sentence: int) -> _Frontier:
        if isinstance(node, InOrder):
            for part in node.parts:
                if not (frontier := self._advance(part, frontier, sentence)):
                    break
            return frontier
        self._allowance.spend(len(frontier))
        if isinstance(node, Slot | Constant):
            return [((*fillers, node), threads) for fillers, threads in frontier]
        if isinstance(node, AnyOf):
            return [each for option in node.parts for each in self._advance(option, frontier, sentence)]
        pieces, reached = self._pieces(node, (sentence, sentence + 1)), dict[int, _Thread]()
        for fillers, threads in frontier:
            self._allowance.spend((len(pieces) + len(threads or ())) * (1 + len(fillers)))
            if threads is None:
                earliest = self._layout.bounds[sentence] + _limits(fillers)[0]
                steps = [(end, (cost, start, own, fillers)) for start, end, cost, own in pieces if start >= earliest]
            else:
                steps = _steps(threads, fillers, pieces)
            for end, thread in steps:
                if end not in reached or thread[:2] < reached[end][:2]:
                    reached[end] = thread
        if len(reached) > _MANY:
            self._allowance.hold(sum(1 + len(thread[2]) // 8 for thread in reached.values()))
        return [((), reached)] if reached else []


def _steps(threads: dict[int, _Thread], fillers: _Fillers, pieces: list[_Piece]) -> list[tuple[int, _Thread]]:
    """Each piece joined to the best thread that ends at an allowed distance, by a sliding window's minimum."""
    least, most = _limits(fillers)
    if not most and not any(isinstance(each, Slot) for each in fillers):
        most = UNLIMITED
    waiting, window, steps = sorted(threads, reverse=True), deque[tuple[tuple[int, int], int]](), []
    for start, end, cost, own in pieces:
        while waiting and waiting[-1] <= start - least:
            at = waiting.pop()
            rank = threads[at][0] - at, threads[at][1]
            while window and window[-1][0] > rank:
                window.pop()
            window.append((rank, at))
        while window and window[0][1] < start - most:
            window.popleft()
        if window:
            at = window[0][1]
            before, first, bindings, leading = threads[at]
            steps.append(
                (end, (before + start - at + cost, first, bindings + _filled(fillers, at, start) + own, leading))
            )
    return steps


def _limits(fillers: _Fillers) -> tuple[int, int]:
    """The fewest and the most words that they take together."""
    least = most = 0
    for each in fillers:
        if isinstance(each, Slot):
            least, most = least + each.least, most + each.most
    return least, most


def _filled(fillers: _Fillers, start: int, end: int) -> _Bindings:
    """Share out the words. Each slot takes as many as it may, and leaves the later ones their least."""
    if not fillers:
        return ()
    bindings, spare = list[Binding](), end - start - _limits(fillers)[0]
    for each in fillers:
        if isinstance(each, Constant):
            bindings.append(each)
            continue
        length = each.least + min(spare, each.most - each.least)
        if each.name:
            bindings.append((each.name, start, start + length))
        start, spare = start + length, spare - length + each.least
    return tuple(bindings)


def _preference(match: Match) -> tuple[int, int, int]:
    return match.cost, match.start, -match.end
