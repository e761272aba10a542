"""The side, site, severity and certainty that a text gives a term."""

from bisect import bisect_left, bisect_right
from functools import cache, cached_property

import numpy as np

from kvindex.base.arrays import Array
from kvindex.base.resources import shipped
from kvindex.documents.suggestion import Qualifier
from kvindex.matching.batch import Batch
from kvindex.matching.cues import Role, cues_of
from kvindex.matching.negation import HEDGED, NEGATED
from kvindex.patterns.allowance import Allowance
from kvindex.patterns.policy import Policy
from kvindex.patterns.rules import Rules
from kvindex.patterns.scan import Scan
from kvindex.patterns.search import Search
from kvindex.patterns.syntax import QualifierRule
from kvindex.text.languages import fold
from kvindex.text.tokens import LINE, PAUSE, SENTENCE

CERTAINTY = "certainty"
_REACH = 12  # words between a mention and its qualifier


@cache
def _shipped_rules(code: str) -> Rules:
    path = shipped(f"vocabularies/cues/{code}.rules")
    return Rules.read(path) if path.exists() else Rules.parse("")


class Qualifying:
    """A qualifier belongs to the mentions in its clause. A rules file's own kinds take the place of the shipped."""

    def __init__(self, batch: Batch, own_policy: Policy, own_scan: Scan) -> None:
        self._batch, self._layout, self._allowance = batch, own_scan.layout, own_scan.allowance
        own, self._concepts = own_policy.qualifiers, own_policy.concepts
        policy, kinds = _shipped_rules(batch.matcher.language.code).policy(batch.matcher), {each.kind for each in own}
        others = [each for each in policy.qualifiers if each.kind not in kinds]
        scans = ((own, own_scan), (others, Scan(policy.dictionary, batch.tokens, batch, Allowance(None))))
        found = list[tuple[int, int, int, QualifierRule]]()
        for rules, scan in scans:
            search = Search(scan, NEGATED)
            for rule in rules:
                matches = search.without_overlaps(search.matches(rule.pattern))
                found += [(match.start, -match.end, len(found), rule) for match in matches]
        self._found, ends = list[tuple[int, int, QualifierRule]](), dict[str, tuple[int, int]]()
        for start, minus_end, _, rule in sorted(found, key=lambda each: each[:3]):
            # "Lower lobe" is one site, though "lobe" is another. The very same words may be two.
            if (start, -minus_end) == ends.get(rule.kind) or -minus_end > ends.get(rule.kind, (0, 0))[1]:
                ends[rule.kind] = start, -minus_end
                self._found.append((start, -minus_end, rule))
        self._starts = [start for start, _, _ in self._found]

    def of(self, concept: int, labels: list[tuple[int, int]], grounds: list[tuple[int, int]]) -> tuple[Qualifier, ...]:
        """For a term's mentions and the matches of the rules that forced it, as runs of tokens."""
        stances, anchors = self._batch.word_stances, sorted({*labels, *grounds})
        affirmed = [span for span in anchors if not stances[span[0]] & NEGATED]
        qualifiers: dict[tuple[str, str], Qualifier] = {}
        in_label = set(labels)
        for first, last in affirmed:
            nearby = slice(bisect_left(self._starts, first - _REACH - 1), bisect_right(self._starts, last + _REACH))
            clauses = self._clauses
            self._allowance.spend(1 + nearby.stop - nearby.start)
            for start, end, rule in self._found[nearby]:
                is_part = first <= start and end <= last and (first, last) in in_label
                is_allowed = not rule.targets or any(concept in self._concepts[name] for name in rule.targets)
                if is_allowed and not is_part and clauses[first] <= clauses[start] <= clauses[last - 1]:
                    qualifier = self._qualifier(rule.kind, rule.value, start, end)
                    qualifiers.setdefault((qualifier.kind, qualifier.value), qualifier)
        if anchors and all(stances[start] & HEDGED for start, _ in affirmed):
            value = "hedged" if affirmed else "negated"
            qualifiers[CERTAINTY, value] = self._qualifier(CERTAINTY, value, *(affirmed or anchors)[0])
        label = fold(self._batch.vocabulary.heading(concept, self._batch.matcher.language.code)[1])
        return tuple(each for each in qualifiers.values() if fold(each.value) != label)

    def _qualifier(self, kind: str, value: str | None, start: int, end: int) -> Qualifier:
        tokens = self._batch.tokens
        first, last = self._layout.characters(start, end)
        origin = int(tokens.text_starts[tokens.owner[start]])
        return Qualifier(kind, value or " ".join(fold(tokens.text[first:last]).split()), first - origin, last - origin)

    @cached_property
    def _clauses(self) -> Array:
        """Of each token. A clause of nothing but qualifiers goes with the next, as in "left and right effusions"."""
        tokens = self._batch.tokens
        new_sentence = (tokens.gap == SENTENCE) | (tokens.gap == LINE)
        after_mark = np.isin(tokens.codes[np.roll(tokens.end, 1)], (ord(","), ord(";")))
        opens, says_more = new_sentence | ((tokens.gap == PAUSE) & after_mark), ~tokens.stop
        if cues := cues_of(self._batch.matcher.language):
            start, _, role = cues.find(tokens)
            opens[start[np.isin(role, (Role.AND, Role.NEW_CLAUSE, Role.NEW_PHRASE))]] = True
        for first, last, _ in self._found:
            says_more[first:last] = False
        firsts = np.flatnonzero(opens)
        is_bare = ~np.logical_or.reduceat(says_more, firsts)
        # "Effusion, left" has no next clause in its sentence, and goes with the one before.
        ends_sentence = np.append(new_sentence[firsts[1:]], True)
        opens[firsts[1:][is_bare[:-1]]] = False
        opens[firsts[is_bare & ends_sentence]] = False
        return np.cumsum(opens | new_sentence)
