"""Suggestions under house rules, or with qualifiers. Plain indexing never imports this."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from kvindex.base.arrays import Array
from kvindex.documents.document import Document
from kvindex.documents.suggestion import Evidence, Suggestion
from kvindex.matching.batch import Batch
from kvindex.matching.pairs import Pairs
from kvindex.model.explaining import MAX_PASSAGES, Explainer
from kvindex.patterns.allowance import Allowance
from kvindex.patterns.hearing import Hearing
from kvindex.patterns.qualifiers import Qualifying
from kvindex.patterns.rules import Rules
from kvindex.patterns.verdict import Term, Terms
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
    decided = hearing.decide(candidates.pairs, scores.astype(float).round(4), selection, model.exhaustivity.missed)
    qualifying = Qualifying(batch, policy, hearing.judge.scan) if qualify else None
    explainer, pairs = None, list[dict[int, int]]()
    if explain:
        pairs = [_pairs_of(terms, candidates.pairs, document) for document, terms in enumerate(decided)]
        chosen: list[Array] = [np.array(list(own.values()), np.int64) for own in pairs]
        explainer = Explainer(candidates, model.sources, model.ranker, model.lang, chosen)

    def suggestion(document: int, concept: int, term: Term) -> Suggestion:
        heading, names = batch.vocabulary.heading(concept, model.lang), tuple(rule.name for rule in term.rules)
        if not (explainer or qualifying):
            return Suggestion(*heading, term.score, rules=names)
        grounds = [span for rule in term.rules if rule.action == "force" for span in hearing.grounds(rule, document)]
        evidence = None
        if explainer:
            pair = pairs[document].get(concept)
            evidence = Evidence(0, [], None, [], []) if pair is None else explainer.evidence(pair)
            passages = [explainer.passage(start, end - 1, "rule") for start, end in grounds[:MAX_PASSAGES]]
            evidence = replace(evidence, passages=[*evidence.passages, *passages])
        labels = [span for each in {concept, term.source} for span in _mentions(batch, document, each)]
        qualifiers = qualifying.of(concept, labels, grounds) if qualifying else ()
        return Suggestion(*heading, term.score, evidence, rules=names, qualifiers=qualifiers)

    return [[suggestion(document, *each) for each in terms.items()] for document, terms in enumerate(decided)]


def _pairs_of(terms: Terms, pairs: Pairs, document: int) -> dict[int, int]:
    """The pair that explains each term. A forced term that was no candidate has none."""
    places = {concept: _place(pairs, document, term.source) for concept, term in terms.items()}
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
