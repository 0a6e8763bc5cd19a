"""Walk every position that can arise, one ply at a time.

A proof, exact odds and the tuner's objective are all this walk. Going breadth first, it asks
about each position once, finds a shortest failure first, and carries forward the probability of
reaching each position when every choice is uniform.
"""

from typing import Annotated, Any

import numpy as np

from arena.kernel import layout
from arena.kernel.board import completes, make, unmake
from arena.kernel.chain import choose, halted, offer_every_move
from arena.kernel.chance import mix
from arena.kernel.jit import array_at, compiled, inline
from arena.kernel.keys import add_history, add_mark, canonical
from arena.kernel.layout import NO_CELL, NODE, OK, WALK, WATCH, Moves, State
from arena.kernel.solvers.alpha_beta import move_reaches, value

Walk = Annotated[Any, WALK]
Nodes = Annotated[Any, NODE, 1]
Slots = Annotated[Any, np.dtype("i4"), 1]


@inline
def _go_to(s: State, walk: Walk, nodes: Nodes, index: int) -> None:
    """Neighbouring nodes share most of their moves, so take back only those that differ."""
    depth = walk.depth
    while depth > s.ply - walk.root_ply or walk.trail[depth] != index:
        walk.trail[depth] = index
        index, depth = nodes[index].parent, depth - 1
    while s.ply > walk.root_ply + depth:
        unmake(s)
    for level in range(depth + 1, walk.depth + 1):
        make(s, nodes[walk.trail[level]].cell)


@inline
def _slot(nodes: Nodes, slots: Slots, key: int, code: int) -> int:
    """Where a position is in the next layer's index, or else where it belongs."""
    slot = key & (len(slots) - 1)
    while slots[slot] and (nodes[slots[slot]].hash != key or nodes[slots[slot]].code != code):
        slot = (slot + 1) & (len(slots) - 1)
    return slot


@inline
def _add_child(s: State, walk: Walk, nodes: Nodes, slots: Slots, cell: int, chance: float) -> None:
    add_mark(s, s.ply, cell)
    key, code = canonical(s, s.ply + 1, walk.images)
    slot = _slot(nodes, slots, key, code)
    if slots[slot]:
        nodes[slots[slot]].chance += chance
        return
    child = nodes[walk.count]
    child.hash, child.code, child.chance = key, code, chance
    child.parent, child.cell, child.failure, child.answer = walk.cursor, cell, NO_CELL, 0
    slots[slot] = walk.count
    walk.count += 1


@inline
def _can_finish_a_line(s: State, side: int) -> bool:
    moves = (s.left + (s.ply & 1 == side)) // 2
    for byte in s.lines[: s.line_count]:
        if byte >> 4 * (1 - side) & 15 == 0 and s.k - (byte >> 4 * side & 15) <= moves:
            return True
    return False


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
def _expand(s: State, walk: Walk, nodes: Nodes, slots: Slots) -> None:
    node, side = nodes[walk.cursor], s.ply & 1
    is_match = walk.side == layout.BOTH_SIDES  # player 0 is then X, and player 1 is O
    asked = is_match or side == walk.side
    if asked:
        choose(s, 2 * side + side if is_match else side)
        if s.status == layout.FAULT and is_match:
            walk.forfeited[side] += node.chance
            node.answer = layout.FAULTED
            s.status = OK
            return
        if s.status != OK:
            return
        node.answer = digest(s)
    else:
        offer_every_move(s)
    judged = asked and walk.moves != Moves.ANY
    s.budget = layout.PATIENT_BUDGET
    target = _target(s, walk) if judged else 0
    add_history(s)
    share = node.chance / s.option_count
    for cell in s.options[: s.option_count]:
        wins = completes(s, cell, side)
        ends, ending = wins or s.left == 1, (1 if asked else -1) if wins else 0
        if (ends and ending < walk.worst_ending) or (judged and not move_reaches(s, cell, target)):
            node.failure = cell
            walk.failed += share
        elif ends:
            walk.endings[side if wins else layout.NO_WINNER] += share
        else:
            _add_child(s, walk, nodes, slots, cell, share)
    if s.status == OK and node.failure != NO_CELL and not walk.finishes_ply:
        s.status = layout.REFUTED


@compiled
def expand_layer(s: State, walk: Walk, nodes: Nodes, slots: Slots) -> None:
    """Expand the waiting nodes, until they are done or `status` says why not."""
    watch = array_at(s.watch, 1, WATCH)[0]
    slots[:] = 0
    for index in range(walk.layer_end, walk.count):
        slots[_slot(nodes, slots, nodes[index].hash, nodes[index].code)] = index
    while walk.cursor < walk.layer_end and not halted(s):
        most = walk.count + s.size
        if most > len(nodes) or 2 * (most - walk.layer_end) > len(slots):
            s.status = layout.NEEDS_ROOM
            return
        _go_to(s, walk, nodes, walk.cursor)
        if not walk.cut_off or _can_finish_a_line(s, 1 - walk.side):
            _expand(s, walk, nodes, slots)
        walk.cursor += s.status == OK
        watch.progress = walk.cursor
