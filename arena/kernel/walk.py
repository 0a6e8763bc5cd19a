"""Walk every position that can arise, one ply at a time.

A proof, exact odds and the tuner's objective are all this walk. Going breadth first, it asks
about each position once, finds a shortest failure first, and carries forward the probability of
reaching each position.

A ply's nodes are expanded in blocks, each on any thread, and their children are then merged in
order. So the result does not depend on the number of threads.

The solver's values are for the side to move: 0 for a draw, 1 + the cells left empty for a win, and
minus that for a loss.
"""

from typing import Annotated, Any

from arena.game.rules import NO_CELL
from arena.kernel.chain import choose, offer_every_move
from arena.kernel.chance import split_mix
from arena.kernel.clock import is_halted
from arena.kernel.compiling.intrinsics import record_at
from arena.kernel.compiling.jit import compiled, inline
from arena.kernel.cut_offs import cannot_lose
from arena.kernel.keys import canonical, compute_keys, compute_open_line_keys, update_keys
from arena.kernel.lines import can_win_now, moves_to_win, sum_over_lines
from arena.kernel.move_lists import cell_of, pop_best, ranked
from arena.kernel.position import go_back_to, last_to_move, make, to_move, unmake
from arena.kernel.records.position import NO_WINNER, Position
from arena.kernel.records.state import FAULT, OK, State, Watched
from arena.kernel.records.walk import (
    BOTH_SIDES,
    FAILED,
    FAULTED,
    FORFEITED,
    Block,
    Ending,
    Moves,
    Node,
    Walk,
)
from arena.kernel.solvers.alpha_beta import at_least, value

Nodes = Annotated[Any, Node, 1]
Slots = Annotated[Any, "i4", 1]

WHOLE_PLIES = 2  # a beam narrows only later moves


@inline
def go_to_cursor(pos: Position, walk: Walk, nodes: Nodes, block: Block) -> None:
    """Put the position of the block's next node on the board.

    Neighbouring nodes share most of their moves. So climb from the node until its path joins the
    trail of the last one, and take back only the moves below that.
    """
    index, depth = block.cursor, block.depth
    while depth > pos.ply - walk.root_ply or walk.trail[depth] != index:
        walk.trail[depth] = index
        index, depth = nodes[index].parent, depth - 1
    go_back_to(pos, walk.root_ply + depth)
    for level in range(depth + 1, block.depth + 1):
        make(pos, nodes[walk.trail[level]].cell)


@inline
def _offer_beam(s: State, walk: Walk) -> None:
    """Make the opponent's few most promising moves the options."""
    pos, choice = s.position, s.choice
    for i in range(pos.move_count):
        s.stack[i] = ranked(sum_over_lines(pos, pos.moves[i], walk.promise), pos.moves[i])
    choice.count = min(pos.move_count, walk.beam)
    for i in range(choice.count):
        choice.options[i] = cell_of(pop_best(s.stack, i, pos.move_count))


@compiled
def digest(s: State) -> int:
    """A hash of the options, which fits a node's `answer`, and is neither 0 nor FAULTED."""
    total = 0
    for i in range(s.choice.count):
        total = split_mix(total, s.choice.options[i])
    return total & 0x7FFFFFFF | 1


@inline
def least_value_allowed(s: State, walk: Walk) -> int:
    """The value that each of the player's moves must have, if the criterion judges its moves."""
    if walk.allowed_moves == Moves.NOT_LOSING:
        return 0
    worth = value(s, walk.allowed_moves == Moves.PERFECT)
    if walk.allowed_moves == Moves.PERFECT:
        return worth
    # To keep the value is to keep any win, or else the draw. If the game is lost, anything goes.
    if worth < 0:
        return -s.position.size
    return min(worth, 1)


@inline
def _is_bad_ending(walk: Walk, winner: int) -> bool:
    """Does a game with this winner fail the criterion?"""
    if winner == NO_WINNER:
        return walk.worst_ending > Ending.DRAW
    return winner != walk.side and walk.worst_ending > Ending.LOSS


@inline
def is_cut_off(s: State, walk: Walk) -> bool:
    """Can the walk stop here, because the player can no longer fail?"""
    pos, side = s.position, walk.side
    if walk.stops_at_win and to_move(pos) == side:
        # The first test is the quicker, but with gravity that line's last cell may be out of reach.
        is_one_short = moves_to_win(pos, side) == 1
        if is_one_short and can_win_now(pos, side):
            return True
    return walk.lines_to_lose != 0 and cannot_lose(s, side, walk.lines_to_lose)


