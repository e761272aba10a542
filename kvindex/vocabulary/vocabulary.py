"""The concept graph. Concepts are numbered from 0, and everything about them is held in arrays."""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property, lru_cache
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from kvindex.base.arrays import Array, Sparse, distinct, owners, row_of, with_values
from kvindex.base.errors import InputError
from kvindex.base.storage import Stored, Strings
from kvindex.text.languages import primary_code
from kvindex.vocabulary.lookup import Lookup

if TYPE_CHECKING:
    import networkx
    import rdflib


class Kind(IntEnum):
    """What a literal is to its concept. The first three are labels."""

    PREFERRED = 0
    ALTERNATIVE = 1
    HIDDEN = 2
    SCOPE_NOTE = 3
    DEFINITION = 4
    NOTATION = 5
    QUALIFIERS = 6  # the subheadings that MeSH allows with the descriptor, joined by "; "
    SEMANTIC_TYPE = 7
    LOCAL_SYNONYM = 8  # repeats the alternative label that a file of local synonyms added


class Literal(NamedTuple):
    kind: Kind
    tag: str  # the language tag in lower case, or ""
    text: str


@dataclass(frozen=True)
class Concept:
    """One concept, in one language. Links are URIs."""

    uri: str
    label: str
    synonyms: list[str]
    notations: list[str]
    notes: list[str]
    broader: list[str]
    narrower: list[str]
    related: list[str]
    qualifiers: list[str]
    semantic_types: list[str]


