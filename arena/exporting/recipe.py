"""What an exported file plays: in each seat, branches that are each a chain or a table."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from arena.engine.plan import MAX_SCORE, StepPlan
from arena.errors import ArenaError
from arena.game.board import Game
from arena.players.engines import Engines
from arena.players.player import Player, Seat, Term
from arena.players.steps import composite, simple
from arena.players.steps.minimax import has_budget, minimax, utility_of

WIN = 9 * 10**15  # with the empty cells added, still exact in JavaScript
PORTED = simple.win, simple.block, simple.first

Table = dict[str, list[int]]  # the moves, by the position's string


@dataclass
class Search:
    depth: int
    hurry: bool
    danger: int
    my_threats: int
    their_threats: int
    scores: list[list[int]]  # of a line, by my marks and theirs


@dataclass(eq=False)
class Strategy:
    """It has `steps`, each a search or the name of a step; or else a `table`."""

    player: Player
    steps: list[str | Search] | None = None
    table: Table = field(default_factory=dict)


@dataclass
class Recipe:
    game: Game
    seats: list[list[tuple[float, Strategy]]]  # each branch with its chance
    is_whole: bool = True  # whether it has a move for every position, or for its own games alone

    @property
    def strategies(self) -> list[Strategy]:
        return list(dict.fromkeys(strategy for seat in self.seats for _, strategy in seat))

    @property
    def tables(self) -> list[Strategy]:
        return [strategy for strategy in self.strategies if strategy.steps is None]

    @property
    def steps(self) -> list[str | Search]:
        return [step for strategy in self.strategies for step in strategy.steps or ()]

    @property
    def searches(self) -> list[Search]:
        return [step for step in self.steps if isinstance(step, Search)]


def recipe_for(engines: Engines, player: Player, game: Game) -> Recipe:
    """Its tables are still empty."""
    strategies: dict[Player, Strategy] = {}
    seats = [list(_branches(player, side, game.k)) for side in (0, 1)]
    for branch in dict.fromkeys(branch for seat in seats for _, branch in seat):
        strategies[branch] = Strategy(branch)
        if all(map(_is_ported, branch.steps)):
            with engines.watch.loading():
                seat = Seat(game, 0, engines.watch, None)
                strategies[branch].steps = [_step(term, seat) for term in branch.steps]
    return Recipe(game, [[(chance, strategies[each]) for chance, each in seat] for seat in seats])


def _branches(player: Player, side: int, k: int) -> Iterator[tuple[float, Player]]:
    steps = tuple(_steps_as(player, side))
    if steps and steps[0].definition is composite.mix:
        for chance, branch in composite.branches(steps[0], k):
            yield from ((chance * share, each) for share, each in _branches(branch, side, k))
    else:
        yield 1.0, Player(steps)


def _steps_as(player: Player, side: int) -> Iterator[Term]:
    for term in player.steps:
        if term.definition is composite.seats:
            yield from _steps_as(term.arguments["xo"[side]], side)
        elif term.definition is not simple.random:
            yield term


def _is_ported(term: Term) -> bool:
    if term.definition is minimax:
        return not has_budget(term) and utility_of(term).definition.kind == "line_utility"
    return term.definition in PORTED


def _step(term: Term, seat: Seat) -> str | Search:
    if term.definition is not minimax:
        return term.definition.name
    plan: StepPlan = minimax.plan(term, seat)[0]
    table: Any = plan.scores
    game, k = seat.game, seat.game.k
    features = plan.danger, plan.my_threats, plan.their_threats
    if int(abs(table).max()) * len(game.lines) + max(map(abs, features)) * game.size >= WIN:
        most = min(MAX_SCORE, WIN // (len(game.lines) + game.size))
        raise ArenaError(f"on {game} its scores could add up to a win: keep them below {most:,}")
    scores = [table[mine, : k + 1 - mine].tolist() for mine in range(k)]
    return Search(plan.depth, plan.hurry, *features, scores)
