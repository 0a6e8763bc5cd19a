"""What a walk is asked, and what it finds."""

from enum import IntEnum

from arena.game.board import MAX_CELLS
from arena.kernel.records.base import Ints, Record, stored_as
from arena.kernel.records.position import LINE_BYTES

BOTH_SIDES = 2  # in place of a side: a walk follows the choices of two players
FAULTED = -1  # in place of a digest

# A walk adds up the chances of a win for X, a win for O and a draw, and then these.
FORFEITED = 3  # by X, and then by O
FAILED = 5  # the criterion


class Moves(IntEnum):
    """Which moves a walk allows the player. All but the first are judged by the solver."""

    ANY, NOT_LOSING, KEEPING_VALUE, PERFECT = range(4)


class Ending(IntEnum):
    """How a game ends for the player."""

    LOSS, DRAW, WIN = -1, 0, 1


class Walk(Record):
    side: int  # the player's, whose opponent tries every move; or BOTH_SIDES
    root_ply: int
    # The criterion.
    worst_ending: int
    allowed_moves: int
    finishes_ply: bool  # after the first failure, to count every one that is as early
    patches: bool  # whether it goes on from a failure, with a safe move in its place
    solver_budget: int  # for the moves of one position
    # The shortcuts.
    images: int  # how many symmetries merge positions
    has_open_line_key: bool
    stops_at_win: bool  # where the player can complete a line
    lines_to_lose: int  # it stops where the opponent has fewer left, unless this is zero
    beam: int  # if not zero, the opponent tries only this many moves
    promise: Ints = stored_as("i8", LINE_BYTES)  # what a line adds to a move's place in the beam
    # By depth, the nodes that lead to the position on the board.
    trail: Ints = stored_as("i8", MAX_CELLS + 1)


class Node(Record):
    """A position that a walk has reached."""

    hash: int
    code: int
    chance: float  # that a game passes through it
    parent: int = stored_as("i4")
    answer: int = stored_as("i4")  # a digest of the moves chosen here, or 0 if nobody was asked
    cell: int = stored_as("i2")  # the move that led here
    failure: int = stored_as("i2")  # a move from here that fails the criterion, or NO_CELL


class Block(Record):
    """Some nodes of one ply, which one thread expands."""

    depth: int  # in plies past the root
    cursor: int  # the next node to expand
    end: int  # one past the last
    child_count: int  # so far
    chances: list[float] = stored_as("f8", FAILED + 1)


class Hole(Record):
    """A position in which the player might make a move that fails, and the move to make instead."""

    is_played: Ints = stored_as("u1", MAX_CELLS)  # by cell: whether the player might go there,
    is_safe: Ints = stored_as("u1", MAX_CELLS)  # whether that meets the criterion,
    is_liked: Ints = stored_as("u1", MAX_CELLS)  # and whether it is its best safe move
    move: int
    sign_before: int  # of the position's value
    sign_after: int  # of the value of the worst move that it might make
