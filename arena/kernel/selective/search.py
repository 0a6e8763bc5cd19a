"""A selective search: negamax with alpha-beta, which tries only the likeliest few moves.

It deepens until its budget is spent. Forced moves cost it no depth, and late moves cost more. So
its values are guesses, and even its wins are no proofs.
"""

from typing import Any

import numpy as np

from arena.game.board import MAX_CELLS
from arena.game.rules import NO_CELL
from arena.kernel.chance import split_mix
from arena.kernel.clock import read_clock
from arena.kernel.compiling.intrinsics import array_at, prefetch, record_at
from arena.kernel.compiling.jit import compiled, inline
from arena.kernel.nodes import must_stop, start_search
from arena.kernel.patterns import board_of, catch_up
from arena.kernel.position import at
from arena.kernel.records.evaluation import INFINITY, WIN
from arena.kernel.records.patterns import COMPLETES, THREATENS, Patterns
from arena.kernel.records.position import TWO_CELLS
from arena.kernel.records.searches import AT_LEAST, AT_MOST, EXACTLY, Searched
from arena.kernel.records.solvers import UNLIMITED
from arena.kernel.records.state import OK, TOO_HARD, State
from arena.kernel.records.steps import Step
from arena.kernel.selective.nodes import (
    NO_WIN,
    has_only_patterns,
    play,
    static_value,
    take_back,
    win_after,
    win_by_threats,
)
from arena.kernel.selective.ordering import (
    ABOVE_ALL,
    NO_ENTRY,
    cell_in_entry,
    next_entry,
    rank_cells,
    rank_every_move,
)
from arena.kernel.selective.threats import can_fork, list_defences, threat_of

# Depth is counted in eighths of a ply. These figures were tuned together, by SPSA on gomoku.
PLY = 8
# Against a fork: the cost of a move that stops it, and of a threat that puts it off.
DEFENCE, COUNTER_THREAT = 3, 6
PAST_HORIZON = 4 * PLY  # how far beyond depth 0 forks are still answered
MOST_PLIES = 60
# How much less deep the nth move is searched at first. At the root it is half of that.
_REDUCTIONS = (PLY * np.log(np.arange(1, MAX_CELLS + 2))).astype(np.int64)
# How many moves are tried: at the root; elsewhere, with more for each ply of depth; and while all
# of them lose.
ROOT_WIDTH, WIDTH, WIDTH_A_PLY, DESPERATE_WIDTH = 26, 3, 4, 36
FUTILITY_MARGIN, MARGIN_A_PLY = 160, 300


@inline
def _entry_of(s: State, step: Step) -> Searched:
    table = array_at(s.selective.table, step.table_size, Searched)
    return table[at(s.selective.hash & (step.table_size - 1))]  # type: ignore[no-any-return]


@inline
def _settles(known: Searched, depth: int, alpha: int, beta: int) -> bool:
    """Does an entry of the table leave nothing to search for? A win does at any depth."""
    value, is_deep = known.value, known.depth >= depth
    if value >= beta:
        return known.bound & AT_LEAST != 0 and (is_deep or value >= WIN)
    return value <= alpha and known.bound & AT_MOST != 0 and (is_deep or value <= -WIN)


@inline
def _rank_moves(pat: Patterns, stack: Any, top: int, end: int, must_defend: bool) -> int:
    """Rank the defences that are in stack[top:end], or else every move. Give the new end."""
    if not must_defend:
        return rank_every_move(pat, stack, top)
    rank_cells(pat, stack, top, end)
    return end


@inline
def _next_other_than(favourite: int, stack: Any, top: int, end: int, entry: int) -> int:
    """The best entry below `entry`. The favourite is skipped, as it was tried first."""
    entry = next_entry(stack, top, end, entry)
    return next_entry(stack, top, end, entry) if cell_in_entry(entry) == favourite else entry


@inline
def _cost_of_defence(pat: Patterns, side: int, cell: int) -> int:
    return COUNTER_THREAT if pat.patterns[at(side), at(cell)] >= THREATENS else DEFENCE


@inline
def _try_move(
    s: State,
    step: Step,
    depth: int,
    reduction: int,
    is_first: bool,
    alpha: int,
    beta: int,
    top: int,
) -> int:
    """The value of the move that has just been played, by principal variation search.

    A later move is expected to be no better than alpha, which is cheaper to show than its value.
    """
    if not is_first:
        if reduction and depth > 0:
            value = -_search(s, step, depth - reduction, -alpha - 1, -alpha, top)
            if value <= alpha:
                return value
        value = -_search(s, step, depth, -alpha - 1, -alpha, top)
        if value <= alpha or value >= beta:
            return value
    return -_search(s, step, depth, -beta, -alpha, top)


