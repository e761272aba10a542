"""The audit, on `dev` records with a wrong term planted in each: python -m benchmarks.audit --data FOLDER [SET]

"First" means that the planted term is more suspect than each of its record's own. A tie is a miss.
"""

import random
from pathlib import Path

import click
import numpy as np

from benchmarks.datasets import DATASETS, data_option
from kvindex import Model, Subject, Vocabulary, read_documents
from kvindex.base.arrays import Array
from kvindex.base.progress import no_progress
from kvindex.categories.scheme import Scheme
from kvindex.categories.similarity import Space
from kvindex.documents.subjects import SubjectResolver
from kvindex.model.training import Record, indexed_records
from kvindex.reports.audit import DEFAULT_THRESHOLD, verdicts
from kvindex.reports.unbiased import unbiased_models


def with_strays(records: list[Record]) -> list[Record]:
    """The last concept of each is now one of another record's."""
    chance, planted = random.Random(0), []
    for document, own in records:
        while (stray := chance.choice(chance.choice(records)[1])) in own:
            pass
        planted.append((document, [*own, stray]))
    return planted


def with_misreadings(records: list[Record], model: Model) -> list[Record]:
    """The last concept of each is now one that its text names but its indexer did not choose."""
    chance, planted = random.Random(0), []
    for document, own in records:
        if unchosen := sorted(set(model.matcher.analyze([document]).found.concept.tolist()) - set(own)):
            planted.append((document, [*own, chance.choice(unchosen)]))
    return planted


def by_audit(model: Model, records: list[Record], asked: list[Record] | None = None) -> list[Array]:
    """For each record, the score of each of its concepts, or of those that it has in `asked`."""
    scores: list[Array] = []
    for verdict in verdicts(model, records):
        scores += list(verdict.candidates.pairs.matrix(verdict.mistake).toarray())
    return [row[own] for row, (_, own) in zip(scores, asked or records, strict=True)]


def by_jd_coherence(model: Model, records: list[Record]) -> list[Array]:
    """The paper's method: the cosine of the term's JD vector and the text's."""
    space = Space(Scheme.load("jd"))
    concepts = sorted({concept for _, own in records for concept in own})
    vectors = space.of_concepts([Subject(label=model.vocabulary.label(each)) for each in concepts])
    texts = space.of_texts(document for document, _ in records)
    return [-vectors[np.searchsorted(concepts, own)] @ text for (_, own), text in zip(records, texts, strict=True)]


def first(scores: list[Array]) -> float:
    return float(np.mean([row[-1] > row[:-1].max() for row in scores]))


def in_own_catalogue(records: list[Record], model: Model) -> None:
    """Plants a stray in every fifth record, trains on them all, and audits those same records."""
    flawed = [
        stray if number % 5 == 0 else own
        for number, (own, stray) in enumerate(zip(records, with_strays(records), strict=True))
    ]
    model = Model.fit(flawed, model.matcher, model.lang, "full", 1, no_progress)
    scores: dict[int, Array] = {}
    for judge, positions in unbiased_models(model, flawed, [], no_progress):
        scores.update(zip(positions, by_audit(judge, [flawed[each] for each in positions]), strict=True))
    honest, vouching = first([scores[each] for each in range(0, len(flawed), 5)]), first(by_audit(model, flawed[::5]))
    click.echo(
        f"{len(flawed[::5]):,} training records: first {honest:.3f}, but {vouching:.3f} if they vouch for themselves"
    )


@click.command(help=__doc__)
@data_option
@click.argument("name", type=click.Choice(list(DATASETS)), default="medline")
@click.option("--model", "model_file", type=Path, help="A model trained on the set's `train`. Default: train one.")
@click.option("--own-catalogue", is_flag=True, help="Plant the terms in `train`, and audit that.")
def main(data: Path, name: str, model_file: Path | None, own_catalogue: bool) -> None:
    dataset = DATASETS[name]
    if own_catalogue:
        blank = Model.untrained(Vocabulary.load(dataset.vocabulary(data)), dataset.lang, starter=False)
        resolver = SubjectResolver(blank.vocabulary, blank.lang)
        in_own_catalogue(indexed_records(read_documents(dataset.split(data, "train")), resolver)[0], blank)
        return
    if model_file:
        model = Model.load(model_file)
    else:
        model = Model.train(
            read_documents(dataset.split(data, "train")), Vocabulary.load(dataset.vocabulary(data)), dataset.lang
        )
    records, _ = indexed_records(
        read_documents(dataset.split(data, "dev")), SubjectResolver(model.vocabulary, model.lang)
    )
    for case, planted in (("another record's", with_strays(records)), ("named", with_misreadings(records, model))):
        scores = by_audit(model, planted)
        listed, chance = (
            np.mean([row[-1] >= DEFAULT_THRESHOLD for row in scores]),
            np.mean([1 / len(row) for row in scores]),
        )
        click.echo(
            f"{case}, {len(planted):,} records: first {first(scores):.3f} (by chance {chance:.3f}), listed {listed:.3f}"
        )
        if name == "medline":
            click.echo(f"  first by JD coherence alone {first(by_jd_coherence(model, planted)):.3f}")
    alarms = [row >= DEFAULT_THRESHOLD for row in by_audit(model, records)]
    in_records, in_terms = np.mean([row.any() for row in alarms]), np.concatenate(alarms).mean()
    omissions = sum(((each.mistake >= DEFAULT_THRESHOLD) & ~each.assigned).sum() for each in verdicts(model, records))
    click.echo(f"untouched: bloopers in {in_records:.3f} of records, {in_terms:.4f} of terms")
    click.echo(f"untouched: {omissions / len(records):.3f} omissions to a record")
    mixing = random.Random(0)
    mixed = [(document, mixing.sample(own, len(own))) for document, own in records if len(own) > 1]
    scores = by_audit(model, [(document, own[:-1]) for document, own in mixed], mixed)
    click.echo(f"one term removed: listed {np.mean([row[-1] >= DEFAULT_THRESHOLD for row in scores]):.3f}")


if __name__ == "__main__":
    main()
