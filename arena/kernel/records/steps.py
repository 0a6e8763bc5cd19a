"""Players, as the kernel sees them.

A *role* is one player on one side, and has the number 2 * player + side. It has one *branch*, or
if it is a mix several, and each branch is a chain of *steps*.
"""

from typing import Any

from arena.game.board import MAX_CELLS
from arena.kernel.records.base import Ints, Record, stored_as
from arena.kernel.records.evaluation import BoardUtility, Tables

MAX_ROLES = 4


class Callbacks(Record):
    """The ids of the Python functions that a step calls. Each takes the position's string."""

    ask: int  # gives a strategy's answer, or a board utility's score
    normalise: int  # takes an answer instead, and gives it as a plain list of legal moves
    recall: int  # gives the moves that the book has, or none
    remember: int  # puts the best of the options in the book


class Listing(Record):
    """Positions, each with a move."""

    positions: int  # the address of their marks, a position a row, in sorted order
    moves: int  # an address
    count: int


class Step(Record):
    function: int  # the address of f(state, step), which gives each option a value
    until: int  # the first ply at which the step no longer applies
    is_watched: bool  # whether it runs a user's code, which may crash or hang
    python: Callbacks
    search: int  # if `function` looks in a book: the address of the one to call on a miss
    liked_cells: Ints = stored_as("u1", MAX_CELLS)  # for `prefer`: 1 or 0 by cell
    listing: Listing  # for `exceptions`
    # What one move may cost. Zero is no limit, or else the step does not count in that unit.
    depth: int
    nodes: int
    ticks: int
    simulations: int
    solver_budget: int
    # The rest is for the searches with a utility.
    prune: bool
    hurry: bool
    quiescence: bool
    has_table: bool  # of transpositions
    table_size: int
    tables: Tables
    board_utility: BoardUtility
    patterns: int  # the address of its Patterns, or 0
    pattern_factor: int  # by which their score is multiplied
    leaf_function: int  # the address of `leaves.leaf_value`, if it needs that


class Branch(Record):
    chance: float
    first_step: int
    end_step: int  # one past its last


class Role(Record):
    is_random: bool  # whether it plays any move, with no step to ask
    is_mixed: bool  # whether it draws one of its branches at each move
    first_branch: int
    end_branch: int  # one past its last


class Chains(Record):
    roles: Any = stored_as(Role, MAX_ROLES)
    branches: int  # an address
    branch_count: int
    steps: int  # an address
    step_count: int


class Choice(Record):
    """A choice in the making."""

    count: int  # of the options that are left
    options: Ints = stored_as("u2", MAX_CELLS)  # those moves come first, lowest first
    values: Ints = stored_as("i8", MAX_CELLS)  # by cell, what the current step makes of it
    wants_every_value: bool  # if not, a search need only show which options are the best
    shares: list[float] = stored_as("f8", MAX_CELLS)  # for a mix: the chance of each cell,
    fault_share: float  # and that of a fault
