"""Read the lines of a position. A line is *open* for a side if the opponent has no mark on it."""

from arena.game.board import MAX_CELLS
from arena.kernel.compiling.jit import inline
from arena.kernel.position import at, line_byte, marks_on
from arena.kernel.records.base import Ints
from arena.kernel.records.position import MIN_DEGREE, Position


@inline
def sum_over_lines(pos: Position, cell: int, table: Ints) -> int:
    """Add up the entries of a table for the bytes of the lines through `cell`."""
    through, total = pos.through[at(cell)], 0
    for i in range(MIN_DEGREE):
        total += table[pos.lines[through[i]]]
    for i in range(MIN_DEGREE, pos.degree[at(cell)]):
        total += table[pos.lines[through[i]]]
    return total


@inline
def count_lines(pos: Position, cell: int, side: int, marks: int) -> int:
    """How many of the open lines of `side` through `cell` hold so many marks."""
    through, byte, count = pos.through[at(cell)], line_byte(side, marks), 0
    for i in range(MIN_DEGREE):
        count += pos.lines[through[i]] == byte
    for i in range(MIN_DEGREE, pos.degree[at(cell)]):
        count += pos.lines[through[i]] == byte
    return count


@inline
def completes(pos: Position, cell: int, side: int) -> bool:
    """Would a mark of `side` in this empty cell complete a line?"""
    return count_lines(pos, cell, side, pos.k - 1) > 0


@inline
def winning_moves(pos: Position, side: int) -> tuple[int, int]:
    """How many moves would complete a line of `side`, and one of them."""
    count, found = 0, 0
    for i in range(pos.move_count):
        if completes(pos, pos.moves[i], side):
            count, found = count + 1, pos.moves[i]
    return count, found


@inline
def can_win_now(pos: Position, side: int) -> bool:
    count, _ = winning_moves(pos, side)
    return count > 0


@inline
def is_live(pos: Position, line: int) -> bool:
    """Is the line open for one side at least?"""
    return marks_on(pos, line, 0) == 0 or marks_on(pos, line, 1) == 0


@inline
def marks_missing(pos: Position, line: int, side: int) -> int:
    """How many marks `side` lacks on a line. If the line is not open, more than any board has."""
    return MAX_CELLS if marks_on(pos, line, 1 - side) else pos.k - marks_on(pos, line, side)


@inline
def moves_to_win(pos: Position, side: int) -> int:
    """How many marks `side` lacks on its best line."""
    fewest = MAX_CELLS
    for line in range(pos.line_count):
        fewest = min(fewest, marks_missing(pos, line, side))
    return fewest
