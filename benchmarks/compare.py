"""Quality and cost beside Annif, from one run: python -m benchmarks.compare --data FOLDER

Both tools are run through their command lines on one core. Most of the hour that this takes is Annif's training.
"""

import gzip
import json
import os
import re
import shutil
import tempfile
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from statistics import fmean, median
from typing import Any

import click

from benchmarks.annif import Annif, install
from benchmarks.costs import Run, kvindex
from benchmarks.datasets import DATASETS, Dataset, data_option
from kvindex.cli.terminal import show_table

# Each trial's data set, and how many of its training records it takes, if not all.
TRIALS = {
    "fao0": ("fao", 0),
    "fao5": ("fao", 5),
    "fao50": ("fao", 50),
    "ask": ("ask", None),
    "nlm500": ("nlm500", None),
    "fao": ("fao", None),
    "medline": ("medline", None),
}
TIMED = ("fao", "medline")
_TIMED_DOCUMENTS = 5000
_MIN_ANNIF_RECORDS = 50
_FIXED_COUNTS = range(1, 21)


@dataclass
class Trial:
    name: str
    dataset: Dataset
    records: int | None
    data: Path
    folder: Path
    annif: Annif | None = None
    annif_training: float = 0
    training: float = 0

    def corpus(self, count: int | None) -> Path:
        """The first records of the training split."""
        path = self.folder / f"train-{count or 'all'}.jsonl"
        with gzip.open(self.dataset.split(self.data, "train")) as source, path.open("wb") as target:
            target.writelines(islice(source, count))
        return path

    def vocabulary_options(self) -> list[object]:
        return ["--vocab", self.dataset.vocabulary(self.data), "--lang", self.dataset.lang]

    def train_annif(self, executable: Path) -> None:
        self.annif = Annif(executable, self.folder / "annif", self.dataset.lang)
        files = self.dataset.vocabulary(self.data), self.corpus(self.records), self.dataset.split(self.data, "dev")
        if not (seconds := self.folder / "annif-seconds").exists():
            shutil.rmtree(self.annif.folder, ignore_errors=True)
            seconds.write_text(str(self.annif.train(*files)))
        self.annif_training = float(seconds.read_text())

    def train(self, method: str) -> Run:
        options = ["--method", method, "--output", self.folder / f"{method}.kvx"]
        # Timed runs have the default options. The starter stands aside by itself, as it knows these records.
        options += [] if self.name in TIMED else ["--no-starter"]
        return kvindex("train", self.corpus(self.records), *self.vocabulary_options(), *options)

    def evaluate(self, *options: object, split: str = "dev") -> Any:
        counts = [f"-k{k}" for k in _FIXED_COUNTS]
        return json.loads(kvindex("eval", self.dataset.split(self.data, split), *options, *counts, "--json").output)

    def quality(self) -> list[str]:
        # An empty cache, so that training pays for reading and compiling the vocabulary.
        shutil.rmtree(self.folder / "cache", ignore_errors=True)
        os.environ["KVINDEX_CACHE"] = str(self.folder / "cache")
        reports = {}
        if self.records == 0:
            reports["full"] = self.evaluate(*self.vocabulary_options(), "--no-starter")
        else:
            for method in ("full", "kea", "chains"):
                seconds = self.train(method).seconds
                self.training = self.training or seconds
                reports[method] = self.evaluate("--model", self.folder / f"{method}.kvx")
            if not re.search(r"(?m)^starter +none$", kvindex("model", "info", self.folder / "full.kvx").output):
                raise click.ClickException(
                    f"The {self.name} model builds on a starter, so its figures would not count."
                )
        if self.annif:
            suggestions = self.folder / "annif.jsonl"
            suggestions.write_text(self.annif.index(self.dataset.split(self.data, "dev")).output)
            reports["annif"] = self.evaluate(*self.vocabulary_options(), "--suggestions", suggestions)
        k, full = str(self.dataset.k), reports["full"]
        best = max(full["at"], key=lambda count: full["at"][count]["f1"])
        return [
            self.name,
            f"F1@{k}",
            *(
                f"{reports[each]['at'][k]['f1']:.3f}" if each in reports else ""
                for each in ("annif", "kea", "chains", "full")
            ),
            f"{full['at'][best]['f1']:.3f} ({best})",
            f"{full['chosen']['f1']:.3f} ({full['chosen']['terms']:.1f})",
            f"{full['calibration_error']:.3f}",
            _right_near_80(full),
        ]

    def further_tests(self) -> list[list[str]]:
        """The trained model and the starter, on texts from outside the set's own splits."""
        trained, starter = ["--model", self.folder / "full.kvx"], self.vocabulary_options()
        if self.name == "fao":
            rows = [["fao30, Rolling of the best 10", f"{self._rolling(trained):.1f}", f"{self._rolling(starter):.1f}"]]
        elif self.name == "medline":
            scores = (self.evaluate(*each, split="nlm2007")["at"]["10"]["f1"] for each in (trained, starter))
            rows = [["nlm2007, F1@10", *(f"{each:.3f}" for each in scores)]]
        else:
            rows = []
        if self.name in (*TIMED, "nlm500"):
            k = str(self.dataset.k)
            scores = (self.evaluate(*each)["at"][k]["f1"] for each in (trained, starter))
            rows.append([f"{self.name}, F1@{k}", *(f"{each:.3f}" for each in scores)])
        return rows

    def _rolling(self, options: Sequence[object]) -> float:
        """The mean consistency with six indexers, of 100."""
        fao30, output = self.data / "fao30", self.folder / "program.jsonl"
        kvindex("index", fao30 / "documents", *options, "--limit", 10, "--output", output)
        pairs = (
            kvindex("consistency", person, output, *self.vocabulary_options(), "--json").output
            for person in (fao30 / "indexers").iterdir()
        )
        return 100 * fmean(json.loads(each)["overall"]["rolling"] for each in pairs)

    def costs(self, annif: Annif) -> list[list[str]]:
        def index(documents: Path) -> Run:
            return kvindex("index", documents, "--model", self.folder / "full.kvx", "--format", "jsonl")

        theirs, ours = (self.annif_training, *self._indexing(annif.index)), (self.training, *self._indexing(index))
        names = (
            "vocabulary file to model, s",
            "start to first result, s",
            "each further document, ms",
            "peak memory, MB",
        )
        return [
            [self.name, name, f"{other:,.2f}", f"{own:,.2f}", f"{other / own:.1f}×"]
            for name, other, own in zip(names, theirs, ours, strict=True)
        ]

    def _indexing(self, index: Callable[[Path], Run]) -> tuple[float, float, float]:
        first = median(index(self.corpus(1)).seconds for _ in range(3))
        many = index(self.corpus(_TIMED_DOCUMENTS))
        return first, 1000 * (many.seconds - first) / (many.output.count("\n") - 1), many.megabytes


