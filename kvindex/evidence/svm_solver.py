"""Trains thousands of sparse one-against-the-rest SVMs in seconds.

The solver is dual coordinate descent on the squared hinge loss (Hsieh et al., 2008), with an L1 penalty beside the L2
one so that most weights are zero. LIBLINEAR would pass over every record for every subject. Here a subject starts
from its own records and adds only those others that its weights score high, which an inverted index finds.

Only training on a large corpus imports this module, and with it Numba.
"""

import numpy as np
from numba import njit

from kvindex.base.arrays import (
    Array,
    Sparse,
    column_means,
    distinct,
    members,
    offsets_of,
    row_of,
    sparse_rows,
    top_per_row,
)
from kvindex.base.progress import Progress

# A subject's number of records, with the cost of an error and the L1 penalty that serve best at that number.
_RECORDS, _COSTS, _L1_PENALTIES = np.log([5, 100, 600, 5000]), [6, 3, 1.5, 0.8], [1.2, 1.2, 1.2, 1]
_BIAS_STEP = 0.3
_ROUNDS = 6
_MIN_RECORDS = 2
# A weight that moves a typical score by less than this costs more time in indexing than it is worth.
_MIN_EFFECT = 0.012

_Rows = tuple[Array, Array, Array]  # offsets, columns, values


def solve(vectors: Sparse, subjects: Sparse, progress: Progress) -> tuple[Sparse, Array]:
    """(terms × concepts weights, each concept's bias) from records × terms and records × concepts."""
    solver, by_concept = _Solver(vectors), subjects.T.tocsr()
    biases = np.full(subjects.shape[1], -1, np.float32)
    terms, weights = [np.zeros(0, np.uint32)] * len(biases), [np.zeros(0, np.float32)] * len(biases)
    concepts = np.flatnonzero(np.diff(by_concept.indptr) >= _MIN_RECORDS).tolist()
    for done, concept in enumerate(concepts):
        if done % 100 == 0:
            progress(f"Learning each subject's words from {vectors.shape[0]:,} records", done, len(concepts))
        terms[concept], weights[concept], biases[concept] = solver.solve(row_of(by_concept, concept)[0].astype(int))
    offsets = offsets_of([len(each) for each in terms])
    return sparse_rows(offsets, np.concatenate(terms), np.concatenate(weights), vectors.shape[1]).T.tocsr(), biases


class _Solver:
    def __init__(self, vectors: Sparse) -> None:
        self._vectors, self._by_record = vectors, _rows(vectors)
        self._by_term = _rows(top_per_row(vectors, 100).T.tocsr())
        self._typical_values = column_means(vectors)
        # Each term's sum over the records, weighted by their signed duals. Its weight is this, less the L1 penalty.
        self._sums = np.zeros(vectors.shape[1], np.float32)
        self._random = np.random.default_rng(0)

    def solve(self, positives: Array) -> tuple[Array, Array, float]:
        """One subject's terms, weights and bias."""
        signs, duals = np.zeros((2, self._vectors.shape[0]), np.float32)
        signs[positives] = 1
        own_terms = distinct(self._vectors.indices[members(self._vectors.indptr, positives)[1]])

        cost, penalty = (np.float32(np.interp(np.log(len(positives)), _RECORDS, at)) for at in (_COSTS, _L1_PENALTIES))

        def descend(records: Array, bias: float) -> float:
            order = self._random.permutation(records)
            return _descend(self._by_record, order, signs, duals, self._sums, bias, cost, penalty)

        tried, bias = positives, descend(positives, -1.0)
        for _ in range(_ROUNDS):
            probes = own_terms[_largest(self._sums[own_terms], 50 + len(positives) // 4)]
            others, scores = _score_others(self._by_term, probes, self._sums, signs)
            suspects = others[_largest(scores, 60 + 3 * len(positives) // 2)]
            signs[suspects] = -1
            bias = descend(np.append(tried[(duals[tried] > 0) | (signs[tried] > 0)], suspects), bias)
            tried = np.append(tried, suspects)
            bias = descend(tried[duals[tried] > 0], bias)
        bias = descend(tried, bias)
        bias = descend(tried[duals[tried] > 0], bias)
        terms, weights = _weights(self._by_record, tried[duals[tried] > 0], self._sums, penalty)
        self._sums.fill(0)
        # Common subjects are few, and depend on many small weights.
        kept = np.abs(weights) * self._typical_values[terms] >= _MIN_EFFECT * (1 if len(positives) < 300 else 0.2)
        return terms[kept], weights[kept], bias


def _rows(matrix: Sparse) -> _Rows:
    # Unsigned indices spare Numba a check for negative ones.
    return matrix.indptr.view(np.uint32), matrix.indices.view(np.uint32), matrix.data


def _largest(values: Array, count: int) -> Array:
    return values.argpartition(-count)[-count:] if len(values) > count else np.arange(len(values))


@njit(fastmath=True)
def _weight(total: np.float32, penalty: np.float32) -> np.float32:
    return total - min(max(total, -penalty), penalty)


@njit(fastmath=True)
def _descend(
    by_record: _Rows,
    records: Array,
    signs: Array,
    duals: Array,
    sums: Array,
    bias: float,
    cost: np.float32,
    penalty: np.float32,
) -> float:
    """One pass over the records, which have unit length. Updates `duals` and `sums`, and returns the bias."""
    offsets, terms, values = by_record
    for record in records:
        score = np.float32(bias)
        for entry in range(offsets[record], offsets[record + 1]):
            score += _weight(sums[terms[entry]], penalty) * values[entry]
        gradient = signs[record] * score - 1 + duals[record] / (2 * cost)
        change = max(-gradient / (1 + _BIAS_STEP + 1 / (2 * cost)), -duals[record])
        if abs(change) > 1e-3:
            duals[record] += change
            step = np.float32(change * signs[record])
            bias += float(step) * _BIAS_STEP
            for entry in range(offsets[record], offsets[record + 1]):
                sums[terms[entry]] += step * values[entry]
    return bias


@njit()
def _score_others(by_term: _Rows, probes: Array, sums: Array, signs: Array) -> tuple[Array, Array]:
    """The records not yet tried that have any of the probe terms, and their scores on those terms."""
    offsets, records, values = by_term
    scores = np.zeros(len(signs), np.float32)
    for term in probes:
        for entry in range(offsets[term], offsets[term + 1]):
            scores[records[entry]] += sums[term] * values[entry]
    others, count = np.empty(len(signs), np.int64), 0
    for record in range(len(signs)):
        others[count], scores[count] = record, scores[record]
        count += (scores[count] > 0) & (signs[record] == 0)
    return others[:count], scores[:count]


@njit()
def _weights(by_record: _Rows, records: Array, sums: Array, penalty: np.float32) -> tuple[Array, Array]:
    """The records' terms that have a weight, and those weights. Clears their sums, so that each is taken once."""
    offsets, terms, _ = by_record
    kept, weights, count = np.empty(len(sums), np.uint32), np.empty(len(sums), np.float32), 0
    for record in records:
        for entry in range(offsets[record], offsets[record + 1]):
            if abs(sums[terms[entry]]) > penalty:
                kept[count], weights[count] = terms[entry], _weight(sums[terms[entry]], penalty)
                sums[terms[entry]] = 0
                count += 1
    return kept[:count], weights[:count]
