"""What the searches with a utility do at a node: make its move, or value it as a leaf.

A *leaf* is a move that a search does not look beyond. A value is for the side to move, and `score`
is that side's running score: see `evaluation`.
"""

import numpy as np

from arena.kernel.chance import split_mix
from arena.kernel.clock import is_halted, read_clock
from arena.kernel.compiling.intrinsics import array_at, call, call_leaf, call_utility
from arena.kernel.compiling.jit import inline
from arena.kernel.evaluation import empty_cell_score_after, gain_of
from arena.kernel.position import make, to_move, unmake
from arena.kernel.records.evaluation import ANY_WIN, GAIN_SHIFT, MAX_SCORE, PLUG_IN_SCALE, WIN
from arena.kernel.records.position import Position
from arena.kernel.records.state import TOO_HARD, State
from arena.kernel.records.steps import Step

NODES_A_CHECK = 250  # of the clock


@inline
def start_search(s: State, step: Step) -> None:
    """Forget the last search. A new hash for the root empties the table at no cost."""
    pos, minimax = s.position, s.minimax
    minimax.killer, minimax.hash = 0, split_mix(minimax.hash, 0)
    if has_board_utility(step):
        for cell in range(pos.size):
            minimax.signs[cell] = 0
        for ply in range(pos.ply):
            minimax.signs[pos.history[ply]] = 1 if ply & 1 == step.tables.side else -1


@inline
def win_in(pos: Position, step: Step, plies: int) -> int:
    """The value of a win so many plies from now. To hurry is to count the mate distance."""
    return WIN + (pos.left - plies if step.hurry else 0)


@inline
def sign_of(pos: Position, step: Step) -> int:
    """1 if the side that searches is to move, and -1 if its opponent is."""
    return 1 if to_move(pos) == step.tables.side else -1


@inline
def has_board_utility(step: Step) -> bool:
    return step.board_utility.in_python != 0


@inline
def ask_board_utility(s: State, step: Step) -> int:
    """The user's score of the board in `signs`.

    The function's machine code is tried first. If there is none, or it fails, Python gives the
    score, or else says what is wrong.
    """
    pos, utility = s.position, step.board_utility
    if utility.in_machine_code:
        cells = s.minimax.signs[: pos.size]
        lines = array_at(utility.lines, (pos.line_count, pos.k), np.int64)
        inputs = cells, lines, step.tables.side, utility.weights
        scaled = PLUG_IN_SCALE * call_utility(utility.in_machine_code, inputs)
        if abs(scaled) <= MAX_SCORE:
            return int(np.rint(scaled))
    call(utility.in_python, s, step)
    return s.minimax.score


@inline
def cheap_leaf_value(s: State, step: Step, cell: int, score: int) -> int:
    """A leaf's value for the side that makes the move, by the tables alone.

    That is right if the step has no costly leaves, or if the move ends the game.
    """
    pos = s.position
    gain = gain_of(pos, step.tables, cell)
    if gain & ANY_WIN:
        return win_in(pos, step, 1)
    if pos.left == 1:
        return 0  # the board is full
    value = score + (gain >> GAIN_SHIFT)
    if step.tables.has_empty_cell_scores:
        value += sign_of(pos, step) * empty_cell_score_after(pos, step.tables, cell)
    return value


@inline
def has_costly_leaves(step: Step) -> bool:
    """Does it score them by a user's function, by patterns, or after quiescence?"""
    return has_board_utility(step) or step.leaf_function != 0


@inline
def leaf_value(s: State, step: Step, cell: int, score: int) -> int:
    """The value of a move that is not searched further, for the side that makes it."""
    pos = s.position
    if not has_costly_leaves(step) or pos.left == 1 or gain_of(pos, step.tables, cell) & ANY_WIN:
        return cheap_leaf_value(s, step, cell, score)
    if step.leaf_function:
        return call_leaf(step.leaf_function, s, step, cell, score)  # type: ignore[no-any-return]
    s.minimax.signs[cell] = sign = sign_of(pos, step)
    value = sign * ask_board_utility(s, step)
    s.minimax.signs[cell] = 0
    return value


@inline
def enter(s: State, step: Step, cell: int) -> None:
    """Make a move, and keep up the hash and the board that a board utility sees."""
    pos = s.position
    s.nodes += 1
    s.minimax.signs[cell] = sign_of(pos, step)
    s.minimax.hash ^= s.keys.zobrist[to_move(pos), cell]
    make(pos, cell)


@inline
def leave(s: State, cell: int) -> None:
    """Undo `enter`."""
    unmake(s.position)
    s.minimax.hash ^= s.keys.zobrist[to_move(s.position), cell]
    s.minimax.signs[cell] = 0


@inline
def must_stop(s: State) -> bool:
    """Is the search out of nodes or time, or halted? It reads the clock only now and then."""
    limits = s.minimax
    if s.nodes > limits.next_check:
        if s.nodes > limits.last_node or read_clock(s.clock) > limits.deadline:
            s.status = TOO_HARD
        limits.next_check = min(limits.last_node, s.nodes + NODES_A_CHECK)
    return is_halted(s)
