"""Translate players into the plans that an engine runs."""

import inspect
from collections.abc import Iterator, Mapping, Sequence
from contextlib import nullcontext
from dataclasses import dataclass, replace
from functools import lru_cache, partial
from typing import Any

import numpy as np

from arena.engine.engine import Engine
from arena.engine.plan import PATIENT_BUDGET, BoardScorer, PythonStep, StepPlan
from arena.engine.watch import Watch
from arena.errors import ArenaError, Fault, RunFailed
from arena.game.board import MAX_CELLS, Game
from arena.players import answers, program
from arena.players.book import Book
from arena.players.code import LiveCode, short_hash
from arena.players.live import describe
from arena.players.parameters import ForkPenalty, Tunable, Weights
from arena.players.player import Player, Term
from arena.players.plug_ins import built_ins

DEFAULT_SIMULATIONS = 1000
# Part of every key in a book. Raise it if a search ever comes to choose other moves.
SEARCH_RULES = 1


@dataclass(frozen=True)
class Forfeit:
    """Stands in for a player that cannot play, and loses each game at its first turn."""

    reason: str
    detail: str
    has_users_code = False

    @property
    def plans(self) -> list[StepPlan]:
        def forfeit(cells: str) -> None:
            raise Fault(self.reason, self.detail)

        return [StepPlan(PythonStep(forfeit))]


Contestant = Player | Forfeit


def engine_for(
    game: Game,
    players: Sequence[Contestant],
    watch: Watch,
    book: Book | None = None,
    before: Sequence[StepPlan] = (),
    benched: Mapping[tuple[int, int], Forfeit] | None = None,
) -> Engine:
    """An engine for the players. A `benched` player and side forfeits instead."""

    def chain(index: int, side: int) -> list[StepPlan]:
        player = (benched or {}).get((index, side), players[index])
        with watch.loading(index, side) if player.has_users_code else nullcontext():
            return [*before, *plan(player, game, side, watch, book)]

    return Engine(game, [[chain(i, side) for side in (0, 1)] for i in range(len(players))], watch)


def plan(
    player: Contestant, game: Game, side: int, watch: Watch, book: Book | None
) -> list[StepPlan]:
    if isinstance(player, Forfeit):
        return player.plans
    try:
        return [
            replace(_plan_step(step, game, watch, book), until=until)
            for step, until in seated_steps(player, side)
        ]
    except Fault as fault:
        return Forfeit(fault.reason, fault.detail).plans


def seated_steps(player: Player, side: int, until: int = MAX_CELLS) -> Iterator[tuple[Term, int]]:
    """The steps that do something for `side`, each with the first ply at which it does not."""
    for step in player.steps:
        name = step.definition.name if step.definition.built_in else ""
        if name == "seats":
            yield from seated_steps(step.arguments["xo"[side]], side, until)
        elif name == "early":
            plies = min(until, step.arguments["plies"])
            yield from seated_steps(step.arguments["step"], side, plies)
        elif name != "random":
            yield step, until


def utility_of(minimax: Term) -> Term:
    utility: Term = minimax.arguments.get("utility") or built_ins()["lines"]()
    return utility


def depth_of(minimax: Term, game: Game) -> int:
    return min(minimax.arguments.get("depth") or game.size, game.size)


def values_of(term: Term, k: int) -> dict[str, Any]:
    """A function's keyword arguments: those given, and the defaults that arena keeps."""
    values: dict[str, Any] = {}
    for name, parameter in term.definition.parameters.items():
        value = term.arguments.get(name, parameter)
        if isinstance(value, Weights | ForkPenalty):
            values[name] = value.default(k)
        elif isinstance(value, Tunable):
            values[name] = value.default
        elif name in term.arguments:
            values[name] = value
            if isinstance(parameter, Weights) and len(value) != k - 1:
                raise ArenaError(
                    f"in {term}, {name} has {len(value)} weights, but a board with k={k} needs "
                    f"{k - 1}, such as {list(parameter.default(k))}"
                )
    return values


