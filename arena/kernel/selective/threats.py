"""Read threats off the patterns. A *threat* is a cell in which a side could win next."""

from typing import Any

import numpy as np

from arena.game.rules import NO_CELL
from arena.kernel.compiling.intrinsics import bytes_at_least, bytes_equal, lowest_bit
from arena.kernel.compiling.jit import inline
from arena.kernel.patterns import board_of
from arena.kernel.position import at, line_byte
from arena.kernel.records.patterns import COMPLETES, MARKED, MAY_FORK, PLAYABLE, THREATENS, Patterns
from arena.kernel.records.position import TWO_CELLS


@inline
def _block_with(pat: Patterns, side: int, least: int, start: int) -> int:
    """Of the 64 cells from `start` on, a bit for each move with at least that pattern."""
    is_playable = bytes_equal(pat.states, start, PLAYABLE)
    return bytes_at_least(pat.patterns[at(side)], start, least) & is_playable  # type: ignore[no-any-return]


@inline
def list_moves_with(pat: Patterns, side: int, least: int, stack: Any, end: int) -> int:
    """Put the moves in which `side` has at least that pattern on the stack. Give its new end."""
    for start in range(0, board_of(pat).size, 64):
        cells = _block_with(pat, side, least, start)
        while cells:
            stack[at(end)] = start + lowest_bit(cells)
            cells, end = cells & cells - 1, end + 1
    return end


@inline
def threat_of(pat: Patterns, side: int) -> int:
    """The side's one threat; or else NO_CELL, or TWO_CELLS."""
    found = NO_CELL
    for start in range(0, board_of(pat).size, 64):
        cells = _block_with(pat, side, COMPLETES, start)
        if cells:
            if found != NO_CELL or cells & cells - 1:
                return TWO_CELLS
            found = start + lowest_bit(cells)
    return found


@inline
def threats_after(pat: Patterns, side: int, cell: int) -> tuple[int, int, int]:
    """How many threats a mark in `cell` would make, up to 3. With them, if it is two.

    The pattern alone does not say: in X X . . X X, two lines lack the same last cell.
    """
    board, count, first, second = board_of(pat), 0, NO_CELL, NO_CELL
    for line in board.through[at(cell), : board.degree[at(cell)]]:
        if pat.lines[line] != line_byte(side, board.k - 2):
            continue
        other = NO_CELL
        for each in board.line_cells[line, : board.k]:
            other = each if (pat.states[each] != MARKED) & (each != cell) else other
        if other in (first, second):
            continue
        if count == 2:
            return 3, NO_CELL, NO_CELL
        count, first, second = count + 1, other, first
    return count, first, second


@inline
def is_fork(pat: Patterns, side: int, cell: int) -> bool:
    """With gravity no move is taken for one, as it may open a winning cell to the opponent."""
    if board_of(pat).has_gravity or pat.patterns[at(side), at(cell)] < MAY_FORK:
        return False
    count, _, _ = threats_after(pat, side, cell)
    return count > 1


@inline
def can_fork(pat: Patterns, side: int) -> bool:
    for start in range(0, board_of(pat).size, 64):
        cells = _block_with(pat, side, MAY_FORK, start)
        while cells:
            if is_fork(pat, side, start + lowest_bit(cells)):
                return True
            cells &= cells - 1
    return False


@inline
def list_defences(pat: Patterns, stack: Any, start: int) -> tuple[bool, int]:
    """Can the opponent fork? If so, list the moves that may save the mover, and give their end.

    Those are the cells that spoil every fork, and the mover's own threats.
    """
    side = pat.ply & 1
    forks_end = list_moves_with(pat, 1 - side, MAY_FORK, stack, start)
    has_fork, a, b, c = False, NO_CELL, NO_CELL, NO_CELL  # the cells that spoil all so far
    for i in range(start, forks_end):
        fork: Any = np.int64(stack[at(i)])
        count, first, second = threats_after(pat, 1 - side, fork)
        if count < 2:
            continue
        spoilers = fork, first, second
        if not has_fork:
            has_fork, a, b, c = True, fork, first, second
        a, b = a if a in spoilers else NO_CELL, b if b in spoilers else NO_CELL
        c = c if c in spoilers else NO_CELL
    if not has_fork:
        return False, start
    end = list_moves_with(pat, side, THREATENS, stack, start)
    for cell in (a, b, c):
        if cell != NO_CELL and pat.patterns[at(side), at(cell)] < THREATENS:
            stack[at(end)], end = cell, end + 1
    return True, end
