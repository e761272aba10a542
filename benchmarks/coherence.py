"""What JD coherence, the record's journal and word-to-heading candidates add to indexing.

python -m benchmarks.coherence --data FOLDER [SET]...

A paired cross-validation on `train`. Records are described by sources that never saw them. Rankers with and without
the features learn from one half of those records and are measured on the other, both ways round.
"""

import time
from collections.abc import Iterable
from dataclasses import dataclass, replace
from pathlib import Path

import click
import numpy as np
from scipy.sparse import csr_array

from benchmarks.datasets import DATASETS, data_option
from benchmarks.paired import blanked, describe, f1_scores
from benchmarks.records import training_records
from kvindex.base.arrays import Sparse, top_per_row
from kvindex.categories.journals import Journals
from kvindex.evidence.coherence import Coherence, Setting
from kvindex.evidence.corpus import Corpus
from kvindex.evidence.journal_usage import JournalUsage
from kvindex.matching.matcher import Matcher
from kvindex.model.methods import METHODS
from kvindex.model.training import build_corpus
from kvindex.ranking.examples import Examples

MAX_RECORDS, CANDIDATES = 15_000, 30


@dataclass(frozen=True, eq=False)
class WordsToHeadings(Coherence):
    """Also proposes the concepts whose profiles are nearest to the text's."""

    def propose(self, survey: Setting) -> Iterable[Sparse]:
        scores = (survey.texts @ self.assigned.T)[:, self.rows]
        yield top_per_row(csr_array(np.maximum(scores, 0)), CANDIDATES)


def measure(name: str, data: Path) -> None:
    dataset = DATASETS[name]
    matcher, records = training_records(dataset, data)
    records = records[:MAX_RECORDS]
    corpus = build_corpus(records, matcher)
    for method in ("full", "chains"):
        kinds, fit = METHODS[method].sources, METHODS[method].fit_ranker
        examples = describe(kinds, corpus, matcher)
        without = blanked(examples, [*Coherence.descriptions, *JournalUsage.descriptions])
        no_journal = blanked(examples, JournalUsage.descriptions)
        variants = {"JD coherence": (no_journal, no_journal)}
        if method == "full" and name == "medline":
            journals = Journals.read(data / "vocabularies/journal_descriptors.tsv")
            real = describe(kinds, replace(corpus, documents=journals.attach(corpus.documents)), matcher)
            variants["JD coherence from real JDs"] = (blanked(real, JournalUsage.descriptions),) * 2
            variants["and own journal (the default)"] = examples, examples
            variants["the default, on texts without their journal"] = examples, no_journal
        if method == "full":
            wider = describe([WordsToHeadings if kind is Coherence else kind for kind in kinds], corpus, matcher)
            variants["JD coherence and word-to-heading candidates"] = (blanked(wider, JournalUsage.descriptions),) * 2
            before, after = (each.assigned.sum() / each.subject_counts.sum() for each in (examples, wider))
            click.echo(f"{name}: subjects among the candidates {before:.4f}, with word-to-heading ones {after:.4f}")
        base = f1_scores(fit, without, without, [dataset.k])
        click.echo(f"{name}, {method}: F1@{dataset.k} without {base.mean():.4f}")
        for label, (learned, measured) in variants.items():
            gains = f1_scores(fit, learned, measured, [dataset.k]) - base
            click.echo(f"  {label}: {gains.mean():+.4f} ± {gains.std() / len(gains) ** 0.5:.4f}")
    click.echo(f"{name}: {cost(corpus, matcher)}")


def cost(corpus: Corpus, matcher: Matcher) -> str:
    """The two sources' part of the processor time of fitting all sources, and what they add to describing records."""
    sources, seconds = [], []
    for kind in METHODS["full"].sources:
        start = time.process_time()
        sources.append(kind.fit(corpus))
        seconds.append(time.process_time() - start)
    ours = np.array([isinstance(each, Coherence | JournalUsage) for each in sources])
    others = [source for source, is_ours in zip(sources, ours, strict=True) if not is_ours]
    sample, times = corpus[np.arange(min(len(corpus), 1000))], np.zeros((5, 2))
    for repeat, column in np.ndindex(times.shape):
        start = time.process_time()
        Examples.describe(sample, matcher, (others, sources)[column])
        times[repeat, column] = time.process_time() - start
    fitting, (before, after) = np.array(seconds), times.min(axis=0)
    return f"fitting takes {fitting[ours].sum() / fitting[~ours].sum():+.1%}, describing {after / before - 1:+.1%}"


@click.command(help=__doc__)
@data_option
@click.argument("names", nargs=-1, type=click.Choice(list(DATASETS)))
def main(data: Path, names: tuple[str, ...]) -> None:
    for name in names or ("fao", "ask", "medline"):
        measure(name, data)


if __name__ == "__main__":
    main()
