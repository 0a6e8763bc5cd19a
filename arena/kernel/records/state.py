"""All that one worker's compiled code knows, and the part of it that others can watch."""

from arena.game.board import MAX_CELLS
from arena.kernel.records.base import Ints, Record, stored_as
from arena.kernel.records.position import Keys, Position
from arena.kernel.records.searches import Deepening, Minimax, Selective, Tree
from arena.kernel.records.solvers import Sequences, Solver
from arena.kernel.records.steps import Chains, Choice

# Why the kernel returned.
OK, FAULT, STOPPED, TOO_HARD, NO_OPENING = range(5)


class Watched(Record):
    """Shared with whoever waits for the worker, in this process or another."""

    stop: int  # it comes first, so that the record's address is this flag's
    calls: int  # into users' code, so far
    is_busy: bool  # whether one is under way
    grace: int  # extra seconds for that call, which loads a file or starts a program
    role: int  # whom to blame if it never returns, and where
    game: int
    ply: int
    history: Ints = stored_as("u2", MAX_CELLS)
    key: int  # that game's random key
    spare_cores: int  # which a walk may use, because other workers are idle
    memory: int  # the bytes that arena itself holds for the work
    progress: int  # far from `stop`, so that writing it does not slow the threads that read that


class CurrentGame(Record):
    number: int  # within its pairing
    key: int  # from which all its random draws come
    begun: int  # how many games this worker has begun, by which a bot is told of a new one


class Clock(Record):
    """As `system.clock` describes it."""

    function: int
    argument: int
    ticks_per_second: int
    reading: Ints = stored_as("i8", 2)


class PythonTypes(Record):
    """Their ids."""

    of_list: int
    of_int: int


class State(Record):
    status: int
    nodes: int  # how many positions have been searched
    watch: int  # the address of a Watched
    game: CurrentGame
    clock: Clock
    types: PythonTypes
    chains: Chains
    choice: Choice
    minimax: Minimax
    position: Position
    stack: Ints = stored_as("i8", MAX_CELLS * (MAX_CELLS + 3) // 2)  # for a search's move lists
    keys: Keys
    deepening: Deepening
    selective: Selective
    tree: Tree
    solver: Solver
    sequences: Sequences
