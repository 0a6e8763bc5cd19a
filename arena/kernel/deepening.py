"""Minimax on a budget: search one ply deeper each time, until the nodes or the time run out."""

from arena.kernel.board import is_playable
from arena.kernel.clock import read_clock
from arena.kernel.jit import by_address, inline
from arena.kernel.layout import OK, TOO_HARD, UNLIMITED, WIN, State, Step
from arena.kernel.search import value_options


@inline
def _sort_free(s: State) -> None:
    """The cost of a search depends on this order, which must not depend on the game so far."""
    count = 0
    for cell in range(s.size):
        if is_playable(s, cell):
            s.path[count] = s.free[count]
            s.free[count], s.slot[cell] = cell, count
            count += 1


@inline
def _restore_free(s: State) -> None:
    for i in range(s.move_count):
        s.free[i], s.slot[s.path[i]] = s.path[i], i


@inline
def _keep_values(s: State) -> int:
    """Give the best of them."""
    best = -2 * WIN
    for cell in s.options[: s.option_count]:
        s.pressure[cell] = s.values[cell]
        best = max(best, s.values[cell])
    return best


@inline
def _deepen(s: State, step: Step) -> int:
    """The depth of the last search that finished. Its values are left in `pressure`."""
    limit = s.nodes + step.nodes if step.nodes else UNLIMITED
    s.deadline = read_clock(s) + step.ticks if step.ticks else 0
    s.node_limit = UNLIMITED  # for the first search, as there must be a move
    for depth in range(1, min(step.depth, s.left) + 1):
        value_options(s, step, depth)
        if s.status != OK or (depth > 1 and s.nodes > limit):
            return depth - 1
        if abs(_keep_values(s)) >= WIN and step.hurry:  # no deeper search would choose otherwise
            break
        if s.nodes >= limit or (step.ticks and read_clock(s) > s.deadline):
            break
        s.node_limit = s.nodes if step.ticks else limit
        s.last_node = limit
    return depth


@by_address
def minimax(s: State, step: Step) -> None:
    _sort_free(s)
    exact, table_size = s.exact, s.transposition_count
    # The whole table's size depends on the opponent too, and the cost of a search must not.
    s.exact, s.transposition_count = False, step.table_size
    depth = _deepen(s, step)
    s.status = OK if s.status == TOO_HARD else s.status
    for cell in s.options[: s.option_count]:
        s.values[cell] = s.pressure[cell]
    s.exact, s.transposition_count, s.node_limit = exact, table_size, UNLIMITED
    if exact and s.status == OK:
        value_options(s, step, depth)
    _restore_free(s)
