"""What minimax, the selective search and Monte Carlo tree search keep while they run."""

from arena.game.board import MAX_CELLS
from arena.game.symmetry import MAX_SYMMETRIES
from arena.kernel.records.base import Ints, Record, stored_as

# What a value in a transposition table says of the true one. The third is both of the others.
AT_LEAST, AT_MOST, EXACTLY = 1, 2, 3


class Transposition(Record):
    hash: int
    entry: int  # the value << 2 | the kind of bound that it is


class Minimax(Record):
    hash: int  # of the position. It starts from a new number in each search.
    killer: int  # the move that last caused a cut-off next to the leaves
    transpositions: int  # an address
    transposition_count: int  # a power of two
    next_check: int  # the count of nodes at which the next two are looked at again
    last_node: int
    deadline: int
    mirrors: Ints = stored_as("u2", MAX_SYMMETRIES)  # the symmetries that the root has
    signs: Ints = stored_as("i8", MAX_CELLS)  # the board as a board utility sees it,
    score: int  # and what it made of that


class Deepening(Record):
    values: Ints = stored_as("i8", MAX_CELLS)  # by cell, from the last search that finished
    moves: Ints = stored_as("u2", MAX_CELLS)  # the position's, in the order that they had before


class Searched(Record):
    """An entry of the selective search's transposition table."""

    hash: int
    value: int
    move: int = stored_as("i2")  # the best, or NO_CELL
    depth: int = stored_as("i2")
    bound: int = stored_as("i2")  # the kind that the value is


class Selective(Record):
    """It shares the limits of Minimax."""

    hash: int  # as in Minimax
    table: int  # an address
    best_value: int  # at the root, so far
    stack: Ints = stored_as("i4", MAX_CELLS * (MAX_CELLS + 2))  # a list of moves for each ply


class TreeNode(Record):
    mean: float = stored_as("f4")  # result, from 0 to 1, for the side that moved here
    uncertainty: float = stored_as("f4")  # 1 / √visits
    visits: int = stored_as("i4")
    points: int = stored_as("i4")  # 2 for each win, and 1 for each draw
    child: int = stored_as("i4")  # the newest
    sibling: int = stored_as("i4")  # the next older
    cell: int = stored_as("u2")  # the move that led here
    tried: int = stored_as("u2")  # how many moves have a child
    first_try: int = stored_as("u2")  # where in the list of moves the trying started
    is_won: int = stored_as("u2")  # by the move that led here


class Tree(Record):
    nodes: int  # an address
    size: int
    path: Ints = stored_as("i8", MAX_CELLS + 1)  # the nodes that this simulation went through