@dataclass(frozen=True, eq=False, repr=False)
class Vocabulary(Stored):
    """Deprecated concepts are not among the concepts. Their labels and URIs lead to their replacements."""

    name: str
    fingerprint: str
    uris: Strings
    literal_offsets: Array  # concept -> its literals, ordered by kind
    literal_texts: Strings
    literal_kinds: Array
    literal_tags: Array  # index into `tags`
    tags: list[str]
    broader: Sparse  # concepts × concepts: a row holds the concept's parents
    narrower: Sparse
    related: Sparse
    deprecated_uris: Strings
    replacements: Sparse  # deprecated concepts × concepts
    defects: Strings

    @staticmethod
    def load(source: str | PathLike[str] = "demo") -> Vocabulary:
        """Read a vocabulary file, or an installed vocabulary by its name."""
        from kvindex.vocabulary.loading import load

        return load(source)

    def with_synonyms(self, file: str | PathLike[str] | None, lang: str = "en") -> Vocabulary:
        """The vocabulary with the local synonyms in the file, if one is given."""
        if file is None:
            return self
        from kvindex.vocabulary.synonyms import read_synonyms, with_synonyms

        return with_synonyms(self, read_synonyms(Path(file), self, lang), lang)

    def __len__(self) -> int:
        return len(self.uris)

    def __repr__(self) -> str:
        return f"<Vocabulary {self.name}: {len(self):,} concepts>"

    @cached_property
    def links(self) -> Sparse:
        """Links of every kind, in both directions."""
        return with_values(self.broader + self.narrower + self.related, 1)

    @cached_property
    def literal_concepts(self) -> Array:
        return owners(self.literal_offsets)

    @cached_property
    def lookup(self) -> Lookup:
        return Lookup(self)

    def literals(self, concept: int) -> list[Literal]:
        return [
            Literal(Kind(self.literal_kinds[index]), self.tags[self.literal_tags[index]], self.literal_texts[index])
            for index in range(self.literal_offsets[concept], self.literal_offsets[concept + 1])
        ]

    def label(self, concept: int, lang: str = "en") -> str:
        """The best label to show: in the language if there is one, else in another, else the URI."""
        first, end = self.literal_offsets[concept : concept + 2].tolist()
        kinds, distances = self.literal_kinds[first:end].tolist(), self._distances(lang)
        choices = [
            (kind == Kind.HIDDEN, distances[tag] == _FOREIGN, kind, distances[tag], first + index)
            for index, (kind, tag) in enumerate(zip(kinds, self.literal_tags[first:end].tolist(), strict=True))
            if kind <= Kind.HIDDEN
        ]
        return self.literal_texts[min(choices)[-1]] if choices else self.uris[concept]

    def notation(self, concept: int) -> str | None:
        first, end = self.literal_offsets[concept : concept + 2].tolist()
        kinds = self.literal_kinds[first:end].tolist()
        return self.literal_texts[first + kinds.index(Kind.NOTATION)] if Kind.NOTATION in kinds else None

    def heading(self, concept: int, lang: str) -> tuple[str, str, str | None]:
        """URI, label and notation. They are remembered, since a batch suggests the same concepts again and again."""
        if (heading := self._headings.get((concept, lang))) is None:
            heading = self._headings[concept, lang] = (
                self.uris[concept],
                self.label(concept, lang),
                self.notation(concept),
            )
        return heading

    def names(self, concept: int, lang: str) -> set[str]:
        """All the concept's labels in the language."""
        literals = self.literals(concept)
        return {text for kind, tag, text in literals if kind <= Kind.HIDDEN and _distance(tag, lang) < _FOREIGN}

    def concept(self, concept: int, lang: str = "en") -> Concept:
        label, literals = self.label(concept, lang), self.literals(concept)
        in_language = [each for each in literals if _distance(each.tag, lang) < _FOREIGN]

        def linked(links: Sparse) -> list[str]:
            return [self.uris[other] for other in row_of(links, concept)[0]]

        return Concept(
            self.uris[concept],
            label,
            [text for kind, _, text in in_language if kind <= Kind.ALTERNATIVE and text != label],
            [text for kind, _, text in literals if kind == Kind.NOTATION],
            [text for kind, _, text in in_language if kind in (Kind.SCOPE_NOTE, Kind.DEFINITION)],
            linked(self.broader),
            linked(self.narrower),
            linked(self.related),
            [name for kind, _, text in literals if kind == Kind.QUALIFIERS for name in text.split("; ")],
            [text for kind, _, text in literals if kind == Kind.SEMANTIC_TYPE],
        )

    def languages(self) -> dict[str, int]:
        """How many concepts have a label in each language, most first. "" stands for no language tag."""
        is_label = self.literal_kinds <= Kind.HIDDEN
        codes = np.array([primary_code(tag) for tag in self.tags])
        counts = Counter[str]()
        for code in sorted(set(codes.tolist())):
            counts[code] = len(distinct(self.literal_concepts[is_label & (codes == code)[self.literal_tags]]))
        return dict((+counts).most_common())

    def labels_in(self, lang: str) -> Array:
        """The literals that are labels in the language, any regional variant of it, or no stated language."""
        languages = self.languages()
        # A few untagged labels, such as codes, do not make a French vocabulary an English one.
        if primary_code(lang) not in languages and languages.get("", 0) < max(languages.values()):
            available = ", ".join(code for code in languages if code)
            raise InputError(self.name, f"it has no labels in {lang!r}", f"Choose with --lang from: {available}.")
        usable = np.array(self._distances(lang)) < _FOREIGN
        return np.flatnonzero((self.literal_kinds <= Kind.HIDDEN) & usable[self.literal_tags])

    def search(self, query: str, lang: str = "en", limit: int = 20) -> list[Concept]:
        """The concepts with a label that holds every word of the query, best first."""
        return [self.concept(concept, lang) for concept, _ in self.lookup.search(query, lang, limit)]

    def to_rdflib(self) -> rdflib.Graph:
        from kvindex.vocabulary.export import to_rdflib

        return to_rdflib(self)

    def to_networkx(self, lang: str = "en") -> networkx.MultiDiGraph[str]:
        """Nodes are URIs with a `label`. Each edge's key is `broader`, `narrower` or `related`."""
        from kvindex.vocabulary.export import to_networkx

        return to_networkx(self, lang)

    @cached_property
    def _headings(self) -> dict[tuple[int, str], tuple[str, str, str | None]]:
        return {}

    def _distances(self, lang: str) -> list[int]:
        return [_distance(tag, lang) for tag in self.tags]


_FOREIGN = 3


@lru_cache(maxsize=4096)
def _distance(tag: str, lang: str) -> int:
    if tag == lang.lower():
        return 0
    return 1 if primary_code(tag) == primary_code(lang) else _FOREIGN if tag else 2
