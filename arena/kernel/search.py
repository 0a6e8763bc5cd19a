"""Depth-limited minimax that finds every move tied for the best value.

Values are for the side to move. `score` is the sum of the line scores, kept up move by move, so
a line utility values a leaf without making the move that leads to it.
"""

import numpy as np

from arena.kernel import layout
from arena.kernel.board import (
    is_playable,
    live_forks,
    make,
    pop_best,
    sum_over_lines,
    unmake,
    well_placed_threats,
)
from arena.kernel.chain import halted
from arena.kernel.chance import mix
from arena.kernel.clock import read_clock
from arena.kernel.jit import array_at, by_address, call, compiled, inline
from arena.kernel.layout import ANY_BLOCK, ANY_WIN, FAULT, GAIN_SHIFT, INFINITY, OK, State, Step

# In a move list, the cell takes the place of a gain's flags.
CELL_BITS = (1 << GAIN_SHIFT) - 1
AT_LEAST, AT_MOST, EXACTLY = 1, 2, 3
NODES_A_READING = 1000


@inline
def _gain(s: State, step: Step, cell: int) -> int:
    return sum_over_lines(s, cell, step.gains[s.ply & 1])


@inline
def _win_in(s: State, step: Step, plies: int) -> int:
    return layout.WIN + (s.left - plies if step.hurry else 0)


@inline
def _sign(s: State) -> int:
    return 1 if s.ply & 1 == s.searcher else -1


@inline
def _board_utility(s: State, step: Step) -> int:
    """Where compiled code fails, or there is none, Python gives the score or else the fault."""
    s.status = FAULT
    if step.utility:
        call(step.utility, s, step)
    if s.status == FAULT:
        call(step.python_utility, s, step)
    return int(s.score)


@inline
def _sees_only_lines(step: Step) -> bool:
    return not step.danger | step.my_threats | step.their_threats


@inline
def _beyond_lines(s: State, step: Step) -> int:
    """What forks and threats add to the score of the lines."""
    if step.danger:
        return int(-step.danger * live_forks(s, s.searcher))
    mine, theirs = well_placed_threats(s, s.searcher)
    return int(step.my_threats * mine - step.their_threats * theirs)


@inline
def _leaf(s: State, step: Step, cell: int, score: int) -> int:
    """The value of a move that the search does not look beyond."""
    gain = _gain(s, step, cell)
    if gain & ANY_WIN:
        return _win_in(s, step, 1)
    if s.left == 1:
        return 0
    value, sign = score + (gain >> GAIN_SHIFT), _sign(s)
    if step.python_utility:
        s.signs[cell] = sign
        value = sign * _board_utility(s, step)
        s.signs[cell] = 0
    elif not _sees_only_lines(step):
        make(s, cell)
        value += sign * _beyond_lines(s, step)
        unmake(s)
    return value


@inline
def _best_line_leaf(s: State, step: Step, score: int) -> int:
    """Where only lines count, it is quicker to look at every leaf than to branch at each."""
    gains, best, flags = step.gains[s.ply & 1], -(1 << 62), 0
    for cell in s.free[: s.move_count]:
        gain = sum_over_lines(s, cell, gains)
        best, flags = max(best, gain & ~CELL_BITS | cell), flags | gain
    s.nodes += s.move_count
    s.killer = best & CELL_BITS
    return _win_in(s, step, 1) if flags & ANY_WIN else score + (best >> GAIN_SHIFT)


@inline
def _best_leaf(s: State, step: Step, score: int, beta: int) -> int:
    best = -INFINITY
    # The move that last caused a cut-off here often does so again.
    if step.prune and is_playable(s, s.killer):
        s.nodes += 1
        best = _leaf(s, step, s.killer, score)
        if best >= beta:
            return best
    if _sees_only_lines(step) and s.left > 1:
        return _best_line_leaf(s, step, score)
    for i in range(s.move_count):
        s.nodes += 1
        best = max(best, _leaf(s, step, s.free[i], score))
        if best >= beta and step.prune:
            s.killer = s.free[i]
            break
    return best


@inline
def _enter(s: State, cell: int) -> None:
    s.nodes += 1
    s.signs[cell] = _sign(s)
    s.salt ^= s.zobrist[s.ply & 1, cell]
    make(s, cell)


@inline
def _leave(s: State, cell: int) -> None:
    unmake(s)
    s.salt ^= s.zobrist[s.ply & 1, cell]
    s.signs[cell] = 0


@inline
def _must_stop(s: State) -> bool:
    """A search by the clock reads it only every so many nodes."""
    if s.nodes > s.node_limit:
        if s.nodes > s.last_node or read_clock(s) > s.deadline:
            s.status = layout.TOO_HARD
        s.node_limit = min(s.last_node, s.nodes + NODES_A_READING)
    return halted(s)


