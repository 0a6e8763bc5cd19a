"""The steps that do not search. Each gives the options that it likes a higher value."""

import numpy as np

from arena.kernel.compiling.intrinsics import array_at
from arena.kernel.compiling.jit import compiled, inline
from arena.kernel.lines import completes, count_lines, winning_moves
from arena.kernel.position import last_to_move, make, marks_on, to_move, unmake
from arena.kernel.records.base import Ints
from arena.kernel.records.position import O_MARK, X_MARK, Position
from arena.kernel.records.state import State
from arena.kernel.records.steps import Step

MANY_CONTESTED = 4  # cells, from which `focus` keeps to those alone


@compiled
def win(s: State, step: Step) -> None:
    pos, choice = s.position, s.choice
    for cell in choice.options[: choice.count]:
        choice.values[cell] = completes(pos, cell, to_move(pos))


@compiled
def block(s: State, step: Step) -> None:
    pos, choice = s.position, s.choice
    for cell in choice.options[: choice.count]:
        choice.values[cell] = completes(pos, cell, last_to_move(pos))


@compiled
def fork(s: State, step: Step) -> None:
    pos, choice = s.position, s.choice
    for cell in choice.options[: choice.count]:
        make(pos, cell)
        threats, _ = winning_moves(pos, last_to_move(pos))
        choice.values[cell] = threats >= 2
        unmake(pos)


@inline
def _has_live_fork(pos: Position) -> bool:
    """Can the side to move make two threats at once, and is it free to?"""
    side = to_move(pos)
    threats, forced_block = winning_moves(pos, 1 - side)
    if threats > 1:
        return False
    for cell in pos.moves[: pos.move_count]:
        if (threats == 0 or cell == forced_block) and count_lines(pos, cell, side, pos.k - 2) >= 2:
            return True
    return False


@compiled
def block_fork(s: State, step: Step) -> None:
    pos, choice = s.position, s.choice
    for cell in choice.options[: choice.count]:
        make(pos, cell)
        choice.values[cell] = not _has_live_fork(pos)
        unmake(pos)


@compiled
def prefer(s: State, step: Step) -> None:
    """Like a fixed set of cells, such as the corners."""
    choice = s.choice
    for cell in choice.options[: choice.count]:
        choice.values[cell] = step.liked_cells[cell]


@compiled
def prefer_opposite(s: State, step: Step) -> None:
    """Like those of a fixed set of cells that lie across the centre from an opponent's mark."""
    pos, choice = s.position, s.choice
    opponent = X_MARK if to_move(pos) else O_MARK
    for cell in choice.options[: choice.count]:
        if pos.marks[pos.size - 1 - cell] == opponent:
            choice.values[cell] = step.liked_cells[cell]


@compiled
def first(s: State, step: Step) -> None:
    s.choice.values[s.choice.options[0]] = 1


@inline
def _compare(pos: Position, marks: Ints) -> int:
    """Below, at or above 0, as the position sorts before these marks, with them, or after."""
    for cell in range(pos.size):
        if pos.marks[cell] != marks[cell]:
            return 1 if pos.marks[cell] > marks[cell] else -1
    return 0


@compiled
def exceptions(s: State, step: Step) -> None:
    """Like the move that is listed for the position, if a binary search finds one."""
    pos, listing = s.position, step.listing
    positions = array_at(listing.positions, (listing.count, pos.size), np.uint8)
    low, high = 0, listing.count
    while low < high:
        middle = (low + high) // 2
        order = _compare(pos, positions[middle])
        if order == 0:
            s.choice.values[array_at(listing.moves, listing.count, np.int64)[middle]] = 1
            return
        low, high = (middle + 1, high) if order > 0 else (low, middle)


@compiled
def focus(s: State, step: Step) -> None:
    """Like the cells on a started open line: the opponent's, or better mine, or best both."""
    theirs, mine, both = 1, 2, 3  # each of the first two is a bit
    pos, choice = s.position, s.choice
    side, contested = to_move(pos), 0
    for cell in choice.options[: choice.count]:
        for line in pos.through[cell, : pos.degree[cell]]:
            own, other = marks_on(pos, line, side), marks_on(pos, line, 1 - side)
            if (own == 0) != (other == 0):
                choice.values[cell] |= mine if own else theirs
        contested += choice.values[cell] == both
    if contested < MANY_CONTESTED:
        for cell in choice.options[: choice.count]:
            choice.values[cell] = min(choice.values[cell], mine)
