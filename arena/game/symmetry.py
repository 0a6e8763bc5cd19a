"""The ways to rearrange a board's cells that carry lines onto lines, and keep its rules."""

from functools import lru_cache
from itertools import permutations, product

import numpy as np
from numpy.typing import NDArray

from arena.game.board import Game
from arena.game.rules import NO_CELL

MAX_SYMMETRIES = 384  # the rotations and reflections of a four-dimensional cube

# Reorderings of a side that commute with reversing it. Applied to every axis of a cube whose
# lines span it, they keep its diagonals.
_SCRAMBLES: dict[int, list[tuple[int, ...]]] = {
    4: [(1, 0, 3, 2), (0, 2, 1, 3), (1, 3, 0, 2)],
    5: [(1, 0, 2, 4, 3), (0, 3, 2, 1, 4), (1, 4, 2, 0, 3)],
}


@lru_cache(maxsize=64)
def rigid_symmetries(game: Game) -> NDArray[np.intp]:
    """The rotations and reflections, each a row that maps cell to cell. The identity is first."""
    grid = np.arange(game.size).reshape(game.shape)
    images = {
        tuple(turned[tuple(slice(None, None, way) for way in ways)].ravel().tolist())
        for axes in permutations(range(grid.ndim))
        if (turned := grid.transpose(axes)).shape == game.shape
        for ways in product((1, -1), repeat=grid.ndim)
    }
    return _keeping_rules(game, np.array(sorted(images)))


@lru_cache(maxsize=64)
def all_symmetries(game: Game) -> NDArray[np.intp]:
    """The rigid symmetries, then those that swap corners with centres: 192 in all on 4x4x4.

    These keep a position's value, but not what a player that likes corners does there.
    """
    rigid = rigid_symmetries(game)
    if set(game.shape) != {game.k} or 4 * len(rigid) > MAX_SYMMETRIES:
        return rigid
    grid = np.arange(game.size).reshape(game.shape)
    scrambled = [grid[np.ix_(*[order] * grid.ndim)].ravel() for order in _SCRAMBLES.get(game.k, [])]
    images = np.concatenate([rigid, *(rigid[:, scramble] for scramble in scrambled)])
    return _keeping_rules(game, images)


def _keeping_rules(game: Game, images: NDArray[np.intp]) -> NDArray[np.intp]:
    """With gravity, those that leave the floor where it is."""
    opens = np.array(game.rules.opens)
    below = np.flatnonzero(opens != NO_CELL)
    is_kept = (opens[images[:, below]] == images[:, opens[below]]).all(axis=1)
    return np.compress(is_kept, images, axis=0)