@inline
def add_child(s: State, walk: Walk, block: Block, children: Nodes, chance: float) -> None:
    """Make a node of the position on the board, which is one move past the block's cursor."""
    pos, child = s.position, children[block.child_count]
    block.child_count += 1
    child.parent, child.cell, child.chance = block.cursor, pos.history[pos.ply - 1], chance
    child.failure, child.answer = NO_CELL, 0
    if walk.has_open_line_key:
        compute_open_line_keys(s)
    else:
        update_keys(s, pos.ply - 1, child.cell)
    child.hash, child.code = canonical(s.keys, pos.ply, walk.images)


@inline
def _follow_options(
    s: State, walk: Walk, node: Node, block: Block, children: Nodes, is_mixed: bool
) -> None:
    """Make each option. It ends the game, or is cut off, or fails, or else leads to a child."""
    pos, choice = s.position, s.choice
    is_judged = to_move(pos) == walk.side and walk.allowed_moves != Moves.ANY
    s.solver.budget = walk.solver_budget
    least_value = least_value_allowed(s, walk) if is_judged else 0
    if not walk.has_open_line_key:
        compute_keys(s)
    chance = node.chance / choice.count
    for cell in choice.options[: choice.count]:
        if is_mixed:
            chance = node.chance * choice.shares[cell]
        has_won, fails = make(pos, cell), False
        if has_won or pos.left == 0:  # it needs no judging, as no other move could be better
            winner = last_to_move(pos) if has_won else NO_WINNER
            block.chances[winner] += chance
            fails = _is_bad_ending(walk, winner)
        elif not is_cut_off(s, walk):
            # The move is worth too little if the reply gets more than minus the least value.
            fails = is_judged and at_least(s, 1 - least_value)
            if not fails:
                add_child(s, walk, block, children, chance)
        unmake(pos)
        if fails:
            node.failure = cell
            block.chances[FAILED] += chance


@inline
def _ask_player(s: State, walk: Walk, node: Node, block: Block, role: int) -> bool:
    """Make the player's choices the options, and say whether there are any to follow.

    In a proof, a fault stays in `status`, and ends the walk. Between two players it only forfeits
    the games that come this way, or for a mix, those that draw the faulty branch.
    """
    choose(s, role)
    if s.status == OK:
        node.answer = digest(s)
        return True
    if s.status != FAULT or walk.side != BOTH_SIDES:
        return False
    is_mixed = s.chains.roles[role].is_mixed
    share = s.choice.fault_share if is_mixed else 1.0
    block.chances[FORFEITED + to_move(s.position)] += node.chance * share
    node.answer, s.status = FAULTED, OK
    return is_mixed and s.choice.count > 0


@inline
def _expand_node(s: State, walk: Walk, node: Node, block: Block, children: Nodes) -> None:
    """Follow a player's choices from the position on the board, or else the opponent's moves."""
    side, is_mixed = to_move(s.position), False
    if walk.side in (side, BOTH_SIDES):
        player = side if walk.side == BOTH_SIDES else 0  # of two, player 0 is X and player 1 is O
        role = 2 * player + side
        if not _ask_player(s, walk, node, block, role):
            return
        is_mixed = s.chains.roles[role].is_mixed
    elif walk.beam and block.depth >= WHOLE_PLIES:
        _offer_beam(s, walk)
    else:
        offer_every_move(s.position, s.choice)
    _follow_options(s, walk, node, block, children, is_mixed)


@compiled
def expand(s: State, walk: Walk, nodes: Nodes, block: Block, children: Nodes) -> None:
    """Put the children of a block's nodes in `children`, with repeats.

    It ends early if `status` says so, or at the first failure unless the walk finishes the ply.
    """
    watched = record_at(s.watch, Watched)
    while block.cursor < block.end and not is_halted(s):
        go_to_cursor(s.position, walk, nodes, block)
        node, first_child = nodes[block.cursor], block.child_count
        _expand_node(s, walk, node, block, children)
        if walk.patches and node.failure != NO_CELL:  # it is a hole, whose one child comes later
            block.child_count = first_child
        if s.status == OK:
            block.cursor += 1
        if block.chances[FAILED] and not walk.finishes_ply:
            return
        watched.progress = block.cursor


@inline
def slot_for(nodes: Nodes, slots: Slots, key: int, code: int) -> int:
    """Where a position is in the hash table, or else the empty slot in which it belongs."""
    mask = len(slots) - 1
    slot = key & mask
    while slots[slot] and (nodes[slots[slot]].hash != key or nodes[slots[slot]].code != code):
        slot = (slot + 1) & mask
    return slot


@compiled
def merge(nodes: Nodes, count: int, slots: Slots, children: Nodes) -> int:
    """Put the children that are new after the first `count` nodes, and give the new count.

    A child that is not new adds its chance to that of its node. `slots` is a hash table of the
    nodes of the children's ply, in which 0 is an empty slot.
    """
    for child in children:
        slot = slot_for(nodes, slots, child.hash, child.code)
        if slots[slot]:
            nodes[slots[slot]].chance += child.chance
        else:
            nodes[count], slots[slot] = child, count
            count += 1
    return count
