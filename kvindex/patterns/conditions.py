"""Decides conditions for all the sentences, paragraphs or documents of a batch at once."""

from collections.abc import Callable, Iterator, Sequence

import numpy as np

from kvindex.base.arrays import Array
from kvindex.documents.document import Document
from kvindex.matching.negation import HEDGED, NEGATED
from kvindex.patterns.metadata import Fields
from kvindex.patterns.scan import Scan
from kvindex.patterns.search import UNORDERED, Match, Search
from kvindex.patterns.syntax import AllOf, AnyOf, Comparison, Node, Not, Occurs, Scope, Stance, Suggested, Terms, Within

# The bits that hide a word, and for some stances those that must then make the match vanish.
_HIDDEN: dict[Stance, tuple[int, int | None]] = {
    "mentioned": (0, None),
    "affirmed": (NEGATED, None),
    "certain": (NEGATED | HEDGED, None),
    "negated": (0, NEGATED),
    "hedged": (NEGATED, NEGATED | HEDGED),
}

Suggestions = Callable[[Suggested], Array]


class Judge:
    def __init__(self, scan: Scan, documents: Sequence[Document]) -> None:
        self.scan, self._layout = scan, scan.layout
        self._fields = Fields(documents, scan.allowance)
        self._searches: dict[int, Search] = {}
        self._matches: dict[Occurs, list[Match]] = {}

    def search(self, hidden: int) -> Search:
        if hidden not in self._searches:
            self._searches[hidden] = Search(self.scan, hidden)
        return self._searches[hidden]

    def holds(
        self, condition: Node, scope: Scope, suggestions: Suggestions | None = None, ordered: bool = False
    ) -> Array:
        """For each unit of the scope. With `ordered`, a match that needs a conjunction does not count."""
        units = self._layout.units(scope)
        self.scan.allowance.spend(20 + len(units.document) // 50)
        match condition:
            case Occurs():
                sentences = self._sentences(condition, scope, ordered)
            case AllOf(parts) | AnyOf(parts):
                result, is_and = self.holds(parts[0], scope, suggestions, ordered), isinstance(condition, AllOf)
                for part in parts[1:]:
                    if is_and and not result.any():
                        break
                    other = self.holds(part, scope, suggestions, ordered)
                    result = result & other if is_and else result | other
                return result
            case Not(inner):
                return ~self.holds(inner, scope, suggestions)
            case Within(inner, inner_scope):
                inside = self.holds(inner, inner_scope, suggestions, ordered)
                if inner_scope == "title":
                    inside[1::2] = False
                if inner_scope == "document":
                    return np.asarray(inside[units.document])
                sentences = inside[self._layout.units(inner_scope).of_sentence]
            case Comparison():
                return np.asarray(self._fields.hold(condition)[units.document])
            case _:
                assert isinstance(condition, Suggested)
                assert suggestions
                return np.asarray(suggestions(condition)[units.document])
        result = np.zeros(len(units.document), bool)
        result[units.of_sentence[sentences]] = True
        return result

    def grounds(self, condition: Node | None, suggestions: Suggestions) -> Iterator[tuple[int, int]]:
        """The runs of tokens that speak for a condition."""
        match condition:
            case Occurs():
                yield from (each[:2] for each in self.search(0).without_overlaps(self._found(condition)))
            case Within(inner):
                holds = self.holds(condition, "sentence", suggestions)
                yield from (span for span in self.grounds(inner, suggestions) if holds[self._layout.sentence[span[0]]])
            case AllOf(parts) | AnyOf(parts):
                yield from (span for part in parts for span in self.grounds(part, suggestions))

    def _hidden(self, condition: Occurs) -> tuple[int, int | None]:
        # Whoever writes [no effusion] wants to see the negated word.
        is_literal = condition.stance == "affirmed" and condition.pattern in self.scan.dictionary.negating
        return _HIDDEN["mentioned" if is_literal else condition.stance]

    def _sentences(self, condition: Occurs, scope: Scope, ordered: bool) -> Array:
        hidden, vanishing = self._hidden(condition)
        if isinstance(condition.pattern, Terms) and vanishing is None:
            return self.search(hidden).occurrences.sentences(condition.pattern)
        found, sentence = self._found(condition), self._layout.sentence
        sentences = sentence[[each.start for each in found if each.cost < UNORDERED]]
        if ordered or len(sentences) == len(found):
            return np.asarray(sentences)
        first, last = sentence[np.array([(each.start, each.end - 1) for each in found if each.cost >= UNORDERED]).T]
        unit = self._layout.units(scope).of_sentence
        return np.append(sentences, first[unit[first] == unit[last]])

    def _found(self, condition: Occurs) -> list[Match]:
        if condition not in self._matches:
            hidden, vanishing = self._hidden(condition)
            found = self.search(hidden).matches(condition.pattern)
            if vanishing is not None:
                staying = {each.end for each in self.search(vanishing).matches(condition.pattern)}
                found = [each for each in found if each.end not in staying]
            self._matches[condition] = found
        return self._matches[condition]
