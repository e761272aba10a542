"""A hash table of integers that is looked up an array at a time, and loads without being rebuilt."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from kvindex.base.arrays import Array, changes, stable_order
from kvindex.base.storage import Stored


@dataclass(frozen=True, eq=False)
class HashIndex(Stored):
    """Several times as fast as a binary search in a large table, which misses the cache at every step."""

    keys: Array  # distinct
    first: Array  # bucket -> its first key, or -1
    following: Array  # key -> the next key in its bucket, or -1

    @classmethod
    def of(cls, keys: Array) -> Self:
        first, following = np.full(2 << len(keys).bit_length(), -1, np.int32), np.full(len(keys), -1, np.int32)
        buckets = _buckets(keys, len(first))
        order = stable_order(buckets)
        opens = changes(buckets[order])
        first[buckets[order[opens]]] = order[opens]
        following[order[:-1][~opens[1:]]] = order[1:][~opens[1:]]
        return cls(keys, first, following)

    def __len__(self) -> int:
        return len(self.keys)

    def positions(self, queries: Array) -> Array:
        """Each query's position in `keys`, or -1."""
        places = self.first.take(_buckets(queries, len(self.first)))
        open_queries = np.flatnonzero(places >= 0)
        while len(open_queries):
            tried = places.take(open_queries)
            wrong = np.flatnonzero(self.keys.take(tried) != queries.take(open_queries))
            open_queries = open_queries.take(wrong)
            places[open_queries] = following = self.following.take(tried.take(wrong))
            open_queries = open_queries.compress(following >= 0)
        return places

    def find(self, queries: Array) -> tuple[Array, Array]:
        """The positions in `queries` that were found, and those in `keys`."""
        places = self.positions(queries)
        found = np.flatnonzero(places >= 0)
        return found, places.take(found)


def number_distinct(keys: Array) -> tuple[Array, Array]:
    """A number from 0 up for each key, equal for equal keys, and the position of one key with each number."""
    example, waiting, keys_left = np.empty(len(keys), np.intp), np.arange(len(keys)), keys
    # The last key written to a bucket stands for its equals. The others go round again.
    while len(waiting):
        table = np.empty(2 << len(waiting).bit_length(), np.int32)
        buckets = _buckets(keys_left, len(table))
        table[buckets] = waiting
        example[waiting] = winners = table.take(buckets)
        waiting = waiting.compress(keys.take(winners) != keys_left)
        keys_left = keys[waiting]
    examples = np.flatnonzero(example == np.arange(len(keys)))
    numbers = np.empty(len(keys), np.intp)
    numbers[examples] = np.arange(len(examples))
    return numbers.take(example), examples


def _buckets(keys: Array, count: int) -> Array:
    spread = keys.astype(np.uint64, copy=False) * np.uint64(0x9E3779B97F4A7C15)
    return (spread >> np.uint64(65 - count.bit_length())).view(np.int64)
