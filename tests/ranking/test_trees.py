import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.ensemble import HistGradientBoostingClassifier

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
