"""The model: a compiled vocabulary, sources of evidence, and one ranker over all of them."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

import numpy as np

from kvindex.base import storage
from kvindex.base.arrays import Array
from kvindex.base.progress import Progress, no_progress
from kvindex.documents.document import Document
from kvindex.documents.subjects import SubjectResolver
from kvindex.documents.suggestion import Suggestion
from kvindex.evidence.source import Candidates, Source
from kvindex.matching.matcher import Matcher, in_batches
from kvindex.matching.negation import ruled_out
from kvindex.matching.pairs import Pairs
from kvindex.model.explaining import Explainer
from kvindex.model.fingerprints import Fingerprints
from kvindex.model.methods import METHODS, UNTRAINED_SOURCES
from kvindex.model.training import Record, build_corpus, indexed_records, shuffled
from kvindex.parallel import ordered_map
from kvindex.ranking.crossfit import cross_fit
from kvindex.ranking.exhaustivity import Exhaustivity
from kvindex.ranking.learning import defaults
from kvindex.ranking.ranker import Ranker
from kvindex.ranking.selection import Selection
from kvindex.vocabulary.vocabulary import Vocabulary

if TYPE_CHECKING:
    from kvindex.patterns.rules import Rules


@dataclass(frozen=True, eq=False, repr=False)
class Model(storage.Stored):
    matcher: Matcher
    lang: str
    method: str
    records: int  # how many it was trained on
    sources: list[Source[Any]]
    ranker: Ranker
    exhaustivity: Exhaustivity
    fingerprints: Fingerprints = field(default_factory=Fingerprints.of)  # of the training texts

    @classmethod
    def untrained(cls, vocabulary: Vocabulary, lang: str = "en") -> Self:
        """A model that needs no records: the shipped default ranker on the vocabulary alone."""
        matcher = Matcher.compile(vocabulary, lang)
        sources = [kind() for kind in UNTRAINED_SOURCES]
        return cls(matcher, lang, "full", 0, sources, defaults().untrained, Exhaustivity())

    @classmethod
    def train(
        cls,
        documents: Iterable[Document],
        vocabulary: Vocabulary,
        lang: str = "en",
        *,
        method: str = "full",
        jobs: int = 1,
        progress: Progress = no_progress,
    ) -> Self:
        """Learn from documents with subjects. Unknown subjects are counted in a logged warning.

        Documents with the same id and text are several indexers' work on one record. Each term then weighs by the
        share of them that chose it.
        """
        matcher = Matcher.compile(vocabulary, lang)
        records, _ = indexed_records(documents, SubjectResolver(vocabulary, lang))
        return cls.fit(records, matcher, lang, method, jobs, progress)

    @classmethod
    def fit(
        cls, records: list[Record], matcher: Matcher, lang: str, method: str, jobs: int, progress: Progress
    ) -> Self:
        """`train`, for records whose subjects are already looked up."""
        if method not in METHODS:
            raise ValueError(f"method must be one of {', '.join(METHODS)}, not {method!r}")
        corpus = build_corpus(shuffled(records), matcher, jobs, progress)
        sources, examples = cross_fit(METHODS[method].sources, corpus, matcher, jobs, progress)
        progress("Training the ranker", 0, None)
        ranker = METHODS[method].fit_ranker(examples)
        fingerprints = Fingerprints.of(document.text for document in corpus.documents)
        return cls(matcher, lang, method, len(corpus), sources, ranker, Exhaustivity.fit(examples), fingerprints)

    @classmethod
    def load(cls, path: str | PathLike[str]) -> Self:
        model = storage.load(cls, Path(path), "Give a file written by `kvindex train`, or copy it again.")
        model.matcher.language.check_tools(path)
        return model

    def save(self, path: str | PathLike[str]) -> None:
        """Write one file, vocabulary included. A file already there is replaced only by a complete one."""
        storage.save(self, Path(path))

    @property
    def vocabulary(self) -> Vocabulary:
        return self.matcher.vocabulary

    def __repr__(self) -> str:
        return f"<Model of {self.vocabulary.name} in {self.lang}: {self.method}, {self.records:,} records>"

    def was_trained_on(self, document: str | Document) -> bool:
        """Whether the text was a training record: under any id, in any case or layout, or with either cut short."""
        return (document if isinstance(document, str) else document.text) in self.fingerprints

    def suggest(
        self,
        document: str | Document,
        limit: int | None = None,
        threshold: float | None = None,
        *,
        explain: bool = True,
        rules: "Rules | None" = None,
        qualifiers: bool = False,
    ) -> list[Suggestion]:
        """Terms for one text, best first. With no limit or threshold, the model chooses how many."""
        return next(
            self.suggest_many([document], limit, threshold, explain=explain, rules=rules, qualifiers=qualifiers)
        )[1]

    def suggest_many(
        self,
        documents: Iterable[str | Document],
        limit: int | None = None,
        threshold: float | None = None,
        *,
        explain: bool = False,
        rules: "Rules | None" = None,
        qualifiers: bool = False,
        jobs: int = 1,
    ) -> Iterator[tuple[Document, list[Suggestion]]]:
        """Each document with its terms, in order. Many times as fast as `suggest` on each."""
        if isinstance(documents, str):
            raise TypeError("suggest_many takes several documents; use suggest for one")
        groups = in_batches(Document(each) if isinstance(each, str) else each for each in documents)
        work = partial(self._suggest_batch, Selection(limit, threshold), explain)
        if rules or qualifiers:
            from kvindex.model.ruling import suggest_under_rules

            work = partial(suggest_under_rules, self, rules, Selection(limit, threshold), explain, qualifiers)
        return (pair for group, results in ordered_map(work, groups, jobs) for pair in zip(group, results, strict=True))

    def score(self, documents: Sequence[Document], pairs: Pairs | None = None) -> tuple[Candidates, Array]:
        """One batch's candidates, together with any given (document, concept) pairs, and the probability of each.

        A concept that the text only denies is no candidate.
        """
        batch = self.matcher.analyze(documents)
        candidates = Candidates.gather(self.sources, batch, pairs, ruled_out(batch))
        # A matrix product rounds a row by its place, so each document has its own: batches must not change scores.
        tables = np.split(candidates.table(self.ranker.features), candidates.pairs.offsets[1:-1])
        log_odds = np.concatenate([self.ranker.log_odds(table) for table in tables])
        return candidates, self.exhaustivity.calibrate(log_odds, candidates.pairs.document)

    def _suggest_batch(self, selection: Selection, explain: bool, documents: list[Document]) -> list[list[Suggestion]]:
        candidates, scores = self.score(documents)
        scores = scores.astype(float).round(4)
        chosen = selection.choose(candidates.pairs, scores, self.exhaustivity.missed)
        explainer = Explainer(candidates, self.sources, self.ranker, self.lang, chosen) if explain else None
        return [
            [
                Suggestion(
                    *self.vocabulary.heading(concept, self.lang), score, explainer.evidence(pair) if explainer else None
                )
                for pair, concept, score in zip(
                    pairs.tolist(), candidates.pairs.concept[pairs].tolist(), scores[pairs].tolist(), strict=True
                )
            ]
            for pairs in chosen
        ]
