"""Where a game was lost, and what would have saved it."""

from collections.abc import Sequence
from typing import Any

from arena.game.position import replay
from arena.solving.oracle import Loss, Oracle


class Blunder(dict[str, Any]):
    """`ply` counts the refutation's moves from 1. `played` is None for a fault."""

    ply: int
    played: int | None
    safe: list[int]

    def __init__(self, ply: int, played: int | None, safe: list[int]) -> None:
        super().__init__(ply=ply, played=played, safe=safe)
        vars(self).update(self)


Explanation = tuple[Loss, Blunder | None]


def why_lost(oracle: Oracle, moves: Sequence[int], opening: int) -> Explanation:
    """For a game that ended in a line, and whose first `opening` moves were random."""
    start, loser = oracle.game.position(), len(moves) % 2
    loss = oracle.why_lost(start, moves, loser, opening=opening)
    if not loss.is_exact:
        return loss, None
    safe = oracle.moves_reaching(replay(start, moves[: loss.ply - 1])[-1], 0)
    return loss, Blunder(loss.ply, moves[loss.ply - 1], safe)
