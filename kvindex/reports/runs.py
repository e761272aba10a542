"""A run: one system's terms for each document of a test set, whether from a model, from folds or from a file."""

import logging
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import chain
from typing import NamedTuple, Self

import numpy as np

from kvindex.base.arrays import Array
from kvindex.base.errors import InputError
from kvindex.base.progress import Progress, no_progress
from kvindex.documents.document import Document, Subject
from kvindex.documents.subjects import SubjectResolver
from kvindex.evidence.usage import Usage
from kvindex.matching.batch import Batch
from kvindex.matching.matcher import Matcher, in_batches
from kvindex.model.fingerprints import Fingerprints
from kvindex.model.indexers import Choice, Indexer, by_document, document_keys
from kvindex.model.model import Model
from kvindex.model.training import Record, indexed_records, merged, shuffled
from kvindex.ranking.selection import Selection
from kvindex.reports.terms import Terms

logger = logging.getLogger(__name__)

_CURVE_POINTS = 7
_SMALLEST_CORPUS = 5


@dataclass(frozen=True, eq=False)
class Gold:
    """The documents to test on, with the concepts that their indexers chose."""

    matcher: Matcher
    terms: Terms
    records: list[Record]
    left_out: int  # documents with no known subject
    unknown: Counter[str]

    @classmethod
    def of(cls, documents: Iterable[Document], matcher: Matcher, lang: str) -> Self:
        resolver = SubjectResolver(matcher.vocabulary, lang)
        records, left_out = indexed_records(documents, resolver)
        return cls(matcher, Terms(matcher.vocabulary, lang), records, left_out, resolver.unknown)

    @property
    def documents(self) -> list[Document]:
        return [document for document, _ in self.records]


class Answer(NamedTuple):
    terms: list[int]  # best first
    scores: Sequence[float]  # one for each term, or none
    chosen: int  # how many of the terms the system gives when it is not told how many
    named: Array  # the concepts that occur in the text
    training: Array | None = None  # how many training records have each concept, if that is known
    seen: bool = False  # whether the system was trained on this text


@dataclass(frozen=True, eq=False)
class Run:
    name: str
    answers: list[Answer]  # in the order of the gold records

    @classmethod
    def of_model(
        cls, model: Model, gold: Gold, depth: int, name: str = "kvindex", progress: Progress = no_progress
    ) -> Self:
        """Each answer has the best `depth` terms, or as many as the model chooses if that is more."""
        answers: list[Answer] = []
        untrained = None if model.records else np.zeros(len(model.vocabulary))
        training = next((source.assigned for source in model.sources if isinstance(source, Usage)), untrained)
        for documents in in_batches(gold.documents):
            candidates, scores = model.score(documents)
            best, own = (
                each.choose(candidates.pairs, scores, model.exhaustivity.missed)
                for each in (Selection(depth), Selection())
            )
            for document, top, chosen, named in zip(documents, best, own, _named(candidates.batch), strict=True):
                pairs, seen = max(top, chosen, key=len), model.was_trained_on(document)
                terms = candidates.pairs.concept[pairs].tolist()
                answers.append(Answer(terms, scores[pairs].tolist(), len(chosen), named, training, seen))
            progress("Indexing", len(answers), len(gold.records))
        if model.vocabulary.fingerprint == gold.terms.vocabulary.fingerprint:
            return cls(name, answers)
        return cls(name, [_renumbered(answer, model, gold.terms) for answer in answers])

    @classmethod
    def of_indexer(cls, indexer: Indexer, gold: Gold, progress: Progress = no_progress) -> Self:
        """A term that the vocabulary lacks keeps its place, and a document with no answer has no terms."""
        keys, own = document_keys(gold.documents, [choice.document for choice in indexer.choices])
        choices = by_document(indexer, own)
        if choices.keys().isdisjoint(keys):
            cause = f"it has nothing for the corpus's documents, such as {gold.documents[0].id}"
            raise InputError(indexer.name, cause, "Give its output for this corpus, with the same ids.")
        if unused := len(choices.keys() - keys):
            logger.warning(f"{indexer.name}: {unused:,} of its {len(choices):,} documents are not among those scored.")
        named: list[Array] = []
        for documents in in_batches(gold.documents):
            named += _named(gold.matcher.analyze(documents))
            progress("Analysing the texts", len(named), len(keys))
        nothing = Choice(Document(""))
        numbered = (_numbered(choices.get(key, nothing), gold.terms) for key in keys)
        answers = [Answer(*each, len(each[0]), found) for each, found in zip(numbered, named, strict=True)]
        given = [term for answer in answers for term in answer.terms]
        if not given:
            raise InputError(indexer.name, "it gives no document any terms", "Give a program's output as JSON Lines.")
        if not any(map(gold.terms.is_known, given)):
            raise gold.terms.error_for_unknown(indexer.name, given[0])
        return cls(indexer.name, answers)

    def trained_on(self, records: list[Record], gold: Gold) -> Self:
        """The same run, told what its system was trained on."""
        training = np.zeros(len(gold.terms.vocabulary))
        for _, weights in merged(records):
            training[list(weights)] += 1
        known = Fingerprints.of(document.text for document, _ in records)
        pairs = zip(self.answers, gold.documents, strict=True)
        return replace(
            self,
            answers=[
                each._replace(training=training, seen=each.seen or document.text in known) for each, document in pairs
            ],
        )


