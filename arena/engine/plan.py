"""What an engine is told about a step or a walk. It is all data, so no player is compiled."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from enum import Flag, IntEnum, auto
from typing import Any, NamedTuple, Protocol

from numpy.typing import NDArray

from arena.game.board import MAX_CELLS
from arena.kernel import layout

MAX_SCORE, PLUG_IN_SCALE = layout.MAX_SCORE, layout.PLUG_IN_SCALE
QUICK_BUDGET, PATIENT_BUDGET = layout.QUICK_BUDGET, layout.PATIENT_BUDGET
UNLIMITED = layout.UNLIMITED
Moves = layout.Moves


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


@dataclass(frozen=True)
class BoardScorer:
    function: Callable[..., float]
    version: str  # changes with the globals that Numba would freeze into the function
    arguments: list[Any]
    score: Callable[[NDArray[Any], NDArray[Any]], int]  # calls it as Python, or raises a Fault


@dataclass(frozen=True)
class StepPlan:
    function: str | PythonStep  # a string such as "steps.win" names a function of the kernel
    traits: Trait = Trait.NONE
    until: int = MAX_CELLS  # the first ply at which the step no longer applies
    watched: bool = False  # whether it runs a user's code
    cells: Collection[int] = ()
    depth: int = 0
    prune: bool = True
    table: bool = True
    hurry: bool = True
    scores: NDArray[Any] | None = None  # of a line, by [my marks, their marks]
    danger: int = 0
    my_threats: int = 0
    their_threats: int = 0
    board_scorer: BoardScorer | None = None
    simulations: int = 0
    budget: int = 0  # for each move of a step that calls the solver
    nodes: int = 0  # for each move, as are the seconds
    seconds: float = 0
    proves: bool = False  # whether it needs the proof-number search
    memory: Memory | None = None
    chance: float = 0  # if not zero, this is no step: it starts a branch of the chain

    @property
    def is_search(self) -> bool:
        return bool(self.depth or self.simulations or self.budget)

    @property
    def table_size(self) -> int:
        """A table that fits the processor's cache beats a larger one, until the search is deep."""
        by_nodes = (self.nodes // 8).bit_length() if self.nodes else 20
        return 1 << min(20, 6 + 3 * self.depth // 2, by_nodes)


Chain = Sequence[StepPlan]


class Ending(IntEnum):
    LOSS, DRAW, WIN = -1, 0, 1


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
