"""An engine whose player might make any move that some outcome of its draws leads to."""

from collections.abc import Iterator
from contextlib import contextmanager

from arena.engine.engine import Engine
from arena.engine.plan import PythonStep, StepPlan
from arena.game.board import Game
from arena.players.engines import Engines
from arena.players.player import Player
from arena.plugins.chance import CHANCE


@contextmanager
def open_for_walk(engines: Engines, game: Game, player: Player, key: int) -> Iterator[Engine]:
    """The whole chain runs for each outcome, because later steps narrow each answer on its own."""
    with engines.open(game, [player]) as engine:
        engine.seed(key)
        if not any(term.definition.may_draw for term in player.walk()):
            yield engine
            return

        def every_choice(cells: str) -> list[int]:
            moves = outer.moves
            return [cell for _ in CHANCE.each_outcome() for cell in engine.choose(empty, moves)]

        empty, chain = game.position(), [StepPlan(PythonStep(every_choice))]
        with Engine(game, [[chain, chain]], engines.watch) as outer:
            outer.has_solving_player = engine.has_solving_player
            CHANCE.is_followed = True  # whatever it drew while it was loaded
            yield outer
