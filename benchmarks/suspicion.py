"""Fits the weights in `reports/suspicion.py`: python -m benchmarks.suspicion --data FOLDER

Run it after a change to the ranker. It plants wrong headings in 3,000 `medline` training records that it holds out.
"""

from pathlib import Path

import click
import numpy as np
from sklearn.linear_model import LogisticRegression

from benchmarks.audit import by_audit, first, with_misreadings, with_strays
from benchmarks.datasets import DATASETS, data_option
from benchmarks.records import training_records
from kvindex import Model
from kvindex.base.arrays import Array, keep_entries
from kvindex.base.progress import no_progress
from kvindex.evidence.statistics import Statistics
from kvindex.model.training import Record
from kvindex.ranking.shortlist import log_odds_of
from kvindex.reports.audit import verdicts
from kvindex.reports.suspicion import Suspicion

_HELD_OUT = 3000


def weights(model: Model, planted: list[Record], named_only: bool) -> Array:
    suspicion = Suspicion(next(each.subjects for each in model.sources if isinstance(each, Statistics)))
    wrong_concepts, tables, wrong = (own[-1] for _, own in planted), [], []
    for verdict in verdicts(model, planted):
        candidates, own = verdict.candidates, np.flatnonzero(verdict.assigned)
        pairs, log_odds = candidates.pairs, log_odds_of(model.ranker, candidates)
        rows = candidates.features["occurs"][own] >= named_only
        tables.append(suspicion.inputs(keep_entries(pairs.matrix(verdict.assigned), own), log_odds[own])[rows])
        by_document = np.array([next(wrong_concepts) for _ in range(pairs.shape[0])])
        wrong.append((pairs.concept == by_document[pairs.document])[own][rows])
    regression = LogisticRegression(C=100, fit_intercept=False, max_iter=1000)
    return np.asarray(regression.fit(np.concatenate(tables), np.concatenate(wrong)).coef_[0])


@click.command(help=__doc__)
@data_option
def main(data: Path) -> None:
    matcher, records = training_records(DATASETS["medline"], data)
    model = Model.fit(records[_HELD_OUT:], matcher, "en", "full", 2, no_progress)
    held_out = records[:_HELD_OUT]
    for name, planted in (("_STRAYED", with_strays(held_out)), ("_MISREAD", with_misreadings(held_out, model))):
        fitted = weights(model, planted, named_only=name == "_MISREAD").round(2).tolist()
        click.echo(f"{name} = {fitted}; with the present weights, first in {first(by_audit(model, planted)):.3f}")


if __name__ == "__main__":
    main()
