"""Paired cross-validation: rankers learn from one half of some described records, and are measured on the other."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from kvindex.base.arrays import Array, descending_order
from kvindex.base.progress import no_progress
from kvindex.evidence.corpus import Corpus
from kvindex.evidence.source import Source
from kvindex.matching.matcher import Matcher
from kvindex.ranking.crossfit import cross_fit
from kvindex.ranking.examples import Examples
from kvindex.ranking.ranker import Ranker, Scorer

DESCRIBED = 3000


def describe(
    kinds: Sequence[type[Source[Any]]],
    corpus: Corpus,
    matcher: Matcher,
    screen: Ranker | None = None,
    ready: Sequence[Source[Any]] = (),
) -> Examples:
    if len(corpus) <= DESCRIBED:
        return cross_fit(kinds, corpus, matcher, 1, no_progress, screen, ready)[1]
    rest = corpus[np.arange(DESCRIBED, len(corpus))]
    return Examples.describe(
        corpus[np.arange(DESCRIBED)], matcher, [*(kind.fit(rest) for kind in kinds), *ready], screen
    )


def blanked(examples: Examples, features: Iterable[str]) -> Examples:
    return replace(examples, table=examples.table * ~np.isin(examples.features, list(features)))


def half(examples: Examples, parity: int) -> Examples:
    rows = examples.record % 2 == parity
    return replace(
        examples,
        table=examples.table[rows],
        assigned=examples.assigned[rows],
        record=examples.record[rows] // 2,
        subject_counts=examples.subject_counts[parity::2],
    )


def f1_scores(fit: Callable[[Examples], Scorer], learned: Examples, measured: Examples, k: int) -> Array:
    """Each record's F1 at k."""
    scores = []
    for parity in (0, 1):
        ranker, part = fit(half(learned, parity)), half(measured, 1 - parity)
        order = descending_order(part.record, ranker.log_odds(part.columns(ranker.features)))
        ranks = np.arange(len(order)) - np.searchsorted(part.record, part.record)
        hits = np.bincount(part.record, part.assigned[order] * (ranks < k), len(part.subject_counts))
        scores.append(2 * hits / (k + part.subject_counts))
    return np.concatenate(scores)
