"""Move the weights along the gradient.

Each step is divided by the mean square of that gradient, which stands for the curvature (a natural
gradient). So a pattern that a hundred cells share moves gently, and a rare one quickly.

A weight is its starting value, plus a sum of parameters: one of its own, and some that it shares
with similar features. So a rare feature learns from the common ones that resemble it.
"""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from arena.engine.features import MAX_WEIGHT, PATTERNS, WEIGHT_SCALE, Features
from arena.engine.patterns import PatternWeights
from arena.engine.self_play import GRADIENT_SCALE

Array = NDArray[Any]

MEMORY = 0.99  # how much of the mean square of a gradient lasts from one step to the next
DAMPING = 5.0  # added to that, so that one game cannot throw a rare weight far
NO_PARAMETER = -1
_FOR_THE_MOVER = np.array([[1], [-1]])  # turns what is for X, by the side to move, and back


class Fitter:
    def __init__(self, start: PatternWeights) -> None:
        self._start = start
        self._links = _numbered(list(_ways_to_share(start.features)))
        count = self._links.max() + 1
        self.parameters, self.mean_squares = np.zeros(count), np.zeros(count)
        self.steps = 0

    @property
    def weights(self) -> PatternWeights:
        learned = self.parameters[self._links].sum(axis=0) * _FOR_THE_MOVER
        values = self._start.values + np.rint(learned * WEIGHT_SCALE).astype(np.int64)
        return PatternWeights(self._start.game, values.clip(-MAX_WEIGHT, MAX_WEIGHT))

    def step(self, gradient: Array, rate: float) -> None:
        by_feature = (gradient * _FOR_THE_MOVER / GRADIENT_SCALE).ravel()
        slope = np.bincount(self._links.ravel(), np.tile(by_feature, len(self._links)))
        slope[0] = 0
        self.steps += 1
        self.mean_squares += (1 - MEMORY) * (slope * slope - self.mean_squares)
        curvature = self.mean_squares / (1 - MEMORY**self.steps)
        self.parameters += rate * slope / (curvature + DAMPING)


def _numbered(ways: list[Array]) -> Array:
    """By way of sharing, side to move and feature, its parameter. Parameter 0 stays at zero."""
    links, first = [], 1
    for groups in ways:
        found, numbers = np.unique(groups, return_inverse=True)
        links.append(np.where(groups == NO_PARAMETER, 0, first + numbers.reshape(groups.shape)))
        first += len(found)
    return np.array(links)


def _ways_to_share(features: Features) -> Iterator[Array]:
    """Each gives the same number to the features that share a parameter, by side to move."""
    own = np.minimum(features.mirrors, np.arange(features.count))
    yield np.array([own, own + features.count])
    for kinds in (3, 2):
        # A pattern's highest kinds, in any cell, for the side to move or else the other.
        _, alike = np.unique(np.array(PATTERNS)[:, :kinds], axis=0, return_inverse=True)
        groups = np.full((2, features.count), NO_PARAMETER)
        cells = features.tables(groups)["cells"]
        mover, _, reach, side, pattern = np.indices(cells.shape)
        cells[...] = 4 * alike.ravel()[pattern] + 2 * reach + (mover == side)
        yield groups
