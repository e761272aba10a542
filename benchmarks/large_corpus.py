"""Training on ten times the records of `medline`: python -m benchmarks.large_corpus --data FOLDER

Each record is made up. It has a real one's title, subjects and half its sentences, the rest from another, and some
words that no other record has. So the figures show cost, and say nothing of quality.
"""

import gzip
import json
import random
import tempfile
from pathlib import Path

import click

from benchmarks.costs import kvindex
from benchmarks.datasets import DATASETS, data_option

_MEDLINE = DATASETS["medline"]


def write_records(path: Path, source: Path, count: int) -> None:
    with gzip.open(source) as lines:
        real, chance = [json.loads(line) for line in lines], random.Random(0)
    with path.open("w") as stream:
        for number in range(count):
            record, other = real[number % len(real)], chance.choice(real)
            title, *own = record["text"].replace("\n\n", " ").split(". ")
            sentences = [each for each in own + other["text"].split(". ")[1:] if chance.random() < 0.5]
            rare = " ".join(f"x{chance.randrange(10**7)}" for _ in range(3))
            text = f"{title}.\n\n{'. '.join([*sentences, rare])}."
            print(json.dumps(record | {"document_id": str(number), "text": text}), file=stream)


@click.command(help=__doc__)
@data_option
@click.option("--records", default=400_000, show_default=True)
def main(data: Path, records: int) -> None:
    with tempfile.TemporaryDirectory() as folder:
        corpus, model = Path(folder, "corpus.jsonl"), Path(folder, "model.kvx")
        write_records(corpus, _MEDLINE.split(data, "train"), records)
        options = ["--vocab", _MEDLINE.vocabulary(data), "--no-starter", "--output", model]
        training = kvindex("train", corpus, *options, one_core=False)
        click.echo(f"training: {training.seconds:,.0f} s, {training.megabytes:,.0f} MB")
        click.echo(f"model: {model.stat().st_size / 2**20:,.0f} MB")
        write_records(corpus, _MEDLINE.split(data, "dev"), 5000)
        indexing = kvindex("index", corpus, "--model", model, "--format", "jsonl", "--jobs", 1, one_core=False)
        click.echo(f"indexing 5,000 records: {indexing.seconds:.1f} s, {indexing.megabytes:,.0f} MB")


if __name__ == "__main__":
    main()
