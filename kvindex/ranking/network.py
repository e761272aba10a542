"""The ranker at the heart of the full method: a few small networks, averaged."""

from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import numpy as np

from kvindex.base.arrays import Array
from kvindex.base.storage import Stored

_CHUNK_ROWS = 512
# Features beyond this many standard deviations were never seen in training, and must not dominate.
_FEATURE_LIMIT = 6


@dataclass(frozen=True, eq=False)
class Network(Stored):
    weights: list[Array]
    biases: list[Array]

    def activations(self, inputs: Array) -> list[Array]:
        """The input of each layer, and last the log-odds."""
        layers = [inputs]
        for depth, (weights, biases) in enumerate(zip(self.weights, self.biases, strict=True), 1):
            output = layers[-1] @ weights
            output += biases
            layers.append(np.maximum(output, 0, out=output) if depth < len(self.weights) else output)
        return layers

    def rewired(self, inputs: list[int]) -> "Network":
        """With these of its inputs, in this order. -1 adds one that it ignores."""
        return Network([np.pad(self.weights[0], ((0, 1), (0, 0)))[inputs], *self.weights[1:]], self.biases)

    def gradient(self, inputs: Array) -> Array:
        """How the log-odds change with each input."""
        layers = self.activations(inputs)
        gradient = np.ones_like(layers[-1])
        for depth in reversed(range(len(self.weights))):
            gradient = (gradient @ self.weights[depth].mT) * (layers[depth] > 0 if depth else 1)
        return gradient


@dataclass(frozen=True, eq=False)
class NetworkRanker(Stored):
    features: list[str]
    mean: Array
    scale: Array
    networks: list[Network]

    def log_odds(self, table: Array, offsets: Array | None = None) -> Array:
        inputs, each = self.standardised(table), np.zeros((len(self.networks), len(table), 1), np.float32)
        # A product rounds a row by its place, so each document has its own: batches must not change scores.
        bounds = range(0, len(table) + _CHUNK_ROWS, _CHUNK_ROWS) if offsets is None else offsets.tolist()
        for start, end in pairwise(bounds):
            each[:, start:end] = self._stacked.activations(inputs[start:end])[-1]
        return np.asarray(sum(each[:, :, 0]) / len(each))

    def contributions(self, table: Array, reference: Array) -> Array:
        """How far each feature moves each row's log-odds from the reference's (integrated gradients)."""
        inputs, origin = self.standardised(table), self.standardised(reference)
        path = [origin + step * (inputs - origin) for step in (0.125, 0.375, 0.625, 0.875)]
        return np.asarray(np.mean([self._stacked.gradient(point) for point in path], axis=(0, 1)) * (inputs - origin))

    @cached_property
    def _stacked(self) -> Network:
        """All the networks as one, whose arrays have a leading axis."""
        weights = [np.stack(layer) for layer in zip(*(each.weights for each in self.networks), strict=True)]
        biases = [np.stack(layer)[:, None] for layer in zip(*(each.biases for each in self.networks), strict=True)]
        return Network(weights, biases)

    def standardised(self, table: Array) -> Array:
        inputs = np.subtract(table, self.mean, order="C")
        inputs *= self.scale
        return np.clip(inputs, -_FEATURE_LIMIT, _FEATURE_LIMIT, out=inputs)
