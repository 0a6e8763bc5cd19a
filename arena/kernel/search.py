"""Depth-limited minimax that finds every move tied for the best value.

It is negamax with alpha-beta pruning, so a value is for the side to move. `score` is that side's
running score: see `evaluation`. A *leaf* is a move that the search does not look beyond.

`step.prune` turns on alpha-beta and every other shortcut but the transposition table. At a given
depth, they change the cost and never the result.
"""

from arena.kernel.chance import split_mix
from arena.kernel.clock import is_halted, read_clock
from arena.kernel.compiling.intrinsics import array_at, call
from arena.kernel.compiling.jit import compiled, inline
from arena.kernel.evaluation import empty_cell_score_after, gain_of, running_score
from arena.kernel.keys import cell_in
from arena.kernel.move_lists import cell_of, pop_best, rank_of, ranked
from arena.kernel.position import is_playable, make, to_move, unmake
from arena.kernel.records.evaluation import ANY_BLOCK, ANY_WIN, GAIN_SHIFT, INFINITY, WIN
from arena.kernel.records.position import Position
from arena.kernel.records.searches import Transposition
from arena.kernel.records.solvers import UNLIMITED
from arena.kernel.records.state import FAULT, OK, TOO_HARD, State
from arena.kernel.records.steps import Step

# What a value in the transposition table says of the true one. The third is both of the others.
AT_LEAST, AT_MOST, EXACTLY = 1, 2, 3
BOUND_BITS = 2
NODES_A_CHECK = 1000  # of the clock
# What a win and a block add to the rank of a move at the root: as much as an entry has room for.
WIN_FIRST, BLOCK_NEXT = 16 * INFINITY >> GAIN_SHIFT, 8 * INFINITY >> GAIN_SHIFT
NOT_VALUED = INFINITY
LOWEST_ENTRY = -(1 << 62)  # of a list of moves


@inline
def _win_in(pos: Position, step: Step, plies: int) -> int:
    """The value of a win so many plies from now. To hurry is to count the mate distance."""
    return WIN + (pos.left - plies if step.hurry else 0)


@inline
def _sign(pos: Position, step: Step) -> int:
    """1 if the side that searches is to move, and -1 if its opponent is."""
    return 1 if to_move(pos) == step.tables.side else -1


@inline
def _has_board_utility(step: Step) -> bool:
    return step.board_utility.in_python != 0


@inline
def _ask_board_utility(s: State, step: Step) -> int:
    """The user's score of the board in `signs`.

    The status is a fault until a call succeeds, and clears it. The function's machine code is tried
    first. If there is none, or it fails, Python gives the score, or else says what is wrong.
    """
    s.status = FAULT
    if step.board_utility.in_machine_code:
        call(step.board_utility.in_machine_code, s, step)
    if s.status == FAULT:
        call(step.board_utility.in_python, s, step)
    return s.minimax.score


@inline
def _leaf_value(s: State, step: Step, cell: int, score: int) -> int:
    """The value of a leaf, for the side that makes the move."""
    pos = s.position
    gain = gain_of(pos, step.tables, cell)
    if gain & ANY_WIN:
        return _win_in(pos, step, 1)
    if pos.left == 1:
        return 0  # the board is full
    value, sign = score + (gain >> GAIN_SHIFT), _sign(pos, step)
    if _has_board_utility(step):
        s.minimax.signs[cell] = sign
        value = sign * _ask_board_utility(s, step)
        s.minimax.signs[cell] = 0
    elif step.tables.has_empty_cell_scores:
        value += sign * empty_cell_score_after(pos, step.tables, cell)
    return value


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
    return _win_in(pos, step, 1) if all_gains & ANY_WIN else score + rank_of(best)


@inline
def _best_leaf(s: State, step: Step, score: int, beta: int) -> int:
    """The value of a position whose moves are all leaves, or a lower bound that reaches `beta`.

    A search with a board utility comes here only for the move that fills the board.
    """
    pos, best = s.position, -INFINITY
    # The killer move, which last caused a cut-off among leaves, often does so again.
    if step.prune and is_playable(pos, s.minimax.killer):
        s.nodes += 1
        best = _leaf_value(s, step, s.minimax.killer, score)
        if best >= beta:
            return best
    if not step.tables.has_empty_cell_scores and pos.left > 1:
        return _best_leaf_by_gain(s, step, score)
    for i in range(pos.move_count):
        s.nodes += 1
        best = max(best, _leaf_value(s, step, pos.moves[i], score))
        if best >= beta and step.prune:
            s.minimax.killer = pos.moves[i]
            break
    return best


@inline
def _enter(s: State, step: Step, cell: int) -> None:
    """Make a move, and keep up the hash and the board that a board utility sees."""
    pos = s.position
    s.nodes += 1
    s.minimax.signs[cell] = _sign(pos, step)
    s.minimax.hash ^= s.keys.zobrist[to_move(pos), cell]
    make(pos, cell)


@inline
def _leave(s: State, cell: int) -> None:
    """Undo `_enter`."""
    unmake(s.position)
    s.minimax.hash ^= s.keys.zobrist[to_move(s.position), cell]
    s.minimax.signs[cell] = 0


@inline
def _must_stop(s: State) -> bool:
    """Is the search out of nodes or time, or halted? It reads the clock only now and then."""
    limits = s.minimax
    if s.nodes > limits.next_check:
        if s.nodes > limits.last_node or read_clock(s.clock) > limits.deadline:
            s.status = TOO_HARD
        limits.next_check = min(limits.last_node, s.nodes + NODES_A_CHECK)
    return is_halted(s)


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

    # Step 1. Next to the leaves, just take the best. But a board utility's leaves are costly, and
    # so are worth the table and the ordering below.
    has_cheap_leaves = not _has_board_utility(step)
    if pos.left == 1 or (depth == 1 and has_cheap_leaves):
        return _best_leaf(s, step, score, beta)
    if _must_stop(s):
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
            best = _win_in(pos, step, 1)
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
    if step.prune and depth > 1:
        if blocks > 1:
            return -_win_in(pos, step, 2)
        if blocks:
            stack[top], end = block, top + 1
        ceiling = _win_in(pos, step, 3)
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
            value = _leaf_value(s, step, cell, score)
        else:
            _enter(s, step, cell)
            if depth == 2 and has_cheap_leaves:  # most nodes are here, and this saves them a call
                value = -_best_leaf(s, step, -score_after, -floor)
            else:
                value = -_search(s, step, depth - 1, -score_after, -beta, -floor, end)
            _leave(s, cell)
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
def _start_search(s: State, step: Step) -> None:
    """Forget the last search. A new hash for the root empties the table at no cost."""
    pos, minimax = s.position, s.minimax
    minimax.killer, minimax.hash = 0, split_mix(minimax.hash, 0)
    if _has_board_utility(step):
        for cell in range(pos.size):
            minimax.signs[cell] = 0
        for ply in range(pos.ply):
            minimax.signs[pos.history[ply]] = 1 if ply & 1 == step.tables.side else -1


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
    _start_search(s, step)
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
            value = _leaf_value(s, step, cell, score)
        else:
            # A bound of `best` would hide ties. One less tells a tie from a worse move.
            floor = max(best - 1, -INFINITY) if wants_best_only else -INFINITY
            score_after = score + (gain >> GAIN_SHIFT)
            _enter(s, step, cell)
            value = -_search(s, step, depth - 1, -score_after, -INFINITY, -floor, count)
            _leave(s, cell)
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
