"""The records that Python and the compiled code share.

A worker's whole state is one record, which Numba passes as a bare pointer. A position is held
as one byte for each line, X's marks in the low four bits and O's in the high four:

    X | O | .      row 1     0x11
    . | X | .      row 2     0x01
    . | . | .      diagonal  0x02  (a third X makes 0x03, and wins)

A move adds 0x01 or 0x10 to each line through its cell, and taking it back subtracts the same.

A role is one player on one side, and has the number 2 * player + side.
"""

from enum import IntEnum
from typing import Annotated, Any

import numpy as np

from arena.game import rules
from arena.game.board import MAX_CELLS, MAX_K
from arena.game.symmetry import MAX_SYMMETRIES

MAX_LINES = 11_300  # 4x4x4x8k2 has 10,744, and each cell has one more as padding
FEW_LINES = 96  # so few that three vector instructions add a mark to them all
MIN_DEGREE, MAX_DEGREE = 4, 96  # lines through one cell: 4x5x5x5k3 has 93

EMPTY, X_MARK, O_MARK = b".XO"
NO_CELL = rules.NO_CELL
NO_WINNER = 2  # a drawn game, after the sides 0 (X) and 1 (O)

# A won line scores WIN, plus the cells left empty if the player hurries. No utility comes near.
MAX_SCORE = 10**12
PLUG_IN_SCALE = 1000
WIN = 10**17
INFINITY = 2 * WIN

# A solver's budget counts the lines that it may look at: milliseconds, seconds, or for ever.
QUICK_BUDGET, PATIENT_BUDGET, UNLIMITED = 10**6, 5 * 10**8, 2**62

# What a move does to one line, packed so that one sum over the cell's lines gives all three:
#     change of score << 14  |  completes it << 7  |  blocks the opponent on it
GAIN_SHIFT = 14
WINS, BLOCKS = 1 << 7, 1
ANY_WIN, ANY_BLOCK = 127 * WINS, 127 * BLOCKS

# Why a kernel returned.
OK, FAULT, STOPPED, TOO_HARD, NO_OPENING = range(5)

# Whose choices a walk follows, if not those of one side against every move of the other.
BOTH_SIDES = 2


# What the open-line key sees in a cell. It is dead once both sides are on every line through it.
LIVE_X, LIVE_O, DEAD = range(3)


class Moves(IntEnum):
    """Which moves a walk allows the player. All but the first are judged by the solver."""

    ANY, NOT_LOSING, KEEPING_VALUE, PERFECT = range(4)


def record(integers: str, *others: Any) -> np.dtype[Any]:
    return np.dtype([*((name, "i8") for name in integers.split()), *others], align=True)


STEP = record(
    "function"  # the address of f(state, step), which gives each option a value
    " until"  # the first ply at which the step no longer applies
    " watched"  # whether it runs a user's code, which may crash or hang
    " callback normalise"  # the ids of Python functions, for a step or a utility that is one
    " depth prune table hurry danger my_threats their_threats"
    " utility python_utility arguments"  # addresses, for a board utility
    " simulations budget proves"
    " nodes ticks table_size",  # for a search that stops when its nodes or its time run out
    ("chance", "f8"),  # if not zero, this is no step: it starts a branch that has this chance
    ("scores", "i8", 256),  # of a line, by its byte, for the searching side
    ("gains", "i8", (2, 256)),  # by the side that moves, then the line's byte before the move
    ("cells", "u1", MAX_CELLS),  # the cells that `prefer` likes
)

