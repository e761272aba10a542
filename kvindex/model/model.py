"""The model: a compiled vocabulary, sources of evidence, and one ranker over all of them."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from kvindex.base import storage
from kvindex.base.arrays import Array
from kvindex.base.progress import Progress, no_progress
from kvindex.documents.document import Document
from kvindex.documents.subjects import SubjectResolver
from kvindex.documents.suggestion import Suggestion
from kvindex.evidence.embeddings import Embeddings
from kvindex.evidence.redundancy import Redundancy
from kvindex.evidence.source import Candidates, Source
from kvindex.matching.matcher import Matcher, in_batches
from kvindex.matching.negation import ruled_out
from kvindex.matching.pairs import Pairs
from kvindex.model.explaining import Explainer
from kvindex.model.fingerprints import Fingerprints
from kvindex.model.methods import METHODS, UNTRAINED_SOURCES
from kvindex.model.starters import StarterOrigin, starter_for
from kvindex.model.training import Record, build_corpus, indexed_records, shuffled
from kvindex.parallel import ordered_map
from kvindex.ranking.blend import Blend
from kvindex.ranking.crossfit import cross_fit
from kvindex.ranking.exhaustivity import Exhaustivity
from kvindex.ranking.learning import adapt, defaults
from kvindex.ranking.ranker import Ranker
from kvindex.ranking.selection import Selection
from kvindex.ranking.shortlist import log_odds_of, shortlist
from kvindex.text.encoder import Encoder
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
    screen: Ranker | None = None  # the ranker of the first pass, if there are two
    fingerprints: Fingerprints = field(default_factory=Fingerprints.of)  # of the training texts
    starter: StarterOrigin | None = None

    @classmethod
    def untrained(cls, vocabulary: Vocabulary, lang: str = "en", *, starter: bool = True) -> Self:
        """A model that needs no records: the vocabulary's starter if one ships, or else the default ranker."""
        matcher = Matcher.compile(vocabulary, lang)
        sources = [kind() for kind in UNTRAINED_SOURCES]
        if not (starter and (base := starter_for(vocabulary, lang))):
            return cls(matcher, lang, "full", 0, sources, defaults().untrained, Exhaustivity())
        sources += [Redundancy(), base.evidence]
        return cls(matcher, lang, "full", 0, sources, base.ranker, base.exhaustivity, base.screen, starter=base.origin)

    @classmethod
    def train(
        cls,
        documents: Iterable[Document],
        vocabulary: Vocabulary,
        lang: str = "en",
        *,
        method: str = "full",
        starter: bool = True,
        embeddings: str | Encoder | None = None,
        jobs: int = 1,
        progress: Progress = no_progress,
    ) -> Self:
        """Learn from documents with subjects. Unknown subjects are counted in a logged warning.

        Documents with the same id and text are several indexers' work on one record. Each term then weighs by the
        share of them that chose it. `embeddings` is a sentence embedding model: a folder, or a name on the hub.
        """
        if embeddings and method != "full":
            raise ValueError(f"embeddings serve the full method only, not {method!r}")
        matcher = Matcher.compile(vocabulary, lang)
        records, _ = indexed_records(documents, SubjectResolver(vocabulary, lang))
        encoder = Encoder.load(embeddings) if isinstance(embeddings, str) else embeddings
        ready = [Embeddings.of(encoder, vocabulary, lang, progress)] if encoder else []
        return cls.fit(records, matcher, lang, method, jobs, progress, starter, ready)

    @classmethod
    def fit(
        cls,
        records: list[Record],
        matcher: Matcher,
        lang: str,
        method: str,
        jobs: int,
        progress: Progress,
        starter: bool = False,
        ready: Sequence[Source[Any]] = (),
    ) -> Self:
        """`train`, for records whose subjects are already looked up. `ready` sources are added as they are."""
        if method not in METHODS:
            raise ValueError(f"method must be one of {', '.join(METHODS)}, not {method!r}")
        corpus = build_corpus(shuffled(records), matcher, jobs, progress)
        kinds, fit_ranker = METHODS[method]
        screen: Ranker | None = defaults().screen if method == "full" else None
        if base := starter_for(matcher.vocabulary, lang, corpus.documents) if starter and screen else None:
            screen, fit_ranker = (
                Blend([defaults().screen, base.screen], [0.5, 0.5]),
                partial(adapt, starter=base.ranker),
            )
            ready = [*ready, base.evidence]
        sources, examples = cross_fit(kinds, corpus, matcher, jobs, progress, screen, ready)
        progress("Training the ranker", 0, None)
        ranker, exhaustivity = fit_ranker(examples), Exhaustivity.fit(examples, base.exhaustivity if base else None)
        fingerprints = Fingerprints.of(document.text for document in corpus.documents)
        origin = base.origin if base else None
        return cls(matcher, lang, method, len(corpus), sources, ranker, exhaustivity, screen, fingerprints, origin)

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

    @property
    def encoder(self) -> Encoder | None:
        return next((each.encoder for each in self.sources if isinstance(each, Embeddings)), None)

    def __repr__(self) -> str:
        return f"<Model of {self.vocabulary.name} in {self.lang}: {self.method}, {self.records:,} records>"

    def was_trained_on(self, document: str | Document) -> bool:
        """Whether the text trained the model or its starter: under any id, in any case or layout, or cut short."""
        text = document if isinstance(document, str) else document.text
        return text in self.fingerprints or bool(self.starter and text in self.starter.fingerprints)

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
        candidates = shortlist(self.sources, self.screen, batch, pairs, ruled_out(batch))
        log_odds = log_odds_of(self.ranker, candidates)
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
