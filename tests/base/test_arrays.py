import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from kvindex.base.arrays import descending_order, find, offsets_of, owners, sparse, stable_order, top_per_row
from kvindex.base.hash_index import HashIndex, number_distinct
from kvindex.matching.pairs import Pairs

entries = st.lists(st.tuples(st.integers(0, 3), st.integers(0, 7), st.integers(1, 50)))
keys = st.lists(st.integers(0, 2**64 - 1) | st.integers(0, 40))


def both_forms(triples):
    dense = np.zeros((4, 8))
    for row, column, value in triples:
        dense[row, column] += value
    return sparse(*np.array(triples, int).reshape(-1, 3).T, (4, 8)), dense


@given(entries, st.integers(1, 8))
def test_sparse_rows_agree_with_dense_ones(triples, count):
    matrix, dense = both_forms(triples)
    assert np.array_equal(matrix.toarray(), dense)
    top = top_per_row(matrix, count).toarray()
    assert np.array_equal(np.sort(top)[:, -count:], np.sort(dense)[:, -count:])
    assert np.count_nonzero(top, axis=1).max() <= count


@given(entries, entries)
def test_pairs_read_their_values(wanted, triples):
    pairs, (matrix, dense) = Pairs.union([both_forms(wanted)[0]], (4, 8)), both_forms(triples)
    assert pairs.values_in(matrix).tolist() == [dense[pair] for pair in sorted({each[:2] for each in wanted})]


@given(st.lists(st.integers(0, 2**62) | st.integers(0, 5)))
def test_stable_order(values):
    assert stable_order(np.array(values, np.int64)).tolist() == sorted(range(len(values)), key=values.__getitem__)


@given(st.lists(st.tuples(st.integers(0, 3), st.floats(allow_nan=False, width=32))))
def test_descending_order(pairs):
    order = descending_order(np.array([each[0] for each in pairs], int), np.array([each[1] for each in pairs]))
    assert [pairs[index] for index in order] == sorted(pairs, key=lambda each: (each[0], -each[1]))


@given(keys, keys)
def test_the_hash_index_agrees_with_a_dictionary(stored, others):
    positions = {key: position for position, key in enumerate(set(stored))}
    found = HashIndex.of(np.array(list(positions), np.uint64)).positions(np.array(stored + others, np.uint64))
    assert found.tolist() == [positions.get(key, -1) for key in stored + others]


def test_equal_values_get_equal_ranks():
    closeness = Pairs(np.array([0, 1, 2, 3, 8]), (2, 8)).closeness_to_top(np.array([2.0, 5, 2, 0, 2]))
    assert closeness == pytest.approx([1 - np.log(2.5) / 6, 1, 1 - np.log(2.5) / 6, 0, 1])


@given(keys)
def test_equal_keys_get_equal_numbers(values):
    numbers, examples = number_distinct(np.array(values, np.uint64))
    assert [values[examples[number]] for number in numbers] == values
    assert len(examples) == len(set(values))


@pytest.mark.parametrize(("runs", "longest"), [(5, 4), (500, 4), (500, 40), (500, 1)])
def test_owners_of_short_and_long_runs(runs, longest):
    lengths = np.random.default_rng(0).integers(longest, size=runs)
    assert owners(offsets_of(lengths)).tolist() == [run for run in range(runs) for _ in range(lengths[run])]


@pytest.mark.parametrize("count", [10, 5000])
@pytest.mark.parametrize("base", [0, 2**64 - 10_000])
def test_find_agrees_with_a_dictionary(count, base):
    stored, queries = np.random.default_rng(0).integers(10_000, size=(2, count)).astype(np.uint64) + np.uint64(base)
    table = np.unique(stored[:100])
    places = {key: place for place, key in enumerate(table.tolist())}
    expected = [(at, places[key]) for at, key in enumerate([*queries.tolist(), *stored.tolist()]) if key in places]
    assert list(zip(*find(table, np.append(queries, stored)), strict=True)) == expected