STATE = record(
    "status size k line_count ply"
    " left move_count"  # how many cells are empty, and how many of those are playable
    " stack_count marks_never_harm has_masks"
    " option_count exact"  # with `exact`, a search gives true values, not just the true best
    " game key nodes budget searcher salt score killer"
    " node_limit last_node deadline"  # when a search on a budget next checks it, and when it ends
    " first_move"  # of the last threat sequence, or the best that the bitboard solver found
    # Addresses of arrays that Python owns, and their sizes.
    " watch steps step_count transpositions transposition_count solved solved_count tree tree_size"
    " graph line_array symmetries rigid_count symmetry_count cell_keys open_line_keys"
    " bitboards bitboard_solver"  # if the board suits that solver: its record, and its function
    " clock clock_argument ticks_per_second"  # as `system.clock` gives them
    " list_type int_type",  # their ids
    ("role_ends", "i8", 5),  # a role's chain is steps[ends[role] : ends[role + 1]]
    ("time", "i8", 2),
    # The position.
    ("marks", "u1", MAX_CELLS),
    ("history", "u2", MAX_CELLS),
    ("free", "u2", MAX_CELLS),  # the playable cells are free[:move_count], in no order
    ("slot", "u2", MAX_CELLS),  # where each cell is, or last was, in `free`
    # A choice in the making.
    ("options", "u2", MAX_CELLS),
    ("values", "i8", MAX_CELLS),
    ("shares", "f8", MAX_CELLS),  # if the chain has branches: the chance of each cell,
    ("fault_share", "f8"),  # and that of a fault
    ("signs", "i8", MAX_CELLS),  # the board as a board utility sees it
    ("pressure", "i8", MAX_CELLS),
    ("is_live", "u1", MAX_CELLS),
    ("in_zone", "u1", MAX_CELLS),  # the cells on which the last threat sequence depends
    ("is_candidate", "u1", MAX_CELLS),
    ("mirrors", "u2", MAX_SYMMETRIES),
    ("path", "i8", MAX_CELLS + 1),
    ("zobrist", "i8", (2, MAX_CELLS)),
    # The board, and the position's byte for each line.
    ("opens", "i2", MAX_CELLS),  # as in `Rules`
    ("rests_on", "i2", MAX_CELLS),
    ("first_moves", "u2", MAX_CELLS),  # by stack
    ("stack_of", "u2", MAX_CELLS),
    ("favours", "u1", MAX_CELLS),  # the side whose threat is well placed in each cell
    ("degree", "u1", MAX_CELLS),
    ("lines", "u1", MAX_LINES),
    ("empty_lines", "u1", MAX_LINES),
    ("through", "u2", (MAX_CELLS, MAX_DEGREE)),
    ("masks", "u1", (FEW_LINES, FEW_LINES)),  # by cell and line: 0xFF if it passes through
    ("line_cells", "u2", (MAX_LINES, MAX_K + 1)),
    ("stack", "i8", MAX_CELLS * (MAX_CELLS + 3) // 2),  # the move lists of a search
    ("keys", "i8", (MAX_CELLS + 1, 2 * MAX_SYMMETRIES)),  # by ply: each image's hash, then code
    ("no_sequence", "i8", 1 << 18),  # the hashes of positions that have no threat sequence
)

# The only memory that a worker shares with whoever waits for it, in this process or another.
WATCH = record(
    "stop"  # first, so that the record's address is this flag's
    " calls busy"  # calls into users' code so far, and whether one is under way
    " grace"  # extra seconds for this call: it loads a file or starts a program
    " role game ply"  # whom to blame, and where
    " key"  # that game's random key
    " spare_cores"  # which a walk may use, because other workers are idle
    " memory",  # the bytes that arena itself holds for the work
    ("history", "u2", MAX_CELLS),
    ("progress", "i8"),  # far from `stop`, so that writing it does not slow the threads that read
)

TRANSPOSITION = record("key entry")
SOLVED = record("hash code", ("low", "i2"), ("high", "i2"))
TREE_NODE = np.dtype(
    [
        *((name, "f4") for name in ("mean", "uncertainty")),
        *((name, "i4") for name in ("visits", "points", "child", "sibling")),
        *((name, "u2") for name in ("cell", "tried", "offset", "won")),
    ]
)

# What the proof-number search knows of one board.
GRAPH = record(
    "nodes edges buckets"  # addresses
    " node_room edge_room bucket_count node_count edge_count is_full"
    " attacker"  # the side that is asked to win; the other only has to stop it
    " node_limit"
    " choices choice_count",  # what `prover` remembers
    ("promise", "i8", (2, 256)),  # by mover and a line's byte: what it adds to a move's rank
)
PROOF_NODE = record(
    "hash code",
    ("effort", "i4", 2),  # by side, to show that it gets its way: the proof and disproof numbers
    *((name, "i4") for name in ("first_edge", "next_in_bucket")),
    *((name, "i2") for name in ("edge_count", "best_move")),
)
EDGE = np.dtype([("child", "i4"), ("cell", "u2"), ("effort", "u2")])  # the mover's, by a guess
CHOICE = record("hash code allowed spent move")

# The bitboard solver's.
WORD_BITS, LANES, WAYS = 64, 4, 4
MAX_DIRECTIONS, MAX_FLOOR_SYMMETRIES = 40, 48  # in four dimensions
BUCKET_BITS = 20
BUCKET = np.dtype([("keys", "u8", WAYS), ("hashes", "u8", WAYS)], align=True)
_BOARD_WORDS = "mine", "theirs", "my_threats", "their_threats", "key", "hash"
BOARD = record("", *((name, "u8") for name in _BOARD_WORDS))
BITBOARDS = record(
    "low high value"  # a question, and its answer
    " groups"  # of directions, one in each lane
    " buckets",
    # `alternate` is every second cell of each column, from the ceiling down.
    *((name, "u8") for name in ("cells", "floor", "ceiling", "alternate", "move")),
    *((name, "u8", (MAX_DIRECTIONS // LANES, LANES)) for name in ("steps", "firsts")),
    ("bit_of", "u8", WORD_BITS),  # by cell
    ("degree", "u1", WORD_BITS),  # by bit, as are the images
    ("images", "u8", (MAX_FLOOR_SYMMETRIES, WORD_BITS)),
    ("order", "i8", WORD_BITS**2 // 2),  # each child's rank and index
    ("children", BOARD, WORD_BITS**2 // 2),
)

FAULTED = -1  # in place of a digest
NODE = record(
    "hash code",
    ("chance", "f8"),
    ("parent", "i4"),
    ("answer", "i4"),  # a digest of the moves chosen here
    ("cell", "i2"),  # the move that led here
    ("failure", "i2"),  # a move from here that fails the criterion
)
WALK = record(
    "side worst_ending moves finishes_ply root_ply"
    " images open_lines"  # how many symmetries merge positions, and whether the open-line key does
    " stops_at_win lines_to_lose"  # the cut-offs; zero for none
    " beam",  # if not zero, the opponent tries only this many moves
    ("promise", "i8", 256),  # by a line's byte, what it adds to a move's place in the beam
    ("trail", "i8", MAX_CELLS + 1),  # the nodes that lead to the position on the board
)
# A walk adds up the chances of a win for X, a win for O and a draw, and then these.
FORFEITED, FAILED = 3, 5  # by X and by O; the criterion
BLOCK = record(
    "depth cursor end"  # nodes[cursor:end] wait, and are `depth` plies past the root
    " count",  # of their children so far
    ("chances", "f8", FAILED + 1),
)

State = Annotated[Any, STATE]
Step = Annotated[Any, STEP]
Graph = Annotated[Any, GRAPH]
Board = Annotated[Any, BOARD]
Bitboards = Annotated[Any, BITBOARDS]
