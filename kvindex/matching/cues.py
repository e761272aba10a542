"""The words that negate or hedge what stands near them. Each language has a file in `vocabularies/cues`."""

import re
import tomllib
from dataclasses import dataclass
from enum import IntEnum
from itertools import product

import numpy as np

from kvindex.base.arrays import Array, expand
from kvindex.base.resources import shipped
from kvindex.matching.phrase_table import PhraseTable
from kvindex.text.languages import Language
from kvindex.text.tokens import Tokens


class Role(IntEnum):
    """What a phrase does. In lower case, these are the keys of a file of cues."""

    NONE = 0
    NEGATES_FOLLOWING = 1
    LACKS_FOLLOWING = 2
    NEGATES_NEXT_WORD = 3
    NEGATES_PRECEDING = 4
    NEGATES_FIELD = 5
    HEDGES_FOLLOWING = 6
    HEDGES_PRECEDING = 7
    NEW_PHRASE = 8
    PASSES = 9
    OR = 10
    AND = 11
    ENDS = 12
    TAKES_THE_CUE = 13
    NEW_CLAUSE = 14


@dataclass(frozen=True, eq=False)
class Cues:
    table: PhraseTable
    roles: Array  # for each of the table's keys

    def find(self, tokens: Tokens) -> tuple[Array, Array, Array]:
        """(first token, end token, role), in order."""
        start, end, entry = self.table.find_apart(tokens)
        return start, end, self.roles[entry]

    def negating(self, tokens: Tokens) -> Array:
        """The tokens that are part of a cue of negation."""
        start, end, role = self.find(tokens)
        chosen = (role >= Role.NEGATES_FOLLOWING) & (role <= Role.NEGATES_FIELD)
        return expand(start[chosen], end[chosen])[1]


_loaded: dict[str, Cues | None] = {}


def cues_of(language: Language) -> Cues | None:
    if language.code not in _loaded:
        path = shipped(f"vocabularies/cues/{language.code}.toml")
        _loaded[language.code] = _compile(path.read_text(encoding="utf-8"), language) if path.exists() else None
    return _loaded[language.code]


def _compile(text: str, language: Language) -> Cues:
    listed = [
        (phrase, Role[name.upper()])
        for name, entries in tomllib.loads(text).items()
        for entry in entries
        for phrase in _spelled_out(entry)
    ]
    table = PhraseTable.of([phrase for phrase, _ in listed], language, stemmed=False)
    roles = np.zeros(len(table.keys), np.uint8)
    roles[table.entries] = [role for _, role in listed]
    return Cues(table, roles)


def _spelled_out(entry: str) -> list[str]:
    """The entry "{is was} absent" stands for two phrases."""
    choices = [part.strip("{}").split() for part in re.findall(r"\{[^}]*\}|[^\s{]+", entry)]
    return [" ".join(words) for words in product(*choices)]
