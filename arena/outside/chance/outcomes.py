"""An engine whose player might make any move that some outcome of its draws leads to."""

from collections.abc import Iterator
from contextlib import contextmanager

from arena.engine.engine import Engine
from arena.engine.plan import Plan, PythonStep, StepPlan
from arena.game.board import Game
from arena.outside.chance.tracker import TRACKER
from arena.players.engines import Engines
from arena.players.player import Player


@contextmanager
def open_for_walk(
    engines: Engines, game: Game, player: Player, key: int, owner: str = ""
) -> Iterator[Engine]:
    """The whole chain runs for each outcome, because later steps narrow each answer on its own."""
    with engines.open(game, [player], names=[owner]) as engine:
        engine.new_game(key)
        if not any(term.definition.may_draw for term in player.walk()):
            yield engine
            return

        def every_choice(cells: str) -> list[int]:
            moves = outer.moves
            return [cell for _ in TRACKER.each_outcome() for cell in engine.choose(empty, moves)]

        empty, plan = game.position(), Plan.of(StepPlan(PythonStep(every_choice)))
        with Engine(game, [[plan, plan]], engines.watch) as outer:
            outer.has_solving_player = engine.has_solving_player
            TRACKER.is_followed = True  # whatever it drew while it was loaded
            yield outer
