"""How games start, before their players take over."""

import math
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from arena.game.board import Game

PLENTY = 20_000  # of move orders
LONGEST_SMALL_SIDE = 7  # on a longer one, a mark near the edge is as good as lost
MIDDLE = 5  # cells of such a side, or one more if that keeps them centred


@dataclass(frozen=True)
class Openings:
    """Each is of `plies` random moves that do not end the game, unless they are `listed`."""

    plies: int = 0
    is_central: bool = False  # whether random moves keep away from the edges of a large board
    listed: tuple[tuple[int, ...], ...] = ()  # which are played in turn, again and again

    @classmethod
    def plenty_for(cls, game: Game) -> Self:
        """The shortest of which there are plenty, with as many moves for each side."""
        central = central_cells(game)
        choices = int(central[game.position().moves].sum())
        plies = 2
        while _move_orders(game, choices, plies) < PLENTY and plies + 2 <= game.size // 2:
            plies += 2
        return cls(min(plies, game.size - 1), is_central=not central.all())

    @property
    def identity(self) -> dict[str, Any]:
        """For a run's."""
        return {"openings": self.plies} | ({"central": True} if self.is_central else {})

    def cells(self, game: Game) -> NDArray[np.bool_]:
        """By cell, whether a random move may go there."""
        return central_cells(game) if self.is_central else np.ones(game.size, bool)


def central_cells(game: Game) -> NDArray[np.bool_]:
    central = np.ones(game.shape, bool)
    for axis, length in enumerate(game.shape):
        if length > LONGEST_SMALL_SIDE and not (game.gravity and axis == 0):
            margin, along = (length - MIDDLE) // 2, np.moveaxis(central, axis, 0)
            along[:margin] = along[-margin:] = False
    return central.ravel()


def _move_orders(game: Game, choices: int, plies: int) -> int:
    return choices**plies if game.gravity else math.perm(choices, plies)
