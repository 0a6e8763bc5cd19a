"""What the selective search does at a node: make its move, or value it for the side to move."""

from typing import Any

from arena.game.rules import NO_CELL
from arena.kernel.compiling.intrinsics import array_at, record_at
from arena.kernel.compiling.jit import compiled, inline
from arena.kernel.evaluation import running_score
from arena.kernel.leaves import value_by_tables
from arena.kernel.nodes import enter, has_board_utility, leave, must_stop, sign_of
from arena.kernel.patterns import board_of, mark, score_of, unmark
from arena.kernel.position import at
from arena.kernel.records.evaluation import WIN
from arena.kernel.records.patterns import (
    MAX_CHANGES,
    PLAYABLE,
    THREATENS,
    THREATENS_AND_BUILDS,
    Change,
    Patterns,
)
from arena.kernel.records.position import TWO_CELLS
from arena.kernel.records.state import State
from arena.kernel.records.steps import Step
from arena.kernel.selective.threats import is_fork, list_moves_with, threat_of

MOST_THREATS = 8  # in a row
NO_WIN = 0


@inline
def play(s: State, pat: Patterns, cell: int) -> None:
    """Only the patterns follow the search. The position stays at the root."""
    s.nodes += 1
    s.selective.hash ^= s.keys.zobrist[pat.ply & 1, at(cell)]
    mark(pat, cell)


@inline
def take_back(s: State, pat: Patterns) -> None:
    unmark(pat)
    s.selective.hash ^= s.keys.zobrist[pat.ply & 1, pat.history[at(pat.ply)]]


@inline
def win_after(pat: Patterns, plies: int) -> int:
    """The value of a win so many plies from now. The sooner it is, the higher."""
    return WIN + max(board_of(pat).size - pat.ply - plies, 0)


@inline
def has_only_patterns(step: Step) -> bool:
    return step.tables.only_order_moves and not has_board_utility(step)


@compiled
def _value_of_other_utilities(s: State, step: Step) -> int:
    """They read the position, so that is brought to the node and back."""
    pos, pat, root = s.position, record_at(step.patterns, Patterns), s.position.ply
    for ply in range(root, pat.ply):
        enter(s, step, pat.history[ply])
    value = value_by_tables(s, step, sign_of(pos, step) * running_score(pos, step.tables))
    while pos.ply > root:
        leave(s, pos.history[pos.ply - 1])
        s.nodes -= 1  # `play` has counted it
    return value


@inline
def static_value(s: State, step: Step, pat: Patterns) -> int:
    value = step.pattern_factor * score_of(pat)
    return value if has_only_patterns(step) else value + _value_of_other_utilities(s, step)


@inline
def _list_follow_ups(pat: Patterns, stack: Any, end: int) -> int:
    """List the promising threats on the lines of the mover's last move, and give their end."""
    journal, side = array_at(pat.journal, MAX_CHANGES, Change), pat.ply & 1
    for i in range(pat.journal_ends[at(pat.ply - 2)], pat.journal_ends[at(pat.ply - 1)]):
        cell = stack[at(end)] = journal[at(i)].cell
        end += (pat.patterns[at(side), cell] >= THREATENS_AND_BUILDS) & (
            pat.states[cell] == PLAYABLE
        )
    return end


@compiled
def win_by_threats(s: State, pat: Patterns, made: int, top: int) -> int:
    """The value of a win in which every move threatens (a VCF), or NO_WIN if none is found.

    So many threats have been `made` already. The stack is free from `top` on.
    """
    side, stack = pat.ply & 1, s.selective.stack
    if made and board_of(pat).has_gravity and threat_of(pat, side) != NO_CELL:
        return win_after(pat, 1)  # the block has opened that cell
    block = threat_of(pat, 1 - side) if made else NO_CELL
    if block == TWO_CELLS or (block != NO_CELL and pat.patterns[side, block] < THREATENS):
        return NO_WIN
    if block != NO_CELL:
        stack[at(top)], end = block, top + 1
    elif made:
        end = _list_follow_ups(pat, stack, top)
    else:
        end = list_moves_with(pat, side, THREATENS_AND_BUILDS, stack, top)

    for i in range(top, end):
        if is_fork(pat, side, stack[at(i)]):
            return win_after(pat, 3)
    if made == MOST_THREATS or (end > top and must_stop(s)):
        return NO_WIN
    for i in range(top, end):
        play(s, pat, stack[at(i)])
        value, threat = NO_WIN, threat_of(pat, side)
        if threat != NO_CELL and threat_of(pat, 1 - side) == NO_CELL:
            if threat == TWO_CELLS:
                value = win_after(pat, 2)
            else:
                play(s, pat, threat)
                value = win_by_threats(s, pat, made + 1, end)
                take_back(s, pat)
        take_back(s, pat)
        if value != NO_WIN:
            return value
    return NO_WIN
