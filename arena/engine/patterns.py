"""The weights of `patterns`, and a position that the kernel scores by them."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from arena.engine.features import Features, features_of
from arena.engine.memory import untouched
from arena.engine.pattern_board import pattern_tables
from arena.game.board import Game
from arena.kernel.records.patterns import HALF_BITS, MAX_CHANGES, Change
from arena.support.formats import short_hash

Array = NDArray[np.int64]

MAX_PATTERN_SCORE = 2 ** (HALF_BITS - 1)


@dataclass(frozen=True, eq=False)
class PatternWeights:
    game: Game
    values: Array  # for X: by the side to move, and then by feature

    @property
    def features(self) -> Features:
        return features_of(self.game)

    @property
    def tables(self) -> dict[str, Array]:
        return self.features.tables(self.values)

    @cached_property
    def is_symmetric(self) -> bool:
        return np.array_equal(self.values, self.values[:, self.features.mirrors])

    @cached_property
    def fingerprint(self) -> str:
        return short_hash(self.values.astype("<i8").tobytes())

    @cached_property
    def packed(self) -> Array:
        if_x_moves, if_o_moves = self.values
        return (if_o_moves << HALF_BITS) + if_x_moves  # type: ignore[no-any-return]


class KeptPatterns:
    """The kernel's Patterns, with all that it points to. Without weights, its score stays 0."""

    def __init__(self, game: Game, weights: PatternWeights | None) -> None:
        self._tables = pattern_tables(game)
        self._journal = untouched(MAX_CHANGES, Change)
        self.records: Any = self._tables.start.copy()
        self.records["journal"] = self._journal.ctypes.data
        self.weigh(weights.packed if weights else np.zeros(features_of(game).count, np.int64))

    @property
    def address(self) -> int:
        return int(self.records.ctypes.data)

    def weigh(self, packed: Array) -> None:
        """Give it other weights, while its board is empty."""
        self._weights, self.records["weights"] = packed, packed.ctypes.data
        self.records["scores"][0, 0] = packed[self._tables.first_features].sum()
