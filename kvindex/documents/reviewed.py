"""A term that a person chose. Writers take it in the place of a suggestion."""

from dataclasses import dataclass
from typing import NamedTuple

from kvindex.documents.suggestion import Suggestion


@dataclass(frozen=True, slots=True, kw_only=True)
class Reviewed(Suggestion):
    subheadings: tuple[str, ...] = ()
    major: bool = False


class Additions(NamedTuple):
    subheadings: tuple[str, ...] = ()
    major: bool = False
    reviewed: bool = False


_NONE = Additions()


def additions(term: Suggestion) -> Additions:
    return Additions(term.subheadings, term.major, True) if isinstance(term, Reviewed) else _NONE
