"""The exact value of a position, and of each move."""

from contextlib import suppress
from dataclasses import replace
from typing import Any

from arena.engine.memory import GRAPH_BYTES
from arena.engine.plan import UNLIMITED
from arena.errors import ArenaError, Stopped, one_of, positive
from arena.game.board import looks_like_board
from arena.game.marks import Marks
from arena.game.position import Position, start_position
from arena.solving.inquiry import DETAILS, Inquiry
from arena.solving.oracle import Oracle, published
from arena.solving.solution import MoveValue, Solution
from arena.support.memory import memory_bytes
from arena.support.progress import Progress

DEFAULT_TIME_LIMIT = 60.0
_WORDS = {1: "win", 0: "draw", -1: "loss"}


def solve(
    position: Any = None,
    board: Any = None,
    *,
    moves: Any = None,
    first: str = "X",
    time_limit: float | None = DEFAULT_TIME_LIMIT,
    detail: str | None = None,
    memory_limit: float | None = None,
) -> Solution:
    """Solve a position, one as `Game.position` takes it on `board`, or a board from its start.

    `moves` are played from there, and `first` is the mark that began the game.
    `detail` is `value`, `plies` or, by default, `moves`. `memory_limit` is in GB.
    """
    marks = Marks.begun_by(first)
    position = start_position(*_board_and_position(board, position), moves, marks.first)
    time_limit = None if time_limit is None else positive("time_limit", time_limit)
    memory = GRAPH_BYTES if memory_limit is None else memory_bytes(memory_limit)
    asked = one_of("detail", "moves" if detail is None else detail, DETAILS)
    if position.winner:
        ending = MoveValue("draw") if position.winner == "draw" else MoveValue("loss", 0)
        return Solution(position, ending.value, ending.plies, complete=True, marks=marks)
    is_cut = is_beyond_reach(position, detail)
    inquiry = Inquiry(position, "value" if is_cut else asked)
    oracle = Oracle(position.game, UNLIMITED, memory)
    with Progress("Solving", "positions") as progress, suppress(Stopped):
        oracle.consult(inquiry.pursue, time_limit, lambda: progress.show(oracle.nodes))
    solution = replace(_solution(position, inquiry), marks=marks)
    if not solution.complete:
        limit = "memory" if oracle.lacks_memory else "time"
        solution.notes.append(f"The {limit} ran out before all was solved: see --{limit}-limit.")
    elif is_cut:
        solution.complete = False
        solution.notes.append("Its length and the other moves take far longer: see --detail.")
    if solution.value == "unknown" and (known := published(position)):
        solution.value, solution.source = _WORDS[known.value], known.source
    return solution


def _board_and_position(board: Any, position: Any) -> tuple[Any, Any]:
    """The board may come first, as it does on the command line."""
    if not looks_like_board(position):
        return board, position
    if looks_like_board(board):
        raise ArenaError(f"{position} and {board} are both boards: give one, and a position")
    return position, board


def is_beyond_reach(position: Position, detail: str | None) -> bool:
    """Is the default detail known to need far more than the time limit?"""
    return detail is None and not position.ply and published(position) is not None


def _solution(position: Position, inquiry: Inquiry) -> Solution:
    signs, values, left = inquiry.signs, inquiry.values, position.cells.count(".")

    def described(cell: int | None) -> MoveValue:
        plies = left - abs(values[cell]) + 1 if values.get(cell) else None
        return MoveValue(_WORDS[signs[cell]], plies) if cell in signs else MoveValue()

    own, moves = described(None), {cell: described(cell) for cell in position.moves}
    best, fastest = inquiry.keeping(signs), inquiry.keeping(values)
    return Solution(position, own.value, own.plies, best, fastest, moves, inquiry.is_complete)
