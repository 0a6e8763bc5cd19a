"""Who is winning, and which move lost a game. The answer is None where that is too hard."""

from collections.abc import Sequence
from typing import NamedTuple

from arena.engine.solver import Solver
from arena.game.board import Game
from arena.game.position import SEATS, Position, replay


class Published(NamedTuple):
    winner: str
    source: str


# Values of empty boards that are beyond this solver.
PUBLISHED = {"4x4x4": Published("X", "Patashnik, Mathematics Magazine 53(4), 1980")}


def published(position: Position) -> Published | None:
    return None if position.ply else PUBLISHED.get(position.game.name)


class Oracle(Solver):
    """A solver that can judge whole games."""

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
    return Oracle(game, budget).consult(lambda o: o.losing_ply(start, moves, len(moves) % 2, 0))


def perfect_winner(
    position: Position, budget: int | None = None, time_limit: float | None = None
) -> str | None:
    """Who wins with perfect play: X, O or draw. Past the time limit, it raises Stopped."""
    if known := published(position):
        return known.winner
    if position.winner:
        return position.winner
    value = Oracle(position.game, budget).consult(lambda oracle: oracle.value(position), time_limit)
    if value is None:
        return None
    return SEATS[(position.ply + (value < 0)) % 2] if value else "draw"
