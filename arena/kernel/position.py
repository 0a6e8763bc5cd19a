"""Make moves and take them back.

Each loop over a cell's lines comes in two parts. The first has a fixed length, and so compiles to
straight code; on small boards it is all that runs. Where a board has few lines in all but many
through a cell, a mark is added to every line at once, under that cell's mask.
"""

from typing import Any

import numpy as np

from arena.game.rules import NO_CELL
from arena.kernel.compiling.jit import inline
from arena.kernel.records.position import EMPTY, FEW_LINES, MIN_DEGREE, O_MARK, X_MARK, Position


@inline
def at(index: int) -> int:
    """An index that Numba need not test for counting from the end."""
    return np.uint64(index)  # type: ignore[return-value]


@inline
def to_move(pos: Position) -> int:
    return pos.ply & 1


@inline
def last_to_move(pos: Position) -> int:
    """The side that made the last move, which is the opponent of the side to move."""
    return 1 - (pos.ply & 1)


@inline
def line_byte(side: int, marks: int) -> int:
    """The byte of a line that has so many marks of `side`, and none of the opponent."""
    return marks << 4 * side


@inline
def marks_on(pos: Position, line: int, side: int) -> int:
    return pos.lines[at(line)] >> 4 * side & 15


@inline
def clear(pos: Position) -> None:
    for line in range(pos.line_count + pos.size):  # the padding too
        pos.lines[line] = pos.empty_lines[line]
    for cell in range(pos.size):
        pos.marks[cell] = EMPTY
        pos.moves[cell], pos.place_in_moves[cell] = pos.floor[cell], pos.stack_of[cell]
    pos.ply, pos.left, pos.move_count = 0, pos.size, pos.stack_count


@inline
def is_playable(pos: Position, cell: int) -> bool:
    below = pos.rests_on[at(cell)]
    return (pos.marks[at(cell)] == EMPTY) & (below == NO_CELL or pos.marks[at(below)] != EMPTY)


@inline
def _add_to_lines(pos: Position, cell: int, mark: int, sought: int) -> bool:
    """Add `mark` to the byte of each line through `cell`. Does one of them become `sought`?"""
    lines: Any = pos.lines
    through, found = pos.through[at(cell)], False
    if pos.has_masks:
        masks = pos.masks[at(cell)]
        for line in range(FEW_LINES):
            lines[line] = np.uint8(lines[line] + (masks[line] & mark))
            found |= np.uint8(lines[line] & masks[line]) == np.uint8(sought)
        return found
    for i in range(MIN_DEGREE):
        byte = lines[through[i]] = lines[through[i]] + mark
        found |= byte == sought
    for i in range(MIN_DEGREE, pos.degree[at(cell)]):
        byte = lines[through[i]] = lines[through[i]] + mark
        found |= byte == sought
    return found


@inline
def make(pos: Position, cell: int) -> bool:
    """Mark `cell` for the side to move. Does that complete a line?"""
    ply, left, count = pos.ply, pos.left, pos.move_count
    side = ply & 1
    has_won = _add_to_lines(pos, cell, line_byte(side, 1), line_byte(side, pos.k))
    # Its place among the moves goes to the cell that it opens, or else to the last move there.
    heir, place = pos.opens[at(cell)], pos.place_in_moves[at(cell)]
    if heir == NO_CELL:
        heir, pos.move_count = pos.moves[at(count - 1)], count - 1
    pos.moves[place], pos.place_in_moves[at(heir)] = heir, place
    pos.marks[at(cell)] = O_MARK if side else X_MARK
    pos.history[at(ply)] = cell
    pos.ply, pos.left = ply + 1, left - 1
    return has_won


@inline
def unmake(pos: Position) -> None:
    """Take back the last move. The order of `moves` comes back too, so a search leaves no trace."""
    ply, left, count = pos.ply - 1, pos.left, pos.move_count
    cell = pos.history[at(ply)]
    _add_to_lines(pos, cell, -line_byte(ply & 1, 1), 0)
    place = pos.place_in_moves[cell]
    if pos.opens[cell] == NO_CELL:
        heir = pos.moves[place]
        pos.moves[at(count)], pos.place_in_moves[heir] = heir, count
        pos.move_count = count + 1
    pos.moves[place], pos.place_in_moves[cell] = cell, place
    pos.marks[cell] = EMPTY
    pos.ply, pos.left = ply, left + 1


@inline
def go_back_to(pos: Position, ply: int) -> None:
    while pos.ply > ply:
        unmake(pos)


@inline
def put(pos: Position, cell: int, side: int) -> None:
    """Mark a cell out of turn. Only the lines and the marks show it, until it is lifted."""
    _add_to_lines(pos, cell, line_byte(side, 1), 0)
    pos.marks[at(cell)] = O_MARK if side else X_MARK


@inline
def lift(pos: Position, cell: int, side: int) -> None:
    _add_to_lines(pos, cell, -line_byte(side, 1), 0)
    pos.marks[at(cell)] = EMPTY
