"""Ask a player about one position, in this process."""

import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, replace
from typing import TypeVar

from arena.engine.engine import Engine
from arena.engine.functions import CHOOSE, load_functions
from arena.engine.plan import Plan
from arena.engine.watch import Watch
from arena.errors import ArenaError, Fault, shorten
from arena.game.position import Position
from arena.outside.plugins.imports import IMPORTS
from arena.players.engines import functions_for, plan_for
from arena.players.player import Player, Seat
from arena.support.streams import prints_diverted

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
    with _planned(player, position) as plan:
        return _ask(plan, position, _choose).choices


def analyse(player: Player, position: Position, watch: Watch | None = None) -> Analysis:
    with _planned(player, position) as plan:
        chosen = _ask(plan, position, _choose, watch)
        steps = [step for step in plan.steps if position.ply < step.until]
        searches = [index for index, step in enumerate(steps) if step.values_every_move]
        if not searches or position.winner or player.is_mixed:
            return chosen
        handed = _ask(Plan.of(*steps[: searches[-1]]), position, _choose, watch).choices
        values = _ask(Plan.of(*steps[: searches[-1] + 1]), position, Engine.values, watch)
        return replace(chosen, values={cell: values[cell] for cell in handed})


@contextmanager
def _planned(player: Player, position: Position) -> Iterator[Plan]:
    if not isinstance(position, Position):
        raise ArenaError(f"{shorten(position)} is not a position: try Game('3x3').position(...)")
    if position.ply == 0:
        player.check([position.game])
    with ExitStack() as stack:
        if player.has_users_code:
            stack.enter_context(prints_diverted)
            stack.enter_context(IMPORTS.only())
        load_functions([CHOOSE, *functions_for([player])])
        yield plan_for(player, Seat(position.game, position.ply % 2, Watch(), None))


def _ask(
    plan: Plan,
    position: Position,
    question: Callable[[Engine, Position], T],
    watch: Watch | None = None,
) -> T:
    by_side = [Plan.of(), plan] if position.ply % 2 else [plan, Plan.of()]
    with Engine(position.game, [by_side], watch) as engine:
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
