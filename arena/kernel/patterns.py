"""Keep a position's patterns and their score up, move by move. `records.patterns` has the terms.

A move changes only the cells that share a line with it, each in one direction. A marked cell is
left as it was, which is right again by the time that its mark is taken back.
"""

from typing import Any

import numpy as np

from arena.game.rules import NO_CELL
from arena.kernel.columns import column_feature
from arena.kernel.compiling.intrinsics import array_at, bit_length, record_at
from arena.kernel.compiling.jit import compiled, inline
from arena.kernel.position import at, line_byte
from arena.kernel.records.base import Ints
from arena.kernel.records.patterns import (
    CENSUS_BITS,
    HALF_BITS,
    KINDS,
    MARKED,
    MAX_CHANGES,
    OUT_OF_REACH,
    PATTERN_COUNT,
    PATTERNS,
    PLAYABLE,
    TALLY_BITS,
    Change,
    Neighbour,
    PatternBoard,
    Patterns,
)
from arena.kernel.records.position import Position
from arena.kernel.records.state import State

# By the length of a census in bits: its highest kind, and what one direction of that kind adds.
_HIGHEST_KIND = np.clip((np.arange(65) - 1) // CENSUS_BITS, 0, KINDS - 1)
_ONE_DIRECTION = 1 << CENSUS_BITS * _HIGHEST_KIND
# A pattern's number is a sum, with a part for each of its three kinds.
_FIRST_PART = np.array([PATTERNS.index((kind, 0, 0)) for kind in _HIGHEST_KIND])
_SECOND_PART = np.array([PATTERNS.index((kind, kind, 0)) for kind in _HIGHEST_KIND]) - _FIRST_PART


@inline
def board_of(pat: Patterns) -> Any:
    return record_at(pat.board, PatternBoard)


@inline
def score_of(pat: Patterns) -> int:
    """For the side to move."""
    packed, board = pat.scores[at(pat.ply)], board_of(pat)
    if board.has_gravity:
        weights = array_at(pat.weights, board.feature_count, np.int64)
        packed += weights[at(column_feature(pat, board))]
    if_x_moves = int(np.int32(packed))
    return -(packed - if_x_moves >> HALF_BITS) if pat.ply & 1 else if_x_moves


@inline
def _pattern_of(census: int) -> int:
    first = at(bit_length(census))
    census -= _ONE_DIRECTION[first]
    second = at(bit_length(census))
    third = at(bit_length(census - _ONE_DIRECTION[second]))
    return _FIRST_PART[first] + _SECOND_PART[second] + _HIGHEST_KIND[third]  # type: ignore[no-any-return]


@inline
def _cell_score(pat: Patterns, board: PatternBoard, weights: Ints, cell: int) -> int:
    """What the patterns of an empty cell add to the score."""
    first = board.pattern_features[pat.states[at(cell)], at(cell)]
    of_x, of_o = pat.patterns[0, at(cell)], pat.patterns[1, at(cell)]
    return weights[at(first + of_x)] + weights[at(first + PATTERN_COUNT + of_o)]


@inline
def _remember(pat: Patterns, change: Change) -> None:
    for side in range(2):
        change.patterns[side] = pat.patterns[side, change.cell]
        change.censuses[side] = pat.censuses[change.cell, side]


@inline
def _add_to_lines(pat: Patterns, board: PatternBoard, cell: int) -> None:
    """sums[i] is then what the change in the cell's first i lines adds to a tally."""
    through, mark, total = board.through[at(cell)], line_byte(pat.ply & 1, 1), 0
    for i in range(board.degree[at(cell)]):
        old = pat.lines[through[i]]
        new = pat.lines[through[i]] = at(old + mark)
        total += board.line_tallies[new] - board.line_tallies[old]
        pat.sums[i + 1] = total


@inline
def _add_to_fillings(pat: Patterns, board: PatternBoard, weights: Ints, cell: int) -> int:
    """Give the gain in score."""
    gain, side = 0, pat.ply & 1
    for i in range(board.touch_count[at(cell)]):
        touch = board.touches[at(cell), i]
        old = pat.fillings[at(touch.line)]
        new = pat.fillings[at(touch.line)] = old + touch.change[side]
        gain += weights[at(new)] - weights[at(old)]
    return gain


@inline
def _list_changes(pat: Patterns, board: PatternBoard, journal: Any, cell: int, end: int) -> int:
    """Add the empty neighbours whose tallies change to the journal, and give its new end."""
    neighbours = array_at(board.neighbours, board.first_neighbour[at(board.size)], Neighbour)
    for i in range(board.first_neighbour[at(cell)], board.first_neighbour[at(cell + 1)]):
        neighbour, change = neighbours[at(i)], journal[at(end)]
        added = pat.sums[neighbour.end_line] - pat.sums[neighbour.first_line]
        change.cell, change.tally, change.added = neighbour.cell, neighbour.tally, added
        end += (added != 0) & (pat.states[neighbour.cell] != MARKED)  # which needs no branch
    return end


@inline
def _apply(pat: Patterns, board: PatternBoard, weights: Ints, change: Change) -> int:
    """Give a cell its new tally and patterns. Give the gain in score."""
    cell, gain, old = change.cell, 0, pat.tallies[change.tally]
    new = pat.tallies[change.tally] = np.uint32(old + change.added)
    first = board.pattern_features[pat.states[cell], cell]
    for side in range(2):
        was = board.census_shifts[np.uint16(old >> TALLY_BITS * side)]
        now = board.census_shifts[np.uint16(new >> TALLY_BITS * side)]
        census = change.censuses[side] = pat.censuses[cell, side]
        before = change.patterns[side] = pat.patterns[side, cell]
        census = pat.censuses[cell, side] = census + (1 << now) - (1 << was)
        after = pat.patterns[side, cell] = _pattern_of(census)
        own = first + side * PATTERN_COUNT
        gain += weights[at(own + after)] - weights[at(own + before)]
    return gain


@compiled
def mark(pat: Patterns, cell: int) -> None:
    """Make a move."""
    board, journal, ply = board_of(pat), array_at(pat.journal, MAX_CHANGES, Change), pat.ply
    weights = array_at(pat.weights, board.feature_count, np.int64)
    score, start = pat.scores[at(ply)], pat.journal_ends[at(ply)]

    # Step 1. The cell has a mark in place of its patterns.
    own = journal[at(start)]
    own.cell, own.tally, own.added = cell, 0, 0
    _remember(pat, own)
    score -= _cell_score(pat, board, weights, cell)
    pat.states[at(cell)], pat.patterns[0, at(cell)], pat.patterns[1, at(cell)] = MARKED, 0, 0

    # Step 2. With gravity, the cell above it comes within reach.
    above = board.opens[at(cell)]
    if above != NO_CELL:
        score -= _cell_score(pat, board, weights, above)
        pat.states[at(above)] = PLAYABLE
        score += _cell_score(pat, board, weights, above)

    # Step 3. Its lines change, and with them the patterns of their other cells.
    score += _add_to_fillings(pat, board, weights, cell)
    _add_to_lines(pat, board, cell)
    end = _list_changes(pat, board, journal, cell, start + 1)
    for i in range(start + 1, end):
        score += _apply(pat, board, weights, journal[at(i)])

    pat.history[at(ply)], pat.ply = cell, ply + 1
    pat.scores[at(ply + 1)], pat.journal_ends[at(ply + 1)] = score, end


@compiled
def unmark(pat: Patterns) -> None:
    """Take back the last move."""
    board, journal, ply = board_of(pat), array_at(pat.journal, MAX_CHANGES, Change), pat.ply - 1
    cell, side = pat.history[at(ply)], ply & 1
    for i in range(pat.journal_ends[at(ply)], pat.journal_ends[at(ply + 1)]):
        change = journal[at(i)]
        changed = change.cell
        pat.tallies[change.tally] -= change.added
        for each in range(2):
            pat.patterns[each, changed] = change.patterns[each]
            pat.censuses[changed, each] = change.censuses[each]
    for line in board.through[cell, : board.degree[cell]]:
        pat.lines[line] -= line_byte(side, 1)
    for i in range(board.touch_count[cell]):
        touch = board.touches[cell, i]
        pat.fillings[at(touch.line)] -= touch.change[side]
    if board.opens[cell] != NO_CELL:
        pat.states[at(board.opens[cell])] = OUT_OF_REACH
    pat.states[cell], pat.ply = PLAYABLE, ply


@inline
def shared_plies(pat: Patterns, pos: Position) -> int:
    """For how long the two have had the same moves."""
    ply, most = 0, min(pat.ply, pos.ply)
    while ply < most and pat.history[at(ply)] == pos.history[at(ply)]:
        ply += 1
    return ply


@inline
def catch_up(pat: Patterns, pos: Position) -> None:
    """Bring the patterns to the position. So they cost nothing where no score is asked for."""
    shared = shared_plies(pat, pos)
    while pat.ply > shared:
        unmark(pat)
    for ply in range(shared, pos.ply):
        mark(pat, pos.history[at(ply)])


@compiled
def follow(s: State, pat: Patterns) -> int:
    """For Python: `catch_up` with the state's position, and give the score."""
    catch_up(pat, s.position)
    return score_of(pat)
