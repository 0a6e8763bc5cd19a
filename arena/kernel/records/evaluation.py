"""How minimax scores a position: tables, each indexed by something that the position keeps up."""

from typing import Any

from arena.game.board import MAX_CELLS
from arena.kernel.records.base import Ints, Record, stored_as
from arena.kernel.records.position import LINE_BYTES

# A won line scores WIN, plus the cells left empty if the player hurries. No entry of a table is
# over MAX_SCORE, so no sum of them comes near.
MAX_SCORE = 10**12
WIN = 10**17
INFINITY = 2 * WIN
PLUG_IN_SCALE = 1000  # a user's scores are multiplied by this, and rounded

# A *gain* is what a move does to one line. It is packed, so that one sum over the lines through
# the cell gives all three:
#     the change in the mover's score << 14  |  completes it << 7  |  blocks the opponent on it
GAIN_SHIFT = 14
WINS, BLOCKS = 1 << 7, 1
ANY_WIN, ANY_BLOCK = 127 * WINS, 127 * BLOCKS

# A *tally* counts the open lines through an empty cell that lack one mark or two. It has a byte
# for each of the four kinds, which starts at these bits.
MY_THREATS, THEIR_THREATS, MY_NEAR_THREATS, THEIR_NEAR_THREATS = 0, 8, 16, 24
# How many values each fact about an empty cell has. The engine's EmptyCell names them.
EMPTY_CELL_SHAPE = 2, 2, 2, 2, 3, 3, 3


class Tables(Record):
    """The evaluation of one search. Its scores are for `side`, and its gains for the mover."""

    side: int  # the one that searches
    is_symmetric: bool  # whether the mirror images of a position have its score
    only_order_moves: bool  # if so, they are no part of any value
    has_cell_scores: bool
    has_empty_cell_scores: bool
    scores_unplayable_cells: bool
    line_scores: Ints = stored_as("i8", LINE_BYTES)
    line_gains: Any = stored_as("i8", 2, LINE_BYTES)  # by mover, and the byte before the move
    cell_scores: Any = stored_as("i8", 2, MAX_CELLS)  # by owner and cell
    cell_gains: Any = stored_as("i8", 2, MAX_CELLS)  # by mover and cell
    tallies: Ints = stored_as("i8", LINE_BYTES)
    empty_cell_scores: Any = stored_as("i8", *EMPTY_CELL_SHAPE)


class BoardUtility(Record):
    """A user's function of the whole board, which then takes the tables' place at the leaves."""

    in_python: int  # the address of the kernel's function that calls it, or 0 if there is none
    in_machine_code: int  # its address, or 0 if it could not be compiled
    weights: int  # the address of a record of them, so that other weights need no other code
    lines: int  # the address of the array of lines that it is given
