"""Suggestions under house rules, or with qualifiers. Plain indexing never imports this."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from kvindex.base.arrays import Array
from kvindex.documents.document import Document
from kvindex.documents.suggestion import Evidence, Qualifier, Suggestion
from kvindex.matching.batch import Batch
from kvindex.matching.pairs import Pairs
from kvindex.model.explaining import MAX_PASSAGES, Explainer
from kvindex.patterns.allowance import Allowance
from kvindex.patterns.hearing import Hearing
from kvindex.patterns.qualifiers import Qualifying
from kvindex.patterns.rules import Rules
from kvindex.patterns.verdict import Verdict
from kvindex.ranking.selection import Selection

if TYPE_CHECKING:
    from kvindex.model.model import Model


def suggest_under_rules(
    model: Model, rules: Rules | None, selection: Selection, explain: bool, qualify: bool, documents: list[Document]
) -> list[list[Suggestion]]:
    rules = rules or Rules.parse("", seconds=None)
    policy = rules.policy(model.matcher)
    candidates, scores = model.score(documents)
    batch = candidates.batch
    hearing = Hearing(policy, batch, Allowance(rules.seconds))
    verdicts = hearing.decide(candidates.pairs, scores.astype(float).round(4), selection, model.exhaustivity.missed)
    qualifying = Qualifying(batch, policy, hearing.judge.scan) if qualify else None
    explainer, pairs = None, list[dict[int, int]]()
    if explain:
        pairs = [_pairs_of(verdict, candidates.pairs, document) for document, verdict in enumerate(verdicts)]
        chosen: list[Array] = [np.array(list(own.values()), np.int64) for own in pairs]
        explainer = Explainer(candidates, model.sources, model.ranker, model.lang, chosen)

    def details(document: int, concept: int) -> tuple[Evidence | None, tuple[Qualifier, ...]]:
        verdict, evidence = verdicts[document], None
        forcing = [rule for rule in verdict.rules.get(concept, ()) if rule.action == "force"]
        grounds = [span for rule in forcing for span in hearing.grounds(rule, document)]
        if explainer:
            pair = pairs[document].get(concept)
            evidence = Evidence(0, [], None, [], []) if pair is None else explainer.evidence(pair)
            passages = [explainer.passage(start, end - 1, "rule") for start, end in grounds[:MAX_PASSAGES]]
            evidence = replace(evidence, passages=[*evidence.passages, *passages]) if passages else evidence
        if not qualifying:
            return evidence, ()
        own = {concept, verdict.sources.get(concept, concept)}
        return evidence, qualifying.of(
            concept, [span for each in own for span in _mentions(batch, document, each)], grounds
        )

    results, heading, lang = [], model.vocabulary.heading, model.lang
    for document, verdict in enumerate(verdicts):
        results.append(suggestions := list[Suggestion]())
        for concept, score in verdict.terms.items():
            names = tuple([rule.name for rule in verdict.rules[concept]]) if concept in verdict.rules else ()
            evidence, qualifiers = details(document, concept) if explain or qualify else (None, ())
            suggestions.append(Suggestion(*heading(concept, lang), score, evidence, rules=names, qualifiers=qualifiers))
    return results


def _pairs_of(verdict: Verdict, pairs: Pairs, document: int) -> dict[int, int]:
    """The pair that explains each term. A forced term that was no candidate has none."""
    places = {concept: _place(pairs, document, verdict.sources.get(concept, concept)) for concept in verdict.terms}
    return {concept: place for concept, place in places.items() if place is not None}


def _mentions(batch: Batch, document: int, concept: int) -> list[tuple[int, int]]:
    if (found := _place(batch.found, document, concept)) is None:
        return []
    own = slice(*batch.mention_offsets[found : found + 2])
    return list(zip(batch.mentions.start[own].tolist(), batch.mentions.end[own].tolist(), strict=True))


def _place(pairs: Pairs, document: int, concept: int) -> int | None:
    key = document * pairs.shape[1] + concept
    place = int(pairs.keys.searchsorted(key))
    return place if place < len(pairs) and pairs.keys[place] == key else None
