"""Ask the solver about positions. Each question has a budget, and gets None if that runs out."""

from collections.abc import Callable, Sequence
from contextlib import closing
from typing import Any, Self, TypeVar

from arena.engine.parts import SOLVER, part
from arena.engine.watch import Watch
from arena.engine.workspace import Workspace, history
from arena.game.board import Game
from arena.game.position import Position
from arena.kernel import layout

T = TypeVar("T")

SOLVABLE_CELLS = 30  # up to this size, the empty board can be solved in seconds


def sign(value: int) -> int:
    return (value > 0) - (value < 0)


class Solver:
    """Values are for the side to move: 0, or ±(1 + the cells left empty at the end)."""

    def __init__(self, game: Game, budget: int | None = None) -> None:
        usual = layout.PATIENT_BUDGET if game.size <= SOLVABLE_CELLS else layout.QUICK_BUDGET
        self.game, self._budget = game, budget or usual
        self._workspace = Workspace(game, [], Watch())

    @property
    def nodes(self) -> int:
        return int(self._workspace.state["nodes"])

    def consult(
        self,
        work: Callable[[Self], T],
        time_limit: float | None = None,
        report: Callable[[], None] = lambda: None,
    ) -> T:
        """Do `work`, which asks the questions, so that Ctrl-C can stop it. Call this only once."""
        with closing(self._workspace) as workspace:
            workspace.prepare_solver()
            return workspace.watch.run(lambda: work(self), time_limit, report)

    def value(self, start: Position, moves: Sequence[int] = (), exact: bool = False) -> int | None:
        """The value of an unfinished position. Unless it is `exact`, just its sign."""
        found = self._ask(part(SOLVER).value, history(start, moves), exact)
        return found if exact or found is None else sign(found)

    def move_value(self, position: Position, cell: int, exact: bool = False) -> int | None:
        found = self._ask(part(SOLVER).move_value, history(position), cell, exact)
        return found if exact or found is None else sign(found)

    def moves_reaching(self, position: Position, target: int) -> list[int]:
        """The moves that are known to be worth at least `target`."""
        reaches, played = part(SOLVER).move_reaches, history(position)
        return [cell for cell in position.moves if self._ask(reaches, played, cell, target)]

    def _ask(self, question: Callable[..., int], played: Any, *details: int) -> int | None:
        state = self._workspace.state
        part("chain").set_up(state, played)
        state["budget"] = self._budget
        answer = question(state, *details)
        if state["status"] == layout.TOO_HARD:
            return None
        self._workspace.check()
        return answer
