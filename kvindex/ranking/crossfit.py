"""Cross-fitting: each record is described by sources fitted without it, as a new document will be.

Subtracting a record's own counts from sources fitted on everything is no substitute: the gap gives its answers away.
"""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from kvindex.base.arrays import Array
from kvindex.base.progress import Progress
from kvindex.evidence.corpus import Corpus
from kvindex.evidence.source import Source
from kvindex.matching.matcher import Matcher
from kvindex.parallel import ordered_map
from kvindex.ranking.examples import Examples
from kvindex.ranking.ranker import Ranker

FOLDS = 10
# The ranker gains nothing from more records than this, so a large corpus needs fewer than all its folds.
RANKER_RECORDS = 4000

_Sources = list[Source[Any]]


def cross_fit(
    kinds: Sequence[type[Source[Any]]],
    corpus: Corpus,
    matcher: Matcher,
    jobs: int,
    progress: Progress,
    screen: Ranker | None = None,
    ready: Sequence[Source[Any]] = (),
) -> tuple[_Sources, Examples]:
    """The sources fitted on the whole corpus, and examples for the ranker. `ready` sources need no fitting."""
    size = min(-(-len(corpus) // FOLDS), RANKER_RECORDS)
    folds = [np.arange(start, min(start + size, len(corpus))) for start in range(0, len(corpus), size)]
    tasks = [*folds[: -(-RANKER_RECORDS // size)], None]
    results = []
    if jobs == 1:  # Other processes have no way to report.
        corpus = replace(corpus, progress=progress)
    progress("Learning from the records", 0, len(tasks))
    for _, result in ordered_map(partial(_fit, kinds, ready, screen, corpus, matcher), tasks, jobs):
        results.append(result)
        progress("Learning from the records", len(results), len(tasks))
    return results.pop(), Examples.join(results)


def _fit(
    kinds: Sequence[type[Source[Any]]],
    ready: Sequence[Source[Any]],
    screen: Ranker | None,
    corpus: Corpus,
    matcher: Matcher,
    held_out: Array | None,
) -> Any:
    if held_out is None:
        return [*(kind.fit(corpus) for kind in kinds), *ready]
    rest = corpus[np.delete(np.arange(len(corpus)), held_out)]
    return Examples.describe(corpus[held_out], matcher, [*(kind.fit(rest) for kind in kinds), *ready], screen)
