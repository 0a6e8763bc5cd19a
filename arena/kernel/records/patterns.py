"""Patterns: what the open lines through each empty cell amount to, for each side.

In each direction through a cell, a side has a *kind* of prospect. It comes from the side's open
lines there that lack the fewest marks:

    kind        0    1  2  3      4  5  6      7  8      9
    they lack        four         three        two       one
    how many  none   1  2  more   1  2  more   1  more   any

The cell's *pattern* for that side is its three highest kinds. Patterns are numbered in order, from
(0, 0, 0) to (9, 9, 9), so each sort of threat is all the patterns from some number on.

A *feature* is something that a position may have, such as one pattern in one class of cell. Its
score is the sum of its features' weights.
"""

from itertools import combinations_with_replacement
from typing import Any

from arena.game.board import MAX_CELLS, MAX_K
from arena.kernel.records.base import Ints, Record, stored_as
from arena.kernel.records.position import LINE_BYTES, MAX_DEGREE, MAX_LINES

KINDS = 10
MOST_LACKING = 4
PATTERNS: list[tuple[int, ...]] = sorted(
    kinds[::-1] for kinds in combinations_with_replacement(range(KINDS), 3)
)
PATTERN_COUNT = len(PATTERNS)

# What a side's mark in the cell would do. In gomoku a threat is a "four".
THREATENS = PATTERNS.index((7, 0, 0))
THREATENS_AND_BUILDS = PATTERNS.index((7, 4, 0))  # and in another direction, is one short of that
MAY_FORK = PATTERNS.index((7, 7, 0))  # two lines would lack one mark, though perhaps the same one
COMPLETES = PATTERNS.index((9, 0, 0))

# A *tally* counts the open lines through one cell in one direction. Each side has 16 bits of it,
# and in those, four for each number of marks that a line lacks. The highest are for one mark.
TALLY_BITS, COUNT_BITS = 16, 4
# A *census* counts a cell's directions of each kind, for one side, in six bits each. It has three
# more of kind 0, so that there are always three highest.
CENSUS_BITS = 6
MAX_DIRECTIONS = 40
MAX_CHANGES = MAX_CELLS**2 // 2 + MAX_CELLS  # no two cells change each other twice in a game

# The states of a cell.
MARKED, PLAYABLE, OUT_OF_REACH = range(3)

# A *filling* says just what is in each cell of a line, as the digits of a number.
FILLING_BASE = 4
EMPTY_DIGIT, X_DIGIT, O_DIGIT, PLAYABLE_DIGIT = range(FILLING_BASE)
MAX_FILLED_CELLS, MAX_FILLED_LINES, MAX_TOUCHES = 64, 512, 64

# With gravity, a column that has a threat is of one *sort*, by the lowest:
#     0, 1  X's, at an odd height or an even one      4, 5  both sides', likewise
#     2, 3  O's, likewise                             6, 7  X's or O's, with another just above it
# How many columns there are of each sort, up to 2, are the digits of a number.
COLUMN_SORTS, COLUMN_BASE = 8, 3

TEMPO = 0  # the feature that every position has

# A weight is packed, so that one sum gives the score whoever is to move. Both halves are for X:
#     (the weight if O is to move << 32) + the weight if X is to move
HALF_BITS = 32
WEIGHT_SCALE = 1024  # a score of so many multiplies the odds of a win by e
MAX_WEIGHT = 100_000  # so that no position's sum overflows a half
# A gradient is counted in such parts of 1. Whole numbers add up alike in any order, on any thread.
GRADIENT_SCALE = 1 << 16


class Neighbour(Record):
    """A cell that shares some lines with the one that is marked."""

    cell: int = stored_as("u2")
    tally: int = stored_as("u2")  # the place of its tally for that direction
    first_line: int = stored_as("u2")  # those lines, as places in the marked cell's `through`
    end_line: int = stored_as("u2")


class Touch(Record):
    """What a move adds to one line's filling. The cell that it opens is a part of that."""

    line: int = stored_as("i4")
    change: Ints = stored_as("i2", 2)  # by side


class PatternBoard(Record):
    """What no move changes. Every search on the board shares it."""

    size: int
    k: int
    has_gravity: bool
    columns: int  # with gravity, a mark falls from a cell to cell + columns
    opens: Ints = stored_as("i2", MAX_CELLS)
    centrality: Ints = stored_as("u1", MAX_CELLS)  # from 1, and highest in the middle
    degree: Ints = stored_as("u1", MAX_CELLS)
    through: Any = stored_as("u2", MAX_CELLS, MAX_DEGREE)  # by cell, its lines, sorted by direction
    line_cells: Any = stored_as("u2", MAX_LINES, MAX_K + 1)
    line_tallies: Ints = stored_as("i8", LINE_BYTES)  # what a line adds to a tally, by its byte
    census_shifts: Ints = stored_as("u1", 1 << TALLY_BITS)  # by a side's tally: where its kind is
    neighbours: int  # an address
    first_neighbour: Ints = stored_as("i4", MAX_CELLS + 1)  # by cell, where its own start
    touch_count: Ints = stored_as("u1", MAX_CELLS)  # by cell. It is 0 if fillings are not kept.
    touches: Any = stored_as(Touch, MAX_FILLED_CELLS, MAX_TOUCHES)
    # The numbers of the features.
    feature_count: int
    filled_line_count: int
    first_column_feature: int
    pattern_features: Any = stored_as("i4", 3, MAX_CELLS)  # by state and cell: X's patterns, O's


class Change(Record):
    """What it takes to give a cell its patterns back."""

    cell: int = stored_as("u2")
    tally: int = stored_as("u2")
    added: int = stored_as("u4")  # to that tally
    patterns: Ints = stored_as("u1", 2)
    censuses: Ints = stored_as("i8", 2)


class Patterns(Record):
    """A position with its patterns and its score. A marked cell has the pattern 0."""

    board: int  # the address of a PatternBoard
    weights: int  # an address
    journal: int  # the address of the Changes, oldest first
    ply: int
    history: Ints = stored_as("u2", MAX_CELLS)
    scores: Ints = stored_as("i8", MAX_CELLS + 1)  # by ply, packed, but for the columns
    journal_ends: Ints = stored_as("i8", MAX_CELLS + 1)  # by ply
    states: Ints = stored_as("u1", MAX_CELLS)  # by cell
    patterns: Any = stored_as("u1", 2, MAX_CELLS)  # by side and cell
    censuses: Any = stored_as("i8", MAX_CELLS, 2)  # by cell and side
    sums: Ints = stored_as("i8", MAX_DEGREE + 1)  # for `mark`
    fillings: Ints = stored_as("i4", MAX_FILLED_LINES)  # by line, as the number of its feature
    lines: Ints = stored_as("u1", MAX_LINES)  # each line's byte
    tallies: Any = stored_as("u4", MAX_CELLS * MAX_DIRECTIONS)  # by cell, and then direction


class Lesson(Record):
    """What self-play is told, and what it notes of a game."""

    patterns: int  # the address of the Patterns that both sides share
    key: int  # of all its random draws
    opening_plies: int  # the most random moves with which a game starts
    exploration: float  # the chance that a later move is random
    trace_decay: float  # the λ of TD(λ)
    is_selective: bool  # whether the search is
    held_out_ply: int  # at which a game is given up, if it is in a position that is held out
    # By ply.
    forecasts: list[float] = stored_as("f8", MAX_CELLS)  # X's result, as the search expected it
    was_searched: Ints = stored_as("u1", MAX_CELLS)  # or else there is no forecast
    was_random: Ints = stored_as("u1", MAX_CELLS)
