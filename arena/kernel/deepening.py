"""Minimax on a budget: search one ply deeper each time, until the nodes or the time run out."""

from arena.kernel.clock import read_clock
from arena.kernel.compiling.jit import compiled, inline
from arena.kernel.position import is_playable
from arena.kernel.records.evaluation import INFINITY, WIN
from arena.kernel.records.solvers import UNLIMITED
from arena.kernel.records.state import OK, TOO_HARD, State
from arena.kernel.records.steps import Step
from arena.kernel.search import value_options


@inline
def _sort_moves(s: State) -> None:
    """The cost of a search depends on their order, which must not depend on the game so far."""
    pos, count = s.position, 0
    for cell in range(pos.size):
        if is_playable(pos, cell):
            s.deepening.moves[count] = pos.moves[count]
            pos.moves[count], pos.place_in_moves[cell] = cell, count
            count += 1


@inline
def _restore_moves(s: State) -> None:
    pos = s.position
    for place in range(pos.move_count):
        cell = s.deepening.moves[place]
        pos.moves[place], pos.place_in_moves[cell] = cell, place


@inline
def _keep_values(s: State) -> int:
    """Put the options' values aside, since the next search may not finish. Give the best."""
    choice, best = s.choice, -INFINITY
    for cell in choice.options[: choice.count]:
        s.deepening.values[cell] = choice.values[cell]
        best = max(best, choice.values[cell])
    return best


@inline
def _deepen(s: State, step: Step) -> int:
    """Give the depth of the last search that finished, whose values have been put aside."""
    limits = s.minimax
    limits.last_node = s.nodes + step.nodes if step.nodes else UNLIMITED
    limits.deadline = read_clock(s.clock) + step.ticks if step.ticks else UNLIMITED
    limits.next_check = UNLIMITED  # for the first search, as there must be a move
    for depth in range(1, min(step.depth, s.position.left) + 1):
        value_options(s, step, depth)
        if s.status != OK or (depth > 1 and s.nodes > limits.last_node):
            return depth - 1
        if abs(_keep_values(s)) >= WIN and step.hurry:  # no deeper search would choose otherwise
            break
        if s.nodes >= limits.last_node or (step.ticks and read_clock(s.clock) > limits.deadline):
            break
        limits.next_check = s.nodes if step.ticks else limits.last_node
    return depth


@compiled
def minimax(s: State, step: Step) -> None:
    """The step. Its choice under a budget of nodes depends on the position alone."""
    choice = s.choice
    wants_every_value, whole_table = choice.wants_every_value, s.minimax.transposition_count
    # The depth that a budget buys must be the same whoever asks. So the table has this step's own
    # size, and only the best options are sought. But a lone option would not be searched at all.
    s.minimax.transposition_count = step.table_size
    choice.wants_every_value = wants_every_value and choice.count == 1
    _sort_moves(s)
    depth = _deepen(s, step)
    if s.status == TOO_HARD:
        s.status = OK
    for cell in choice.options[: choice.count]:
        choice.values[cell] = s.deepening.values[cell]
    choice.wants_every_value, s.minimax.transposition_count = wants_every_value, whole_table
    if wants_every_value and s.status == OK:
        s.minimax.next_check = UNLIMITED
        value_options(s, step, depth)
    _restore_moves(s)
