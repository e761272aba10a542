"""Times every feature through the command line, Python and HTTP, on a small and a large input. See docs/speed.md."""

import os
import re
import shlex
import sys
from collections.abc import Iterable, Iterator
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from tempfile import TemporaryDirectory

import click

from benchmarks import feature_cases as cases
from benchmarks import formats, generated
from benchmarks.costs import KVINDEX, Run, run
from benchmarks.datasets import DATASETS, data_option

HEADER = ["feature", "interface", "small and large input", "small, s", "large, s", "large, MB", "each further, ms"]


def prepare(folder: Path, data: Path, scale: bool) -> None:
    (folder / "mesh2024.ttl.gz").symlink_to(DATASETS["medline"].vocabulary(data))
    (folder / "old-mesh.rdf.gz").symlink_to(DATASETS["nlm500"].vocabulary(data))
    (folder / "yso.tsv").symlink_to(DATASETS["ask"].vocabulary(data))
    (folder / "journals.tsv").symlink_to(data / "vocabularies" / "journal_descriptors.tsv")
    (folder / "house.rules").write_text(cases.RULES)
    for size in (1, 50, 500, 2000, 5000):
        generated.corpus(folder / f"{size}.jsonl", data, size)
    for name, sizes in (("medline", cases.UNSEEN), ("nlm500", cases.ARTICLES), ("ask", cases.QUESTIONS)):
        for size in sizes.counts.values():
            generated.corpus(folder / f"{size}.{name}.jsonl", data, size, name, "train" if name == "ask" else "dev")
    for size in cases.ABSTRACTS.counts.values():
        formats.write_all(folder / str(size), [record["text"] for record in generated.records(data, size)])
    for size in [*cases.CONCEPTS.counts.values(), *(cases.MANY_CONCEPTS.counts.values() if scale else ())]:
        generated.thesaurus(folder / f"{size}.ttl", data, size)
        generated.indexed_at_random(folder / f"{size}.random.jsonl", data, 100, size)
    if scale:
        for size in cases.MEGABYTES.counts.values():
            for suffix, without in (("txt", ""), ("unstopped.txt", r"[^\w ]"), ("unspaced.txt", r"[\W_]")):
                generated.long_text(folder / f"{size}.{suffix}", data, size, without)
        for size in cases.FILES.counts.values():
            generated.tiny_files(folder / f"{size}.files", data, size)


def rows_of(chosen: Iterable[cases.Case], folder: Path) -> Iterator[list[str]]:
    for case in chosen:
        for interface, template in (("command", case.command), ("Python", case.python)):
            if not template:
                continue
            small, large = (_run(interface, re.sub(r"\bX\b", name, template), folder) for name in case.sizes.counts)
            few, many = case.sizes.counts.values()
            further = 1000 * (large.seconds - small.seconds) / (many - few)
            sizes = f"{few:,} and {many:,} {case.sizes.unit}{'' if case.sizes.unit == 'MB' else 's'}"
            figures = [f"{small.seconds:.2f}", f"{large.seconds:.2f}", f"{large.megabytes:,.0f}", f"{further:.3f}"]
            yield [case.feature, interface, sizes, *figures]


def _run(interface: str, line: str, folder: Path) -> Run:
    command = [*KVINDEX, *shlex.split(line)] if interface == "command" else [sys.executable, "-c", cases.PRELUDE + line]
    return run(*command, folder=folder)


def show(header: list[str], rows: Iterable[list[str]]) -> None:
    """Markdown, a row at a time, so that a long run shows its progress."""
    click.echo(f"\n| {' | '.join(header)} |\n{'|---' * len(header)}|")
    for row in rows:
        click.echo(f"| {' | '.join(row)} |")


@click.command(help=__doc__)
@data_option
@click.option(
    "--model", type=click.Path(exists=True, resolve_path=True), help="One of MeSH. Default: of 5,000 records."
)
@click.option("--scale", is_flag=True, help="Add the inputs of ten times the usual size.")
@click.option("--only", default="", metavar="PATTERN", help="Only the features that this regular expression finds.")
@click.option("--port", default=5052, show_default=True, help="For the server.")
def main(data: Path, model: str | None, scale: bool, only: str, port: int) -> None:
    with TemporaryDirectory() as scratch:
        folder = Path(scratch)
        os.environ["KVINDEX_CACHE"] = str(folder / "cache")
        # In another process, because every command would inherit this one's peak memory.
        with ProcessPoolExecutor(1) as pool:
            pool.submit(prepare, folder, data, scale).result()
        for line in ("--help", "index 1.jsonl", "index 1.jsonl --vocab mesh2024.ttl.gz"):
            click.echo(f"First use of `kvindex {line}`: {_run('command', line, folder).seconds:.2f} s")
        for line in ("index 1.jsonl --vocab old-mesh.rdf.gz", "index 1.ask.jsonl --vocab yso.tsv --lang fi"):
            _run("command", line, folder)
        if model:
            (folder / "mesh.kvx").symlink_to(model)
        else:
            _run("command", "train 5000.jsonl --vocab mesh2024.ttl.gz --output mesh.kvx", folder)
        for table in (cases.FEATURES, cases.SCALE) if scale else (cases.FEATURES,):
            if chosen := [case for case in table if re.search(only, case.feature)]:
                show(HEADER, rows_of(chosen, folder))
        if re.search(only, "HTTP"):
            from benchmarks import http_calls  # Late, because it makes this process larger.

            show(http_calls.HEADER, http_calls.rows(folder / "mesh.kvx", data, folder, port))


if __name__ == "__main__":
    main()
