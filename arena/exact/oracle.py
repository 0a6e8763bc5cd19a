"""Ask the solver who is winning, within a budget, and get None where that is too hard."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TypeVar

from arena.engine.engine import Engine
from arena.engine.plan import PATIENT_BUDGET, QUICK_BUDGET
from arena.game.board import Game
from arena.game.position import SEATS, Position, replay

T = TypeVar("T")

# Up to this size, the empty board can be solved in seconds.
SOLVABLE_CELLS = 30


@dataclass(frozen=True)
class Published:
    winner: str
    source: str


# Values of empty boards that are beyond this solver.
PUBLISHED = {
    "4x4x4": Published("X", "Patashnik, Mathematics Magazine 53(4), 1980"),
}


def published(position: Position) -> Published | None:
    return None if position.ply else PUBLISHED.get(position.game.name)


def sign(value: int) -> int:
    return (value > 0) - (value < 0)


class Oracle:
    """Values are for the side to move: 0, or ±(1 + the cells left empty at the end)."""

    def __init__(self, game: Game, budget: int | None = None) -> None:
        patient = game.size <= SOLVABLE_CELLS
        self.budget = budget or (PATIENT_BUDGET if patient else QUICK_BUDGET)
        self.engine = Engine(game)

    def consult(
        self,
        work: Callable[["Oracle"], T],
        time_limit: float | None = None,
        report: Callable[[], None] = lambda: None,
    ) -> T:
        """Do `work` so that Ctrl-C can stop it. An oracle serves one consultation."""
        with self.engine:
            self.engine.prepare_solver()
            return self.engine.watch.run(lambda: work(self), time_limit, report)

    def value(self, start: Position, moves: Sequence[int] = (), exact: bool = False) -> int | None:
        """The value of an unfinished position. Unless it is `exact`, just its sign."""
        found = self.engine.value(start, moves, exact, self.budget)
        return found if exact or found is None else sign(found)

    def move_value(self, position: Position, cell: int, exact: bool = False) -> int | None:
        found = self.engine.move_value(position, cell, exact, self.budget)
        return found if exact or found is None else sign(found)

    def moves_reaching(self, position: Position, target: int) -> list[int]:
        """The moves that are known to be worth at least `target`."""
        reaches = self.engine.move_reaches
        return [cell for cell in position.moves if reaches(position, cell, target, self.budget)]

    def winner(self, position: Position) -> str | None:
        """Who wins with perfect play: X, O or draw."""
        if known := published(position):
            return known.winner
        if position.winner or (value := self.value(position)) is None:
            return position.winner
        return SEATS[(position.ply + (value < 0)) % 2] if value else "draw"

    def trace(self, start: Position, moves: Sequence[int]) -> list[int | None]:
        """The sign of the value before each move, and after the last.

        Positions get harder towards the start, so the first that is too hard ends the effort.
        """
        end = replay(start, moves)[-1]
        signs = [-(end.winner != "draw") if end.winner else self.value(end)]
        for count in reversed(range(len(moves))):
            signs.append(None if signs[-1] is None else self.value(start, moves[:count]))
        return signs[::-1]

    def losing_ply(
        self, start: Position, moves: Sequence[int], side: int, worst: int
    ) -> int | None:
        """The last move with which `side` let the sign of its value fall below `worst`."""
        signs = self.trace(start, moves)
        for index in reversed(range(len(moves))):
            before, after = signs[index : index + 2]
            if (start.ply + index) % 2 == side and before is not None and before >= worst:
                return index + 1 if after is not None and -after < worst else None
        return None


def losing_ply(game: Game, moves: Sequence[int], budget: int | None = None) -> int | None:
    """The losing move of a game that ended in a line, counted from 1."""
    start = game.position()
    if replay(start, moves)[-1].winner not in SEATS:
        return None
    return Oracle(game, budget).consult(lambda o: o.losing_ply(start, moves, len(moves) % 2, 0))


def perfect_winner(position: Position, budget: int | None = None) -> str | None:
    return Oracle(position.game, budget).consult(lambda oracle: oracle.winner(position))
