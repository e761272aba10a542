"""Memory, speed-up and sameness of batch runs; loading a huge vocabulary; upgrading a model. See docs/batch.md."""

import filecmp
import os
import random
import subprocess
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import click

from benchmarks import generated
from benchmarks.costs import KVINDEX, kvindex
from benchmarks.datasets import DATASETS, data_option

PARTS = ["memory", "jobs", "same", "vocabulary", "upgrade"]
SMALL, LARGE = 40_000, 400_000
LANGUAGES = """ar bg ca cs da de el en es et eu fa fi fr ga he hi hr hu id
is it ja ka ko lt lv nb nl pl pt ro ru sk sl sr sv th tr zh"""
_SKOS, _XL = "http://www.w3.org/2004/02/skos/core#", "http://www.w3.org/2008/05/skos-xl#"
_TYPE = "http://www.w3.org/1999/02/22-rdf-syntax-ns#type"


def corpus(data: Path, folder: Path, size: int) -> Path:
    path = folder / f"{size}.jsonl.gz"
    return path if path.exists() else generated.corpus(path, data, size)


def memory(index: list[object], data: Path, folder: Path) -> None:
    peaks = []
    for size in (SMALL, LARGE):
        cost = kvindex(*index, corpus(data, folder, size), "--jobs", 1, "--output", folder / "out.jsonl")
        peaks.append(cost.megabytes)
        click.echo(f"{size:,} abstracts: {cost.megabytes:.0f} MB, {cost.seconds:.0f} s of processor time")
    click.echo(f"memory ratio: {peaks[1] / peaks[0]:.3f}")


def jobs(index: list[object], folder: Path) -> None:
    one, two = (kvindex(*index, "--jobs", each, "--output", folder / "out.jsonl", one_core=False) for each in (1, 2))
    click.echo(f"one job {one.elapsed:.1f} s, two {two.elapsed:.1f} s: {one.elapsed / two.elapsed:.2f} times as fast")
    click.echo(f"processor time: one job {one.seconds:.1f} s, two jobs {two.seconds:.1f} s")


def same(index: list[object], folder: Path) -> None:
    from distributed import LocalCluster

    outputs = {name: folder / f"{name}.jsonl" for name in ("one", "two", "dask", "resumed")}
    seconds = kvindex(*index, "--jobs", 1, "--output", outputs["one"]).seconds
    kvindex(*index, "--jobs", 2, "--output", outputs["two"], one_core=False)
    with LocalCluster(n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address="127.0.0.1:0") as cluster:  # type: ignore[no-untyped-call]
        kvindex(*index, "--scheduler", cluster.scheduler_address, "--output", outputs["dask"])
    command = [*KVINDEX, *index, "--jobs", 1, "--output", outputs["resumed"]]
    doomed = subprocess.Popen([str(each) for each in command], stderr=subprocess.DEVNULL)
    time.sleep(seconds / 2)
    doomed.kill()
    doomed.wait()
    if outputs["resumed"].exists() or not (folder / ".resumed.jsonl.resume").exists():
        raise click.ClickException("the run was not killed midway")
    kvindex(*index, "--resume", "--output", outputs["resumed"])
    for name in ("two", "dask", "resumed"):
        click.echo(f"{name}: {'the same' if filecmp.cmp(outputs['one'], outputs[name], False) else 'DIFFERENT'}")


def vocabulary(folder: Path) -> None:
    """N-Triples in the shape of AGROVOC's dump, but with labels only, which are what takes memory."""
    path, chance, concepts = folder / "large.nt", random.Random(0), 0
    alphabets = ["abcdefghijklmnopqrstuvwxyzäé", "абвгдежзиклмнопрст", "ابتثجحخدذرزسشص", "水稻病害農業土壤"]
    with path.open("wb") as stream:
        while stream.tell() < 1024**3:
            uri = f"<http://example.org/aos/terms/c_{concepts}>"
            lines = [f"{uri} <{_TYPE}> <{_SKOS}Concept> .\n"]
            if concepts:
                lines.append(f"{uri} <{_SKOS}broader> <http://example.org/aos/terms/c_{concepts // 8}> .\n")
            for number, lang in enumerate(LANGUAGES.split()):
                for kind in ("pref", "alt")[: chance.randint(1, 2)]:
                    node = f"<http://example.org/aos/terms/xl_{lang}_{kind}_{concepts}>"
                    text = " ".join("".join(chance.choices(alphabets[number % 4], k=8)) for _ in range(2))
                    lines.append(f"{uri} <{_XL}{kind}Label> {node} .\n{node} <{_TYPE}> <{_XL}Label> .\n")
                    lines.append(f'{node} <{_XL}literalForm> "{text}"@{lang} .\n')
            stream.write("".join(lines).encode())
            concepts += 1
    for attempt in ("first load", "from the cache"):
        cost = kvindex("vocab", "show", path, "http://example.org/aos/terms/c_1")
        click.echo(f"1 GiB, {concepts:,} concepts, {attempt}: {cost.seconds:.0f} s processor, {cost.megabytes:.0f} MB")


def upgrade(data: Path) -> None:
    from kvindex import Model, Vocabulary, read_documents
    from kvindex.model.upgrade import upgrade as upgrade_model
    from kvindex.vocabulary.mesh_names import descriptor_number

    old, new = (Vocabulary.load(DATASETS[name].vocabulary(data)) for name in ("nlm500", "medline"))
    before = Model.train(read_documents(DATASETS["nlm500"].split(data, "train")), old, starter=False)
    documents = list(read_documents(DATASETS["medline"].split(data, "dev")))
    old_numbers, new_numbers = (set(map(descriptor_number, each.uris)) for each in (old, new))
    for name, model in (("2006", before), ("upgraded", upgrade_model(before, new)[0])):
        suggested, total = [], 0.0
        for document, suggestions in model.suggest_many(documents, 10):
            numbers = [descriptor_number(each.uri) for each in suggestions]
            assigned = {descriptor_number(each.uri or "") for each in document.subjects}
            total += 2 * len(assigned.intersection(numbers)) / (10 + len(assigned))
            suggested += numbers
        added, dropped = (sum(each not in known for each in suggested) for known in (old_numbers, new_numbers))
        click.echo(
            f"{name}: F1@10 {total / len(documents):.3f}; of {len(suggested):,} terms {added} new, {dropped} dropped"
        )


@click.command()
@data_option
@click.option("--model", type=click.Path(exists=True), help="Default: one trained on 5,000 MEDLINE records.")
@click.argument("parts", nargs=-1, type=click.Choice(PARTS))
def main(data: Path, model: str | Path | None, parts: tuple[str, ...]) -> None:
    """Run the PARTS, or all of them."""
    chosen = set(parts or PARTS)
    with TemporaryDirectory() as scratch:
        folder = Path(scratch)
        os.environ["KVINDEX_CACHE"] = str(folder / "cache")
        if not model and chosen & {"memory", "jobs", "same"}:
            model, mesh = folder / "model", DATASETS["medline"].vocabulary(data)
            kvindex("train", corpus(data, folder, 5000), "--vocab", mesh, "--output", model)
        index: list[object] = ["index", "--model", model]
        # Peak memory is inherited, so it is measured before this process has grown.
        if "memory" in chosen:
            memory(index, data, folder)
        if "vocabulary" in chosen:
            vocabulary(folder)
        if "jobs" in chosen:
            jobs([*index, corpus(data, folder, SMALL)], folder)
        if "same" in chosen:
            same([*index, corpus(data, folder, SMALL)], folder)
        if "upgrade" in chosen:
            upgrade(data)


if __name__ == "__main__":
    main()
