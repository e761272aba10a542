"""Two passes. A small network screens all candidates; the best go on, and are described again in each other's light."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from kvindex.base.arrays import Array, descending_order, find
from kvindex.evidence.source import Candidates, Source
from kvindex.matching.batch import Batch
from kvindex.matching.pairs import Pairs
from kvindex.ranking.ranker import Ranker, probabilities

SHORTLIST = 100


def shortlist(
    sources: Sequence[Source[Any]],
    screen: Ranker | None,
    batch: Batch,
    wanted: Pairs | None = None,
    barred: Array | None = None,
) -> Candidates:
    """What the ranker is to judge: each document's best candidates but the keys `barred`, and the pairs `wanted`."""
    candidates = Candidates.gather(sources, batch, wanted, barred)
    if screen is None:
        return candidates
    pairs, chances = candidates.pairs, probabilities(log_odds_of(screen, candidates))
    kept = np.empty(len(pairs), bool)
    kept[descending_order(pairs.document, chances)] = np.arange(len(pairs)) - pairs.offsets[pairs.document] < SHORTLIST
    if wanted:
        kept[find(pairs.keys, wanted.keys)[1]] = True
    return candidates.reconsidered(sources, np.flatnonzero(kept), chances)


def log_odds_of(ranker: Ranker, candidates: Candidates) -> Array:
    return ranker.log_odds(candidates.table(ranker.features), candidates.pairs.offsets)
