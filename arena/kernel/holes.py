"""Patch a *hole*: a position in which the player might make a move that fails a walk's criterion.

Any safe move would do. But the walk goes on from it, and each hole that it then meets needs a
patch too. So the choice is, in this order:

    one of the player's own moves, if any is safe;
    one that leads to a position which the walk has anyway, and so opens no new hole;
    one with the fewest holes at the player's next turn;
    one that the player likes best.
"""

from arena.game.rules import NO_CELL
from arena.kernel.chain import choose, choose_among_options
from arena.kernel.clock import is_halted
from arena.kernel.compiling.jit import compiled, inline
from arena.kernel.keys import canonical, compute_keys
from arena.kernel.position import is_playable, make, unmake
from arena.kernel.records.evaluation import INFINITY
from arena.kernel.records.state import FAULT, OK, State
from arena.kernel.records.walk import Block, Hole, Walk
from arena.kernel.solvers.alpha_beta import at_least, value
from arena.kernel.walk import (
    Nodes,
    Slots,
    add_child,
    go_to_cursor,
    is_cut_off,
    least_value_allowed,
    slot_for,
)


@inline
def _goes_on(s: State, walk: Walk, cell: int) -> bool:
    """Make a move, which the caller takes back. Does the walk go on from there?"""
    has_won = make(s.position, cell)
    return not (has_won or s.position.left == 0 or is_cut_off(s, walk))


@compiled
def _is_safe(s: State, walk: Walk, cell: int, least_value: int) -> bool:
    fails = _goes_on(s, walk, cell) and at_least(s, 1 - least_value)
    unmake(s.position)
    return not fails


@inline
def _is_hole(s: State, walk: Walk) -> bool:
    """Ask the player, and judge its moves. A fault makes a hole too, as no game need come here."""
    choose(s, walk.side)
    if s.status == FAULT:
        s.status = OK
        return True
    s.solver.budget = walk.solver_budget
    least_value = least_value_allowed(s, walk)
    for cell in s.choice.options[: s.choice.count]:
        if not _is_safe(s, walk, cell, least_value):
            return True
    return False


@compiled
def _holes_after(s: State, walk: Walk, cell: int) -> int:
    """How many of the replies to a move lead to a hole. To look further gains next to nothing."""
    pos, count = s.position, 0
    if _goes_on(s, walk, cell):
        for reply in range(pos.size):
            if is_playable(pos, reply) and not is_halted(s):
                count += _goes_on(s, walk, reply) and _is_hole(s, walk)
                unmake(pos)
    unmake(pos)
    return count


@inline
def _sign(value: int) -> int:
    return (value > 0) - (value < 0)


@inline
def _judge(s: State, walk: Walk, hole: Hole) -> None:
    """Fill in a blank record of the hole on the board, but for the move to make instead."""
    pos, choice = s.position, s.choice
    choose(s, walk.side)
    for cell in choice.options[: choice.count]:
        hole.is_played[cell] = True

    s.solver.budget = walk.solver_budget
    least_value = least_value_allowed(s, walk)
    hole.sign_before = hole.sign_after = _sign(value(s, False))
    choice.count = 0
    for cell in range(pos.size):
        if not is_playable(pos, cell):
            continue
        s.solver.budget = walk.solver_budget
        if _is_safe(s, walk, cell, least_value):
            hole.is_safe[cell], choice.options[choice.count] = True, cell
            choice.count += 1
        elif hole.is_played[cell]:
            make(pos, cell)
            hole.sign_after = min(hole.sign_after, -_sign(value(s, False)))
            unmake(pos)

    if s.status == OK:
        choose_among_options(s, walk.side)
        for cell in choice.options[: choice.count]:
            hole.is_liked[cell] = True


@inline
def _adds_no_position(s: State, walk: Walk, nodes: Nodes, slots: Slots, cell: int) -> bool:
    is_new = _goes_on(s, walk, cell)
    if is_new:
        compute_keys(s)
        key, code = canonical(s.keys, s.position.ply, walk.images)
        is_new = slots[slot_for(nodes, slots, key, code)] == 0
    unmake(s.position)
    return not is_new


@inline
def _best_patch(s: State, walk: Walk, nodes: Nodes, slots: Slots, hole: Hole) -> int:
    has_own = False  # whether one of the player's own moves is safe
    for cell in range(s.position.size):
        if hole.is_safe[cell] and hole.is_played[cell]:
            has_own = True
    best, least_cost = NO_CELL, INFINITY
    for cell in range(s.position.size):
        if hole.is_safe[cell] and (hole.is_played[cell] or not has_own):
            is_free = _adds_no_position(s, walk, nodes, slots, cell)
            cost = 0 if is_free else 1 + _holes_after(s, walk, cell)
            cost = 2 * cost - (1 if hole.is_liked[cell] else 0)  # so liking only breaks a tie
            if cost < least_cost:
                best, least_cost = cell, cost
    return best


@compiled
def patch(
    s: State, walk: Walk, nodes: Nodes, slots: Slots, block: Block, hole: Hole, children: Nodes
) -> None:
    """Describe the hole at the block's cursor, and give it its child unless the walk ends there.

    `slots` has the other children of its ply. The hole's position is left on the board.
    """
    go_to_cursor(s.position, walk, nodes, block)
    _judge(s, walk, hole)
    if s.status != OK:
        return
    hole.move = _best_patch(s, walk, nodes, slots, hole)
    compute_keys(s)
    if _goes_on(s, walk, hole.move):
        add_child(s, walk, block, children, nodes[block.cursor].chance)
    unmake(s.position)
