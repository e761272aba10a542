"""The reasons for a suggestion, read back from the arrays that produced it."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

import numpy as np

from kvindex.base.arrays import Array, find, row_of
from kvindex.documents.suggestion import Chain, ChainMember, Evidence, FeatureWeight, Passage, SimilarRecord
from kvindex.evidence.borrowed import Borrowed
from kvindex.evidence.source import Candidates, Source
from kvindex.evidence.statistics import Statistics
from kvindex.evidence.svm import LinearSvm
from kvindex.evidence.telling_words import telling_words
from kvindex.evidence.terms import TermSpace
from kvindex.evidence.word_model import WordModel
from kvindex.ranking.ranker import Ranker

MAX_PASSAGES = 100
MAX_CHAIN_MEMBERS = 8
MAX_RECORDS = 3
MAX_FEATURES = 5


class Explainer:
    """Explains the chosen pairs of one batch. A *found* pair is one whose concept its document mentions."""

    def __init__(
        self, candidates: Candidates, sources: Sequence[Source[Any]], ranker: Ranker, lang: str, chosen: list[Array]
    ) -> None:
        self._batch, self._pairs, self._lang = candidates.batch, candidates.pairs, lang
        surveyed = zip(sources, candidates.surveys, strict=True)
        self._statistics = [(source, survey) for source, survey in surveyed if isinstance(source, Statistics)]
        self._chosen, self._linear_model = chosen, _linear_model(sources)
        self._telling: dict[int, dict[int, Array]] = {}
        self._descriptions = {name: text for source in sources for name, text in source.descriptions.items()}
        self._features = ranker.features
        table, explained = candidates.table(ranker.features), np.concatenate(chosen)
        offsets = self._pairs.offsets
        averages = np.zeros((len(chosen), table.shape[1]), np.float32)
        for document in np.flatnonzero(np.diff(offsets)):
            averages[document] = table[offsets[document] : offsets[document + 1]].mean(axis=0)
        # A lone candidate is its document's average, so it is compared with a concept that has no evidence at all.
        sizes = np.diff(offsets)[self._pairs.document[explained], None]
        reference = averages[self._pairs.document[explained]] * (sizes > 1)
        self._weights = dict(zip(explained.tolist(), ranker.contributions(table[explained], reference), strict=True))

    def evidence(self, pair: int) -> Evidence:
        document, concept = int(self._pairs.document[pair]), int(self._pairs.concept[pair])
        relations = self._relations(document, concept)
        own = next((found for found, relation in relations.items() if relation == "self"), None)
        if own is None:
            passages = self._label_words(document, concept)
            passages += [self._mention(self._batch.mention_offsets[found], "linked concept") for found in relations]
            shown = {passage.start for passage in passages}
            passages += [each for each in self._telling_words(document, concept) if each.start not in shown]
        else:
            mentions = range(*self._batch.mention_offsets[own : own + 2])[:MAX_PASSAGES]
            abbreviated = self._batch.mentions.abbreviated
            passages = [self._mention(each, "abbreviation" if abbreviated[each] else "label") for each in mentions]
        return Evidence(
            occurrences=0 if own is None else int(self._batch.counts[own]),
            passages=passages[:MAX_PASSAGES],
            chain=self._chain(document, relations),
            similar_records=self._similar_records(document, concept),
            features=self._heaviest_features(pair),
        )

    def _relations(self, document: int, concept: int) -> dict[int, str]:
        """The found pairs for the concept itself and for those linked to it, most mentioned first."""
        batch, vocabulary = self._batch, self._batch.vocabulary
        linked = {name: row_of(getattr(vocabulary, name), concept)[0] for name in ("related", "narrower", "broader")}
        names = {other: name for name, others in linked.items() for other in others.tolist()} | {concept: "self"}
        present, found = find(batch.found.keys, document * batch.shape[1] + np.array(list(names)))
        relations = np.array(list(names.values()))[present]
        return {int(found[index]): str(relations[index]) for index in np.argsort(-batch.counts[found], kind="stable")}

    def _mention(self, mention: int, kind: str) -> Passage:
        return self.passage(self._batch.mentions.start[mention], self._batch.mentions.end[mention] - 1, kind)

    def passage(self, first_token: int, last_token: int, kind: str) -> Passage:
        tokens = self._batch.tokens
        start, end = int(tokens.start[first_token]), int(tokens.end[last_token])
        origin = int(tokens.text_starts[tokens.owner[first_token]])
        return Passage(start - origin, end - origin, tokens.text[start:end], kind)

    @cached_property
    def _first_pieces(self) -> tuple[Array, Array]:
        """Sorted (document, piece) keys, and the first token that has each."""
        token, column = self._batch.label_pieces
        keys, firsts = np.unique(self._batch.tokens.owner[token] << 32 | column, return_index=True)
        return keys, token[firsts]

    def _label_words(self, document: int, concept: int) -> list[Passage]:
        keys, tokens = self._first_pieces
        columns = row_of(self._batch.matcher.label_words.shares, concept)[0].astype(np.int64)
        present = sorted(set(tokens[find(keys, document << 32 | columns)[1]].tolist()))
        return [self.passage(token, token, "label word") for token in present]

    def _telling_words(self, document: int, concept: int) -> list[Passage]:
        if not self._linear_model:
            return []
        if document not in self._telling:
            concepts = self._pairs.concept[self._chosen[document]]
            self._telling[document] = telling_words(*self._linear_model, self._batch.tokens, document, concepts)
        return [self.passage(token, token, "telling word") for token in self._telling[document][concept].tolist()]

    def _chain(self, document: int, relations: dict[int, str]) -> Chain | None:
        batch, nets = self._batch, self._batch.nets
        if not set(relations.values()) - {"self"}:
            return None
        best = max(relations, key=lambda found: nets.score[found])
        start, end = batch.found.offsets[document : document + 2]
        members = start + np.flatnonzero(nets.net[start:end] == nets.net[best])
        nearest = members[np.lexsort((-batch.counts[members], ~np.isin(members, list(relations))))][:MAX_CHAIN_MEMBERS]
        headings = {found: batch.vocabulary.heading(int(batch.found.concept[found]), self._lang) for found in nearest}
        return Chain(
            int(nets.score[best]),
            len(members),
            [
                ChainMember(uri, label, int(batch.counts[at]), relations.get(at))
                for at, (uri, label, _) in headings.items()
            ],
        )

    def _similar_records(self, document: int, concept: int) -> list[SimilarRecord]:
        return [
            SimilarRecord(source.ids[record], source.titles[record], round(similarity, 3))
            for source, survey in self._statistics
            for record, similarity in source.records_with(survey, document, concept)[:MAX_RECORDS]
        ]

    def _heaviest_features(self, pair: int) -> list[FeatureWeight]:
        names, weights = self._features, self._weights[pair].astype(float).round(2)
        heaviest = np.argsort(-np.abs(weights), kind="stable")[:MAX_FEATURES]
        return [
            FeatureWeight(names[column], self._descriptions[names[column]], float(weights[column]))
            for column in heaviest
            if weights[column]
        ]


def _linear_model(sources: Sequence[Source[Any]]) -> tuple[TermSpace, LinearSvm] | None:
    """That of a large corpus, or else a starter's. A small corpus has no weights for words, but similar records."""
    inner = [each for source in sources for each in (source.sources if isinstance(source, Borrowed) else [source])]
    fitted = (each for each in inner if isinstance(each, Statistics | WordModel))
    return next(((each.space, each.learner) for each in fitted if isinstance(each.learner, LinearSvm)), None)