def _plan_step(step: Term, game: Game, watch: Watch, book: Book | None) -> StepPlan:
    if not step.definition.built_in:
        function, values = _function(step), values_of(step, game.k)
        function = partial(function, **values) if values else function
        return StepPlan(answers.strategy_step(function, game), watched=True)
    match name := step.definition.name:
        case "centre":
            return StepPlan("steps.prefer", cells=_cells_at(game, middle=True))
        case "corner":
            return StepPlan("steps.prefer", cells=_cells_at(game, middle=False))
        case "opposite_corner":
            return StepPlan("steps.prefer_opposite", cells=_cells_at(game, middle=False))
        case "mcts":
            simulations = step.arguments.get("simulations", DEFAULT_SIMULATIONS)
            return StepPlan("mcts.mcts", simulations=simulations)
        case "program":
            program.check_runnable(step.arguments)
            return StepPlan(program.program_step(step.arguments, game, watch), watched=True)
        case "perfect":
            return StepPlan(
                "solvers.alpha_beta.perfect",
                budget=PATIENT_BUDGET,
                memory=book.page(game, f"{name} {SEARCH_RULES}") if book else None,
            )
        case "minimax":
            return _plan_minimax(step, game, book)
    return StepPlan(f"steps.{name}")


def _plan_minimax(step: Term, game: Game, book: Book | None) -> StepPlan:
    switches = {name: step.arguments.get(name, True) for name in ("prune", "table", "hurry")}
    depth = depth_of(step, game)
    search, utility = StepPlan("search.minimax", depth=depth, **switches), utility_of(step)
    values = values_of(utility, game.k)
    if utility.definition.kind == "board_utility":
        # No book: arena cannot see everything that such a function depends on.
        function = _function(utility)
        arguments = inspect.signature(function).bind(None, None, **values)
        arguments.apply_defaults()
        score = partial(answers.scaled_score, function, **values)
        board_utility = BoardScorer(
            function, _version(utility), list(arguments.arguments.values())[2:], score
        )
        # The default lines only order the moves.
        scores = tabulate(built_ins()["lines"](), game.k)
        return replace(search, board_scorer=board_utility, scores=scores, watched=True)
    parameters = utility.definition.parameters.items()
    danger = sum(values[name] for name, kind in parameters if isinstance(kind, ForkPenalty))
    scores = tabulate(utility, game.k, _version(utility))
    memory = None
    if book:  # keyed by the scores themselves, so that no changed utility finds the old choices
        key = short_hash(repr((SEARCH_RULES, depth, switches, danger, scores.tolist())))
        memory = book.page(game, f"minimax {key}")
    return replace(search, scores=scores, danger=danger, memory=memory)


def _version(term: Term) -> str:
    """A function of this process can change under its own name, along with its globals."""
    code = term.definition.code
    return describe(code.function) if isinstance(code, LiveCode) else ""


@lru_cache(maxsize=256)
def tabulate(utility: Term, k: int, version: str = "") -> Any:
    """A line utility's scores, by my marks and theirs."""
    function, values = _function(utility), values_of(utility, k)
    score = function if utility.definition.built_in else partial(answers.scaled_score, function)
    scores = np.zeros((k, k), np.int64)
    for mine in range(k):
        for theirs in range(min(k, k + 1 - mine)):
            scores[mine, theirs] = score(mine, theirs, **values)
    return scores


def _function(term: Term) -> Any:
    assert term.definition.code
    try:
        return term.definition.code.function
    except ModuleNotFoundError as error:  # it loaded once, so this is no fault of the player
        raise RunFailed(f"a worker cannot load {term.label}: {error}. Install it there") from None
    except BaseException as error:
        raise Fault("error", f"fails to load: {answers.describe_error(error)}") from None


@lru_cache(maxsize=64)
def _cells_at(game: Game, middle: bool) -> list[int]:
    """The cells that are in the middle of every axis, or else at an end of every one."""
    places = [{(n - 1) // 2, n // 2} if middle else {0, n - 1} for n in game.shape]
    return [
        cell
        for cell in range(game.size)
        if all(at in place for at, place in zip(game.coordinates(cell), places, strict=True))
    ]
