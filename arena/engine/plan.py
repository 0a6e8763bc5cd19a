"""What an engine is told about a player or a walk. It is all data, so no player is compiled."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, replace
from enum import Flag, auto
from typing import Any, NamedTuple, Protocol, Self

from numpy.typing import NDArray

from arena.engine.evaluation import Evaluation
from arena.game.board import MAX_CELLS
from arena.kernel.records import solvers
from arena.kernel.records.walk import Ending as Ending, Moves as Moves

QUICK_BUDGET, PATIENT_BUDGET = solvers.QUICK_BUDGET, solvers.PATIENT_BUDGET
UNLIMITED = solvers.UNLIMITED
NODES_A_SECOND = 4_000_000  # of the selective search, roughly


class Trait(Flag):
    """What a proof may assume of a step. It assumes nothing that the step does not declare."""

    NONE = 0
    SYMMETRIC = auto()  # it treats every rotation and reflection of a position alike
    REPEATABLE = auto()  # its choice depends only on the position and the moves that it is handed
    CANNOT_FAULT = auto()  # it never forfeits a game
    OPEN_LINES = auto()  # it sees only the open lines and the empty cells, and not where they lie
    LOOKS_AHEAD = auto()  # it keeps any win, and avoids any loss that it can, within its `depth`


class Memory(Protocol):
    """Keeps what a search chose among the `options` in a position."""

    def recall(self, cells: str, options: list[int]) -> list[int]:
        """The choice, or an empty list if it is not known."""

    def remember(self, cells: str, options: list[int], chosen: list[int]) -> None: ...


class PythonStep(NamedTuple):
    """Both functions are given the position's string, and may raise a Fault."""

    ask: Callable[[str], Any]
    # Makes a plain list of legal moves out of any other answer.
    normalise: Callable[[str, Any], list[int]] | None = None


class Session(Protocol):
    """A running copy of a bot. Both methods may raise a Fault."""

    def new_game(self) -> None:
        """This is called before its first move in each game. A whole walk is one game."""

    def play(self, cells: str, moves: list[int]) -> list[int]:
        """The legal moves that it would make in a position, which `moves` have led to."""


@dataclass(frozen=True)
class BoardScorer:
    score: Callable[[NDArray[Any], NDArray[Any]], int]  # calls it as Python, or raises a Fault
    machine_code: Any  # which has an `address`; or None if it could not be compiled
    weights: NDArray[Any]  # one record, as that code reads it


@dataclass(frozen=True)
class Listing:
    """Positions, each with a move."""

    positions: NDArray[Any]  # their strings, as bytes, in sorted order
    moves: NDArray[Any]
    # Given a depth: does each move keep any win, and avoid any loss that it can, within that?
    looks_ahead: Callable[[int], bool]


@dataclass(frozen=True)
class StepPlan:
    function: str | PythonStep | Session  # a string such as "steps.win" names one of the kernel's
    traits: Trait = Trait.NONE
    until: int = MAX_CELLS  # the first ply at which the step no longer applies
    is_watched: bool = False  # whether it runs a user's code
    memory: Memory | None = None
    liked_cells: Collection[int] = ()
    listing: Listing | None = None  # in any other position, the step keeps every move
    # What one move may cost.
    depth: int = 0
    nodes: int = 0
    seconds: float = 0
    simulations: int = 0
    solver_budget: int = 0
    proves: bool = False  # whether it needs the proof-number search
    # For the searches with a utility.
    is_selective: bool = False
    prune: bool = True
    table: bool = True
    hurry: bool = True
    quiescence: bool = False
    evaluation: Evaluation | None = None
    board_scorer: BoardScorer | None = None
    ordering: Evaluation | None = None  # of the moves, where the utility has no tables for that

    @property
    def values_every_move(self) -> bool:
        return bool(self.depth or self.simulations or self.solver_budget)

    @property
    def table_size(self) -> int:
        """A table that fits the processor's cache beats a larger one, until the search is deep."""
        if self.is_selective:
            nodes = min(self.nodes or UNLIMITED, int(self.seconds * NODES_A_SECOND) or UNLIMITED)
            return 1 << min(20, (nodes // 2).bit_length())
        by_nodes = (self.nodes // 8).bit_length() if self.nodes else 20
        return 1 << min(20, 6 + 3 * self.depth // 2, by_nodes)


class Branch(NamedTuple):
    chance: float
    steps: Sequence[StepPlan]


@dataclass(frozen=True)
class Plan:
    """One player on one side. It is a chain of steps, or if it is a mix, draws one at each move."""

    branches: Sequence[Branch]
    is_mixed: bool

    @classmethod
    def of(cls, *steps: StepPlan) -> Self:
        return cls([Branch(1.0, steps)], is_mixed=False)

    @property
    def steps(self) -> list[StepPlan]:
        return [step for branch in self.branches for step in branch.steps]

    @property
    def is_random(self) -> bool:
        """Does it play any move, with no step to ask and no branch to draw?"""
        return not self.is_mixed and not self.steps

    def after(self, first: Sequence[StepPlan]) -> Self:
        """With these steps at the start of each branch."""
        branches = [Branch(chance, [*first, *steps]) for chance, steps in self.branches]
        return replace(self, branches=branches)


@dataclass(frozen=True)
class Criterion:
    """What a walk allows the player. By default, it allows everything."""

    worst_ending: Ending = Ending.LOSS
    moves: Moves = Moves.ANY
    finishes_ply: bool = False  # after the first failure, to count every one that is as early

    @property
    def needs_solver(self) -> bool:
        return self.moves != Moves.ANY

    @property
    def fails_only_by_losing(self) -> bool:
        return self.worst_ending != Ending.WIN and self.moves in (Moves.ANY, Moves.NOT_LOSING)
