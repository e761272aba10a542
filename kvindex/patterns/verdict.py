"""One document's terms, given its ranking and the rules that hold for it."""

from collections.abc import Iterable, Iterator
from itertools import islice
from typing import NamedTuple

import numpy as np

from kvindex.base.arrays import Array
from kvindex.matching.batch import Batch
from kvindex.patterns.policy import Directive, Policy
from kvindex.patterns.reordering import reordered
from kvindex.ranking.selection import MIN_CHOSEN_SCORE, Selection, best_count

FORCED_SCORE = 1.0

_Scores = dict[int, float]  # by concept, best first


class Firing(NamedTuple):
    concepts: list[int]  # what a rule forces
    ordered: bool  # whether its condition holds without a conjunction


Fired = dict[Directive, Firing | None]  # the rules whose conditions hold for a document


class Case(NamedTuple):
    """What all the documents of a batch share."""

    policy: Policy
    batch: Batch
    selection: Selection
    missed: float


class Verdict:
    """The steps are: forbid and replace, choose, force, reorder, and cut to the limit."""

    def __init__(self, case: Case, document: int, concepts: Array, scores: Array, fired: Fired) -> None:
        """`concepts` and `scores` are the model's ranking."""
        self._case, self._policy, self._fired = case, case.policy, fired
        self.rules: dict[int, tuple[Directive, ...]] = {}  # that touched each concept
        self.sources: dict[int, int] = {}  # for a replacement, the concept whose evidence stands for it
        limit, threshold = case.selection.limit, case.selection.threshold
        likely = int(np.count_nonzero(scores >= (MIN_CHOSEN_SCORE if threshold is None else threshold)))
        wanted = (limit or 0) if threshold is None else 0
        # The tail of the ranking is read only if the rules have used up its head.
        for depth in (max(likely, 3 * wanted), len(scores)):
            pool = self._permitted(dict(zip(concepts[:depth].tolist(), scores[:depth].tolist(), strict=True)))
            if limit is None and threshold is None:
                count = best_count(np.array([*pool.values()]), case.missed + float(scores[depth:].sum()))
                pool = dict(islice(pool.items(), count))
            self._forced = self._force(concepts)
            self.terms = self._cut(self._reordered(self._forced | pool | self._forced, document))
            if len(self.terms) >= wanted or depth >= len(scores):
                break

    def _holding(self, rules: Iterable[Directive]) -> list[Directive]:
        return [rule for rule in rules if rule.condition is None or rule in self._fired]

    def _touch(self, concept: int, rules: Iterable[Directive]) -> None:
        self.rules[concept] = tuple(dict.fromkeys([*self.rules.get(concept, ()), *rules]))

    def _permitted(self, terms: _Scores) -> _Scores:
        removing = self._policy.removing
        if not (affected := {each for each in removing.keys() & terms.keys() if self._holding(removing[each])}):
            return terms
        permitted: _Scores = {}
        for concept, score in terms.items():
            if concept not in affected:
                permitted.setdefault(concept, score)
                continue
            for successor, rules in self._successors(concept):
                if successor not in permitted:
                    permitted[successor], self.sources[successor] = score, concept
                self._touch(successor, (*self.rules.get(concept, ()), *rules))
        return permitted

    def _successors(self, concept: int) -> Iterator[tuple[int, tuple[Directive, ...]]]:
        """What a concept becomes: nothing, or its replacements, which may be replaced in turn."""
        waiting, seen = [(concept, tuple[Directive, ...]())], {concept}
        for concept, path in waiting:
            if not (rules := self._holding(self._policy.removing.get(concept, ()))):
                yield concept, path
            elif rules[0].action == "replace":
                others = [each for each in rules[0].others if each not in seen]
                seen.update(others)
                waiting += [(each, (*path, rules[0])) for each in others]
                # A circle of replacements ends where it would close.
                if not others or concept in rules[0].others:
                    yield concept, path

    def _force(self, ranking: Array) -> _Scores:
        ordered: dict[int, bool] = {}
        for rule, firing in self._fired.items():
            if firing:
                for concept in firing.concepts:
                    ordered[concept] = ordered.get(concept, False) or firing.ordered
                    self._touch(concept, [rule])
        order = list(ordered)
        if len(order) > 1:
            rank = {concept: place for place, concept in enumerate(ranking.tolist()) if concept in ordered}
            order.sort(key=lambda concept: (not ordered[concept], rank.get(concept, len(ranking))))
        return self._permitted(dict.fromkeys(order, FORCED_SCORE)) if order else {}

    def _reordered(self, terms: _Scores, document: int) -> _Scores:
        moving, selection = self._policy.moving, self._case.selection
        rules = {rule for concept in moving.keys() & terms.keys() for rule in moving[concept]}
        if not (active := self._holding(rules.union(self._policy.ordering))):
            return terms
        order = list(terms)
        if selection.limit and selection.threshold is None:
            # A rule reorders what is worth suggesting, and fetches nothing from the depths.
            order = order[: max(selection.limit, sum(score >= MIN_CHOSEN_SCORE for score in terms.values()))]
        for rule in sorted(active, key=lambda rule: rule.number):
            before, (moved, order) = order, reordered(rule, order, self._case.batch, document)
            for concept in moved if order != before else ():
                self._touch(concept, [rule])
        return {concept: terms[concept] for concept in order} | terms

    def _cut(self, terms: _Scores) -> _Scores:
        """Forced terms count towards the limit but are never cut. One that yields to a narrower frees a place."""
        specific, limit = self._holding(self._policy.specific), self._case.selection.limit
        while True:
            chosen = terms
            if limit and len(terms) > limit:
                free = [concept for concept in terms if concept not in self._forced]
                chosen = _without(terms, free[max(limit - len(terms) + len(free), 0) :])
            if not (specific and (general := self._too_general(chosen, specific))):
                return chosen
            terms = _without(terms, general)
            if not limit:
                return terms

    def _too_general(self, chosen: _Scores, rules: list[Directive]) -> set[int]:
        general, present, ancestors = set[int](), set(chosen), self._policy.ancestors
        for concept in chosen:
            for other in ancestors[concept] & present:
                rule = next((each for each in rules if not each.targets or other in each.targets), None)
                if rule and concept not in ancestors[other] and not self._is_named_by_force(other):
                    general.add(other)
                    self._touch(concept, [rule])
        return general

    def _is_named_by_force(self, concept: int) -> bool:
        names = {concept, self.sources.get(concept)}
        return any(rule.action == "force" and names & {*rule.named} for rule in self.rules.get(concept, ()))


def _without(terms: _Scores, concepts: Iterable[int]) -> _Scores:
    kept = terms.copy()
    for concept in concepts:
        del kept[concept]
    return kept
