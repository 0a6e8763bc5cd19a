"""How games start, before their players take over."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
from numpy.typing import NDArray

from arena.errors import counted
from arena.game.board import Game
from arena.game.naming import common_name
from arena.game.rules import NO_CELL

Moves = tuple[int, ...]

PLENTY = 20_000  # of move orders
LONGEST_SMALL_SIDE = 7  # on a longer one, a mark near the edge is as good as lost
MIDDLE = 5  # cells of such a side, or one more if that keeps them centred


@dataclass(frozen=True)
class Openings:
    """Each is the next of those `listed`, if any, and `plies` random moves that end no game."""

    plies: int = 0
    is_central: bool = False  # whether random moves keep away from the edges of a large board
    listed: tuple[Moves, ...] = ()  # which are played in turn, again and again

    @classmethod
    def plenty_for(cls, game: Game) -> Self:
        """The shortest of which there are plenty, with as many moves for each side."""
        central = central_cells(game)
        choices = int(central[game.position().moves].sum())
        plies = 2
        while _move_orders(game, choices, plies) < PLENTY and plies + 2 <= game.size // 2:
            plies += 2
        return cls(min(plies, game.size - 1), is_central=not central.all())

    def lengths_of(self, pairs: range) -> NDArray[np.int16]:
        """How long the opening of each of these pairs of games is."""
        return self._lengths[np.arange(pairs.start, pairs.stop) % len(self._lengths)]

    def numbers_of(self, pairs: range) -> NDArray[np.int32]:
        """Which listed one each has, from 1. One that is listed twice keeps its first number."""
        return self._numbers[np.arange(pairs.start, pairs.stop) % len(self._numbers)]

    def rows_for(self, pairs: range) -> NDArray[np.int16]:
        """The listed moves of these pairs of games, until they come round again. NO_CELL pads."""
        wanted = [self.listed[pair % len(self.listed)] for pair in pairs[: len(self.listed)]]
        width = max(map(len, wanted), default=0)
        padded = [moves + (NO_CELL,) * (width - len(moves)) for moves in wanted]
        return np.array(padded, np.int16).reshape(len(wanted), width)

    def advice(self, game: Game, pairs: int) -> str:
        """What a user should know, who starts so many pairs of games from these."""
        write = (
            f"arena openings -b {common_name(game)} --count {min(pairs, PLENTY)} --out openings.txt"
        )
        if self.plies and not (self.is_central or central_cells(game).all()):
            why = f"On {common_name(game)}, random moves land on the edges too."
            return f"{why} For even openings: {write}"
        if not self.plies and 0 < (different := len(set(self.listed))) < pairs:
            return (
                f"A pairing needs {pairs:,} openings and has {counted(different, 'chosen one')}, "
                "so it goes round again. A game that repeats is no new evidence, and the intervals "
                "say nothing of other openings. To vary these, add --openings 2. To write more: "
                + write
            )
        return ""

    def cells(self, game: Game) -> NDArray[np.bool_]:
        """By cell, whether a random move may go there."""
        return central_cells(game) if self.is_central else np.ones(game.size, bool)

    @cached_property
    def _lengths(self) -> NDArray[np.int16]:
        return np.array([len(moves) + self.plies for moves in self.listed or [()]], np.int16)

    @cached_property
    def _numbers(self) -> NDArray[np.int32]:
        firsts: dict[Moves, int] = {}
        found = [firsts.setdefault(moves, number) for number, moves in enumerate(self.listed, 1)]
        return np.array(found, np.int32)


def as_line(game: Game, moves: Moves) -> str:
    """As a file of openings has it, such as "h8 h9"."""
    return " ".join(map(game.cell_name, moves))


def central_cells(game: Game) -> NDArray[np.bool_]:
    central = np.ones(game.shape, bool)
    for axis, length in enumerate(game.shape):
        if length > LONGEST_SMALL_SIDE and not (game.gravity and axis == 0):
            margin, along = (length - MIDDLE) // 2, np.moveaxis(central, axis, 0)
            along[:margin] = along[-margin:] = False
    return central.ravel()


def _move_orders(game: Game, choices: int, plies: int) -> int:
    return choices**plies if game.gravity else math.perm(choices, plies)
