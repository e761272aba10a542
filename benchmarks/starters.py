"""Learns the shipped starters: python -m benchmarks.starters --data FOLDER

Each sees only its set's training split. Run it after `benchmarks.default_ranker`, from which its rankers start.
"""

from dataclasses import replace
from pathlib import Path
from typing import Any

import click
import numpy as np

from benchmarks.datasets import DATASETS, data_option
from benchmarks.records import training_records
from kvindex.base import storage
from kvindex.base.progress import no_progress
from kvindex.evidence.borrowed import PREFIX, Borrowed
from kvindex.evidence.redundancy import Redundancy
from kvindex.evidence.source import Source
from kvindex.matching.matcher import Matcher
from kvindex.model.fingerprints import Fingerprints
from kvindex.model.methods import UNTRAINED_SOURCES
from kvindex.model.starters import FOLDER, Starter, StarterOrigin, label_checksums
from kvindex.model.training import Record, build_corpus
from kvindex.ranking.crossfit import cross_fit
from kvindex.ranking.exhaustivity import Exhaustivity
from kvindex.ranking.learning import defaults, go_on
from kvindex.ranking.network import NetworkRanker
from kvindex.vocabulary.uris import code_of

STARTERS = {"AGROVOC": "fao", "MeSH": "medline"}
MAX_BYTES = 20_000_000
_KINDS: list[type[Source[Any]]] = [*UNTRAINED_SOURCES, Redundancy, Borrowed]


def for_starter(ranker: NetworkRanker) -> NetworkRanker:
    """A default ranker on the starter's names for its features, and without those that need the records themselves."""
    known = {name for kind in _KINDS for name in kind.descriptions}
    names = [PREFIX + name if PREFIX + name in known else name for name in ranker.features]
    kept = [column for column, name in enumerate(names) if name in known]
    networks = [network.rewired(kept) for network in ranker.networks]
    return NetworkRanker([names[column] for column in kept], ranker.mean[kept], ranker.scale[kept], networks)


def learn(name: str, matcher: Matcher, records: list[Record]) -> Starter:
    corpus, vocabulary, screen = build_corpus(records, matcher), matcher.vocabulary, for_starter(defaults().screen)
    sources, examples = cross_fit(_KINDS, corpus, matcher, 1, no_progress, screen)
    return Starter(
        StarterOrigin(name, len(corpus), Fingerprints.of(each.text for each in corpus.documents)),
        matcher.language.code,
        storage.Strings.of(map(code_of, vocabulary.uris)),
        label_checksums(vocabulary, np.arange(len(vocabulary)), matcher.language.code),
        next(source for source in sources if isinstance(source, Borrowed)),
        screen,
        go_on(for_starter(defaults().start), examples),
        # Users' texts may be much longer than these, which must not give them more subjects.
        replace(Exhaustivity.fit(examples), elasticity=0.6),
    )


@click.command(help=__doc__)
@data_option
@click.argument("names", nargs=-1, type=click.Choice(list(STARTERS)))
def main(data: Path, names: tuple[str, ...]) -> None:
    for name in names or STARTERS:
        path = FOLDER / f"{name.lower()}.starter"
        storage.save(learn(name, *training_records(DATASETS[STARTERS[name]], data)), path)
        click.echo(f"{path.name}: {path.stat().st_size:,} bytes")
        if path.stat().st_size > MAX_BYTES:
            raise click.ClickException(f"A starter may have {MAX_BYTES:,} bytes.")


if __name__ == "__main__":
    main()