@compiled
def _search(s: State, step: Step, depth: int, score: int, alpha: int, beta: int, top: int) -> int:
    """Return r for a position whose true value, `depth` plies deep, is v:

    if r <= alpha, then v <= r;  if r >= beta, then v >= r;  otherwise v == r.
    """
    # A board utility's leaves are costly, and so worth the table and the ordering below.
    has_cheap_leaves = not step.python_utility
    if s.left == 1 or (depth == 1 and has_cheap_leaves):
        return _best_leaf(s, step, score, beta)
    if _must_stop(s):
        return 0

    table = array_at(s.transpositions, s.transposition_count, layout.TRANSPOSITION)
    known = table[s.salt & (len(table) - 1)]
    if step.table and known.key == s.salt:
        value, bound = known.entry >> 2, known.entry & 3
        if bound & (AT_LEAST * (value >= beta) | AT_MOST * (value <= alpha)) or bound == EXACTLY:
            return int(value)

    end, blocks, block = top, 0, 0
    best = -INFINITY
    for i in range(s.move_count):
        gain = _gain(s, step, s.free[i])
        if gain & ANY_WIN:
            s.nodes += 1
            best = _win_in(s, step, 1)
            if step.prune:
                return best
            continue
        s.stack[end] = gain & ~CELL_BITS | s.free[i]
        if gain & ANY_BLOCK:
            blocks, block = blocks + 1, s.stack[end]
        end += 1

    ceiling = INFINITY
    if step.prune and depth > 1:
        if blocks > 1:
            return -_win_in(s, step, 2)
        if blocks:  # any other move loses at once
            s.stack[top], end = block, top + 1
        ceiling = _win_in(s, step, 3)
        if ceiling <= alpha:
            return ceiling

    for start in range(top, end):
        # Where the first moves bring no cut-off, all will be searched, in whatever order.
        move = pop_best(s, start, end) if depth > 2 or start < top + 2 else s.stack[start]
        cell, after = move & CELL_BITS, score + (move >> GAIN_SHIFT)
        floor = max(alpha, best) if step.prune else alpha
        if depth == 1:
            s.nodes += 1
            value = _leaf(s, step, cell, score)
        else:
            _enter(s, cell)
            if depth == 2 and has_cheap_leaves:  # most nodes are here, and need no call
                value = -_best_leaf(s, step, -after, -floor)
            else:
                value = -_search(s, step, depth - 1, -after, -beta, -floor, end)
            _leave(s, cell)
        best = max(best, value)
        if s.status != OK:
            return 0
        if best >= min(beta, ceiling):
            break

    if step.table:
        bound = AT_MOST if best <= alpha else AT_LEAST if best >= beta else EXACTLY
        known.key, known.entry = s.salt, best << 2 | bound
    return best


@inline
def _find_mirrors(s: State) -> int:
    """List the rotations and reflections that leave the position as it is, and count them."""
    images = array_at(s.symmetries, (s.symmetry_count, s.size), np.intp)
    count = 0
    for symmetry in range(1, s.rigid_count):
        for cell in s.history[: s.ply]:
            if s.marks[images[symmetry, cell]] != s.marks[cell]:
                break
        else:
            s.mirrors[count] = symmetry
            count += 1
    return count


@inline
def _begin(s: State, step: Step) -> int:
    """Start a search from this position, and give its score."""
    s.searcher, s.killer = s.ply & 1, 0
    s.salt = mix(s.salt, 0)  # a new salt empties the table at no cost
    if step.python_utility:
        s.signs[: s.size] = 0
        for ply in range(s.ply):
            s.signs[s.history[ply]] = 1 if ply & 1 == s.searcher else -1
    score = 0
    for line in range(s.line_count):
        score += step.scores[s.lines[line]]
    return score


@compiled
def value_options(s: State, step: Step, depth: int) -> None:
    """Give the best options their value. The others get some lower one, unless `exact` is set."""
    s.nodes += 1
    shortcuts = step.prune and not s.exact
    if shortcuts and s.option_count == 1:
        return
    score, count = _begin(s, step), s.option_count
    images = array_at(s.symmetries, (s.symmetry_count, s.size), np.intp)
    mirrors = _find_mirrors(s) if step.prune and depth > 1 and not step.python_utility else 0
    for i, option in enumerate(s.options[:count]):
        gain = _gain(s, step, option)
        urgency = INFINITY * (16 if gain & ANY_WIN else 8 if gain & ANY_BLOCK else 0)
        s.stack[i] = ((gain >> 1) + urgency) & ~CELL_BITS | option
        s.values[option] = INFINITY  # not valued yet

    best = -INFINITY
    for start in range(count):
        cell = pop_best(s, start, count) & CELL_BITS
        if s.values[cell] != INFINITY:
            continue
        gain = _gain(s, step, cell)
        if depth == 1 or s.left == 1 or gain & ANY_WIN:
            s.nodes += 1
            value = _leaf(s, step, cell, score)
        else:
            # A bound of `best` would hide ties. One less tells a tie from a worse move.
            floor = max(best - 1, -INFINITY) if shortcuts else -INFINITY
            _enter(s, cell)
            after = score + (gain >> GAIN_SHIFT)
            value = -_search(s, step, depth - 1, -after, -INFINITY, -floor, count)
            _leave(s, cell)
        if s.status != OK:
            return
        s.values[cell], best = value, max(best, value)
        for symmetry in s.mirrors[:mirrors]:
            s.values[images[symmetry, cell]] = value


@by_address
def minimax(s: State, step: Step) -> None:
    s.node_limit = layout.UNLIMITED
    value_options(s, step, step.depth)