@compiled
def _search(s: State, step: Step, depth: int, alpha: int, beta: int, top: int) -> int:
    """The value of the position, which is exact only between alpha and beta."""
    pat, stack = record_at(step.patterns, Patterns), s.selective.stack
    side, board = pat.ply & 1, board_of(pat)
    if pat.ply == board.size or must_stop(s):
        return 0
    known = _entry_of(s, step)
    prefetch(known)

    # Step 1. Win if there is a win. Or else block, which costs no depth.
    if threat_of(pat, side) != NO_CELL:
        return win_after(pat, 1)
    block = threat_of(pat, 1 - side)
    if block == TWO_CELLS:
        return -win_after(pat, 2)
    if block != NO_CELL:
        play(s, pat, block)
        value = -_search(s, step, depth, -beta, -alpha, top)
        take_back(s, pat)
        return value

    # Step 2. Fork if there is a fork. If the opponent has one, only a few moves can help.
    must_defend, end = False, top
    if not board.has_gravity:
        if can_fork(pat, side):
            return win_after(pat, 3)
        if depth > -PAST_HORIZON:
            must_defend, end = list_defences(pat, stack, top)
        if must_defend and end == top:
            return -win_after(pat, 4)

    # Step 3. Stop at the horizon. Stop too when far ahead, if the utility's scale is known.
    if not must_defend:
        if depth <= 0:
            value = static_value(s, step, pat)
            win = win_by_threats(s, pat, 0, top) if value < beta else NO_WIN
            return value if win == NO_WIN else win
        if beta - alpha == 1 and beta > -WIN and has_only_patterns(step):
            value = static_value(s, step, pat)
            if value - FUTILITY_MARGIN - MARGIN_A_PLY * depth // PLY >= beta:
                return value

    # Step 4. Look in the transposition table, which also knows the move to try first.
    favourite = NO_CELL
    if known.hash == s.selective.hash:
        if _settles(known, depth, alpha, beta):
            return known.value
        favourite = known.move

    # Step 5. Try the best few moves, and more while all of them lose.
    best, best_move, entry = -INFINITY, favourite, ABOVE_ALL
    width = WIDTH + WIDTH_A_PLY * max(depth, 0) // PLY
    for tried in range(board.size if must_defend else DESPERATE_WIDTH):
        if tried >= width and best > -WIN:
            break
        cell = favourite
        if tried or favourite == NO_CELL:
            if entry == ABOVE_ALL:  # ranking waits until now, as the favourite often suffices
                end = _rank_moves(pat, stack, top, end, must_defend)
            entry = _next_other_than(favourite, stack, top, end, entry)
            if entry == NO_ENTRY:
                break
            cell = cell_in_entry(entry)
        if depth <= 0 and best > -WIN and pat.patterns[at(1 - side), at(cell)] < THREATENS:
            continue  # past the horizon, a threat of one's own is only a last resort
        cost = _cost_of_defence(pat, side, cell) if must_defend else PLY
        reduction = 0 if must_defend else _REDUCTIONS[tried]
        play(s, pat, cell)
        value = _try_move(s, step, depth - cost, reduction, tried == 0, max(alpha, best), beta, end)
        take_back(s, pat)
        if s.status != OK:
            return 0
        if value > max(alpha, best):
            best_move = cell
        best = max(best, value)
        if best >= min(beta, WIN):
            break

    # Step 6. Store the result.
    known.hash, known.value, known.move, known.depth = s.selective.hash, best, best_move, depth
    known.bound = AT_LEAST if best >= min(beta, WIN) else AT_MOST if best <= alpha else EXACTLY
    return best


@inline
def _search_root(s: State, step: Step, pat: Patterns, depth: int, count: int) -> None:
    """The options are in stack[:count], in order. Each new best one moves to the front."""
    stack, best = s.selective.stack, -INFINITY
    for tried in range(count):
        if best >= WIN or (tried >= ROOT_WIDTH and best > -WIN):
            return
        cell, reduction = stack[tried], _REDUCTIONS[tried] // 2
        play(s, pat, cell)
        value = _try_move(s, step, depth - PLY, reduction, tried == 0, best, INFINITY, count)
        take_back(s, pat)
        if s.status != OK:
            return
        if value > best:
            best = s.selective.best_value = value
            for i in range(tried, 0, -1):
                stack[i] = stack[i - 1]
            stack[0] = cell


@inline
def _list_options(s: State, pat: Patterns) -> int:
    """Put the options worth a search on the stack, the likeliest first, and count them.

    A win leaves no other. Nor does a block, even where the game is lost anyway.
    """
    stack, options, side = s.selective.stack, s.choice.options[: s.choice.count], pat.ply & 1
    for threatener in (side, 1 - side):
        for cell in options:
            if pat.patterns[threatener, cell] >= COMPLETES:
                stack[0] = cell
                return 1
    count, entry = len(options), ABOVE_ALL
    for i in range(count):
        stack[count + i] = options[i]
    rank_cells(pat, stack, count, 2 * count)
    for i in range(count):
        entry = next_entry(stack, count, 2 * count, entry)
        stack[i] = cell_in_entry(entry)
    return count


@compiled
def search(s: State, step: Step) -> None:
    """The step. It starts afresh, so on a budget of nodes its choice depends on the position."""
    pat, limits, selective = record_at(step.patterns, Patterns), s.minimax, s.selective
    limits.last_node = s.nodes + step.nodes if step.nodes else UNLIMITED
    limits.deadline = read_clock(s.clock) + step.ticks if step.ticks else UNLIMITED
    limits.next_check = s.nodes
    selective.hash, selective.best_value = split_mix(selective.hash, 0), 0
    start_search(s, step)
    catch_up(pat, s.position)
    count = _list_options(s, pat)
    if count > 1:
        # Late moves are searched less deeply, so to see every end takes more plies than are left.
        for plies in range(1, min(MOST_PLIES, 4 * s.position.left) + 1):
            _search_root(s, step, pat, plies * PLY, count)
            if s.status != OK or abs(selective.best_value) >= WIN:
                break
    if s.status == TOO_HARD:
        s.status = OK
    for cell in s.choice.options[: s.choice.count]:
        s.choice.values[cell] = -INFINITY
    s.choice.values[s.selective.stack[0]] = selective.best_value
