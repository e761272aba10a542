"""The figures, timings and picture in docs/consistency.md: python -m benchmarks.consistency fao30|scale"""

import json
import random
from pathlib import Path
from tempfile import TemporaryDirectory

import click

from benchmarks.costs import kvindex
from benchmarks.datasets import DATASETS, data_option
from kvindex import Vocabulary, read_documents
from kvindex.base.arrays import row_of
from kvindex.model.indexers import read_indexers
from kvindex.reports.consistency import consistency
from kvindex.reports.output.pages import concept_map_svg

_FAO = DATASETS["fao"]
_OBESITY = "ae228e00"


@click.group(help=__doc__)
def main() -> None:
    pass


@main.command()
@data_option
@click.option("--picture", type=click.Path(path_type=Path), help="Write the obesity document's map to this SVG file.")
def fao30(data: Path, picture: Path | None) -> None:
    """Six FAO indexers, and kvindex as the seventh. It is trained on `fao` and learns nothing from `fao30`."""
    vocabulary, texts = _FAO.vocabulary(data), data / "fao30" / "documents"
    people = sorted((data / "fao30" / "indexers").iterdir())
    with TemporaryDirectory() as folder:
        model, output, page = (Path(folder, name) for name in ("fao.model", "kvindex.jsonl", "report.html"))
        _kvindex("train", _FAO.split(data, "train"), "--vocab", vocabulary, "--output", model)
        _kvindex("index", texts, "--model", model, "--output", output)
        _kvindex("consistency", *people, output, "--vocab", vocabulary, "--documents", texts, "--html", page)
        _kvindex("consistency", *people, "--vocab", vocabulary, "--weights", "fit")
        if picture:
            report = consistency(
                read_indexers([*people, output]), Vocabulary.load(vocabulary), texts=read_documents(texts)
            )
            picture.write_text(concept_map_svg(report, _OBESITY), "utf-8")


@main.command()
@data_option
@click.option("--indexers", default=20)
@click.option("--documents", default=10_000)
@click.option("--keys", is_flag=True, help="Write a .key file for each document, not one JSON Lines file.")
@click.option("--html", type=click.Path(path_type=Path), help="Keep the page here.")
def scale(data: Path, indexers: int, documents: int, keys: bool, html: Path | None) -> None:
    """Simulated indexers, who each cover every document with about ten AGROVOC terms."""
    vocabulary, chance = Vocabulary.load(_FAO.vocabulary(data)), random.Random(0)
    labels = [vocabulary.label(concept) for concept in range(len(vocabulary))]
    around = [row_of(vocabulary.links, concept)[0].tolist() or [concept] for concept in range(len(vocabulary))]
    topics = [chance.sample(range(len(vocabulary)), 14) for _ in range(documents)]

    def choose(topic: list[int]) -> list[str]:
        kept = [chance.choice(around[each]) if chance.random() < 0.25 else each for each in chance.sample(topic, 9)]
        return [labels[concept] for concept in [*kept, chance.randrange(len(labels))]]

    with TemporaryDirectory() as folder:
        paths = [Path(folder, f"indexer{number + 1}{'' if keys else '.jsonl'}") for number in range(indexers)]
        for path in paths:
            _write_indexer(path, {f"doc{number}": choose(topic) for number, topic in enumerate(topics)})
        page = html or Path(folder, "report.html")
        _kvindex("consistency", *paths, "--vocab", _FAO.vocabulary(data), "--html", page)
        click.echo(f"The page is {page.stat().st_size / 1e6:.1f} MB.")


def _write_indexer(path: Path, choices: dict[str, list[str]]) -> None:
    if path.suffix:
        lines = (json.dumps({"document_id": id, "subjects": labels}) for id, labels in choices.items())
        path.write_text("\n".join(lines), "utf-8")
        return
    path.mkdir()
    for id, labels in choices.items():
        (path / f"{id}.key").write_text("\n".join(labels), "utf-8")


def _kvindex(*arguments: object) -> None:
    cost = kvindex(*arguments)
    click.echo(f"{cost.output}{arguments[0]}: {cost.elapsed:.1f} s, {cost.seconds:.1f} s of processor time\n")


if __name__ == "__main__":
    main()
