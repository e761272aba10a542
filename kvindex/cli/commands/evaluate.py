"""`kvindex eval`"""

from __future__ import annotations

from dataclasses import astuple, dataclass, replace
from functools import partial
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from kvindex.base.errors import InputError
from kvindex.cli import options
from kvindex.cli.inputs import Inputs, reads_documents
from kvindex.cli.report_output import Outlets, reading_options, show_findings, show_section, writes_report
from kvindex.cli.terminal import show_progress

if TYPE_CHECKING:
    from kvindex.base.progress import Progress
    from kvindex.reports.evaluation import Evaluation

_TERMS = click.IntRange(1, 1000)


@click.command("eval")
@reads_documents("CORPUS...")
@options.model_file
@options.vocab
@options.lang
@click.option("--suggestions", type=options.FILE, metavar="FILE", help="Score this output of any program.")
@click.option("--folds", type=click.IntRange(min=2), metavar="N", help="Cross-validate in N folds.")
@click.option(
    "--train",
    type=options.FILE,
    multiple=True,
    metavar="CORPUS",
    help="With --vocab alone, records to train on. Otherwise, those that the system was trained on. Repeatable.",
)
@options.method
@options.starter
@click.option("--curve", is_flag=True, help="Also train on fewer records, for a learning curve.")
@click.option("--against", type=options.FILE, metavar="FILE", help="Test the difference from this program's output.")
@click.option("--against-model", type=options.FILE, metavar="FILE", help="Test the difference from this model.")
@click.option("-k", "ks", type=_TERMS, multiple=True, metavar="K", help="Measure at K terms. Repeatable.")
@click.option("--limit", type=_TERMS, metavar="N", help="Give the details for the best N terms, not the chosen ones.")
@writes_report
@options.jobs
def command(documents: Inputs, outlets: Outlets, **settings: Any) -> None:
    """Measure suggestions against the subjects that documents have.

    --model measures a saved model, and --vocab the untrained default. With --vocab, --suggestions measures any
    program's output, and --folds or --train what training achieves.
    """
    plan = _Plan(**settings)
    from kvindex.reports.output.export import export_evaluation

    inputs = [
        *documents.paths,
        *plan.train,
        plan.model_file,
        plan.vocab,
        plan.suggestions,
        plan.against,
        plan.against_model,
    ]
    outlets.check(inputs)
    with show_progress() as progress:
        report = plan.carry_out(documents, reading_options(), progress)
    if not outlets.as_json:
        _show(report)
    outlets.write_data(partial(export_evaluation, report), inputs)
    if outlets.html:
        from kvindex.reports.output.pages import evaluation_page

        outlets.write_page(partial(evaluation_page, report))


