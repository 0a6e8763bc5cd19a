"""Find out about a position and its moves, the easy answers first.

Each open question is asked in turn, and then again with a larger budget. So whenever the time runs
out, no easy answer is missing because a hard question came before it.
"""

from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from arena.engine.plan import UNLIMITED
from arena.engine.solver import Solver, sign
from arena.game.position import Position
from arena.game.symmetry import all_symmetries

DETAILS = "value", "plies", "moves"
FIRST_BUDGET, GROWTH = 20_000, 3

Known = dict[int | None, int]  # by the move, and under None for the position itself


class Inquiry:
    def __init__(self, position: Position, detail: str) -> None:
        self.signs, self.values = Known(), Known()
        self._position, self._moves, self._detail = position, position.moves, detail
        self._guess: int | None = None  # at the best move

    @property
    def is_complete(self) -> bool:
        if self._detail == "moves":
            return len(self.values) > len(self._moves)
        return bool(self.keeping(self.signs if self._detail == "value" else self.values))

    def keeping(self, known: Known) -> list[int]:
        """The moves that are known to be worth what the position is."""
        return [cell for cell in self._moves if cell in known and known[cell] == known.get(None)]

    def pursue(self, solver: Solver) -> None:
        budget = UNLIMITED if solver.is_small else FIRST_BUDGET
        while not self.is_complete and not solver.lacks_memory:
            solver.budget = min(UNLIMITED, budget * len(self._moves))
            self._ask_of_position(solver)
            solver.budget = budget
            self._seek_best_moves(solver)
            if self._detail == "moves":
                self._ask_of_every_move(solver)
            budget = min(UNLIMITED, GROWTH * budget)

    def _learn(self, cell: int | None, value: int | None, is_exact: bool = False) -> None:
        if value is None:
            return
        alike = [cell] if cell is None or self._detail != "moves" else self._images[cell].tolist()
        self.signs |= dict.fromkeys(alike, sign(value))
        if is_exact or value == 0:
            self.values |= dict.fromkeys(alike, value)

    @cached_property
    def _images(self) -> NDArray[Any]:
        """By cell, where it goes under each symmetry that leaves the position as it is."""
        symmetries = all_symmetries(self._position.game)
        marks = np.frombuffer(self._position.cells.encode(), np.uint8)
        return np.asarray(symmetries[(marks[symmetries] == marks).all(axis=1)].T)

    def _ask_of_position(self, solver: Solver) -> None:
        if None not in self.signs:
            self._learn(None, solver.value(self._position))
        if self.signs.get(None) == -1:
            self.signs |= dict.fromkeys(self._moves, -1)
        if self._detail != "value" and None in self.signs and None not in self.values:
            self._learn(None, solver.value(self._position, exact=True), is_exact=True)
        self._guess = solver.best_move

    def _seek_best_moves(self, solver: Solver) -> None:
        """To ask whether a move is as good as the position is quicker than to ask its value."""
        known = self.values if None in self.values else self.signs
        if None not in known:
            return
        for cell in sorted(self._moves, key=lambda cell: cell != self._guess):
            if self._detail != "moves" and self.keeping(known):
                return
            if cell not in known and solver.move_reaches(self._position, cell, known[None]):
                self._learn(cell, known[None], is_exact=known is self.values)

    def _ask_of_every_move(self, solver: Solver) -> None:
        for cell in self._moves:
            if cell not in self.signs:
                self._learn(cell, solver.move_value(self._position, cell))
            if self.signs.get(cell) == 1:
                self._learn(None, 1)
        for cell in self._moves:
            if cell in self.signs and cell not in self.values:
                self._learn(cell, solver.move_value(self._position, cell, True), is_exact=True)
