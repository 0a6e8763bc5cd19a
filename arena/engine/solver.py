"""Ask about positions. Each question has a budget, and gets None if that runs out.

Alpha-beta answers on small boards, on those that suit bitboards, and wherever the length of a game
is asked for. On other boards, who wins is a question for the proof-number search.
"""

from collections.abc import Callable, Sequence
from contextlib import closing
from typing import Any, Self, TypeVar

from arena.engine.bitboards import suits_bitboards
from arena.engine.functions import (
    AT_LEAST,
    BITBOARD_SOLVER,
    FORGET_GRAPH,
    SET_UP,
    SIGN_WITHIN,
    VALUE,
    VALUE_WITH_SIGN,
    kernel,
    load_functions,
)
from arena.engine.memory import GRAPH_BYTES
from arena.engine.watch import Watch
from arena.engine.workspace import Workspace, history
from arena.game.board import Game
from arena.game.position import Position
from arena.kernel.records.solvers import PATIENT_BUDGET, QUICK_BUDGET
from arena.kernel.records.state import TOO_HARD

T = TypeVar("T")

SOLVABLE_CELLS = 30  # up to this size, alpha-beta solves the empty board in seconds
BRISK_BUDGET = 40 * QUICK_BUDGET  # about a fifth of a second
LINES_A_NODE = 20  # a node of the proof-number search takes as long as looking at so many lines


def sign(value: int) -> int:
    return (value > 0) - (value < 0)


def solver_functions(game: Game) -> list[str]:
    """The functions of the kernel that a Solver needs for its usual questions on this board."""
    alpha_beta = [SET_UP, VALUE, AT_LEAST]
    if suits_bitboards(game):
        return [*alpha_beta, BITBOARD_SOLVER]
    if game.size <= SOLVABLE_CELLS:
        return alpha_beta
    return [*alpha_beta, SIGN_WITHIN, FORGET_GRAPH, VALUE_WITH_SIGN]


def budget_for_perfect(game: Game) -> int:
    """Seconds, for a quick refusal; but minutes where those are known to be enough."""
    is_in_reach = suits_bitboards(game) and game.size <= Game("connect4").size
    return PATIENT_BUDGET * (100 if is_in_reach else 1)


def _wins(position: Position, cell: int) -> bool:
    return position.play(cell).winner == position.to_move


class Solver:
    """Values are for the side to move: 0, or ±(1 + the cells left empty at the end)."""

    def __init__(self, game: Game, budget: int | None = None, memory: int = GRAPH_BYTES) -> None:
        self.game, self.is_small = game, game.size <= SOLVABLE_CELLS
        self.uses_proof_numbers = SIGN_WITHIN in solver_functions(game)
        self.budget = budget or (PATIENT_BUDGET if self.is_small else BRISK_BUDGET)
        self.lacks_memory = False  # has a question failed for that reason?
        self._workspace, self._memory = Workspace(game, Watch()), memory

    @property
    def nodes(self) -> int:
        return int(self._workspace.state["nodes"])

    @property
    def best_move(self) -> int:
        """A guess, for the position of the last question."""
        return int(self._workspace.state["solver"]["best_move"])

    def consult(
        self,
        work: Callable[[Self], T],
        time_limit: float | None = None,
        report: Callable[[], None] = lambda: None,
    ) -> T:
        """Do `work`, which asks the questions, so that Ctrl-C can stop it. Call this only once."""
        with closing(self._workspace) as workspace:
            load_functions(solver_functions(self.game))
            workspace.prepare_solver()
            if self.uses_proof_numbers:
                workspace.prepare_graph(self._memory)
            return workspace.watch.run(lambda: work(self), time_limit, report)

    def value(self, start: Position, moves: Sequence[int] = (), exact: bool = False) -> int | None:
        """The value of an unfinished position. Unless it is `exact`, just its sign."""
        played = history(start, moves)
        if not self.uses_proof_numbers:
            found = self._ask(VALUE, played, exact)
            return found if exact or found is None else sign(found)
        found = self._sign(played)
        return self._ask(VALUE_WITH_SIGN, played, found) if exact and found else found

    def reaches(self, start: Position, moves: Sequence[int], target: int) -> bool | None:
        """Is the value of an unfinished position at least `target`?"""
        played = history(start, moves)
        if not self.uses_proof_numbers or target not in (0, 1):
            found = self._ask(AT_LEAST, played, target)
            return None if found is None else bool(found)
        found = self._sign(played, target - 1, target)
        return None if found is None else found == target

    def move_value(self, position: Position, cell: int, exact: bool = False) -> int | None:
        if _wins(position, cell):
            return self.game.size - position.ply if exact else 1
        found = self.value(position, [cell], exact)
        return found and -found

    def move_reaches(self, position: Position, cell: int, target: int) -> bool | None:
        if _wins(position, cell):
            return True
        reply_reaches = self.reaches(position, [cell], 1 - target)
        return None if reply_reaches is None else not reply_reaches

    def moves_reaching(self, position: Position, target: int) -> list[int]:
        """The moves that are known to be worth at least `target`."""
        return [cell for cell, reaches in self.judge_moves(position, target).items() if reaches]

    def judge_moves(self, position: Position, target: int) -> dict[int, bool | None]:
        """By move, whether it is worth at least `target`.

        On a large board many may be too hard, so they share one question's budget.
        """
        whole = self.budget
        self.budget //= 1 if self.is_small else len(position.moves)
        found = {cell: self.move_reaches(position, cell, target) for cell in position.moves}
        self.budget = whole
        return found

    def is_searchable(self, position: Position) -> bool:
        """Can alpha-beta, by which a walk judges moves, settle the position?"""
        return self._ask(VALUE, history(position), False) is not None

    def _sign(self, played: Any, low: int = -1, high: int = 1) -> int | None:
        graph = self._workspace.graph
        was_empty = not graph["edge_count"]
        found = self._ask(SIGN_WITHIN, played, low, high, cost=LINES_A_NODE)
        if graph["is_full"]:
            kernel(FORGET_GRAPH)(graph)
            if found is None and not was_empty:  # earlier questions had taken some of the room
                return self._sign(played, low, high)
            self.lacks_memory |= found is None
        return found

    def _ask(self, question: str, played: Any, *details: int, cost: int = 1) -> int | None:
        state = self._workspace.state
        self._workspace.call(SET_UP, played)
        state["solver"]["budget"] = self.budget // cost
        answer: int = self._workspace.call(question, *details)
        if state["status"] == TOO_HARD:
            return None
        self._workspace.check()
        return answer
