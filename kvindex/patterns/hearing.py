"""Applies a policy to one batch: finds the rules that hold for each document, and has its terms decided."""

from collections import defaultdict
from functools import cached_property, partial

import numpy as np

from kvindex.base.arrays import Array, descending_order
from kvindex.matching.batch import Batch
from kvindex.matching.negation import NEGATED, mention_stances
from kvindex.matching.pairs import Pairs
from kvindex.patterns.allowance import Allowance
from kvindex.patterns.conditions import Judge
from kvindex.patterns.policy import Directive, Policy
from kvindex.patterns.scan import Scan
from kvindex.patterns.syntax import Suggested
from kvindex.patterns.verdict import Arbiter, Fired, Firing, Terms
from kvindex.ranking.selection import Selection


class Hearing:
    """Rules that ask what is suggested come after all others, in their own order. Each sees what those before did."""

    def __init__(self, policy: Policy, batch: Batch, allowance: Allowance) -> None:
        self._policy, self._batch, self._allowance = policy, batch, allowance
        self.judge = Judge(Scan(policy.dictionary, batch.tokens, batch, allowance), batch.documents)
        self._fired: list[Fired] = [{} for _ in batch.documents]
        self._terms: list[Terms] = [{} for _ in batch.documents]
        self._holders = defaultdict[int, set[int]](set)  # concept -> the documents that have it
        self._grounds: dict[Directive, dict[int, list[tuple[int, int]]]] = {}

    def decide(self, pairs: Pairs, scores: Array, selection: Selection, missed: float) -> list[Terms]:
        policy, order = self._policy, descending_order(pairs.document, scores)
        arbiter = Arbiter(policy, self._batch, selection, missed, *map(policy.with_action, ("specific", "ordered")))
        concepts, scores, offsets = pairs.concept[order], scores[order], pairs.offsets.tolist()
        late = [rule for rule in policy.directives if rule.reads_suggestions]

        def settle(document: int) -> None:
            own, before = slice(offsets[document], offsets[document + 1]), self._terms[document]
            self._allowance.spend(100 + len(self._fired[document]))
            self._terms[document] = terms = arbiter.decide(document, concepts[own], scores[own], self._fired[document])
            self._allowance.hold(max(len(terms) - len(before), 0))
            if late:
                for concept in before:
                    self._holders[concept].discard(document)
                for concept in terms:
                    self._holders[concept].add(document)

        for rule in policy.directives:
            if not rule.reads_suggestions and (rule.condition or rule.action == "force"):
                self._fire(rule)
        for document in range(len(self._terms)):
            settle(document)
        for rule in late:
            for document in self._fire(rule):
                if rule.action != "forbid" or not rule.targets.isdisjoint(self._terms[document]):
                    settle(document)
        return self._terms

    def grounds(self, rule: Directive, document: int) -> list[tuple[int, int]]:
        """The runs of tokens that made a rule hold."""
        if rule not in self._grounds:
            self._grounds[rule] = by_document = defaultdict[int, list[tuple[int, int]]](list)
            for start, end in sorted(set(self.judge.grounds(rule.condition, partial(self._suggested, rule)))):
                by_document[int(self._batch.tokens.owner[start])].append((start, end))
        return self._grounds[rule].get(document, [])

    def _fire(self, rule: Directive) -> list[int]:
        """Note the rule for the documents where it holds, and return those."""
        ordered, documents = None, list(range(len(self._fired)))
        if rule.condition:
            holds = partial(self.judge.holds, rule.condition, "document", partial(self._suggested, rule))
            documents = holds().nonzero()[0].tolist()
            ordered = holds(ordered=True) if documents and rule.has_conjunction and rule.action == "force" else None
        self._allowance.hold(len(documents) * (1 + len(rule.named)) // 4)
        for document in documents:
            firing = None
            if rule.action == "force":
                forced = list(rule.named)
                if len(rule.targets) > len(rule.named):
                    forced += [each for each in self._affirmed[document] if each in rule.targets and each not in forced]
                firing = Firing(forced, ordered is None or bool(ordered[document]))
            self._fired[document][rule] = firing
        return documents

    def _suggested(self, rule: Directive, condition: Suggested) -> Array:
        if not condition.concept:
            return np.array([not rule.targets.issuperset(terms) for terms in self._terms], bool)
        holds = np.zeros(len(self._terms), bool)
        for concept in self._policy.concepts[condition.concept].intersection(self._holders):
            holds[list(self._holders[concept])] = True
        return holds

    @cached_property
    def _affirmed(self) -> list[list[int]]:
        """The concepts that each document names for certain: in a label's own words, and not inside a longer one."""
        batch, mentions = self._batch, self._batch.mentions
        sure = mentions.exact & ~mentions.covered & ~mentions.outmatched & ((mention_stances(batch) & NEGATED) == 0)
        pairs = Pairs(batch.found.keys[batch.total(sure) > 0], batch.shape)
        return [each.tolist() for each in np.split(pairs.concept, pairs.offsets[1:-1])]
