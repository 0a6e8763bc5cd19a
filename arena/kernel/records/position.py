"""A board, and a position on it.

A position is held as one byte for each line, X's marks in the low four bits and O's in the high:

    X | O | .      row 1     0x11
    . | X | .      row 2     0x01
    . | . | .      diagonal  0x02  (a third X makes 0x03, and wins)

A move adds 0x01 or 0x10 to each line through its cell, and taking it back subtracts the same.
X is side 0 and O is side 1, so the side to move is `ply & 1`.
"""

from typing import Any

from arena.game.board import MAX_CELLS, MAX_K
from arena.game.symmetry import MAX_SYMMETRIES
from arena.kernel.records.base import Ints, Record, stored_as

MAX_LINES = 11_300  # 4x4x4x8k2 has 10,744, and each cell has one more as padding
FEW_LINES = 96  # so few that three vector instructions add a mark to them all
MIN_DEGREE, MAX_DEGREE = 4, 96  # lines through one cell: 4x5x5x5k3 has 93
LINE_BYTES = 256  # the length of a table that is indexed by a line's byte

EMPTY, X_MARK, O_MARK = b".XO"
NO_WINNER = 2  # a drawn game, after the two sides
TWO_CELLS = -2  # in place of the one cell that a side threatens
LABEL_BYTES = 4  # for a cell's number and a space, in the text of a game

# What the open-line key sees in a cell. It is dead once both sides are on every line through it.
LIVE_X, LIVE_O, DEAD = range(3)


class Board(Record):
    """What no move changes."""

    size: int  # how many cells there are
    k: int
    line_count: int
    stack_count: int
    marks_never_harm: bool  # as in `Rules`, like the next two
    opens: Ints = stored_as("i2", MAX_CELLS)
    rests_on: Ints = stored_as("i2", MAX_CELLS)
    floor: Ints = stored_as("u2", MAX_CELLS)  # by stack, its first cell
    stack_of: Ints = stored_as("u2", MAX_CELLS)  # by cell
    falls_to: Ints = stored_as("u1", MAX_CELLS)  # by cell: its side, if the sides fill it by turns
    degree: Ints = stored_as("u1", MAX_CELLS)  # by cell, how many lines pass through it
    through: Any = stored_as("u2", MAX_CELLS, MAX_DEGREE)  # by cell, those lines
    line_cells: Any = stored_as("u2", MAX_LINES, MAX_K + 1)  # by line, its k cells
    empty_lines: Ints = stored_as("u1", MAX_LINES)  # each line's byte on an empty board
    has_masks: bool
    masks: Any = stored_as("u1", FEW_LINES, FEW_LINES)  # by cell and line: 0xFF if it is on it


class Position(Board):
    """A board with marks on it."""

    ply: int  # how many cells are marked
    left: int  # how many are empty
    move_count: int  # how many of those are playable
    lines: Ints = stored_as("u1", MAX_LINES)  # each line's byte
    marks: Ints = stored_as("u1", MAX_CELLS)  # by cell: EMPTY, X_MARK or O_MARK
    history: Ints = stored_as("u2", MAX_CELLS)  # by ply, the cell that was marked
    moves: Ints = stored_as("u2", MAX_CELLS)  # the playable cells come first, in no order
    place_in_moves: Ints = stored_as("u2", MAX_CELLS)  # by cell: where it is, or last was


class Keys(Record):
    """What it takes to name a position. An *image* is the position under one of the symmetries."""

    symmetries: int  # the address of a table: by symmetry and cell, where that cell goes
    symmetry_count: int
    rigid_count: int  # the first so many are the rotations and reflections
    mark_keys: int  # an address: by side and cell, what a mark adds to a row of `by_ply`
    open_line_keys: int  # the same, for LIVE_X, LIVE_O and DEAD
    is_live: Ints = stored_as("u1", MAX_CELLS)  # by cell, while an open-line key is worked out
    zobrist: Any = stored_as("i8", 2, MAX_CELLS)  # by side and cell, for a hash of one image alone
    by_ply: Any = stored_as("i8", MAX_CELLS + 1, 2 * MAX_SYMMETRIES)  # all hashes, then all codes
