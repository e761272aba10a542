"""The words and concepts of a set of patterns, compiled so that one pass over a batch finds them all."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Self

import numpy as np

from kvindex.base.arrays import Array, Sparse, sparse
from kvindex.matching.cues import cues_of
from kvindex.matching.phrase_table import PhraseTable
from kvindex.patterns.allowance import Allowance
from kvindex.patterns.syntax import ConceptName, Node, Terms, Words, walk
from kvindex.text.languages import Language
from kvindex.text.tokens import tokenize


@dataclass(frozen=True, eq=False)
class Dictionary:
    numbers: dict[Terms, int]
    tables: list[tuple[PhraseTable, Sparse]]  # each with its entries × the nodes that have them
    concepts: Sparse | None  # concepts × nodes
    negating: frozenset[Node]  # the patterns that spell out a cue of negation
    stems: Array  # sorted

    @classmethod
    def of(
        cls,
        roots: Iterable[Node | None],
        language: Language,
        concepts: Mapping[ConceptName, frozenset[int]],
        concept_count: int,
        allowance: Allowance,
    ) -> Self:
        nodes = list(walk(roots))
        numbers = {node: number for number, node in enumerate(each for each in nodes if isinstance(each, Terms))}
        listed = [(terminal, number) for node, number in numbers.items() for terminal in node.terminals]
        words = [(terminal, number) for terminal, number in listed if isinstance(terminal, Words)]
        tokens = tokenize([each.text for each, _ in words], language)
        tables = []
        for exact in (False, True):
            worded = zip(words, np.diff(tokens.offsets).tolist(), strict=True)
            if own := [(each.text, number) for (each, number), length in worded if length and each.exact == exact]:
                table = PhraseTable.of([text for text, _ in own], language, stemmed=not exact)
                columns = np.array([number for _, number in own])
                tables.append((table, sparse(table.entries, columns, 1, (len(table.keys), len(numbers)))))

        named = [(concepts[terminal], number) for terminal, number in listed if isinstance(terminal, ConceptName)]
        allowance.hold(sum(len(each) for each, _ in named))
        rows = np.array([concept for each, _ in named for concept in each], np.int64)
        columns = np.repeat(np.array([number for _, number in named], np.int64), [len(each) for each, _ in named])
        by_concept = sparse(rows, columns, 1, (concept_count, len(numbers))) if named else None

        negating = set[Node]()
        if cues := cues_of(language):
            with_cue = {words[each][1] for each in tokens.owner[cues.negating(tokens)].tolist()}
            negating = {node for node, number in numbers.items() if number in with_cue}
            for node in sorted(nodes, key=lambda node: node.depth):
                if not negating.isdisjoint(node.children):
                    negating.add(node)
        return cls(numbers, tables, by_concept, frozenset(negating), np.unique(tokens.words.stem))
