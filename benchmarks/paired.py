"""Paired cross-validation: rankers learn from some described records, and are measured on the others."""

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


def part(examples: Examples, records: Array) -> Examples:
    rows = np.isin(examples.record, records)
    return replace(
        examples,
        table=examples.table[rows],
        assigned=examples.assigned[rows],
        record=records.searchsorted(examples.record[rows]),
        subject_counts=examples.subject_counts[records],
    )


def f1_scores(
    fit: Callable[[Examples], Scorer], learned: Examples, measured: Examples, ks: Sequence[int], folds: int = 2
) -> Array:
    """Each record's F1, as the mean at these numbers of terms."""
    fold, scores = np.arange(len(learned.subject_counts)) % folds, []
    for number in range(folds):
        ranker, held = (
            fit(part(learned, np.flatnonzero(fold != number))),
            part(measured, np.flatnonzero(fold == number)),
        )
        order = descending_order(held.record, ranker.log_odds(held.columns(ranker.features)))
        ranks, subjects = np.arange(len(order)) - np.searchsorted(held.record, held.record), held.subject_counts
        hits = {k: np.bincount(held.record, held.assigned[order] * (ranks < k), len(subjects)) for k in ks}
        scores.append(np.mean([2 * hits[k] / (k + subjects) for k in ks], axis=0))
    return np.concatenate(scores)
