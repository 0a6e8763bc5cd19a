"""What an exported file plays: in each seat, branches that are each a chain or a table."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass, field

from arena.engine.evaluation import MAX_SCORE, Evaluation
from arena.errors import ArenaError
from arena.game.board import Game
from arena.players.engines import Engines
from arena.players.evaluation.stored import Stored, stored
from arena.players.evaluation.utility import TableUtility
from arena.players.player import Player, Seat, Term
from arena.players.steps.composite import Seats
from arena.players.steps.minimax import Minimax, has_budget, utility_of

WIN = 9 * 10**15  # with the empty cells added, still exact in JavaScript
PORTED = "win", "block", "first"

MoveTable = dict[str, list[int]]  # the moves, by the position's string


@dataclass(eq=False)
class Search:
    depth: int
    hurry: bool
    evaluation: Evaluation
    stored: Stored  # the same, as JSON has it

    @property
    def line_scores(self) -> list[list[int]]:
        """By my marks and then theirs, for as many as a line can hold."""
        k = self.evaluation.game.k
        return [row[: k + 1 - mine] for mine, row in enumerate(self.stored.lines)]


@dataclass(eq=False)
class Policy:
    """It has `steps`, each a search or the name of a step; or else a `table`."""

    player: Player
    steps: list[str | Search] | None = None
    table: MoveTable = field(default_factory=dict)


@dataclass
class Recipe:
    game: Game
    seats: list[list[tuple[float, Policy]]]  # each branch with its chance
    is_whole: bool = True  # whether it has a move for every position, or for its own games alone

    @property
    def strategies(self) -> list[Policy]:
        return list(dict.fromkeys(strategy for seat in self.seats for _, strategy in seat))

    @property
    def tables(self) -> list[Policy]:
        return [strategy for strategy in self.strategies if strategy.steps is None]

    @property
    def steps(self) -> list[str | Search]:
        return [step for strategy in self.strategies for step in strategy.steps or ()]

    @property
    def searches(self) -> list[Search]:
        return [step for step in self.steps if isinstance(step, Search)]


def recipe_for(engines: Engines, player: Player, game: Game) -> Recipe:
    """Its tables are still empty."""
    strategies: dict[Player, Policy] = {}
    seats = [_branches(player, game, side) for side in (0, 1)]
    for branch in dict.fromkeys(branch for seat in seats for _, branch in seat):
        strategies[branch] = Policy(branch)
        if all(map(_is_ported, branch.steps)):
            with engines.watch.loading():
                seat = Seat(game, 0, engines.watch, None)
                strategies[branch].steps = [_step(term, seat) for term in branch.steps]
    return Recipe(game, [[(chance, strategies[each]) for chance, each in seat] for seat in seats])


def _branches(player: Player, game: Game, side: int) -> list[tuple[float, Player]]:
    branches = player.branches(game, side) or [(1.0, player)]
    return [(chance, Player(tuple(_steps_as(each, side)))) for chance, each in branches]


def _steps_as(player: Player, side: int) -> Iterator[Term]:
    for term in player.steps:
        if isinstance(term.definition, Seats):
            yield from _steps_as(Seats.player_of(term, side), side)
        elif not _is_one_of(term, ["random"]):
            yield term


def _is_one_of(term: Term, built_ins: Collection[str]) -> bool:
    """By name, since a player that was sent to another process has copies of its definitions."""
    return term.definition.built_in and term.definition.name in built_ins


def _is_ported(term: Term) -> bool:
    if isinstance(term.definition, Minimax):
        return not has_budget(term) and isinstance(utility_of(term).definition, TableUtility)
    return _is_one_of(term, PORTED)


def _step(term: Term, seat: Seat) -> str | Search:
    if not isinstance(term.definition, Minimax):
        return term.definition.name
    [plan], game = term.definition.plan(term, seat), seat.game
    assert plan.evaluation
    if plan.evaluation.largest_score >= WIN:
        most = min(MAX_SCORE, WIN // (len(game.lines) + game.size))
        raise ArenaError(f"on {game} its scores could add up to a win: keep them below {most:,}")
    return Search(
        plan.depth, plan.hurry, plan.evaluation, stored(utility_of(term), plan.evaluation)
    )
