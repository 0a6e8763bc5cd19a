"""Who is winning, and where a game was lost. The answer is None where that is too hard."""

from collections.abc import Sequence
from enum import StrEnum
from typing import NamedTuple

from arena.engine.solver import Solver
from arena.game.board import Game
from arena.game.position import SEATS, Position, replay
from arena.game.symmetry import all_symmetries

PATASHNIK = "Patashnik, Mathematics Magazine 53(4), 1980"
ALLIS = "Allis, A Knowledge-based Approach of Connect-Four, 1988"
_WON_BOARDS = {"4x4x4": (0, PATASHNIK), "6x7k4g": (38, ALLIS)}  # each with a first move that wins


class Published(NamedTuple):
    value: int  # for the side to move
    source: str


def published(position: Position) -> Published | None:
    """Values that many games need, and that would take the solver seconds each time.

    X wins 4x4x4 by starting in a corner, or in any cell that a symmetry maps a corner to. It wins
    Connect Four by starting in the middle.
    """
    if position.game.name not in _WON_BOARDS or position.ply > 1:
        return None
    opening, source = _WON_BOARDS[position.game.name]
    if not position.ply:
        return Published(1, source)
    is_known = position.cells.index("X") in all_symmetries(position.game)[:, opening]
    return Published(-1, source) if is_known else None


class Cause(StrEnum):
    BLUNDER = "blunder"  # the game could be saved before this move, and not after it
    START = "start"
    OPENING = "opening"
    # The game was lost after this move, and the position before it is too hard to solve.
    LATEST = "latest"
    MISSED_BLOCK = "missed-block"


class Loss(NamedTuple):
    cause: Cause
    ply: int = 0  # the move that is meant, counted from 1, if one is

    @property
    def is_exact(self) -> bool:
        """Is that move known to be the one that lost?"""
        return bool(self.ply) and self.cause in (Cause.BLUNDER, Cause.OPENING)


class Oracle(Solver):
    """A solver that can judge whole games."""

    def why_lost(
        self, start: Position, moves: Sequence[int], side: int, worst: int = 0, opening: int = 0
    ) -> Loss:
        """For a game at whose end `side` cannot get a result as good as `worst`.

        Going back from there, each position of `side` is lost until one is not.
        """
        positions = replay(start, moves)
        for index in reversed(range((start.ply + side) % 2, len(moves), 2)):
            before = positions[index]
            is_saved = self._is_worth(before, worst)
            if is_saved is False:
                continue
            if index < opening:
                return Loss(Cause.OPENING, index + 1 if is_saved else 0)
            if is_saved:
                return Loss(Cause.BLUNDER, index + 1)
            missed = before.blocks and moves[index] not in before.blocks
            return Loss(Cause.MISSED_BLOCK if missed else Cause.LATEST, index + 1)
        return Loss(Cause.START)

    def _is_worth(self, position: Position, target: int) -> bool | None:
        if known := published(position):
            return known.value >= target
        return self.reaches(position, (), target)


def perfect_winner(
    position: Position, budget: int | None = None, time_limit: float | None = None
) -> str | None:
    """Who wins with perfect play: X, O or draw. Past the time limit, it raises Stopped."""
    if position.winner:
        return position.winner
    known, oracle = published(position), Oracle(position.game, budget)
    value = known.value if known else oracle.consult(lambda o: o.value(position), time_limit)
    if value is None:
        return None
    return SEATS[(position.ply + (value < 0)) % 2] if value else "draw"


def suits_walks(game: Game, time_limit: float | None) -> bool:
    """Can a walk have its moves judged on this board? The first move of all is the test."""
    start = game.position()
    return Oracle(game).consult(lambda o: o.is_searchable(start.play(start.moves[0])), time_limit)
