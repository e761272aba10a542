"""Finding concepts by what people write for them: a URI, a label or part of one."""

from __future__ import annotations

from collections import defaultdict
from functools import cached_property
from itertools import chain
from typing import TYPE_CHECKING

from kvindex.base.arrays import row_of
from kvindex.base.cache import cached, fingerprint
from kvindex.text.languages import fold, primary_code
from kvindex.vocabulary.label_index import LabelIndex

if TYPE_CHECKING:
    from kvindex.vocabulary.vocabulary import Vocabulary


def _plain(label: str) -> str:
    return " ".join(fold(label).split())


class Lookup:
    """Its tables are built on first use, since indexing needs none of them."""

    def __init__(self, vocabulary: Vocabulary) -> None:
        self._vocabulary = vocabulary
        self._label_tables: dict[str, dict[str, list[int]]] = {}
        self._indexes: dict[str, LabelIndex] = {}

    def resolve(self, uri: str | None, label: str | None, lang: str) -> list[int]:
        """The concepts that a subject stands for: none if it is unknown or ambiguous, several if it was split.

        The URI decides. The label, in any case and any synonym, serves when the URI is absent or unknown.
        """
        if uri in self._by_uri:
            return self._by_uri[uri]
        if not label:
            return []
        kinds, texts = self._vocabulary.literal_kinds, self._vocabulary.literal_texts
        literals = self._labels(lang).get(_plain(label), [])
        # A descriptor beats a non-descriptor, and then the very spelling beats another case.
        ranks = [(kinds[literal], texts[literal] != label) for literal in literals]
        best = [literal for literal, rank in zip(literals, ranks, strict=True) if rank == min(ranks)]
        concepts = sorted(set(self._vocabulary.literal_concepts[best].tolist()))
        return concepts if len(concepts) == 1 or self._is_split(concepts) else []

    def search(self, query: str, lang: str, limit: int | None = None) -> list[tuple[int, str]]:
        """(concept, the label that matched), with whole labels first, then beginnings, then any other part."""
        texts, concepts = self._vocabulary.literal_texts, self._vocabulary.literal_concepts
        groups = self.index(lang).find(query)
        # Accents and punctuation are ignored, except to choose between labels that differ in nothing else.
        wanted = _plain(query)
        whole = sorted(chain(*groups[:1]), key=lambda literal: _plain(texts[literal]) != wanted)
        best: dict[int, str] = {}
        for literal in chain(whole, *groups[1:]):
            if len(best) == limit:
                break
            best.setdefault(int(concepts[literal]), texts[literal])
        return list(best.items())

    def index(self, lang: str) -> LabelIndex:
        vocabulary, code = self._vocabulary, primary_code(lang)

        def build() -> LabelIndex:
            literals, texts = vocabulary.labels_in(lang), list(vocabulary.literal_texts)
            return LabelIndex.of(literals, [texts[each] for each in literals], vocabulary.literal_kinds[literals])

        if code not in self._indexes:
            self._indexes[code] = cached(LabelIndex, fingerprint(vocabulary.fingerprint, code), build)
        return self._indexes[code]

    @cached_property
    def _by_uri(self) -> dict[str | None, list[int]]:
        vocabulary = self._vocabulary
        table: dict[str | None, list[int]] = {uri: [concept] for concept, uri in enumerate(vocabulary.uris)}
        for row, uri in enumerate(vocabulary.deprecated_uris):
            table[uri] = row_of(vocabulary.replacements, row)[0].tolist()
        return table

    def _is_split(self, concepts: list[int]) -> bool:
        """Whether these concepts share a label because together they replace one deprecated concept."""
        return any(self._by_uri[uri] == concepts for uri in self._vocabulary.deprecated_uris)

    def _labels(self, lang: str) -> dict[str, list[int]]:
        if lang not in self._label_tables:
            texts = list(self._vocabulary.literal_texts)
            table = defaultdict(list)
            for literal in self._vocabulary.labels_in(lang).tolist():
                table[_plain(texts[literal])].append(literal)
            self._label_tables[lang] = dict(table)
        return self._label_tables[lang]
