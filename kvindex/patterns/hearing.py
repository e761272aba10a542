"""Applies a policy to one batch: finds the rules that hold for each document, and has its terms decided."""

from collections import defaultdict
from functools import cached_property, partial
from itertools import pairwise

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
from kvindex.patterns.verdict import Case, Fired, Firing, Verdict
from kvindex.ranking.selection import Selection


class Hearing:
    """Rules that ask what is suggested come after all others, in their own order. Each sees what those before did."""

    def __init__(self, policy: Policy, batch: Batch, allowance: Allowance) -> None:
        self._policy, self._batch, self._allowance = policy, batch, allowance
        self.judge = Judge(Scan(policy.dictionary, batch.tokens, batch, allowance), batch.documents)
        self._fired: list[Fired] = [{} for _ in batch.documents]
        self._verdicts: list[Verdict] = []
        self._holders = defaultdict[int, set[int]](set)  # concept -> the documents that have it
        self._grounds: dict[Directive, dict[int, list[tuple[int, int]]]] = {}

    def decide(self, pairs: Pairs, scores: Array, selection: Selection, missed: float) -> list[Verdict]:
        case, order = Case(self._policy, self._batch, selection, missed), descending_order(pairs.document, scores)
        concepts, scores, offsets = pairs.concept[order], scores[order], pairs.offsets.tolist()

        def settle(document: int) -> Verdict:
            own, fired = slice(offsets[document], offsets[document + 1]), self._fired[document]
            verdict = Verdict(case, document, concepts[own], scores[own], fired)
            self._allowance.spend(100 + len(self._policy.directives))
            self._allowance.hold(len(verdict.terms))
            return verdict

        for rule in self._policy.directives:
            if not rule.reads_suggestions and (rule.condition or rule.action == "force"):
                self._fire(rule)
        self._verdicts = [settle(document) for document in range(len(self._fired))]
        late = [rule for rule in self._policy.directives if rule.reads_suggestions]
        for document, verdict in enumerate(self._verdicts if late else []):
            for concept in verdict.terms:
                self._holders[concept].add(document)
        for rule in late:
            for document in self._fire(rule):
                before = self._verdicts[document].terms
                if rule.action != "forbid" or not rule.targets.isdisjoint(before):
                    self._verdicts[document] = verdict = settle(document)
                    for concept in before.keys() ^ verdict.terms.keys():
                        self._holders[concept] ^= {document}
        return self._verdicts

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
            return np.array([not rule.targets.issuperset(each.terms) for each in self._verdicts], bool)
        holds = np.zeros(len(self._verdicts), bool)
        for concept in self._holders.keys() & self._policy.concepts[condition.concept]:
            holds[list(self._holders[concept])] = True
        return holds

    @cached_property
    def _affirmed(self) -> list[list[int]]:
        """The concepts that each document names for certain: in a label's own words, and not inside a longer one."""
        batch, mentions = self._batch, self._batch.mentions
        sure = mentions.exact & ~mentions.covered & ~mentions.outmatched & ((mention_stances(batch) & NEGATED) == 0)
        pairs = Pairs(batch.found.keys[batch.total(sure) > 0], batch.shape)
        concepts = pairs.concept.tolist()
        return [concepts[start:end] for start, end in pairwise(pairs.offsets.tolist())]
