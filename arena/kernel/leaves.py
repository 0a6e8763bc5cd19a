"""Leaves that take more than the tables: those with patterns, and those with quiescence.

A search calls `leaf_value` by its address, so a player with neither compiles none of this.
"""

from arena.game.rules import NO_CELL
from arena.kernel.compiling.intrinsics import bytes_equal, lowest_bit, record_at
from arena.kernel.compiling.jit import compiled, inline
from arena.kernel.evaluation import empty_cell_score, gain_of
from arena.kernel.nodes import ask_board_utility, enter, has_board_utility, leave, sign_of, win_in
from arena.kernel.patterns import catch_up, score_of
from arena.kernel.position import at, is_playable, line_byte, to_move
from arena.kernel.records.evaluation import GAIN_SHIFT
from arena.kernel.records.patterns import Patterns
from arena.kernel.records.position import EMPTY, TWO_CELLS, Position
from arena.kernel.records.state import State
from arena.kernel.records.steps import Step


@inline
def _winning_cell(pos: Position, side: int) -> int:
    """The one move that would complete a line of `side`; or else NO_CELL, or TWO_CELLS."""
    found = NO_CELL
    for start in range(0, pos.line_count, 64):  # past the last line, no byte is an open line's
        lines = bytes_equal(pos.lines, start, line_byte(side, pos.k - 1))
        while lines:
            cells, cell = pos.line_cells[at(start + lowest_bit(lines))], 0
            for i in range(pos.k):
                cell = cells[i] if pos.marks[cells[i]] == EMPTY else cell
            if cell != found and is_playable(pos, cell):
                if found != NO_CELL:
                    return TWO_CELLS
                found = cell
            lines &= lines - 1
    return found


@inline
def value_by_tables(s: State, step: Step, score: int) -> int:
    """What all but the patterns make of the position, for the side to move."""
    pos = s.position
    if has_board_utility(step):
        return sign_of(pos, step) * ask_board_utility(s, step)
    if step.tables.only_order_moves:
        return 0
    if step.tables.has_empty_cell_scores:
        return score + sign_of(pos, step) * empty_cell_score(pos, step.tables)
    return score


@inline
def _play_until_quiet(s: State, step: Step, score: int) -> int:
    """Make any forced blocks. Give the value where that ends, for the side that is then to move."""
    pos = s.position
    while step.quiescence:
        if _winning_cell(pos, to_move(pos)) != NO_CELL:
            return win_in(pos, step, 1)
        block = _winning_cell(pos, 1 - to_move(pos))
        if block == NO_CELL:
            break
        if block == TWO_CELLS:
            return -win_in(pos, step, 2)
        if pos.left == 1:
            return 0  # the block fills the board
        score = -score - (gain_of(pos, step.tables, block) >> GAIN_SHIFT)
        enter(s, step, block)
    value = value_by_tables(s, step, score)
    if step.patterns:
        pat = record_at(step.patterns, Patterns)
        catch_up(pat, pos)
        value += step.pattern_factor * score_of(pat)
    return value


@compiled
def leaf_value(s: State, step: Step, cell: int, score: int) -> int:
    """The value of a move that does not end the game, for the side that makes it."""
    pos, ply = s.position, s.position.ply
    score = -score - (gain_of(pos, step.tables, cell) >> GAIN_SHIFT)
    s.nodes -= 1  # the caller has counted this one
    enter(s, step, cell)
    value = _play_until_quiet(s, step, score)
    while pos.ply > ply:
        leave(s, pos.history[at(pos.ply - 1)])
        value = -value
    return value
