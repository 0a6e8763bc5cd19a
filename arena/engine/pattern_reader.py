"""Ask the kernel for the patterns of a position."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from arena.engine.functions import FOLLOW
from arena.engine.patterns import KeptPatterns, PatternWeights
from arena.engine.watch import Watch
from arena.engine.workspace import Workspace


class Reading(NamedTuple):
    patterns: NDArray[Any]  # their numbers, by side and cell. A marked cell has 0.
    score: int  # for the side to move


class PatternReader:
    """It goes from each position to the next by taking moves back and making them."""

    def __init__(self, weights: PatternWeights) -> None:
        self._game = game = weights.game
        self._workspace, self._kept = Workspace(game, Watch()), KeptPatterns(game, weights)

    def read(self, moves: Sequence[int]) -> Reading:
        self._workspace.set_up(self._game.position(), moves)
        score = self._workspace.call(FOLLOW, self._kept.records.view(np.uint8))
        return Reading(self._kept.records["patterns"][0, :, : self._game.size].copy(), score)
