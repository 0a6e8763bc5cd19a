"""The exact value of a position, and of each move."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any, cast

from arena.display import Block, Displayed
from arena.engine.plan import UNLIMITED
from arena.engine.solver import sign
from arena.errors import ArenaError, Stopped, positive
from arena.exact.oracle import Oracle, published
from arena.exact.wording import describe_solution
from arena.game.board import Game
from arena.game.position import Position, start_position
from arena.notices import Progress

DEFAULT_TIME_LIMIT = 60.0
_WORDS = {1: "win", 0: "draw", -1: "loss"}


@dataclass(frozen=True)
class MoveValue:
    """For the side that makes the move. `plies` run to the end, and count the move itself."""

    value: str = "unknown"
    plies: int | None = None


@dataclass
class Solution(Displayed):
    """If it is not `complete`, time ran out, and `best` and `fastest` may lack some moves."""

    position: Position
    value: str = "unknown"
    plies: int | None = None
    best: list[int] = field(default_factory=list)
    fastest: list[int] = field(default_factory=list)
    moves: dict[int, MoveValue] = field(default_factory=dict)
    complete: bool = False
    source: str | None = None  # the publication that the value is taken from, if it is

    def blocks(self) -> Iterator[Block]:
        return describe_solution(self)


def solve(
    position: Position | Game | str | None = None,
    board: Game | Position | str | None = None,
    *,
    time_limit: float | None = DEFAULT_TIME_LIMIT,
) -> Solution:
    """Solve a position, a position string on `board`, or a board from its start."""
    if _is_board(position):  # the board may come first, as it does on the command line
        if _is_board(board):
            raise ArenaError(f"{position} and {board} are both boards: give one, and a position")
        position, board = board, str(position)
    position = start_position(cast(Any, board), cast(Any, position))
    time_limit = None if time_limit is None else positive("time_limit", time_limit)
    solution = Solution(position, moves=dict.fromkeys(position.moves, MoveValue()))
    if position.winner:
        ending = MoveValue("draw") if position.winner == "draw" else MoveValue("loss", 0)
        solution.value, solution.plies, solution.complete = ending.value, ending.plies, True
    elif known := published(position):
        solution.value = _WORDS[{"X": 1, "O": -1}.get(known.winner, 0)]
        solution.source = known.source
    else:
        oracle = Oracle(position.game, UNLIMITED)
        with Progress("Solving", "positions") as progress, suppress(Stopped):
            oracle.consult(
                lambda oracle: _fill(solution, oracle),
                time_limit,
                lambda: progress.show(oracle.nodes),
            )
    return solution


def _is_board(value: object) -> bool:
    return isinstance(value, Game | str) and bool(re.match(r"\s*[1-9]", str(value)))


def _fill(solution: Solution, oracle: Oracle) -> None:
    """Answer the most wanted questions first, because the time may run out at any point."""
    position = solution.position

    def described(value: int) -> MoveValue:
        plies = position.game.size - position.ply - abs(value) + 1
        return MoveValue(_WORDS[sign(value)], plies if value else None)

    value = oracle.value(position, exact=True) or 0
    solution.value, solution.plies = described(value).value, described(value).plies
    solution.fastest = oracle.moves_reaching(position, value)
    solution.best = solution.fastest if value >= 0 else position.moves
    solution.moves |= dict.fromkeys(solution.fastest, described(value))
    others = [cell for cell in position.moves if cell not in solution.fastest]
    for cell in others:
        worth = oracle.move_value(position, cell) or 0
        solution.moves[cell] = MoveValue(_WORDS[worth])
        if worth > 0:
            solution.best = sorted([*solution.best, cell])
    for cell in others:
        solution.moves[cell] = described(oracle.move_value(position, cell, exact=True) or 0)
    solution.complete = True
