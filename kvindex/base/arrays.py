"""Whole-array building blocks: hashing, ragged ranges, sorted look-ups and sparse rows."""

from collections.abc import Sequence
from functools import cache
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

Array: TypeAlias = NDArray[Any]
Sparse: TypeAlias = csr_array


@cache
def reuse_freed_memory() -> None:
    """Saves a tenth of the time of batch after batch, which otherwise goes on fetching the same pages again.

    glibc hands freed memory back to the system above a limit, which it raises on seeing a large block freed.
    """
    np.empty(31 << 20, np.uint8)


def mix(values: Array) -> Array:
    """Scramble integers into 64-bit hashes (the SplitMix64 finaliser). Stored models depend on these constants."""
    mixed = values.astype(np.uint64) + np.uint64(0x9E3779B97F4A7C15)
    for shift, factor in ((30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB)):
        mixed ^= mixed >> np.uint64(shift)
        mixed *= np.uint64(factor)
    mixed ^= mixed >> np.uint64(31)
    return mixed


def offsets_of(lengths: Array | Sequence[int]) -> Array:
    """Where consecutive runs of these lengths begin, and where the last ends: [2, 3] gives [0, 2, 5]."""
    offsets = np.zeros(len(lengths) + 1, np.int64)
    offsets[1:] = lengths
    offsets.cumsum(out=offsets)
    return offsets


def owners(offsets: Array) -> Array:
    """The run that each item belongs to: [0, 2, 5] gives [0, 0, 1, 1, 1]."""
    runs, items = len(offsets) - 1, offsets[-1]
    # `repeat` is the faster only for long runs.
    if runs < max(items // 8, 100):
        return np.arange(runs).repeat(offsets[1:] - offsets[:-1])
    return np.bincount(offsets[1:-1], minlength=items + 1)[:items].cumsum()


def expand(starts: Array, ends: Array) -> tuple[Array, Array]:
    """All the numbers in each range [start, end), as (which range, number)."""
    offsets = offsets_of(ends - starts)
    owner = owners(offsets)
    return owner, np.arange(offsets[-1]) + (starts - offsets[:-1]).take(owner)


def members(offsets: Array, runs: Array) -> tuple[Array, Array]:
    """The items of the chosen runs, as (position in `runs`, item)."""
    return expand(offsets.take(runs), offsets[1:].take(runs))


def changes(values: Array) -> Array:
    """True for the first of each run of equal values."""
    changed = np.empty(len(values), bool)
    changed[:1] = True
    np.not_equal(values[1:], values[:-1], out=changed[1:])
    return changed


def run_offsets(values: Array) -> Array:
    """Where each run of equal values begins, and where the last ends."""
    return np.concatenate([changes(values).nonzero()[0], [len(values)]])


def stable_order(keys: Array) -> Array:
    """A stable argsort of non-negative integers."""
    position_bits = len(keys).bit_length()
    if int(keys.max(initial=0)).bit_length() + position_bits > 63:
        return np.argsort(keys, kind="stable")
    # A plain sort is several times as fast as an argsort, so each position rides in its key's low bits.
    packed = (keys.astype(np.int64) << position_bits) | np.arange(len(keys))
    packed.sort()
    return packed & ((1 << position_bits) - 1)


def distinct(keys: Array) -> Array:
    """The distinct values, sorted. Several times as fast as `np.unique`, which hashes them first."""
    ordered = np.sort(keys)
    return ordered.compress(changes(ordered))


def find(table: Array, keys: Array) -> tuple[Array, Array]:
    """Look keys up in a sorted table. Returns the positions in `keys` that were found, and those in `table`."""
    if not len(table):
        return np.zeros(0, np.int64), np.zeros(0, np.int64)
    likely = _sift(table, keys)
    places = table.searchsorted(keys := keys[likely])
    found = np.flatnonzero(table.take(places, mode="clip") == keys)
    return likely[found], places[found]


def _sift(table: Array, keys: Array) -> Array:
    """The positions of the keys that end in the same bits as one in the table. Only those need a binary search."""
    if len(keys) < max(len(table) // 8, 500):
        return np.arange(len(keys))
    mask = (8 << len(table).bit_length()) - 1
    endings = np.zeros(mask + 1, bool)
    endings[table.astype(np.intp, copy=False) & mask] = True
    return np.flatnonzero(endings.take(keys.astype(np.intp, copy=False) & mask))


def sparse_rows(offsets: Array, columns: Array, values: Array, width: int) -> Sparse:
    """A matrix from its rows' entries. All ours have these types, because SciPy copies operands that differ."""
    parts = (np.asarray(values, np.float32), np.asarray(columns, np.int32), np.asarray(offsets, np.int32))
    return csr_array(parts, shape=(len(offsets) - 1, width))


def sparse(rows: Array, columns: Array, values: Array | float, shape: tuple[int, int]) -> Sparse:
    """A matrix from entries in any order. Repeated entries add up."""
    keys = rows.astype(np.int64) * shape[1] + columns
    order = stable_order(keys)
    firsts = np.flatnonzero(changes(keys.take(order)))
    sums = np.add.reduceat(np.broadcast_to(np.asarray(values, np.float32), keys.shape).take(order), firsts)
    kept = order.take(firsts)
    return sparse_rows(rows.take(kept).searchsorted(np.arange(shape[0] + 1)), columns.take(kept), sums, shape[1])


def with_values(matrix: Sparse, values: Array | float) -> Sparse:
    """The same entries with other values."""
    return sparse_rows(matrix.indptr, matrix.indices, np.full(matrix.nnz, values, np.float32), matrix.shape[1])


def keep_entries(matrix: Sparse, entries: Array) -> Sparse:
    """The matrix with only the entries at these positions, which must be in row order."""
    offsets = np.searchsorted(entries, matrix.indptr)
    return sparse_rows(offsets, matrix.indices.take(entries), matrix.data.take(entries), matrix.shape[1])


def top_per_row(matrix: Sparse, count: int) -> Sparse:
    """The `count` largest entries of each row."""
    long_rows = np.flatnonzero(np.diff(matrix.indptr) > count)
    if not len(long_rows):
        return matrix
    kept = np.ones(matrix.nnz, bool)
    for start, end in zip(matrix.indptr[long_rows].tolist(), matrix.indptr[long_rows + 1].tolist(), strict=True):
        kept[start:end] = False
        kept[start + matrix.data[start:end].argpartition(-count)[-count:]] = True
    return keep_entries(matrix, np.flatnonzero(kept))


def row_of(matrix: Sparse, row: int) -> tuple[Array, Array]:
    """One row's columns and values."""
    span = slice(matrix.indptr[row], matrix.indptr[row + 1])
    return matrix.indices[span], matrix.data[span]


def descending_order(groups: Array, values: Array) -> Array:
    """The order that sorts by group, and within each group from the largest value down."""
    bits = np.asarray(values, np.float32).view(np.int32).astype(np.int64)
    falling = np.where(bits < 0, bits + (1 << 32), (1 << 31) - 1 - bits)
    return stable_order((groups.astype(np.int64) << 32) | falling)


def column_means(matrix: Sparse) -> Array:
    """The mean of each column's entries, or 0 if it has none."""
    return np.asarray(matrix.sum(axis=0) / np.bincount(matrix.indices, minlength=matrix.shape[1]).clip(1))