def _right_near_80(report: Any) -> str:
    """The share right, and the number, of the suggestions that score from 0.7 to 0.9."""
    bands = [each for each in report["calibration"] if 0.69 < each["lowest_score"] < 0.89 and each["suggestions"]]
    count = sum(each["suggestions"] for each in bands)
    return f"{sum(each['right'] * each['suggestions'] for each in bands) / count:.0%} ({count:,})" if count else ""


@click.command(help=__doc__)
@data_option
@click.option(
    "--annif",
    "annif_folder",
    type=click.Path(resolve_path=True, path_type=Path),
    default=".venv-annif",
    help="Annif's environment; made if absent.",
)
@click.option("--no-annif", is_flag=True, help="Measure only the quality of kvindex, in a few minutes.")
@click.option("--only", multiple=True, type=click.Choice(list(TRIALS)), help="Run this trial. Repeatable.")
@click.option(
    "--keep",
    type=click.Path(resolve_path=True, path_type=Path),
    help="Keep the models in this folder. Annif's are used again if they are there, with their training times.",
)
def main(data: Path, annif_folder: Path, no_annif: bool, only: tuple[str, ...], keep: Path | None) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        trials = [
            Trial(name, DATASETS[TRIALS[name][0]], TRIALS[name][1], data, Path(keep or scratch, name))
            for name in only or TRIALS
        ]
        for trial in trials:
            trial.folder.mkdir(parents=True, exist_ok=True)
            if not no_annif and (trial.records is None or trial.records >= _MIN_ANNIF_RECORDS):
                click.echo(f"Training Annif on {trial.name}", err=True)
                trial.train_annif(install(annif_folder))
        quality = [
            [
                "dev split",
                "measure",
                "Annif",
                "kea",
                "chains",
                "full",
                "best fixed (terms)",
                "chosen (terms)",
                "calibration error",
                "right at 0.7-0.9",
            ]
        ]
        costs = [["set", "processor time and memory", "Annif", "kvindex", "ratio"]]
        further = [["", "trained", "starter alone"]]
        for trial in trials:
            quality.append(trial.quality())
            click.echo(" ".join(quality[-1]), err=True)
            further += trial.further_tests()
            if trial.annif and trial.name in TIMED:
                costs += trial.costs(trial.annif)
    for table in (quality, further, costs):
        if len(table) > 1:
            show_table(table)
            click.echo()


if __name__ == "__main__":
    main()
