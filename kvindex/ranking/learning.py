"""Training the networks: from nothing for the shipped defaults, and from those for every user's corpus."""

from dataclasses import dataclass, replace
from functools import cache
from typing import NamedTuple

import numpy as np

from kvindex.base import storage
from kvindex.base.arrays import Array
from kvindex.base.resources import shipped
from kvindex.ranking.blend import Blend
from kvindex.ranking.examples import Examples
from kvindex.ranking.network import Network, NetworkRanker
from kvindex.ranking.ranker import probabilities
from kvindex.ranking.trees import TreeRanker

DEFAULTS_FILE = shipped("vocabularies/default.ranker")
NETWORKS = 6
HIDDEN_UNITS = (64, 32)
# With this many records, what they teach counts as much as the default.
_EQUAL_RECORDS, _EQUAL_RECORDS_WITH_STARTER = 15, 100
_ENOUGH_ROWS = 800_000  # A network gains no more after seeing this many.
_MIN_TREE_RECORDS, _TREE_SHARE = 100, 0.35


class _Schedule(NamedTuple):
    rate: float
    penalty: float
    passes: int


_FROM_NOTHING = _Schedule(rate=3e-3, penalty=0.1, passes=10)
_ADAPTING = _Schedule(rate=3e-3, penalty=0.25, passes=12)


@dataclass(frozen=True, eq=False)
class Defaults(storage.Stored):
    untrained: NetworkRanker  # on the features that need no corpus
    screen: NetworkRanker  # on those of the first pass
    start: NetworkRanker  # on all; training goes on from here


@cache
def defaults() -> Defaults:
    return storage.load(Defaults, DEFAULTS_FILE, "Install kvindex again.")


def learn(examples: Examples, networks: int = NETWORKS, units: tuple[int, ...] = HIDDEN_UNITS) -> NetworkRanker:
    """From nothing."""
    blank = NetworkRanker(examples.features, *_standardisation(examples.table), [])
    inputs, chances = blank.standardised(examples.table), np.full(len(examples.table), 0.2)
    learned = [_train(units, inputs, examples, chances, _FROM_NOTHING, seed) for seed in range(networks)]
    return replace(blank, networks=learned)


def adapt(examples: Examples, starter: NetworkRanker | None = None) -> Blend:
    """The ranker for a corpus. The fewer its records, the more say the starter's ranker has, or the untrained one."""
    records, members = len(examples.subject_counts), list[tuple[NetworkRanker | TreeRanker, float]]()
    trust, own = records / (records + _EQUAL_RECORDS), go_on(defaults().start, examples)
    if starter:
        share = 1 - 0.5 * records / (records + _EQUAL_RECORDS_WITH_STARTER)
        members += [(own, 1 - share), (go_on(starter, examples), share)]
    else:
        members += [(own, trust), (defaults().untrained, 1 - trust)] if trust < 0.9 else [(own, 1)]
    if records >= _MIN_TREE_RECORDS and 0 < examples.assigned.mean() < 1:
        share = _TREE_SHARE * records / (records + _MIN_TREE_RECORDS)
        members = [(member, weight * (1 - share)) for member, weight in members]
        members.append((TreeRanker.fit(examples, _chances(own, examples)), share))
    return Blend([member for member, _ in members], [weight for _, weight in members])


def go_on(start: NetworkRanker, examples: Examples) -> NetworkRanker:
    """Go on training. The fewer the records, the smaller the steps."""
    ranker, records = _widened(start, examples), len(examples.subject_counts)
    if not examples.assigned.any():
        return ranker
    inputs, chances = ranker.standardised(examples.table), _chances(ranker, examples)
    schedule = _ADAPTING._replace(rate=_ADAPTING.rate * records / (records + _EQUAL_RECORDS))
    schedule = schedule._replace(passes=int(np.clip(_ENOUGH_ROWS / chances.sum(), 6, schedule.passes)))
    networks = [_train(each, inputs, examples, chances, schedule, seed) for seed, each in enumerate(ranker.networks)]
    return replace(ranker, networks=networks)


def _chances(ranker: NetworkRanker, examples: Examples) -> Array:
    """Candidates that are plainly wrong teach little, so most of them sit each pass out."""
    return np.asarray(np.clip(20 * probabilities(ranker.log_odds(examples.table)), 0.05, 1))


def _widened(ranker: NetworkRanker, examples: Examples) -> NetworkRanker:
    """The same function of the examples' features. It ignores those that are new to it."""
    inputs = [ranker.features.index(name) if name in ranker.features else -1 for name in examples.features]
    mean, scale = _standardisation(examples.table[:: len(examples.table) // 50_000 + 1])
    known = np.array(inputs) >= 0
    mean, scale = np.where(known, ranker.mean[inputs], mean), np.where(known, ranker.scale[inputs], scale)
    # A new feature that never varied has taught nothing, and must count for nothing if it varies later.
    scale *= known | (examples.table.min(axis=0, initial=np.inf) < examples.table.max(axis=0, initial=-np.inf))
    return NetworkRanker(examples.features, mean, scale, [network.rewired(inputs) for network in ranker.networks])


def _standardisation(table: Array) -> tuple[Array, Array]:
    mean, deviation = table.mean(axis=0, dtype=np.float64), table.std(axis=0, dtype=np.float64)
    return mean.astype(np.float32), (1 / (deviation + 0.05)).astype(np.float32)


def _train(
    start: Network | tuple[int, ...], inputs: Array, examples: Examples, chances: Array, schedule: _Schedule, seed: int
) -> Network:
    """`start` is a network, or the sizes of a new one's hidden layers."""
    from sklearn.neural_network import MLPClassifier

    units = tuple(map(len, start.biases[:-1])) if isinstance(start, Network) else start
    learner = MLPClassifier(
        units, alpha=schedule.penalty, batch_size=1, learning_rate_init=schedule.rate, shuffle=False, random_state=seed
    )
    # A first step makes scikit-learn set up its weights, which we can then replace.
    learner.partial_fit(inputs[:1], [0], classes=[0, 1])
    if isinstance(start, Network):
        for own, given in zip(learner.coefs_ + learner.intercepts_, start.weights + start.biases, strict=True):
            own[:] = given
    random, snapshots = np.random.default_rng(seed), []
    for _ in range(schedule.passes):
        rows, labels, weights = examples.sample(chances, random)
        learner.batch_size = min(512, len(rows))
        order = random.permutation(len(rows))  # scikit-learn's own shuffling is slow.
        learner.partial_fit(inputs.take(rows[order], axis=0), labels[order], sample_weight=weights[order])
        snapshots.append([each.copy() for each in learner.coefs_ + learner.intercepts_])
    # The mean of the later passes is steadier than the last one alone.
    means = [np.mean(versions, axis=0) for versions in zip(*snapshots[schedule.passes // 3 :], strict=True)]
    return Network(means[: len(learner.coefs_)], means[len(learner.coefs_) :])
