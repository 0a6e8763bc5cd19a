"""The built-in utilities. Each is a function from a board and its weights to tables of scores."""

import inspect
from collections.abc import Callable, Sequence
from functools import lru_cache

import numpy as np

from arena.engine.evaluation import EmptyCell, Evaluation
from arena.engine.plan import Trait
from arena.errors import ArenaError
from arena.game.board import Game
from arena.players.evaluation.utility import TableUtility
from arena.players.parameters import BuiltInWeights, CellWeights, LineWeights, Weight
from arena.players.player import Term

Tabulate = Callable[..., Evaluation]
Integers = Sequence[int]

UTILITIES: dict[str, "BuiltInUtility"] = {}
_TABULATORS: dict[str, Tabulate] = {}


class BuiltInUtility(TableUtility):
    def evaluation(self, term: Term, game: Game) -> Evaluation:
        return _TABULATORS[self.name](game, **term.values(game))

    def check(self, term: Term, games: Sequence[Game]) -> None:
        for game in games:
            self.evaluation(term, game)


def utility(**weights: BuiltInWeights) -> Callable[[Tabulate], Tabulate]:
    """Make a function a built-in utility, with these parameters after its board."""

    def declare(function: Tabulate) -> Tabulate:
        name, doc = function.__name__, inspect.getdoc(function) or ""
        UTILITIES[name] = BuiltInUtility(name, doc, Trait.REPEATABLE, "", weights, built_in=True)
        _TABULATORS[name] = lru_cache(maxsize=256)(function)
        return function

    return declare


@utility()
def outcome(game: Game) -> Evaluation:
    """Zero: only finished games count."""
    return Evaluation.of(game)


@utility()
def open_lines(game: Game) -> Evaluation:
    """My started open lines minus the opponent's."""
    return Evaluation.of(game, line=lambda own, other: (other == 0) - (own == 0))


@utility(mine=LineWeights(), theirs=LineWeights())
def lines(game: Game, mine: Integers, theirs: Integers) -> Evaluation:
    """My open lines, weighted by their marks, minus the opponent's."""

    def score(own: int, other: int) -> int:
        if own and not other:
            return mine[own - 1]
        if other and not own:
            return -theirs[other - 1]
        return 0

    return Evaluation.of(game, line=score)


@utility(mine=LineWeights(), theirs=LineWeights(), danger=Weight())
def forks(game: Game, mine: Integers, theirs: Integers, danger: int) -> Evaluation:
    """As lines, less danger for each of the opponent's live forks."""

    def score(cell: EmptyCell) -> int:
        is_fork = cell.is_playable and cell.their_near_threats == 2
        # One threat of mine leaves them only the cell that blocks it, and two leave them none.
        may_play = cell.my_winning_moves == 0 or (cell.my_winning_moves == 1 and cell.my_threats)
        return -danger if is_fork and may_play else 0

    return lines(game, mine, theirs) + Evaluation.of(game, empty_cell=score)


@utility(
    mine=LineWeights(),
    theirs=LineWeights(),
    my_threats=Weight(reach=100),
    their_threats=Weight(reach=100),
)
def parity(
    game: Game, mine: Integers, theirs: Integers, my_threats: int, their_threats: int
) -> Evaluation:
    """As lines, with a weight for each threat at an odd height for X, or an even one for O."""
    if not game.gravity:
        raise ArenaError(f"parity has no meaning without gravity: try {game}g, or lines")

    def score(cell: EmptyCell) -> int:
        if cell.falls_to_me:
            return my_threats * cell.my_threats
        return -their_threats * cell.their_threats

    return lines(game, mine, theirs) + Evaluation.of(game, empty_cell=score)


@utility(weights=CellWeights())
def squares(game: Game, weights: Integers) -> Evaluation:
    """A weight for each cell that I hold, minus the same for the opponent."""
    return Evaluation.of(game, cells=[weights, np.negative(weights)])


def with_defaults(name: str) -> Term:
    return UTILITIES[name].bind((), {})


def ordering_by_lines(game: Game) -> Evaluation:
    """By which a search orders its moves, if its utility has no tables."""
    return UTILITIES["lines"].evaluation(with_defaults("lines"), game)
