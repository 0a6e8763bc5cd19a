"""Alpha-beta as a textbook has it, so that its count of nodes is the book's.

It tries the cells in order, has no table and no shortcut, and keeps the first best move.
"""

from arena.kernel.compiling.jit import compiled
from arena.kernel.evaluation import gain_of, running_score
from arena.kernel.nodes import enter, leaf_value, leave, must_stop, start_search
from arena.kernel.position import is_playable
from arena.kernel.records.evaluation import ANY_WIN, GAIN_SHIFT, INFINITY
from arena.kernel.records.solvers import UNLIMITED
from arena.kernel.records.state import OK, State
from arena.kernel.records.steps import Step


@compiled
def _move_value(
    s: State, step: Step, cell: int, depth: int, score: int, alpha: int, beta: int
) -> int:
    """For the side that makes the move. It is exact only between alpha and beta."""
    pos = s.position
    gain = gain_of(pos, step.tables, cell)
    if depth == 1 or pos.left == 1 or gain & ANY_WIN:
        s.nodes += 1
        return leaf_value(s, step, cell, score)
    enter(s, step, cell)
    their_score, best = -score - (gain >> GAIN_SHIFT), -INFINITY
    for reply in range(pos.size):
        if is_playable(pos, reply):
            floor = max(-beta, best)
            best = max(best, _move_value(s, step, reply, depth - 1, their_score, floor, -alpha))
            if best >= -alpha or must_stop(s):
                break
    leave(s, cell)
    return -best


@compiled
def alphabeta(s: State, step: Step) -> None:
    """The step. If the choice `wants_every_value`, each option gets its true one."""
    choice = s.choice
    s.nodes += 1
    s.minimax.next_check = UNLIMITED
    start_search(s, step)
    score, best = running_score(s.position, step.tables), -INFINITY
    for cell in choice.options[: choice.count]:
        alpha = -INFINITY if choice.wants_every_value else best
        value = _move_value(s, step, cell, step.depth, score, alpha, INFINITY)
        if s.status != OK:
            return
        choice.values[cell] = value if value > alpha else -INFINITY
        best = max(best, value)
