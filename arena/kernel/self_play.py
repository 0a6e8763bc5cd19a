"""Play a search against itself, and work out by TD(λ) which way its patterns' weights should go.

A score stands for X's expected result, from 0 to 1, through the logistic function. A position's
*target* blends what the searches of the later positions expected with how the game ended. The
gradient of the log loss is then the target less the expectation, for each feature that it has.
"""

import math
from typing import Any

import numpy as np

from arena.game.rules import NO_CELL
from arena.kernel.chain import choose_in_game
from arena.kernel.chance import draw, fraction, split_mix
from arena.kernel.clock import is_halted
from arena.kernel.columns import column_feature
from arena.kernel.compiling.intrinsics import record_at
from arena.kernel.compiling.jit import compiled, inline
from arena.kernel.games import Bytes, Longs, LongsBySide, ShortsByRow, add_random_moves
from arena.kernel.patterns import board_of, catch_up, score_of, unmark
from arena.kernel.position import at, clear, make, to_move
from arena.kernel.records.patterns import (
    GRADIENT_SCALE,
    MARKED,
    PATTERN_COUNT,
    TEMPO,
    WEIGHT_SCALE,
    Lesson,
    Patterns,
)
from arena.kernel.records.solvers import UNLIMITED
from arena.kernel.records.state import NO_OPENING, OK, State
from arena.kernel.selective.nodes import NO_WIN, win_by_threats
from arena.kernel.selective.threats import can_fork, threat_of

CERTAIN = 20  # a score of so many times WEIGHT_SCALE is as good as a win
GIVEN_UP = -1.0


@inline
def _expected_result(score: int, side: int) -> float:
    """For X, from a score that is for `side`."""
    odds = min(max(score / WEIGHT_SCALE, -CERTAIN), CERTAIN)
    return 1 / (1 + math.exp(odds if side else -odds))


@inline
def _is_held_out(s: State, lesson: Lesson, held_out: Longs) -> bool:
    key = 0
    for ply in range(lesson.held_out_ply):
        key ^= s.keys.zobrist[ply & 1, s.position.history[ply]]
    place = np.searchsorted(held_out, key)
    return bool(place < len(held_out) and held_out[place] == key)


@inline
def _play_on(s: State, lesson: Lesson, held_out: Longs) -> float:
    """Play to the end, noting the forecasts. Give X's result, or GIVEN_UP."""
    pos, choice, key = s.position, s.choice, s.game.key
    while pos.left:
        ply, side = pos.ply, to_move(pos)
        if ply == lesson.held_out_ply and _is_held_out(s, lesson, held_out):
            return GIVEN_UP
        nodes = s.nodes
        choose_in_game(s, side)
        if s.status != OK:
            return GIVEN_UP
        cell = choice.options[draw(key, ply, choice.count)]
        value = choice.values[cell]
        lesson.forecasts[ply] = _expected_result(value, side)
        lesson.was_searched[ply] = s.nodes > nodes + 1  # a lone option gets no value
        is_open = lesson.was_searched[ply] and abs(value) < CERTAIN * WEIGHT_SCALE
        lesson.was_random[ply] = is_open and fraction(key, pos.size + ply) < lesson.exploration
        if lesson.was_random[ply]:
            cell = pos.moves[draw(key, ply, pos.move_count)]
        if make(pos, cell):
            return 1.0 - side
    return 0.5


@inline
def _add_to_features(pat: Patterns, gradient: Any, amount: int) -> None:
    """Add to the entry of each feature that the position has."""
    board = board_of(pat)
    gradient[TEMPO] += amount
    if board.has_gravity:
        gradient[at(column_feature(pat, board))] += amount
    for line in range(board.filled_line_count):
        gradient[at(pat.fillings[line])] += amount
    for cell in range(board.size):
        if pat.states[cell] != MARKED:
            first = board.pattern_features[pat.states[cell], cell]
            gradient[at(first + pat.patterns[0, cell])] += amount
            gradient[at(first + PATTERN_COUNT + pat.patterns[1, cell])] += amount


@inline
def _is_quiet(s: State, lesson: Lesson, pat: Patterns) -> bool:
    """The search scores no other positions, so they would only spoil the fit."""
    if threat_of(pat, 0) != NO_CELL or threat_of(pat, 1) != NO_CELL:
        return False
    if not lesson.is_selective:
        return True
    s.minimax.next_check = UNLIMITED  # the last search's budget is not for this
    return not (can_fork(pat, 0) or can_fork(pat, 1)) and win_by_threats(s, pat, 0, 0) == NO_WIN


@inline
def _learn_from_game(
    s: State, lesson: Lesson, first_ply: int, result: float, gradient: LongsBySide
) -> None:
    """Go back through the game."""
    pat, target = record_at(lesson.patterns, Patterns), result
    while pat.ply > first_ply:
        unmark(pat)
        ply, side = pat.ply, pat.ply & 1
        if lesson.was_searched[ply]:
            # What followed a random move says nothing of the position before it.
            decay = 0.0 if lesson.was_random[ply] else lesson.trace_decay
            target = decay * target + (1 - decay) * lesson.forecasts[ply]
        if _is_quiet(s, lesson, pat):
            error = target - _expected_result(score_of(pat), side)
            _add_to_features(pat, gradient[side], round(error * GRADIENT_SCALE))


@compiled
def learn_from_games(
    s: State,
    lesson: Lesson,
    first: int,
    end: int,
    allowed: Bytes,
    no_openings: ShortsByRow,
    held_out: Longs,
    gradient: LongsBySide,
) -> None:
    """Play these games, and add to the gradient, which is by the side to move and the feature.

    A game starts with random moves in `allowed` cells. `held_out` are hashes, in sorted order.
    """
    pos, pat = s.position, record_at(lesson.patterns, Patterns)
    for number in range(first, end):
        s.game.key = split_mix(lesson.key, number)
        clear(pos)
        opening_key = split_mix(s.game.key, -1)
        plies = draw(opening_key, -1, lesson.opening_plies + 1)
        add_random_moves(s, opening_key, plies, allowed, no_openings, 0)
        if s.status == NO_OPENING:
            s.status = OK
        elif plies <= lesson.held_out_ply or not _is_held_out(s, lesson, held_out):
            result = _play_on(s, lesson, held_out)
            if result != GIVEN_UP:
                catch_up(pat, pos)
                _learn_from_game(s, lesson, plies, result, gradient)
        if is_halted(s):
            break
    while pat.ply:  # so that the weights may be changed
        unmark(pat)
