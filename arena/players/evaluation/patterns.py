"""The utility `patterns`: a table that `arena learn` fits, or else one from a formula."""

from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache

import numpy as np

from arena.engine.evaluation import Evaluation
from arena.engine.features import PATTERNS, features_of
from arena.engine.patterns import PatternWeights
from arena.engine.plan import StepPlan, Trait
from arena.game.board import Game
from arena.players.evaluation.built_in import ordering_by_lines
from arena.players.evaluation.utility import TableUtility
from arena.players.evaluation.weights_file import read_weights
from arena.players.files import takes_file
from arena.players.parameters import Setting
from arena.players.player import Seat, Term

# For the formula, as tuned on gomoku, 4x4x4 and connect4: what a direction of each kind is worth.
WORTH = np.array([0, 4, 8, 12, 24, 130, 150, 330, 350, 2000])
CROSSING_DIVISOR, MOST_FOR_CROSSING = 12, 450


class Patterns(TableUtility):
    has_patterns = True

    def evaluation(self, term: Term, game: Game) -> Evaluation:
        return replace(Evaluation.of(game), patterns=weights_of(term, game))

    def guide(self, search: StepPlan, term: Term, seat: Seat) -> StepPlan:
        return replace(super().guide(search, term, seat), ordering=ordering_by_lines(seat.game))

    def check(self, term: Term, games: Sequence[Game]) -> None:
        for game in games:
            weights_of(term, game)


patterns = Patterns(
    "patterns",
    "A weight for each pattern of open lines through an empty cell, from arena learn or a formula.",
    Trait.REPEATABLE,
    parameters={"file": Setting(takes_file, positional=True)},
    built_in=True,
)


def weights_of(term: Term, game: Game) -> PatternWeights:
    file = term.arguments.get("file")
    return read_weights(file, game) if file else by_formula(game)


@lru_cache(maxsize=16)
def by_formula(game: Game) -> PatternWeights:
    """Prospects that cross are worth more than their sum, and more to the side that is to move."""
    best, second, third = WORTH[np.array(PATTERNS).T]
    crossing = np.minimum(best * second // CROSSING_DIVISOR, MOST_FOR_CROSSING)
    to_mover = best + second + third + crossing
    to_other = to_mover * 3 // 5
    weights = PatternWeights(game, np.zeros((2, features_of(game).count), np.int64))
    weights.tables["cells"][0] = to_mover, -to_other
    weights.tables["cells"][1] = to_other, -to_mover
    return weights
