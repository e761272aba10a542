import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.ensemble import HistGradientBoostingClassifier

from kvindex.ranking.examples import Examples
from kvindex.ranking.trees import DEPTH, TreeRanker


@settings(max_examples=15)
@given(seed=st.integers(0, 999), rows=st.sampled_from([30, 200, 1500]), leaves=st.sampled_from([2, 5, 16]))
def test_the_trees_score_as_scikit_learn_does(seed, rows, leaves):
    random = np.random.default_rng(seed)
    table = random.integers(0, 9, (rows, 4)).astype(np.float32) / 7
    labels = np.append([0, 1], table[2:, 0] * table[2:, 1] + random.random(rows - 2) > 0.8)
    learner = HistGradientBoostingClassifier(max_iter=8, max_depth=DEPTH, max_leaf_nodes=leaves).fit(table, labels)
    ranker = TreeRanker.of(learner, list("abcd"))
    assert ranker.log_odds(table) == pytest.approx(learner.decision_function(table), abs=1e-4)
    assert len(ranker.log_odds(table[:0])) == 0


def test_thresholds_are_in_the_features_own_units():
    table = np.random.default_rng(0).lognormal(size=(4000, 1)).astype(np.float32)
    assigned = (table[:, 0] > 2).astype(np.float32)
    ranker = TreeRanker.fit(Examples(["a"], table, assigned, np.arange(4000), np.ones(4000)), np.full(4000, 0.5))
    assert np.sign(ranker.log_odds(np.array([[0], [1.8], [2.2], [99]], np.float32))).tolist() == [-1, -1, 1, 1]
