"""Depth-limited minimax that finds every move tied for the best value.

It is negamax with alpha-beta pruning. `nodes` says what its values, scores and leaves are.

`step.prune` turns on alpha-beta and every other shortcut but the transposition table. At a given
depth, they change the cost and never the result.
"""

from arena.kernel.compiling.intrinsics import array_at
from arena.kernel.compiling.jit import compiled, inline
from arena.kernel.evaluation import gain_of, running_score
from arena.kernel.keys import cell_in
from arena.kernel.move_lists import cell_of, pop_best, rank_of, ranked
from arena.kernel.nodes import (
    cheap_leaf_value,
    enter,
    has_costly_leaves,
    leaf_value,
    leave,
    must_stop,
    start_search,
    win_in,
)
from arena.kernel.position import is_playable
from arena.kernel.records.evaluation import ANY_BLOCK, ANY_WIN, GAIN_SHIFT, INFINITY
from arena.kernel.records.searches import AT_LEAST, AT_MOST, EXACTLY, Transposition
from arena.kernel.records.solvers import UNLIMITED
from arena.kernel.records.state import OK, State
from arena.kernel.records.steps import Step

BOUND_BITS = 2
# What a win and a block add to the rank of a move at the root: as much as an entry has room for.
WIN_FIRST, BLOCK_NEXT = 16 * INFINITY >> GAIN_SHIFT, 8 * INFINITY >> GAIN_SHIFT
NOT_VALUED = INFINITY
LOWEST_ENTRY = -(1 << 62)  # of a list of moves


@inline
def _best_leaf_by_gain(s: State, step: Step, score: int) -> int:
    """The value of the best leaf, where the running score is all that counts.

    It is quicker to look at every leaf than to test for a cut-off at each.
    """
    pos = s.position
    best, all_gains = LOWEST_ENTRY, 0
    for cell in pos.moves[: pos.move_count]:
        gain = gain_of(pos, step.tables, cell)
        best = max(best, ranked(gain >> GAIN_SHIFT, cell))
        all_gains |= gain
    s.nodes += pos.move_count
    s.minimax.killer = cell_of(best)
    return win_in(pos, step, 1) if all_gains & ANY_WIN else score + rank_of(best)


@inline
def _best_leaf(s: State, step: Step, score: int, beta: int) -> int:
    """The value of a position whose moves are all leaves, or a lower bound that reaches `beta`.

    A search with costly leaves comes here only for the move that fills the board.
    """
    pos, best = s.position, -INFINITY
    # The killer move, which last caused a cut-off among leaves, often does so again.
    if step.prune and is_playable(pos, s.minimax.killer):
        s.nodes += 1
        best = cheap_leaf_value(s, step, s.minimax.killer, score)
        if best >= beta:
            return best
    if not step.tables.has_empty_cell_scores and pos.left > 1:
        return _best_leaf_by_gain(s, step, score)
    for i in range(pos.move_count):
        s.nodes += 1
        best = max(best, cheap_leaf_value(s, step, pos.moves[i], score))
        if best >= beta and step.prune:
            s.minimax.killer = pos.moves[i]
            break
    return best


@inline
def _settles(value: int, bound: int, alpha: int, beta: int) -> bool:
    """Does a value from the table, with its kind of bound, leave nothing to search for?"""
    enough = (AT_LEAST if value >= beta else 0) | (AT_MOST if value <= alpha else 0)
    return bound & enough != 0 or bound == EXACTLY


