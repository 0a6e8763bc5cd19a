"""What the exact solvers keep."""

from typing import Any

from arena.game.board import MAX_CELLS
from arena.kernel.records.base import Ints, Record, Word, stored_as
from arena.kernel.records.position import LINE_BYTES

# A solver's budget counts the lines that it may look at: milliseconds, seconds, or for ever.
QUICK_BUDGET, PATIENT_BUDGET, UNLIMITED = 10**6, 5 * 10**8, 2**62


class Solved(Record):
    """What alpha-beta knows of a position's value."""

    hash: int
    code: int
    low: int = stored_as("i2")
    high: int = stored_as("i2")


class Solver(Record):
    budget: int  # what is left of it
    best_move: int  # a guess: the bitboard solver's, or the start of the last threat sequence
    table: int  # the address of alpha-beta's Solved entries
    table_size: int  # a power of two
    bitboards: int  # if the board suits the bitboard solver: the address of its record,
    bitboard_solver: int  # and of its function
    graph: int  # the address of the proof-number search's record
    weights: Ints = stored_as("i8", MAX_CELLS)  # by cell, of the lines through it, for alpha-beta
    lines_through: Ints = stored_as("i8", MAX_CELLS)  # by cell, a set of lines, for `cannot_win`
    is_candidate: Ints = stored_as("u1", MAX_CELLS)  # by cell, whether that move must be tried


class Sequences(Record):
    """For the search for threat sequences."""

    last_node: int  # the count of nodes at which it gives up
    root_hash: int  # a new number for each search
    in_zone: Ints = stored_as("u1", MAX_CELLS)  # by cell, whether the last one found depends on it
    failed: Ints = stored_as("i8", 1 << 18)  # the hashes of positions that have none


# The proof-number search.


class ProofNode(Record):
    hash: int
    code: int
    effort: Ints = stored_as("i4", 2)  # by side, to get its way: the proof and disproof numbers
    first_edge: int = stored_as("i4")
    next_in_bucket: int = stored_as("i4")
    edge_count: int = stored_as("i2")
    best_move: int = stored_as("i2")


class Edge(Record):
    child: int = stored_as("i4")
    cell: int = stored_as("u2")
    effort: int = stored_as("u2")  # the mover's, by a guess, until there is a child


class ProverChoice(Record):
    """The outcome of one of the prover's searches."""

    hash: int
    code: int
    nodes_allowed: int
    nodes_spent: int
    move: int


class Graph(Record):
    nodes: int  # an address
    node_room: int
    node_count: int
    edges: int  # an address
    edge_room: int
    edge_count: int
    buckets: int  # the address of a hash table of the nodes
    bucket_count: int
    is_full: bool
    attacker: int  # the side that is asked to win. The other only has to stop it.
    last_node: int  # the count of nodes at which the attacker's turn is over
    promise: Any = stored_as("i8", 2, LINE_BYTES)  # by mover: what a line adds to a move's rank
    choices: int  # the address of what the prover remembers
    choice_count: int
    game: Ints = stored_as("u2", MAX_CELLS)  # the real moves, while the prover solves their image


# The bitboard solver.

WORD_BITS = 64
LANES = 4  # words that one instruction works on
MAX_DIRECTIONS, MAX_FLOOR_SYMMETRIES = 40, 48  # in four dimensions
MAX_CHILDREN = WORD_BITS**2 // 2  # of all the positions on one path
BUCKET_BITS = 20
WAYS = 4  # entries in a bucket


class Bucket(Record):
    keys: list[Word] = stored_as("u8", WAYS)
    hashes: list[Word] = stored_as("u8", WAYS)


class BitPosition(Record):
    """Sets of cells. `mine` are those of the side to move."""

    mine: Word
    theirs: Word
    my_threats: Word
    their_threats: Word
    key: Word  # with the hash, its name in the table
    hash: Word


class Bitboards(Record):
    low: int  # the question: what is the value, if it is from `low`
    high: int  # to `high`?
    value: int  # the answer
    move: Word  # the last that a search tried
    last_node: int  # the count of nodes at which it gives up
    buckets: int  # the address of the table
    cells: Word
    floor: Word
    ceiling: Word
    alternate: Word  # every second cell of each column, from the ceiling down
    groups: int  # of directions, with one direction in each lane
    steps: Any = stored_as("u8", MAX_DIRECTIONS // LANES, LANES)  # from a line's bit to its next
    firsts: Any = stored_as("u8", MAX_DIRECTIONS // LANES, LANES)  # the first bit of each line
    bit_of: list[Word] = stored_as("u8", WORD_BITS)  # by cell
    degree: Ints = stored_as("u1", WORD_BITS)  # by bit
    images: Any = stored_as("u8", MAX_FLOOR_SYMMETRIES, WORD_BITS)  # by symmetry and bit
    order: Any = stored_as("i8", MAX_CHILDREN)  # each child's rank and index
    children: Any = stored_as(BitPosition, MAX_CHILDREN)
