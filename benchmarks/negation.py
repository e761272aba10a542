"""What leaving out denied concepts costs on subject indexing, in quality and in time. Uses training records only."""

import time
from itertools import islice
from pathlib import Path
from unittest.mock import patch

import click
import numpy as np

from benchmarks.datasets import DATASETS, data_option
from kvindex import Model, Vocabulary, read_documents
from kvindex.documents.document import Document
from kvindex.matching.matcher import in_batches
from kvindex.matching.negation import ruled_out

FOLDS = 2


def mean_f1(model: Model, documents: list[Document], limit: int | None) -> float:
    scores = []
    for document, suggestions in model.suggest_many(documents, limit):
        hits = len({each.uri for each in suggestions} & {each.uri for each in document.subjects})
        scores.append(2 * hits / ((limit or len(suggestions)) + len(document.subjects)))
    return float(np.mean(scores))


def time_share(model: Model, documents: list[Document]) -> float:
    own = whole = 0.0
    for group in in_batches(documents):
        batch, began = model.matcher.analyze(group), time.process_time()
        ruled_out(batch)
        between = time.process_time()
        list(model.suggest_many(group))
        own, whole = own + between - began, whole + time.process_time() - between
    return own / whole


@click.command()
@data_option
@click.option("--records", default=4000, help="Use at most this many records of each set.")
@click.argument("names", nargs=-1, required=True, type=click.Choice(list(DATASETS)))
def main(data: Path, records: int, names: tuple[str, ...]) -> None:
    for name in names:
        dataset = DATASETS[name]
        vocabulary = Vocabulary.load(dataset.vocabulary(data))
        documents = list(read_documents(dataset.split(data, "train")))
        documents = list(islice(documents, 0, None, -(-len(documents) // records)))
        folds = [documents[fold::FOLDS] for fold in range(FOLDS)]
        runs = {
            "untrained": [(Model.untrained(vocabulary, dataset.lang, starter=False), documents)],
            "trained": [(Model.train(folds[1 - at], vocabulary, dataset.lang), folds[at]) for at in range(FOLDS)],
        }
        for kind, pairs in runs.items():
            for limit in (dataset.k, None):
                after = np.mean([mean_f1(*pair, limit) for pair in pairs])
                with patch("kvindex.model.model.ruled_out", return_value=None):
                    before = np.mean([mean_f1(*pair, limit) for pair in pairs])
                print(f"{name} {kind}, F1@{limit or 'own'}: {before:.4f} without, {after:.4f} with negation")
            print(f"{name} {kind}: {time_share(*pairs[0]):.1%} of indexing time", flush=True)


if __name__ == "__main__":
    main()