@compiled
def _search(s: State, step: Step, depth: int, score: int, alpha: int, beta: int, top: int) -> int:
    """The value of the position, `depth` plies deep. The stack is free from `top` on.

    A result between alpha and beta is exact. One at or below alpha is an upper bound, and one at or
    above beta is a lower bound.
    """
    pos, stack = s.position, s.stack

    # Step 1. Next to the leaves, just take the best. But some leaves are costly, and so are worth
    # the table and the ordering below.
    has_cheap_leaves = not has_costly_leaves(step)
    if pos.left == 1 or (depth == 1 and has_cheap_leaves):
        return _best_leaf(s, step, score, beta)
    if must_stop(s):
        return 0

    # Step 2. Look in the transposition table. Within one search, a position has only one depth.
    table = array_at(s.minimax.transpositions, s.minimax.transposition_count, Transposition)
    known: Transposition = table[s.minimax.hash & (len(table) - 1)]
    if step.has_table and known.hash == s.minimax.hash:
        value = known.entry >> BOUND_BITS
        if _settles(value, known.entry & EXACTLY, alpha, beta):
            return value

    # Step 3. List the moves in stack[top:end], ranked by their gain. A win needs no search.
    end, blocks, block = top, 0, 0
    best = -INFINITY
    for i in range(pos.move_count):
        gain = gain_of(pos, step.tables, pos.moves[i])
        if gain & ANY_WIN:
            s.nodes += 1
            best = win_in(pos, step, 1)
            if step.prune:
                return best
            continue
        stack[end] = ranked(gain >> GAIN_SHIFT, pos.moves[i])
        if gain & ANY_BLOCK:
            blocks, block = blocks + 1, stack[end]
        end += 1

    # Step 4. If the search will see the reply, then two threats against the mover are a loss, and
    # one forces the block. And as there is no win now, the best hope is a win in three plies.
    ceiling = INFINITY
    if step.prune and (depth > 1 or step.quiescence):
        if blocks > 1:
            return -win_in(pos, step, 2)
        if blocks:
            stack[top], end = block, top + 1
        ceiling = win_in(pos, step, 3)
        if ceiling <= alpha:
            return ceiling

    # Step 5. Search the moves, the best first, until one causes a cut-off. Near the leaves only the
    # first two are picked out: if they cause none, all will be searched, in whatever order.
    for start in range(top, end):
        move = pop_best(stack, start, end) if depth > 2 or start < top + 2 else stack[start]
        cell, score_after = cell_of(move), score + rank_of(move)
        floor = max(alpha, best) if step.prune else alpha
        if depth == 1:
            s.nodes += 1
            value = leaf_value(s, step, cell, score)
        else:
            enter(s, step, cell)
            if depth == 2 and has_cheap_leaves:  # most nodes are here, and this saves them a call
                value = -_best_leaf(s, step, -score_after, -floor)
            else:
                value = -_search(s, step, depth - 1, -score_after, -beta, -floor, end)
            leave(s, cell)
        best = max(best, value)
        if s.status != OK:
            return 0
        if best >= min(beta, ceiling):
            break

    # Step 6. Store the result.
    if step.has_table:
        bound = AT_MOST if best <= alpha else AT_LEAST if best >= beta else EXACTLY
        known.hash, known.entry = s.minimax.hash, best << BOUND_BITS | bound
    return best


@inline
def _find_mirrors(s: State) -> int:
    """List the rotations and reflections that leave the position as it is, and count them."""
    pos, count = s.position, 0
    for symmetry in range(1, s.keys.rigid_count):
        for cell in pos.history[: pos.ply]:
            if pos.marks[cell_in(s, symmetry, cell)] != pos.marks[cell]:
                break
        else:
            s.minimax.mirrors[count] = symmetry
            count += 1
    return count


@inline
def _root_rank(gain: int) -> int:
    """Wins come first, then blocks, then the rest by their gain.

    The gain is halved, so that even with the urgency added, the move's entry fits in 64 bits.
    """
    urgency = WIN_FIRST if gain & ANY_WIN else BLOCK_NEXT if gain & ANY_BLOCK else 0
    return urgency + (gain >> GAIN_SHIFT >> 1)


@compiled
def value_options(s: State, step: Step, depth: int) -> None:
    """Search the root: give each of the best options its value, and the others some lower one.

    If the choice `wants_every_value`, the others get their true values too.
    """
    pos, choice, stack = s.position, s.choice, s.stack
    s.nodes += 1

    # Step 1. A lone option needs no search.
    wants_best_only = step.prune and not choice.wants_every_value
    if wants_best_only and choice.count == 1:
        return

    # Step 2. List the options, and the symmetries under which two of them must have one value.
    start_search(s, step)
    score, count = running_score(pos, step.tables), choice.count
    for i in range(count):
        cell = choice.options[i]
        stack[i] = ranked(_root_rank(gain_of(pos, step.tables, cell)), cell)
        choice.values[cell] = NOT_VALUED
    mirrors = _find_mirrors(s) if step.prune and depth > 1 and step.tables.is_symmetric else 0

    # Step 3. Value each option, the most promising first, and give its mirror images that value.
    best = -INFINITY
    for start in range(count):
        cell = cell_of(pop_best(stack, start, count))
        if choice.values[cell] != NOT_VALUED:
            continue
        gain = gain_of(pos, step.tables, cell)
        if depth == 1 or pos.left == 1 or gain & ANY_WIN:
            s.nodes += 1
            value = leaf_value(s, step, cell, score)
        else:
            # A bound of `best` would hide ties. One less tells a tie from a worse move.
            floor = max(best - 1, -INFINITY) if wants_best_only else -INFINITY
            score_after = score + (gain >> GAIN_SHIFT)
            enter(s, step, cell)
            value = -_search(s, step, depth - 1, -score_after, -INFINITY, -floor, count)
            leave(s, cell)
        if s.status != OK:
            return
        choice.values[cell], best = value, max(best, value)
        for i in range(mirrors):
            choice.values[cell_in(s, s.minimax.mirrors[i], cell)] = value


@compiled
def minimax(s: State, step: Step) -> None:
    """The step that searches to a fixed depth."""
    s.minimax.next_check = UNLIMITED
    value_options(s, step, step.depth)
