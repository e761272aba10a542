"""The three methods of training: which sources of evidence each uses, and which ranker."""

from collections.abc import Callable
from typing import Any, NamedTuple

from kvindex.base.errors import InputError
from kvindex.evidence.chains import Chains
from kvindex.evidence.coassignment import CoAssignment
from kvindex.evidence.coherence import Coherence
from kvindex.evidence.cohorts import Cohorts
from kvindex.evidence.journal_usage import JournalUsage
from kvindex.evidence.kea import Kea
from kvindex.evidence.periods import Periods
from kvindex.evidence.phrases import Phrases
from kvindex.evidence.redundancy import Redundancy
from kvindex.evidence.scattered import ScatteredWords
from kvindex.evidence.source import Source
from kvindex.evidence.statistics import Statistics
from kvindex.evidence.usage import Usage
from kvindex.ranking.bayes import NaiveBayes
from kvindex.ranking.examples import Examples
from kvindex.ranking.learning import adapt
from kvindex.ranking.ranker import Ranker


class Method(NamedTuple):
    sources: list[type[Source[Any]]]
    fit_ranker: Callable[[Examples], Ranker]


def _bayes(*features: str) -> Callable[[Examples], Ranker]:
    def fit(examples: Examples) -> Ranker:
        if examples.assigned.all() or not examples.assigned.any():
            cause = "this method needs texts that name both concepts that are their subjects and concepts that are not"
            raise InputError("the corpus", cause, "Add records, or use the default method.")
        return NaiveBayes.fit(examples, features)

    return fit


UNTRAINED_SOURCES: list[type[Source[Any]]] = [Phrases, ScatteredWords, Chains]
METHODS = {
    "full": Method(
        [*UNTRAINED_SOURCES, Usage, Statistics, CoAssignment, Redundancy, Cohorts, Coherence, JournalUsage, Periods],
        adapt,
    ),
    "kea": Method([Kea], _bayes(*Kea.descriptions)),
    "chains": Method([Kea, Chains, Coherence], _bayes(*Kea.descriptions, "net_score", "jd_coherence")),
}
