from .analysis.blunders import blunders as blunders
from .analysis.moves import moves as moves
from .analysis.pairings import pairings as pairings
from .analysis.ratings import ratings as ratings
from .analysis.roster import roster as roster
from .analysis.sprt import sprt as sprt
from .analysis.standings import crosstable as crosstable, standings as standings
from .errors import ArenaError as ArenaError
from .exporting.export import export as export
from .game.board import Game as Game
from .game.position import Position as Position
from .learning.learn import learn as learn
from .outside.plugins.decorators import (
    board_utility as board_utility,
    line_utility as line_utility,
    strategy as strategy,
)
from .players.parameters import tunable as tunable
from .players.player import Player as Player
from .proofs.odds import odds as odds
from .proofs.patch import patch as patch
from .proofs.verify import verify as verify
from .reporting import report as report
from .solving.solve import solve as solve
from .specs.resolve import player as player
from .tournament.compare import compare as compare
from .tournament.even_openings import openings as openings
from .tournament.replay import replay as replay
from .tournament.run import run as run
from .tournament.store.loading import load as load
from .tuning.ablation import ablate as ablate
from .tuning.tune import tune as tune

__version__: str
