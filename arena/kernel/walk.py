"""Walk every position that can arise, one ply at a time.

A proof, exact odds and the tuner's objective are all this walk. Going breadth first, it asks
about each position once, finds a shortest failure first, and carries forward the probability of
reaching each position.

A ply's nodes are expanded in blocks, each on any thread, and their children are then merged in
order. So the result does not depend on the number of threads.
"""

from typing import Annotated, Any

import numpy as np

from arena.game.board import MAX_CELLS
from arena.kernel import layout
from arena.kernel.board import make, pop_best, sum_over_lines, unmake, winning_cells
from arena.kernel.chain import States, choose, halted, has_branches, offer_every_move
from arena.kernel.chance import mix
from arena.kernel.cut_offs import cannot_lose, moves_to_win
from arena.kernel.jit import array_at, compiled, inline
from arena.kernel.keys import add_history, add_mark, add_open_lines, canonical
from arena.kernel.layout import BLOCK, NO_CELL, NODE, OK, WALK, WATCH, Moves, State
from arena.kernel.solvers.alpha_beta import at_least, value

Walk = Annotated[Any, WALK]
Block = Annotated[Any, BLOCK]
Walks = Annotated[Any, WALK, 1]
Blocks = Annotated[Any, BLOCK, 1]
Nodes = Annotated[Any, NODE, 1]
Slots = Annotated[Any, np.dtype("i4"), 1]

WHOLE_PLIES = 2  # a beam narrows only later moves


@inline
def _go_to(s: State, walk: Walk, nodes: Nodes, block: Block) -> None:
    """Neighbouring nodes share most of their moves, so take back only those that differ."""
    index, depth = block.cursor, block.depth
    while depth > s.ply - walk.root_ply or walk.trail[depth] != index:
        walk.trail[depth] = index
        index, depth = nodes[index].parent, depth - 1
    while s.ply > walk.root_ply + depth:
        unmake(s)
    for level in range(depth + 1, block.depth + 1):
        make(s, nodes[walk.trail[level]].cell)


@inline
def _offer_beam(s: State, walk: Walk) -> None:
    for i in range(s.move_count):
        s.stack[i] = sum_over_lines(s, s.free[i], walk.promise) * MAX_CELLS + s.free[i]
    s.option_count = min(s.move_count, walk.beam)
    for i in range(s.option_count):
        s.options[i] = pop_best(s, i, s.move_count) % MAX_CELLS


@inline
def _target(s: State, walk: Walk) -> int:
    """The value that each of the player's moves must reach."""
    if walk.moves == Moves.NOT_LOSING:
        return 0
    worth = value(s, walk.moves == Moves.PERFECT)
    if walk.moves == Moves.PERFECT:
        return worth
    return 1 if worth > 0 else 0 if worth == 0 else -int(s.size)


@compiled
def digest(s: State) -> int:
    """Sum up `options` in a number that is never zero."""
    total = 0
    for cell in s.options[: s.option_count]:
        total = mix(total, cell)
    return total & 0x7FFFFFFF | 1


@inline
def _can_complete_line(s: State, side: int) -> bool:
    """The first test is the quicker, but its line's last cell may not be playable."""
    return moves_to_win(s, side) == 1 and winning_cells(s, side)[0] > 0


@inline
def _cannot_fail(s: State, walk: Walk) -> bool:
    """The first of these leaves the opponent of a player that threatens only the block."""
    if walk.stops_at_win and s.ply & 1 == walk.side and _can_complete_line(s, walk.side):
        return True
    return walk.lines_to_lose != 0 and cannot_lose(s, walk.side, walk.lines_to_lose)


@inline
def _describe(s: State, walk: Walk, node: Any) -> None:
    """Make a node of the position after the last move."""
    node.cell, node.failure, node.answer = s.history[s.ply - 1], NO_CELL, 0
    if walk.open_lines:
        add_open_lines(s)
    else:
        add_mark(s, s.ply - 1, node.cell)
    node.hash, node.code = canonical(s, s.ply, walk.images)


@inline
def _follow_options(
    s: State, walk: Walk, node: Any, block: Block, children: Nodes, is_mixed: bool
) -> None:
    side, share = s.ply & 1, node.chance / s.option_count
    judged = side == walk.side and walk.moves != Moves.ANY
    s.budget = layout.PATIENT_BUDGET
    target = _target(s, walk) if judged else 0
    if not walk.open_lines:
        add_history(s)
    for cell in s.options[: s.option_count]:
        if is_mixed:
            share = node.chance * s.shares[cell]
        wins, fails = make(s, cell), False
        if wins or s.left == 0:  # no move is better than one that ends the game
            fails = (wins if side == walk.side else -wins) < walk.worst_ending
            block.chances[side if wins else layout.NO_WINNER] += share
        elif not _cannot_fail(s, walk):
            fails = judged and at_least(s, 1 - target)
            if not fails:
                child = children[block.count]
                _describe(s, walk, child)
                child.parent, child.chance = block.cursor, share
                block.count += 1
        unmake(s)
        if fails:
            node.failure = cell
            block.chances[layout.FAILED] += share


@inline
def _expand(s: State, walk: Walk, node: Any, block: Block, children: Nodes) -> None:
    side, is_mixed = s.ply & 1, False
    is_match = walk.side == layout.BOTH_SIDES  # player 0 is then X, and player 1 is O
    if is_match or side == walk.side:
        role = 2 * side + side if is_match else side
        choose(s, role)
        is_mixed = has_branches(s, role)
        if s.status == OK:
            node.answer = digest(s)
        elif s.status == layout.FAULT and is_match:
            block.chances[layout.FORFEITED + side] += node.chance * (
                s.fault_share if is_mixed else 1
            )
            node.answer, s.status = layout.FAULTED, OK
            if not (is_mixed and s.option_count):
                return
        else:
            return
    elif walk.beam and block.depth >= WHOLE_PLIES:
        _offer_beam(s, walk)
    else:
        offer_every_move(s)
    _follow_options(s, walk, node, block, children, is_mixed)


@compiled
def expand(states: States, walks: Walks, nodes: Nodes, blocks: Blocks, children: Nodes) -> None:
    """Expand a block's nodes, until they are done or `status` says why not.

    The records come in arrays of one, which Python passes far more quickly.
    """
    s, walk, block = states[0], walks[0], blocks[0]
    watch = array_at(s.watch, 1, WATCH)[0]
    while block.cursor < block.end and not halted(s):
        _go_to(s, walk, nodes, block)
        _expand(s, walk, nodes[block.cursor], block, children)
        block.cursor += s.status == OK
        if block.chances[layout.FAILED] and not walk.finishes_ply:
            return
        watch.progress = block.cursor


@inline
def _slot(nodes: Nodes, slots: Slots, child: Any) -> int:
    """Where a position is in the table, or else where it belongs."""
    key, code, slot = child.hash, child.code, child.hash & (len(slots) - 1)
    while slots[slot] and (nodes[slots[slot]].hash != key or nodes[slots[slot]].code != code):
        slot = (slot + 1) & (len(slots) - 1)
    return int(slot)


@compiled
def merge(nodes: Nodes, count: int, slots: Slots, children: Nodes) -> int:
    """Put the children that are new after the first `count` nodes, and give the new count.

    `slots` is a hash table of the nodes of the children's ply.
    """
    for child in children:
        slot = _slot(nodes, slots, child)
        if slots[slot]:
            nodes[slots[slot]].chance += child.chance
        else:
            nodes[count], slots[slot] = child, count
            count += 1
    return count
