"""One document's terms, given its ranking and the rules that hold for it."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from kvindex.base.arrays import Array
from kvindex.matching.batch import Batch
from kvindex.patterns.concepts import reachable
from kvindex.patterns.policy import Directive, Policy
from kvindex.ranking.selection import MIN_CHOSEN_SCORE, Selection, best_count

FORCED_SCORE = 1.0


class Term(NamedTuple):
    score: float
    source: int  # the concept whose evidence stands for it: itself, or the one that it replaced
    rules: tuple[Directive, ...] = ()
    forced: bool = False


Terms = dict[int, Term]  # by concept, best first


class Firing(NamedTuple):
    concepts: list[int]  # what a rule forces
    ordered: bool  # whether its condition holds without a conjunction


Fired = dict[Directive, Firing | None]  # the rules whose conditions hold for a document


@dataclass(frozen=True, eq=False)
class Arbiter:
    """The steps are: force, forbid and replace, choose, reorder, and cut to the limit."""

    policy: Policy
    batch: Batch
    selection: Selection
    missed: float
    specific: list[Directive]
    ordering: list[Directive]

    def decide(self, document: int, concepts: Array, scores: Array, fired: Fired) -> Terms:
        """`concepts` and `scores` are the ranking."""
        limit, threshold = self.selection.limit, self.selection.threshold
        likely = int(np.count_nonzero(scores >= (MIN_CHOSEN_SCORE if threshold is None else threshold)))
        fills_limit = limit is not None and threshold is None
        # The tail of the ranking is read only if the rules have used up its head.
        for depth in (max(likely, 2 * (limit or 0) + 5) if fills_limit else likely, len(scores)):
            head = concepts[:depth].tolist()
            pool = self._permitted(dict(zip(head, map(Term, scores[:depth].tolist(), head), strict=True)), fired)
            if limit is None and threshold is None:
                falling = np.array([term.score for term in pool.values()])
                pool = dict(list(pool.items())[: best_count(falling, self.missed + float(scores[depth:].sum()))])
            terms = self._cut(self._reordered(document, self._with_forced(pool, concepts, fired), fired), fired)
            if not fills_limit or len(terms) >= (limit or 0) or depth >= len(scores):
                break
        return terms

    def _permitted(self, terms: Terms, fired: Fired) -> Terms:
        removing = self.policy.removing
        if removing.keys().isdisjoint(terms):
            return terms
        permitted: Terms = {}
        for concept, term in terms.items():
            if concept not in removing and concept not in permitted:
                permitted[concept] = term
                continue
            for successor, rules in self._successors(concept, fired):
                kept = permitted.get(successor, term)
                permitted[successor] = kept._replace(rules=_joined(kept.rules, term.rules, rules))
        return permitted

    def _successors(self, concept: int, fired: Fired) -> Iterator[tuple[int, tuple[Directive, ...]]]:
        """What a concept becomes: itself, nothing, or its replacements, which may be replaced in turn."""
        waiting, seen = [(concept, tuple[Directive, ...]())], {concept}
        while waiting:
            concept, rules = waiting.pop(0)
            rule = next((each for each in self.policy.removing.get(concept, ()) if _holds(each, fired)), None)
            if rule and rule.action == "forbid":
                continue
            others = [each for each in rule.others if each not in seen] if rule else []
            seen.update(others)
            if rule:
                waiting += [(each, (*rules, rule)) for each in others]
            # A circle of replacements ends where it would close.
            if not rule or not others or concept in rule.others:
                yield concept, rules

    def _with_forced(self, pool: Terms, ranking: Array, fired: Fired) -> Terms:
        forced, ordered = dict[int, Term](), set[int]()
        for rule, firing in fired.items():
            for concept in firing.concepts if firing else ():
                rules = forced[concept].rules if concept in forced else ()
                forced[concept] = Term(FORCED_SCORE, concept, (*rules, rule), True)
                ordered.update([concept] if firing and firing.ordered else [])
        if not forced:
            return pool
        if len(forced) > 1:
            rank = {concept: place for place, concept in enumerate(ranking.tolist()) if concept in forced}
            order = sorted(forced, key=lambda concept: (concept not in ordered, rank.get(concept, len(ranking))))
            forced = {concept: forced[concept] for concept in order}
        terms = self._permitted(forced, fired)
        for concept in terms.keys() & pool.keys():
            terms[concept] = terms[concept]._replace(rules=_joined(terms[concept].rules, pool[concept].rules))
        return terms | pool | terms

    def _reordered(self, document: int, terms: Terms, fired: Fired) -> Terms:
        moving = self.policy.moving
        rules = {rule for concept in moving.keys() & terms.keys() for rule in moving[concept]}.union(self.ordering)
        if not (active := [rule for rule in rules if _holds(rule, fired)]):
            return terms
        # A rule reorders what is worth suggesting, and fetches nothing from the depths.
        depth = max(self.selection.limit or 0, sum(term.score >= MIN_CHOSEN_SCORE for term in terms.values()))
        order = list(terms)[: depth if self.selection.threshold is None else None]
        for rule in sorted(active, key=lambda rule: rule.number):
            before = order
            moved, order = self._move(rule, order, document)
            _touch(terms, moved if order != before else [], rule)
        return {concept: terms[concept] for concept in order} | terms

    def _move(self, rule: Directive, order: list[int], document: int) -> tuple[list[int], list[int]]:
        """The concepts that the rule moves, and the new order."""
        if rule.action == "ordered":
            in_order, scrambled = self._word_order(document)
            end = max((place + 1 for place, concept in enumerate(order) if concept in in_order), default=0)
            moved = [concept for concept in order[:end] if concept in scrambled]
            return moved, [concept for concept in order[:end] if concept not in scrambled] + moved + order[end:]
        start = 0
        if rule.action == "before":
            rivals = set(order).intersection(rule.others) - rule.targets
            start = next((place for place, concept in enumerate(order) if concept in rivals), len(order))
        moved = [concept for concept in order[start:] if concept in rule.targets]
        moved.sort(key=lambda concept: rule.named.index(concept) if concept in rule.named else len(rule.named))
        rest = [concept for concept in order[start:] if concept not in rule.targets]
        return moved, rest + moved if rule.action == "last" else order[:start] + moved + rest

    def _word_order(self, document: int) -> tuple[set[int], set[int]]:
        """The concepts that the text names in a label's order, and those that it names only in another."""
        found = self.batch.found
        first, last = found.offsets[document : document + 2]
        offsets = self.batch.mention_offsets[first : last + 1]
        mentions = self.batch.mentions.in_order[offsets[0] : offsets[-1]]
        in_order = np.logical_or.reduceat(mentions, offsets[:-1] - offsets[0])
        return set(found.concept[first:last][in_order].tolist()), set(found.concept[first:last][~in_order].tolist())

    def _cut(self, terms: Terms, fired: Fired) -> Terms:
        """Forced terms count towards the limit but are never cut. One that yields to a narrower frees a place."""
        specific = [rule for rule in self.specific if _holds(rule, fired)]
        while True:
            chosen = terms
            if self.selection.limit and len(terms) > self.selection.limit:
                free = [concept for concept, term in terms.items() if not term.forced]
                cut = set(free[max(self.selection.limit - len(terms) + len(free), 0) :])
                chosen = {concept: term for concept, term in terms.items() if concept not in cut}
            general = set[int]()
            for concept in list(chosen) if specific else ():
                for other in self._ancestors(concept).intersection(chosen):
                    rule = next((each for each in specific if not each.targets or other in each.targets), None)
                    if rule and not _named_by_force(chosen[other]) and concept not in self._ancestors(other):
                        general.add(other)
                        _touch(terms, [concept], rule)
            if not general:
                return chosen
            terms = {concept: term for concept, term in terms.items() if concept not in general}

    def _ancestors(self, concept: int) -> frozenset[int]:
        if (ancestors := self.policy.ancestors.get(concept)) is None:
            ancestors = self.policy.ancestors[concept] = reachable(self.batch.vocabulary.broader, [concept]) - {concept}
        return ancestors


def _touch(terms: Terms, concepts: list[int], rule: Directive) -> None:
    for concept in concepts:
        terms[concept] = terms[concept]._replace(rules=_joined(terms[concept].rules, (rule,)))


def _holds(rule: Directive, fired: Fired) -> bool:
    return rule.condition is None or rule in fired


def _named_by_force(term: Term) -> bool:
    return any(rule.action == "force" and term.source in rule.named for rule in term.rules)


def _joined(*groups: tuple[Directive, ...]) -> tuple[Directive, ...]:
    return tuple(dict.fromkeys(rule for group in groups for rule in group))