@dataclass(frozen=True, eq=False)
class Experiment:
    """Training and testing: each split is the records to learn from, and the gold records to test on, by number."""

    gold: Gold
    splits: list[tuple[list[Record], list[int]]]
    method: str = "full"
    jobs: int = 1
    starter: bool = True

    @classmethod
    def in_folds(cls, gold: Gold, folds: int, method: str = "full", jobs: int = 1, starter: bool = True) -> Self:
        """Copies of a text are in one fold, whatever their ids."""
        records = shuffled(gold.records)
        texts = list(dict.fromkeys(document.text for document, _ in records))
        if not 2 <= folds <= len(texts):
            cause = f"its {len(texts)} documents with subjects cannot make {folds} folds"
            raise InputError("the corpus", cause, "Use from 2 folds to as many as there are documents.")
        fold_of = {text: place * folds // len(texts) for place, text in enumerate(texts)}
        splits = [
            (
                [record for record in records if fold_of[record[0].text] != fold],
                [number for number, document in enumerate(gold.documents) if fold_of[document.text] == fold],
            )
            for fold in range(folds)
        ]
        return cls(gold, splits, method, jobs, starter)

    @classmethod
    def held_out(
        cls, gold: Gold, training: list[Record], method: str = "full", jobs: int = 1, starter: bool = True
    ) -> Self:
        return cls(gold, [(shuffled(training), list(range(len(gold.records))))], method, jobs, starter)

    @property
    def size(self) -> int:
        """The number of records that a split learns from, on average."""
        return round(sum(len(records) for records, _ in self.splits) / len(self.splits))

    def run(self, depth: int, progress: Progress = no_progress, size: int | None = None) -> Run:
        """Learn from all of each split's records, or from the first `size`."""
        gold, answers = self.gold, dict[int, Answer]()
        for done, (records, tested) in enumerate(self.splits):
            records, part = records[:size], replace(gold, records=[gold.records[number] for number in tested])
            stage = f"Training on {len(records):,} records"
            progress(stage, done, len(self.splits))
            inner = progress if len(self.splits) == 1 else no_progress
            if records:
                model = Model.fit(records, gold.matcher, gold.terms.lang, self.method, self.jobs, inner, self.starter)
            else:
                model = Model.untrained(gold.terms.vocabulary, gold.terms.lang, starter=self.starter)
            run = Run.of_model(model, part, depth, progress=inner).trained_on(records, part)
            answers |= dict(zip(tested, run.answers, strict=True))
        return Run("kvindex", [answers[number] for number in range(len(answers))])

    def smaller_runs(self, depth: int, progress: Progress = no_progress) -> Iterable[tuple[int, Run]]:
        """For a learning curve: runs on half the records, a quarter and so on, smallest first."""
        halves = (self.size >> times for times in range(_CURVE_POINTS - 1, 0, -1))
        # Only the full method works with no training.
        sizes = chain([0] if self.method == "full" else [], (size for size in halves if size >= _SMALLEST_CORPUS))
        return ((size, self.run(depth, progress, size)) for size in sizes)


def _named(batch: Batch) -> list[Array]:
    return np.split(batch.found.concept.astype(np.int32), batch.found.offsets[1:-1])


def _numbered(choice: Choice, terms: Terms) -> tuple[list[int], list[float]]:
    """The terms without repeats, and their scores."""
    places: dict[int, int] = {}
    for place, subject in enumerate(choice.document.subjects):
        for term in terms.number(subject):
            places.setdefault(term, place)
    return list(places), [choice.scores[place] for place in places.values()] if choice.scores else []


def _renumbered(answer: Answer, model: Model, terms: Terms) -> Answer:
    """The answer of a model that has another edition of the vocabulary."""
    subjects = [Subject(*model.vocabulary.heading(concept, model.lang)[:2]) for concept in answer.terms]
    chosen, _ = _numbered(Choice(Document("", subjects=subjects[: answer.chosen])), terms)
    everything = _numbered(Choice(Document("", subjects=subjects), answer.scores), terms)
    named = (terms.number(Subject(*model.vocabulary.heading(each, model.lang)[:2])) for each in answer.named.tolist())
    return Answer(*everything, len(chosen), np.fromiter(chain.from_iterable(named), int), seen=answer.seen)
