"""Play, tune and prove tic-tac-toe players on boards of 2 to 4 dimensions."""

from importlib import import_module
from typing import TYPE_CHECKING

__version__ = "1.0.0"

# Loaded on first use, so that `arena --help` and a plug-in's imports wait for no heavy library.
_HOMES = {
    "ArenaError": "errors",
    "Game": "game.board",
    "Player": "players.player",
    "Position": "game.position",
    "blunders": "analysis.blunders",
    "board_utility": "players.decorators",
    "compare": "tournament.compare",
    "crosstable": "analysis.standings",
    "line_utility": "players.decorators",
    "load": "store.games",
    "odds": "exact.odds",
    "player": "specs.resolve",
    "ratings": "analysis.ratings",
    "roster": "analysis.roster",
    "run": "tournament.run",
    "solve": "exact.solve",
    "sprt": "analysis.sprt",
    "standings": "analysis.standings",
    "strategy": "players.decorators",
    "tunable": "players.parameters",
    "tune": "tuning.tune",
    "verify": "exact.verify",
}
__all__ = list(_HOMES)

if TYPE_CHECKING:
    from arena.analysis.blunders import blunders as blunders
    from arena.analysis.ratings import ratings as ratings
    from arena.analysis.roster import roster as roster
    from arena.analysis.sprt import sprt as sprt
    from arena.analysis.standings import crosstable as crosstable
    from arena.analysis.standings import standings as standings
    from arena.errors import ArenaError as ArenaError
    from arena.exact.odds import odds as odds
    from arena.exact.solve import solve as solve
    from arena.exact.verify import verify as verify
    from arena.game.board import Game as Game
    from arena.game.position import Position as Position
    from arena.players.decorators import board_utility as board_utility
    from arena.players.decorators import line_utility as line_utility
    from arena.players.decorators import strategy as strategy
    from arena.players.parameters import tunable as tunable
    from arena.players.player import Player as Player
    from arena.specs.resolve import player as player
    from arena.store.games import load as load
    from arena.tournament.compare import compare as compare
    from arena.tournament.run import run as run
    from arena.tuning.tune import tune as tune
else:

    def __getattr__(name: str) -> object:
        if name not in _HOMES:
            raise AttributeError(f"module 'arena' has no attribute {name!r}")
        globals()[name] = getattr(import_module(f"arena.{_HOMES[name]}"), name)
        return globals()[name]

    def __dir__() -> list[str]:
        return [*__all__, "__version__"]
