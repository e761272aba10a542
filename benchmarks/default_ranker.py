"""Learns the shipped default ranker: python -m benchmarks.default_ranker --data FOLDER

One ranker serves models with no training records. One screens the candidates of trained models, and one is the
starting point of all training, so these two are shown corpora of many sizes. They see only training splits, and
nothing of `fao`, which stays a fair test of all three.
"""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

import click
import numpy as np

from benchmarks.datasets import DATASETS, data_option
from benchmarks.records import training_records
from kvindex.base import storage
from kvindex.evidence.coassignment import CoAssignment
from kvindex.evidence.cohorts import Cohorts
from kvindex.evidence.corpus import Corpus
from kvindex.evidence.redundancy import Redundancy
from kvindex.evidence.source import Source
from kvindex.evidence.statistics import Statistics
from kvindex.evidence.usage import Usage
from kvindex.matching.matcher import Matcher
from kvindex.model.methods import UNTRAINED_SOURCES
from kvindex.model.training import build_corpus
from kvindex.ranking.examples import Examples
from kvindex.ranking.learning import DEFAULTS_FILE, Defaults, learn

# For each set: (records that the sources are fitted on, records described by them, repeats).
_SHORT_TEXTS = [(0, 1200, 1), (2, 40, 6), (5, 40, 8), (15, 50, 6), (50, 100, 4), (300, 200, 3), (2000, 600, 2)]
PLANS = {
    "ask": _SHORT_TEXTS,
    "medline": [*_SHORT_TEXTS, (8000, 1500, 1)],
    "nlm500": [(0, 280, 2), (2, 20, 5), (5, 20, 6), (15, 30, 5), (50, 70, 4), (210, 70, 5)],
}
_KINDS: list[type[Source[Any]]] = [*UNTRAINED_SOURCES, Usage, Statistics, CoAssignment, Redundancy, Cohorts]
_SCREEN_UNITS = (32,)

# Records to describe, and the sources to describe them.
_Lesson = tuple[Corpus, Matcher, list[Source[Any]]]


def lessons(name: str, data: Path, current_mesh: bool = False) -> Iterator[_Lesson]:
    edition = DATASETS["medline"].vocabulary(data) if current_mesh else None
    matcher, records = training_records(DATASETS[name], data, edition)
    corpus, random = build_corpus(records[:10_000], matcher), np.random.default_rng(0)
    for fitted, described, repeats in PLANS[name]:
        for _ in range(repeats):
            order = random.permutation(len(corpus))
            known = replace(corpus[order[:fitted]], whole_size=fitted)
            yield corpus[order[fitted : fitted + described]], matcher, [kind.fit(known) for kind in _KINDS]


@click.command(help=__doc__)
@data_option
def main(data: Path) -> None:
    course = [lesson for name in PLANS for lesson in lessons(name, data)]
    # In this MeSH 2006 most broader links run both ways, so the long texts are also seen with a true hierarchy.
    course += lessons("nlm500", data, current_mesh=True)
    parts = [Examples.describe(*lesson) for lesson in course]
    screen = learn(Examples.join(parts), 1, _SCREEN_UNITS)
    blank = Examples.join([each for each in parts if not each.columns(["corpus_size"]).any()])
    names = [name for kind in UNTRAINED_SOURCES for name in kind.descriptions]
    untrained = learn(replace(blank, features=names, table=blank.columns(names)), 4)
    start = learn(Examples.join([Examples.describe(*lesson, screen) for lesson in course]))
    storage.save(Defaults(untrained, screen, start), DEFAULTS_FILE)


if __name__ == "__main__":
    main()
