"""Where a game was lost, and what would have saved it."""

from collections.abc import Mapping, Sequence
from typing import Any, Self

from arena.game.position import SEATS, Position, replay
from arena.solving.oracle import Loss, Oracle


class Blunder(dict[str, Any]):
    """`ply` counts the refutation's moves from 1. `played` is None for a fault."""

    ply: int
    played: int | None
    safe: list[int]
    unsolved = 0  # how many other moves were too hard to judge, and so may be safe too

    def __init__(self, ply: int, played: int | None, safe: list[int]) -> None:
        super().__init__(ply=ply, played=played, safe=safe)
        vars(self).update(self)

    @classmethod
    def among(cls, ply: int, played: int | None, is_safe: Mapping[int, bool | None]) -> Self:
        blunder = cls(ply, played, [cell for cell in is_safe if is_safe[cell]])
        blunder.unsolved = sum(is_safe[cell] is None for cell in is_safe if cell != played)
        return blunder


class Slip(Blunder):
    """A move that lost sooner than it had to. The `safe` ones hold out longer, but may lose too."""


Explanation = tuple[Loss, Blunder | None]


def why_lost(oracle: Oracle, moves: Sequence[int], opening: int) -> Explanation:
    """For a game that ended in a line, and whose first `opening` moves were random."""
    start, loser = oracle.game.position(), len(moves) % 2
    loss = oracle.why_lost(start, moves, loser, opening=opening)
    if not loss.is_exact:
        return loss, None
    is_safe = oracle.judge_moves(replay(start, moves[: loss.ply - 1])[-1], 0)
    return loss, Blunder.among(loss.ply, moves[loss.ply - 1], is_safe)


def last_slip(start: Position, moves: Sequence[int], side: int) -> Slip | None:
    """In a game that `side` lost, its last move but for which it could have held out longer.

    Such a move shows however hard the position is to solve, as the loss that follows is short.
    """
    positions = replay(start, moves)
    if positions[-1].winner != SEATS[1 - side]:
        return None
    longer = -(start.game.size - positions[-1].ply)  # the value of a loss one ply later

    def find(oracle: Oracle) -> Slip | None:
        for index in reversed(range((start.ply + side) % 2, len(moves), 2)):
            if oracle.move_reaches(positions[index], moves[index], longer) is not False:
                break  # too hard to tell
            if better := oracle.moves_reaching(positions[index], longer):
                return Slip(index + 1, moves[index], better)
        return None

    return Oracle(start.game).consult(find)
