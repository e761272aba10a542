"""What each source of evidence is worth: python -m benchmarks.worth --data FOLDER [SET]...

A paired cross-validation on `train`. A source's features are blanked, and trees are learned from nothing, so that no
default ranker remembers it. The candidates stay the same. F1 is the mean at eight numbers of terms.
"""

import time
from pathlib import Path

import click
import numpy as np

from benchmarks.datasets import DATASETS, data_option
from benchmarks.paired import blanked, describe, f1_scores
from benchmarks.records import training_records
from kvindex.base.arrays import Array
from kvindex.base.progress import no_progress
from kvindex.cli.terminal import show_table
from kvindex.evidence.embeddings import Embeddings
from kvindex.model.methods import METHODS, UNTRAINED_SOURCES
from kvindex.model.training import build_corpus
from kvindex.ranking.examples import Examples
from kvindex.ranking.learning import defaults
from kvindex.ranking.trees import TreeRanker
from kvindex.text.encoder import Encoder

MAX_RECORDS = 20_000
_KINDS = METHODS["full"].sources
_GROUPS = {
    "the first three together": UNTRAINED_SOURCES,
    "the others together": [kind for kind in _KINDS if kind not in UNTRAINED_SOURCES],
}


def trees(examples: Examples) -> TreeRanker:
    return TreeRanker.fit(examples, np.full(len(examples.table), 0.5))


def worth(name: str, data: Path, embeddings: str | None) -> dict[str, str]:
    dataset = DATASETS[name]
    matcher, records = training_records(dataset, data)
    corpus = build_corpus(records[:MAX_RECORDS], matcher)

    def measured(examples: Examples) -> Array:
        return f1_scores(trees, examples, examples, range(dataset.k - 2, dataset.k + 6), 4 if len(corpus) < 1000 else 2)

    def gain(better: Array, worse: Array) -> str:
        return f"{(better - worse).mean():+.3f} ± {(better - worse).std() / len(better) ** 0.5:.3f}"

    examples = describe(_KINDS, corpus, matcher, defaults().screen)
    whole = measured(examples)
    column = {"F1 with all": f"{whole.mean():.3f}"}
    for kind in _KINDS:
        used = examples.columns(list(kind.descriptions)).any()
        column[kind.__name__] = gain(whole, measured(blanked(examples, kind.descriptions))) if used else ""
    for title, kinds in _GROUPS.items():
        names = [name for kind in kinds for name in kind.descriptions]
        column[title] = gain(whole, measured(blanked(examples, names)))
    if embeddings and dataset.lang == "en":
        source = Embeddings.of(Encoder.load(embeddings), matcher.vocabulary, dataset.lang, no_progress)
        start = time.process_time()
        source.survey(matcher.analyze(corpus.documents[:50]))
        click.echo(f"{name}: embedding takes {20 * (time.process_time() - start):.0f} ms a document", err=True)
        column["adding Embeddings"] = gain(
            measured(describe(_KINDS, corpus, matcher, defaults().screen, [source])), whole
        )
    return column


@click.command(help=__doc__)
@data_option
@click.option("--embeddings", metavar="MODEL", help="Also try this sentence embedding model on the English sets.")
@click.argument("names", nargs=-1, type=click.Choice(list(DATASETS)))
def main(data: Path, embeddings: str | None, names: tuple[str, ...]) -> None:
    columns = {name: worth(name, data, embeddings) for name in names or DATASETS}
    rows = dict.fromkeys(row for column in columns.values() for row in column)
    show_table([["", *columns], *([row, *(column.get(row, "") for column in columns.values())] for row in rows)])


if __name__ == "__main__":
    main()
