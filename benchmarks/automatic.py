"""Whether terms that the workbench accepts automatically are as precise as was asked, on a set's `dev` records."""

from pathlib import Path

import click
import numpy as np

from benchmarks.datasets import DATASETS, data_option
from kvindex import Model, read_documents
from kvindex.documents.subjects import SubjectResolver
from kvindex.server.workbench.automatic import threshold_for


@click.command(help=__doc__)
@data_option
@click.argument("name", type=click.Choice(list(DATASETS)))
@click.option("--model", "model_file", type=Path, required=True, help="A model trained on the set's `train`.")
def main(data: Path, name: str, model_file: Path) -> None:
    model, rows = Model.load(model_file), []
    resolver = SubjectResolver(model.vocabulary, model.lang)
    for document, suggestions in model.suggest_many(read_documents(DATASETS[name].split(data, "dev"))):
        right = {model.vocabulary.uris[each] for each in resolver.resolve(document.subjects)}
        rows += [(each.score, each.uri in right) for each in suggestions]
    scores, hits = np.array(rows).T
    for asked in (0.7, 0.8, 0.9, 0.95):
        accepted = scores >= (threshold_for(scores, asked) or np.inf)
        found = f"{hits[accepted].mean():.1%} of {accepted.sum():,} terms were right" if accepted.any() else "no term"
        click.echo(f"asked for {asked:.0%}: {found}")


if __name__ == "__main__":
    main()
