"""A weighted mean of rankers, each of which reads its own features."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from kvindex.base.arrays import Array
from kvindex.base.storage import Stored
from kvindex.ranking.network import NetworkRanker
from kvindex.ranking.trees import TreeRanker


@dataclass(frozen=True, eq=False)
class Blend(Stored):
    members: list[NetworkRanker | TreeRanker]
    weights: list[float]  # they add up to 1

    @cached_property
    def features(self) -> list[str]:
        return list(dict.fromkeys(name for member in self.members for name in member.features))

    def log_odds(self, table: Array, offsets: Array | None = None) -> Array:
        total = np.zeros(len(table), np.float32)
        for member, weight, own in zip(self.members, self.weights, self._columns, strict=True):
            total += weight * member.log_odds(table.T[own].T, offsets)
        return total

    def contributions(self, table: Array, reference: Array) -> Array:
        """Trees have no gradient, so the networks speak for all."""
        total, share = np.zeros(table.shape, np.float32), 0.0
        for member, weight, own in zip(self.members, self.weights, self._columns, strict=True):
            if isinstance(member, NetworkRanker):
                total[:, own] += weight * member.contributions(table[:, own], reference[:, own])
                share += weight
        return total / share

    @cached_property
    def _columns(self) -> list[Array]:
        return [np.array([self.features.index(name) for name in member.features]) for member in self.members]
