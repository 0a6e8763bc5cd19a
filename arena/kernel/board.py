"""Make and take back moves, and read the lines through a cell.

Each loop over a cell's lines comes in two parts. The first has a fixed length, and so compiles to
straight code; on small boards it is all that runs. Where a board has few lines in all but many
through a cell, a mark is added to every line at once, under that cell's mask.
"""

from typing import Any

import numpy as np

from arena.kernel.jit import inline
from arena.kernel.layout import EMPTY, FEW_LINES, MIN_DEGREE, NO_CELL, O_MARK, X_MARK, State


@inline
def line_byte(side: int, own: int, other: int) -> int:
    """The byte of a line on which `side` has `own` marks, and the opponent `other`."""
    return own << 4 * side | other << 4 * (1 - side)


@inline
def _at(index: int) -> Any:
    """An index that Numba need not test for counting from the end."""
    return np.uint64(index)


@inline
def clear(s: State) -> None:
    for line in range(s.line_count + s.size):
        s.lines[line] = s.empty_lines[line]
    for cell in range(s.size):
        s.marks[cell], s.free[cell], s.slot[cell] = EMPTY, s.first_moves[cell], s.stack_of[cell]
    s.ply, s.left, s.move_count = 0, s.size, s.stack_count


@inline
def is_playable(s: State, cell: int) -> bool:
    below = s.rests_on[_at(cell)]
    return bool((s.marks[_at(cell)] == EMPTY) & (below == NO_CELL or s.marks[_at(below)] != EMPTY))


@inline
def _add_to_lines(s: State, cell: int, mark: int, sought: int) -> bool:
    """Add `mark` to each line through `cell`. Does one of them become `sought`?"""
    lines, found = s.through[_at(cell)], False
    if s.has_masks:
        masks = s.masks[_at(cell)]
        for i in range(FEW_LINES):
            s.lines[i] = np.uint8(s.lines[i] + (masks[i] & mark))
            found |= np.uint8(s.lines[i] & masks[i]) == np.uint8(sought)
        return found
    for i in range(MIN_DEGREE):
        byte = s.lines[lines[i]] = s.lines[lines[i]] + mark
        found |= byte == sought
    for i in range(MIN_DEGREE, s.degree[_at(cell)]):
        byte = s.lines[lines[i]] = s.lines[lines[i]] + mark
        found |= byte == sought
    return found


@inline
def make(s: State, cell: int) -> bool:
    """Mark `cell` for the side to move. Does that complete a line?"""
    ply, left, count = s.ply, s.left - 1, s.move_count
    mark = line_byte(ply & 1, 1, 0)
    won = _add_to_lines(s, cell, mark, s.k * mark)
    # Its place in `free` goes to the cell that it opens, or else to the last one there.
    heir, slot = s.opens[_at(cell)], s.slot[_at(cell)]
    if heir == NO_CELL:
        heir, s.move_count = s.free[_at(count - 1)], count - 1
    s.free[slot], s.slot[_at(heir)] = heir, slot
    s.marks[_at(cell)] = O_MARK if ply & 1 else X_MARK
    s.history[_at(ply)] = cell
    s.ply, s.left = ply + 1, left
    return won


@inline
def unmake(s: State) -> None:
    """Take back the last move. The order of `free` comes back too, so a search leaves no trace."""
    ply, left, count = s.ply - 1, s.left, s.move_count
    cell = s.history[_at(ply)]
    _add_to_lines(s, cell, -line_byte(ply & 1, 1, 0), 0)
    slot = s.slot[cell]
    if s.opens[cell] == NO_CELL:
        heir = s.free[slot]
        s.free[_at(count)], s.slot[heir], s.move_count = heir, count, count + 1
    s.free[slot], s.slot[cell] = cell, slot
    s.marks[cell] = EMPTY
    s.ply, s.left = ply, left + 1


@inline
def put(s: State, cell: int, side: int) -> None:
    """Mark a cell out of turn. Only the lines and the marks show it, until it is lifted."""
    _add_to_lines(s, cell, line_byte(side, 1, 0), 0)
    s.marks[_at(cell)] = O_MARK if side else X_MARK


@inline
def lift(s: State, cell: int, side: int) -> None:
    _add_to_lines(s, cell, -line_byte(side, 1, 0), 0)
    s.marks[_at(cell)] = EMPTY


@inline
def sum_over_lines(s: State, cell: int, table: Any) -> int:
    lines, total = s.through[_at(cell)], 0
    for i in range(MIN_DEGREE):
        total += table[s.lines[lines[i]]]
    for i in range(MIN_DEGREE, s.degree[_at(cell)]):
        total += table[s.lines[lines[i]]]
    return total


@inline
def count_lines(s: State, cell: int, side: int, marks: int) -> int:
    """How many lines through `cell` hold `marks` marks of `side`, and none of the opponent."""
    lines, byte, count = s.through[_at(cell)], line_byte(side, marks, 0), 0
    for i in range(MIN_DEGREE):
        count += s.lines[lines[i]] == byte
    for i in range(MIN_DEGREE, s.degree[_at(cell)]):
        count += s.lines[lines[i]] == byte
    return count


@inline
def completes(s: State, cell: int, side: int) -> bool:
    return count_lines(s, cell, side, s.k - 1) > 0


@inline
def winning_cells(s: State, side: int) -> tuple[int, int]:
    """How many moves would complete a line of `side`, and one of them."""
    count, found = 0, 0
    for i in range(s.move_count):
        if completes(s, s.free[i], side):
            count, found = count + 1, s.free[i]
    return count, found


@inline
def live_forks(s: State, side: int) -> int:
    """The opponent's fork cells that no threat of `side` keeps them from."""
    threats, threatened = winning_cells(s, side)
    if threats > 1:
        return 0
    forks = 0
    for i in range(s.move_count):
        if threats == 0 or s.free[i] == threatened:
            forks += count_lines(s, s.free[i], 1 - side, s.k - 2) >= 2
    return forks


@inline
def well_placed_threats(s: State, side: int) -> tuple[int, int]:
    """Those of `side`, and of the opponent. A threat counts whether it is playable yet or not."""
    own = both = 0
    for cell in range(s.size):
        if s.marks[cell] == EMPTY and completes(s, cell, s.favours[cell]):
            own, both = own + (s.favours[cell] == side), both + 1
    return own, both - own


@inline
def pop_best(s: State, start: int, end: int) -> int:
    """The highest entry of stack[start:end]; the rest are then in stack[start + 1 : end]."""
    best = s.stack[start]
    for i in range(start + 1, end):
        entry = s.stack[i]
        s.stack[i], best = min(entry, best), max(entry, best)
    return best  # type: ignore[no-any-return]
