"""Choosing among the concepts that one word can stand for."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from kvindex.base.arrays import Array, Sparse, with_values
from kvindex.base.errors import InputError
from kvindex.categories.contexts import occurrences
from kvindex.categories.scheme import Scheme
from kvindex.categories.semantic_types import TYPES_ATTRIBUTE, type_code
from kvindex.categories.similarity import Space
from kvindex.categories.terms import TermKind
from kvindex.categories.vectors import best_first, unit_rows
from kvindex.documents.document import Document, Subject
from kvindex.matching.matcher import in_batches
from kvindex.text.languages import Language
from kvindex.text.tokens import tokenize
from kvindex.vocabulary.vocabulary import Vocabulary

_QUALIFIER = re.compile(r", | \(")
# The weights of the combined method, fitted by a conditional logit on cases from MEDLINE's training records.
_FREQUENCY, _COHERENCE, _BARE_LABEL, _LABEL_WORDS, _TYPE = 0.9, 6.0, 1.3, 2.4, 5.0


class Sense(NamedTuple):
    label: str
    types: Sequence[str] = ()  # semantic types, by code or name
    uri: str | None = None


@dataclass(frozen=True)
class Choice:
    """For `document.text[start:end]`, the senses with their scores, best first. Empty if the context is unknown."""

    start: int
    end: int
    senses: list[tuple[Sense, float]]


def label_heads(vocabulary: Vocabulary, language: Language) -> dict[tuple[int, ...], list[int]]:
    """Concepts by the stems of their labels without qualifier: "Cold, Common" and "cold (temperature)" are "cold"."""
    literals, texts = vocabulary.labels_in(language.code), list(vocabulary.literal_texts)
    tokens = tokenize([_QUALIFIER.split(texts[each], 1)[0] for each in literals.tolist()], language)
    stems, offsets = tokens.stem.tolist(), tokens.offsets.tolist()
    heads = defaultdict(set)
    for number, concept in enumerate(vocabulary.literal_concepts[literals].tolist()):
        heads[tuple(stems[offsets[number] : offsets[number + 1]])].add(concept)
    return {head: sorted(concepts) for head, concepts in heads.items()}


def senses_in(vocabulary: Vocabulary, word: str, language: Language, types: Mapping[int, Sequence[str]]) -> list[Sense]:
    """The concepts that have the word as a label, with or without a qualifier."""
    concepts = label_heads(vocabulary, language).get(tuple(tokenize([word], language).stem.tolist()), [])
    return [
        Sense(vocabulary.label(each, language.code), types.get(each, ()), vocabulary.uris[each]) for each in concepts
    ]


@dataclass(frozen=True)
class SenseChooser:
    """`sti` is the paper's method: the sense whose semantic type scores highest in the context.

    `combined` also weighs how often each sense is assigned, in which disciplines, and the words of its label.
    """

    scheme: Scheme
    word: str
    senses: Sequence[Sense]
    context: str = "document"
    method: str = "combined"

    def __post_init__(self) -> None:
        if self.method not in ("combined", "sti"):
            raise ValueError(f"method must be combined or sti, not {self.method!r}")
        if len(self.senses) < 2:
            cause = f"it has only the sense {self.senses[0].label}" if self.senses else "it has no senses"
            raise InputError(repr(self.word), cause, "Give two or more with --sense.")
        for sense in self.senses:
            for name in sense.types:
                type_code(name, sense.label)
        if self.method == "sti" and (untyped := [each.label for each in self.senses if not each.types]):
            raise InputError(untyped[0], "this sense has no semantic type", "Give --sense LABEL=TYPE, or --types.")

    def choose(self, document: str | Document) -> list[Choice]:
        """A choice for each occurrence of the word."""
        return next(self.choose_many([document]))[1]

    def choose_many(self, documents: Iterable[str | Document]) -> Iterator[tuple[Document, list[Choice]]]:
        language = self.scheme.lexicon.rules.language
        for group in in_batches(Document(each) if isinstance(each, str) else each for each in documents):
            found = list(occurrences([each.text for each in group], self.word, language, self.context))
            contexts = list(dict.fromkeys(each.context for each in found))
            rankings = {
                context: [(self.senses[each], round(float(row[each]), 4)) for each in best_first(row, None)]
                for context, row in zip(contexts, self.scores(contexts) if found else [], strict=True)
            }
            choices: list[list[Choice]] = [[] for _ in group]
            for each in found:
                choices[each.text].append(Choice(each.start, each.end, rankings[each.context]))
            yield from zip(group, choices, strict=True)

    def scores(self, contexts: Sequence[str]) -> Array:
        """Contexts × senses."""
        counts = self.scheme.lexicon.count_texts(contexts)
        if self.method == "sti":
            return self._type_scores(counts)
        lexicon, vectors = self.scheme.lexicon, self.scheme.main.vectors
        shares, records = Space(self.scheme).concept_shares([Subject(each.uri, each.label) for each in self.senses])
        coherence = vectors.of_texts(lexicon, counts) @ unit_rows(vectors.levelled(shares)).T
        logs = _FREQUENCY * np.log1p(records) + _COHERENCE * coherence + self._label_support(counts)
        if self.scheme.types and all(each.types for each in self.senses):
            logs += _TYPE * self._type_scores(counts)
        odds = np.exp(logs - logs.max(axis=1, keepdims=True)) * lexicon.knows(counts)[:, None]
        return np.asarray(odds / np.maximum(odds.sum(axis=1, keepdims=True), 1))

    def _label_support(self, counts: Sparse) -> Array:
        """Contexts × senses: credit for a label that is the word alone, or whose other words are in the context."""
        lexicon = self.scheme.lexicon
        labels, word = lexicon.count_texts([each.label for each in self.senses]), lexicon.count_texts([self.word])
        others = ~np.isin(labels.indices, word.indices) & (lexicon.kinds[labels.indices] == TermKind.WORD)
        labels = with_values(labels, lexicon.idf(labels.indices) * others)
        totals, present = labels.sum(axis=1), (with_values(counts, 1) @ labels.T).toarray()
        return np.asarray(_BARE_LABEL * (totals == 0) + _LABEL_WORDS * present / np.maximum(totals, 1e-6))

    def _type_scores(self, counts: Sparse) -> Array:
        """Contexts × senses: the score of each sense's best type."""
        scores = self.scheme.scores(self.scheme.classifier(TYPES_ATTRIBUTE), counts)
        known = self.scheme.types.codes if self.scheme.types else []
        own = [np.isin(known, [type_code(name, each.label) for name in each.types]) for each in self.senses]
        return np.column_stack([scores[:, columns].max(axis=1, initial=0) for columns in own])
