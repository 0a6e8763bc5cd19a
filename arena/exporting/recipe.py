"""What an exported file plays: in each seat, branches that are each a chain or a table."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from functools import cached_property

from arena.engine.evaluation import MAX_SCORE, Evaluation
from arena.errors import ArenaError
from arena.game.board import Game
from arena.outside.plugins.portable.gathering import Unportable
from arena.outside.plugins.portable.standalone import Standalone, standalone
from arena.outside.plugins.whole_board import WholeBoard
from arena.players.engines import Engines
from arena.players.evaluation.built_in import with_defaults
from arena.players.evaluation.stored import Stored, stored
from arena.players.files import DataFile
from arena.players.player import Player, Seat, Term
from arena.players.steps.composite import Seats
from arena.players.steps.exceptions import Exceptions, table_of
from arena.players.steps.minimax import AlphaBeta, Minimax, has_budget, utility_of

WIN = 9 * 10**15  # with the empty cells added, still exact in JavaScript
MAX_CHARACTERS = 4_000_000  # in tables; a C# program can hold twice as many
PORTED = "win", "block", "first", "fork", "block_fork", "centre", "corner", "opposite_corner"

MoveTable = dict[str, list[int]]  # the moves, by the position's string


@dataclass(eq=False)
class Search:
    depth: int
    hurry: bool
    quiescence: bool
    evaluation: Evaluation
    stored: Stored  # the same, as JSON has it
    utility: Standalone | None = None  # a user's, which then takes the evaluation's place

    @property
    def has_leaf_scores(self) -> bool:
        """Is there more to a score than the lines and the marked cells?"""
        evaluation = self.evaluation
        return bool(self.utility or evaluation.patterns or evaluation.has_empty_cell_scores)

    @property
    def has_cheap_leaves(self) -> bool:
        return not (self.has_leaf_scores or self.quiescence)

    @property
    def pattern_weights(self) -> list[list[int]]:
        """By the side to move, and then by feature."""
        assert self.evaluation.patterns
        weights = self.evaluation.pattern_factor * self.evaluation.patterns.values
        return [by_feature.tolist() for by_feature in weights]

    @property
    def line_scores(self) -> list[list[int]]:
        """By my marks and then theirs, for as many as a line can hold."""
        k = self.evaluation.game.k
        return [row[: k + 1 - mine] for mine, row in enumerate(self.stored.lines)]


@dataclass(frozen=True)
class Listed:
    """The step `exceptions`."""

    file: DataFile
    game: Game

    @cached_property
    def table(self) -> MoveTable:
        """With every mirror image written out."""
        sides = (table_of(self.file, self.game, side) for side in (0, 1))
        rows = (row for each in sides for row in zip(each.positions, each.moves, strict=True))
        return {cells.decode(): [int(move)] for cells, move in rows}


Step = str | Search | Listed  # a string is the name of a step that has no settings


@dataclass(eq=False)
class Policy:
    """It has `steps`, or else a `table`."""

    player: Player
    steps: list[Step] | None = None
    table: MoveTable = field(default_factory=dict)
    why_a_table: str = ""  # such as "the step perfect has no code to export"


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
    def steps(self) -> list[Step]:
        return [step for strategy in self.strategies for step in strategy.steps or ()]

    @property
    def exceptions(self) -> list[Listed]:
        return list(dict.fromkeys(step for step in self.steps if isinstance(step, Listed)))

    @property
    def lookups(self) -> list[Policy | Listed]:
        """All that have a table of moves by position."""
        return [*self.tables, *self.exceptions]

    @property
    def utilities(self) -> list[Standalone]:
        return [search.utility for search in self.searches if search.utility]

    @property
    def searches(self) -> list[Search]:
        return [step for step in self.steps if isinstance(step, Search)]


class _NoCode(Exception):
    """Why a step cannot be written in a language."""


def recipe_for(engines: Engines, player: Player, game: Game, language: str) -> Recipe:
    """Its tables are still empty."""
    strategies: dict[Player, Policy] = {}
    seats = [_branches(player, game, side) for side in (0, 1)]
    for branch in dict.fromkeys(branch for seat in seats for _, branch in seat):
        try:
            with engines.watch.loading():
                seat = Seat(game, 0, engines.watch, None)
                steps = [step for term in branch.steps for step in _steps(term, seat, language)]
            strategies[branch] = Policy(branch, steps)
        except _NoCode as why:
            strategies[branch] = Policy(branch, why_a_table=str(why))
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


def _steps(term: Term, seat: Seat, language: str) -> list[Step]:
    name = term.definition.name
    if _is_one_of(term, PORTED):
        return [name]
    if isinstance(term.definition, Exceptions):
        return _listed(term.arguments["file"], seat.game)
    if not isinstance(term.definition, Minimax):
        raise _NoCode(f"the step {term.label} cannot be written as code")
    if has_budget(term):
        raise _NoCode("a search on a budget of nodes or seconds cannot be written as code")
    utility = utility_of(term)
    if isinstance(utility.definition, WholeBoard):
        search = _search(term.with_arguments({"utility": with_defaults("outcome")}), seat)
        search.utility = _carried(utility.definition, utility, seat.game, language)
    else:
        search = _search(term, seat)
    return [search, "first"] if isinstance(term.definition, AlphaBeta) else [search]


def _listed(file: DataFile, game: Game) -> list[Step]:
    listed = Listed(file, game)
    if characters_in(listed.table) > MAX_CHARACTERS:
        count = f"{len(listed.table):,} positions, with their mirror images"
        raise ArenaError(f"{file.path} lists {count}, which is more than one file can hold")
    return [listed] if listed.table else []


def characters_in(table: MoveTable) -> int:
    return sum(len(cells) + 4 * len(moves) for cells, moves in table.items())


def _carried(definition: WholeBoard, utility: Term, game: Game, language: str) -> Standalone:
    if language != "python":
        raise _NoCode(f"its utility {definition.name} goes along only with --to python")
    try:
        return standalone(definition.call(utility, game))
    except Unportable as why:
        raise _NoCode(f"its utility {definition.name} cannot leave its file, as {why}") from None


def _search(term: Term, seat: Seat) -> Search:
    [plan], game = term.definition.plan(term, seat), seat.game
    assert plan.evaluation
    if plan.evaluation.largest_score >= WIN:
        most = min(MAX_SCORE, WIN // (len(game.lines) + game.size))
        raise ArenaError(f"on {game} its scores could add up to a win: keep them below {most:,}")
    if plan.evaluation.patterns and game.k == 2:  # a file could not tell their directions apart
        raise _NoCode("patterns of lines of two cells cannot be written as code")
    as_stored = stored(utility_of(term), plan.evaluation)
    return Search(plan.depth, plan.hurry, plan.quiescence, plan.evaluation, as_stored)
