"""The places where a batch's texts name concepts."""

from dataclasses import dataclass, fields
from typing import Self

import numpy as np

from kvindex.base.arrays import Array


@dataclass(frozen=True, eq=False)
class Mentions:
    """Arrays with one item for each mention."""

    start: Array  # the first token
    end: Array  # one past the last token
    concept: Array
    length: Array  # how many words of the label matched
    exact: Array  # the label's words, not just its stems
    verbatim: Array  # and in the same number and spelling
    in_order: Array  # begins with the label's first word
    preferred: Array
    unqualified: Array
    covered: Array  # lies inside a longer mention
    senses: Array  # how many concepts the same words name
    outmatched: Array  # unqualified, where the same words are another concept's whole label
    abbreviated: Array

    def __len__(self) -> int:
        return len(self.start)

    def __getitem__(self, chosen: Array) -> Self:
        places = np.flatnonzero(chosen) if chosen.dtype == bool else chosen
        return type(self)(*(getattr(self, field.name).take(places) for field in fields(self)))

    def __add__(self, other: Self) -> Self:
        names = [field.name for field in fields(self)]
        return type(self)(*(np.concatenate([getattr(self, name), getattr(other, name)]) for name in names))