@dataclass(frozen=True)
class _Plan:
    """What the options ask for."""

    model_file: Path | None
    vocab: str | None
    lang: str | None
    suggestions: Path | None
    folds: int | None
    train: tuple[Path, ...]
    method: str
    starter: bool
    curve: bool
    against: Path | None
    against_model: Path | None
    ks: tuple[int, ...]
    limit: int | None
    jobs: int

    def __post_init__(self) -> None:
        if not (self.model_file or self.vocab) or sum(map(bool, (self.model_file, self.suggestions, self.folds))) > 1:
            raise click.UsageError("Give --model, or --vocab alone, with --suggestions or with --folds.")
        if self.folds and self.train:
            raise click.UsageError("Give --folds or --train, not both: folds train on the corpus itself.")
        if (self.method != "full" or self.curve) and not self.trains:
            option = "--curve" if self.curve else "--method"
            raise click.UsageError(f"{option} is about training, so it needs --vocab with --folds or --train.")
        if self.against and self.against_model:
            raise click.UsageError("Give --against or --against-model, not both.")

    @property
    def trains(self) -> bool:
        return bool(self.folds or self.train) and not (self.model_file or self.suggestions)

    @property
    def names_clash(self) -> bool:
        own, other = self.model_file or self.suggestions or Path("kvindex"), self.against or self.against_model
        return other is not None and own.name.partition(".")[0] == other.name.partition(".")[0]

    def carry_out(self, documents: Inputs, reading: dict[str, Any], progress: Progress) -> Evaluation:
        from kvindex.documents.reading import read_documents
        from kvindex.model.indexers import read_indexer
        from kvindex.reports.evaluation import DEFAULT_KS, measure
        from kvindex.reports.runs import Experiment, Gold, Run

        ks = self.ks or DEFAULT_KS
        depth, starter = max(*ks, self.limit or 1), self.starter
        if not self.model_file and (self.trains or self.suggestions):
            starter = False  # Only the model's vocabulary is needed.
        model = options.open_model(self.model_file, self.vocab, self.lang, starter=starter)
        gold = Gold.of(documents, model.matcher, model.lang)
        training = (
            Gold.of(read_documents(self.train, **reading), model.matcher, model.lang).records if self.train else []
        )

        def run_of(model_file: Path | None, output: Path | None) -> Run | None:
            if output:
                _check_is_not_the_corpus(output, documents)
                return Run.of_indexer(read_indexer(output, is_program=True, **reading), gold, progress)
            if model_file:
                saved = model if model_file == self.model_file else options.open_model(model_file, None, model.lang)
                return Run.of_model(saved, gold, depth, model_file.name, progress)
            return None

        against = run_of(self.against_model, self.against)
        if against and self.names_clash:
            against = replace(against, name=str(self.against or self.against_model))
        if not self.trains:
            run = run_of(self.model_file, self.suggestions) or Run.of_model(model, gold, depth, progress=progress)
            return measure(
                gold, run.trained_on(training, gold) if training else run, ks, cut=self.limit, against=against
            )
        how = (self.method, self.jobs, self.starter)
        experiment = (
            Experiment.in_folds(gold, self.folds, *how) if self.folds else Experiment.held_out(gold, training, *how)
        )
        run = experiment.run(depth, progress)
        curve = chain(experiment.smaller_runs(depth, progress), [(experiment.size, run)]) if self.curve else ()
        return measure(gold, run, ks, cut=self.limit, against=against, curve=curve)


def _check_is_not_the_corpus(output: Path, documents: Inputs) -> None:
    """Annif writes its results into the corpus's folder. Without them, the subjects would be scored as perfect."""
    if output.is_dir() and output.resolve() in map(Path.resolve, documents.paths) and not any(output.rglob("*.annif*")):
        raise InputError(output, "it holds the corpus's own subjects, and no .annif files", "Give a program's output.")


def _show(report: Evaluation) -> None:
    from kvindex.reports.output.evaluation_findings import findings
    from kvindex.reports.output.wording import decimal, p_value, signed, with_interval

    show_findings(findings(report))
    named = {str(k): scores for k, scores in report.at.items()} | {f"chosen ({report.chosen.terms:.1f})": report.chosen}
    show_section(
        ["terms", "precision", "recall", "F1", "nDCG", "micro precision", "micro recall", "micro F1"],
        ([name, *map(decimal, astuple(scores)[:-1])] for name, scores in named.items()),
    )
    for title, groups in (("concepts", report.by_occurrence), ("times in training", report.by_training_frequency)):
        show_section(
            [title, "subjects", "suggested", "precision", "recall", "F1"],
            (
                [
                    each.name,
                    f"{each.subjects:,}",
                    f"{each.suggested:,}",
                    *map(decimal, (each.precision, each.recall, each.f1)),
                ]
                for each in groups
            ),
        )
    show_section(
        ["terms", "F1", "the other's F1", "difference (95% interval)", "paired test"],
        (
            [
                str(row.k or "chosen"),
                *map(decimal, (row.f1, row.f1_against)),
                with_interval(row.difference, signed),
                p_value(row.p_value),
            ]
            for row in report.comparison
        ),
    )
    show_section(
        ["training records", "F1 (95% interval)"],
        ([f"{point.records:,}", with_interval(point.f1, decimal)] for point in report.learning_curve),
    )
