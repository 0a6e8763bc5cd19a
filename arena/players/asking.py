"""Ask a player about one position, in this process."""

import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, replace
from typing import TypeVar

from arena.engine.engine import Engine
from arena.engine.plan import StepPlan
from arena.engine.watch import Watch
from arena.errors import ArenaError, Fault, shorten
from arena.game.position import Position
from arena.notices import prints_diverted
from arena.players.engines import plans_for
from arena.players.player import Player, Seat
from arena.plugins.imports import IMPORTS

T = TypeVar("T")


@dataclass(frozen=True)
class Analysis:
    """`values` are those of the player's last search, for the moves that it was handed.

    For `mcts` they are visits. A mix, or a player that does not search, gives 1 to its choices and
    0 to the other moves. `nodes` and `seconds` are the cost of choosing, as in a game.
    """

    choices: list[int]
    values: dict[int, int]
    nodes: int
    seconds: float


def choices(player: Player, position: Position) -> list[int]:
    with _planned(player, position) as plans:
        return _ask(plans, position, _choose).choices


def analyse(player: Player, position: Position, watch: Watch | None = None) -> Analysis:
    with _planned(player, position) as plans:
        chosen = _ask(plans, position, _choose, watch)
        searches = [index for index, plan in enumerate(plans) if plan.is_search]
        if not searches or position.winner or player.is_mixed:
            return chosen
        handed = _ask(plans[: searches[-1]], position, _choose, watch).choices
        values = _ask(plans[: searches[-1] + 1], position, Engine.values, watch)
        return replace(chosen, values={cell: values[cell] for cell in handed})


@contextmanager
def _planned(player: Player, position: Position) -> Iterator[list[StepPlan]]:
    if not isinstance(position, Position):
        raise ArenaError(f"{shorten(position)} is not a position: try Game('3x3').position(...)")
    if position.ply == 0:
        player.check([position.game])
    with ExitStack() as stack:
        if player.has_users_code:
            stack.enter_context(prints_diverted)
            stack.enter_context(IMPORTS.only())
        plans = plans_for(player, Seat(position.game, position.ply % 2, Watch(), None))
        yield [plan for plan in plans if position.ply < plan.until]


def _ask(
    plans: list[StepPlan],
    position: Position,
    question: Callable[[Engine, Position], T],
    watch: Watch | None = None,
) -> T:
    with Engine(position.game, [[[], plans] if position.ply % 2 else [plans, []]], watch) as engine:
        try:
            return engine.watch.run(lambda: question(engine, position))
        except Fault as fault:
            raise ArenaError(f"in {position.cells}, the player failed: {fault}") from None


def _choose(engine: Engine, position: Position) -> Analysis:
    if position.winner:
        return Analysis([], {}, 0, 0.0)
    started = time.perf_counter()
    chosen = engine.choose(position)
    seconds = time.perf_counter() - started
    values = {cell: int(cell in chosen) for cell in position.moves}
    return Analysis(chosen, values, engine.nodes, seconds)
