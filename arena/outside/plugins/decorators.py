"""Turn a user's function into something that a spec can name: a strategy or a utility."""

import inspect
import math
from collections.abc import Callable
from dataclasses import replace
from functools import lru_cache
from typing import Any
from weakref import WeakValueDictionary

from arena.engine.evaluation import PLUG_IN_SCALE, Evaluation
from arena.engine.functions import PYTHON_UTILITY
from arena.engine.plan import BoardScorer, StepPlan, Trait
from arena.errors import FAILS_TO_LOAD, ArenaError, Fault, RunFailed
from arena.game.board import Game
from arena.outside.plugins import answers
from arena.outside.plugins.code import loading
from arena.outside.plugins.fingerprint import fingerprint_of
from arena.outside.plugins.live import LiveCode
from arena.players.evaluation.built_in import UTILITIES, with_defaults
from arena.players.evaluation.utility import TableUtility, Utility
from arena.players.parameters import Parameter, Setting, Tunable
from arena.players.player import Definition, Seat, Term

# What a notebook or a script has defined, so that its specs can name it.
defined_here: WeakValueDictionary[str, Definition] = WeakValueDictionary()


def strategy(function: Callable[..., Any]) -> Definition:
    """`f(position)` gives a cell, or a list or set of every cell that it would accept."""
    return _define(Strategy, function, "pos")


def line_utility(function: Callable[..., float]) -> Definition:
    """`f(mine, theirs)` scores one line from the marks that each side has on it."""
    return _define(LineUtility, function, "mine", "theirs")


def board_utility(function: Callable[..., float]) -> Definition:
    """`f(cells, lines)` scores a board: 1 is mine, -1 theirs and 0 empty."""
    return _define(BoardUtility, function, "cells", "lines")


def _define(cls: type[Definition], function: Callable[..., Any], *inputs: str) -> Definition:
    if not inspect.isfunction(inspect.unwrap(function)):
        raise ArenaError(f"@{cls.kind} goes on a function, not on {function!r}")
    signature = list(inspect.signature(function).parameters.values())
    positional = [p for p in signature if p.kind <= p.POSITIONAL_OR_KEYWORD]
    if len(positional) < len(inputs):
        raise ArenaError(f"@{cls.kind} {function.__name__} must take ({', '.join(inputs)})")
    parameters: dict[str, Parameter] = {
        p.name: p.default
        if isinstance(p.default, Tunable)
        else Setting(required=p.default is p.empty, default=_if_number(p.default))
        for p in signature[len(inputs) :]
        if p.kind in (p.POSITIONAL_OR_KEYWORD, p.KEYWORD_ONLY)
    }
    doc = inspect.getdoc(function) or ""
    named = tuple(p.name for p in positional[: len(inputs)])
    code = LiveCode(function)
    definition = cls(function.__name__, doc, parameters=parameters, code=code, inputs=named)
    if function.__module__ not in [module.__name__ for module in loading.get()[-1:]]:
        defined_here[definition.name] = definition
    return definition


class Function(Definition):
    """What a decorator gives in place of the function."""

    def __call__(self, *values: Any, **arguments: Any) -> Any:
        """Call the function; or, given none of its inputs, set its parameters."""
        if not self.code or not (values or arguments.keys() & self.inputs):
            return super().__call__(**arguments)
        rest = list(self.parameters.items())[max(0, len(values) - len(self.inputs)) :]
        defaults = {name: p.default for name, p in rest if isinstance(p, Tunable)}
        return self.code.load()(*values, **defaults | arguments)


class Strategy(Function):
    kind, may_draw = "strategy", True

    def plan(self, term: Term, seat: Seat) -> list[StepPlan]:
        function, values = load(term, seat.owner), term.values(seat.game)
        return [StepPlan(answers.strategy_step(function, values, seat.game), is_watched=True)]


class LineUtility(Function, TableUtility):
    kind, scale = "line_utility", PLUG_IN_SCALE

    def evaluation(self, term: Term, game: Game) -> Evaluation:
        return _tabulate(term, game, _version(term))


class BoardUtility(Function, Utility):
    kind = "board_utility"

    def function_of(self, term: Term) -> str:
        return PYTHON_UTILITY

    def guide(self, search: StepPlan, term: Term, seat: Seat) -> StepPlan:
        """The search has no traits left, and so no book: arena cannot see all that this reads."""
        # Compiled code keeps no state, so every player can share it.
        function, values = load(term), term.values(seat.game)
        bound = inspect.signature(function).bind(None, None, **values)
        bound.apply_defaults()
        score = answers.scorer(load(term, seat.owner), values)
        scorer = BoardScorer(function, _version(term), list(bound.arguments.values())[2:], score)
        ordering = UTILITIES["lines"].evaluation(with_defaults("lines"), seat.game)
        return replace(
            search, traits=Trait.NONE, is_watched=True, evaluation=ordering, board_scorer=scorer
        )


@lru_cache(maxsize=256)
def _tabulate(utility: Term, game: Game, version: str) -> Evaluation:
    return Evaluation.of(game, line=answers.scorer(load(utility), utility.values(game)))


def _version(term: Term) -> str:
    """A function of this process can change under its own name, along with its globals."""
    code = term.definition.code
    return fingerprint_of(code.function) if isinstance(code, LiveCode) else ""


def load(term: Term, owner: str = "") -> Any:
    """A term's function. It is a Fault if its file fails."""
    assert term.definition.code
    try:
        return term.definition.code.load(owner)
    except ModuleNotFoundError as error:  # it loaded once, so this is no fault of the player
        raise RunFailed(f"a worker cannot load {term.label}: {error}. Install it there") from None
    except BaseException as error:
        raise Fault("error", f"{FAILS_TO_LOAD}: {answers.describe_error(error)}") from None


def _if_number(value: Any) -> Any:
    return value if type(value) in (bool, int, float) and abs(value) < math.inf else None
