"""Turn a user's function into something that a spec can name: a strategy or a utility."""

import inspect
import math
from collections.abc import Callable, Mapping, Sequence
from functools import lru_cache
from typing import Any, cast
from weakref import WeakValueDictionary

from arena.engine.evaluation import PLUG_IN_SCALE, Evaluation
from arena.engine.plan import StepPlan
from arena.errors import FAILS_TO_LOAD, ArenaError, Fault, RunFailed
from arena.game.board import Game
from arena.outside.plugins import answers
from arena.outside.plugins.code import loading
from arena.outside.plugins.fingerprint import fingerprint_of
from arena.outside.plugins.live import LiveCode
from arena.outside.plugins.portable.call import Call, Inputs
from arena.outside.plugins.whole_board import WholeBoard
from arena.players.evaluation.utility import TableUtility
from arena.players.parameters import Parameter, Setting, TunableTable, default_of, parameter_for
from arena.players.player import Definition, Seat, Term
from arena.players.tables import held_like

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
        p.name: _parameter(p.default)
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


def _parameter(default: Any) -> Parameter:
    if (tunable := parameter_for(default)) is not None:
        return tunable
    return Setting(required=default is inspect.Parameter.empty, default=_if_number(default))


class Function(Definition):
    """What a decorator gives in place of the function."""

    def __call__(self, *values: Any, **arguments: Any) -> Any:
        """Call the function; or, given none of its inputs, set its parameters."""
        if not self.code or not (values or arguments.keys() & self.inputs):
            return super().__call__(**arguments)
        rest = list(self.parameters.items())[max(0, len(values) - len(self.inputs)) :]
        defaults = {name: default_of(p.default) for name, p in rest if not isinstance(p, Setting)}
        return self.code.load()(*values, **self.as_held(defaults) | arguments)

    def assignments(self, term: Term, names: Sequence[str]) -> list[str]:
        return super().assignments(term.with_arguments(self.as_held(term.arguments)), names)

    def as_held(self, values: Mapping[str, Any]) -> dict[str, Any]:
        """With each list of tunables in lists, tuples or an array, as its default is."""
        tables = {n: p.model for n, p in self.parameters.items() if isinstance(p, TunableTable)}
        return {name: held_like(tables.get(name), value) for name, value in values.items()}


class Strategy(Function):
    kind, may_draw = "strategy", True

    def plan(self, term: Term, seat: Seat) -> list[StepPlan]:
        function, values = load(term, seat.owner), self.as_held(term.values(seat.game))
        return [StepPlan(answers.strategy_step(function, values, seat.game), is_watched=True)]


class LineUtility(Function, TableUtility):
    kind, scale = "line_utility", PLUG_IN_SCALE

    def evaluation(self, term: Term, game: Game) -> Evaluation:
        return _tabulate(term, game, _version(term))


class BoardUtility(Function, WholeBoard):
    kind = "board_utility"

    def call(self, term: Term, game: Game, owner: str | None = None) -> Call:
        return Call.of(load(term, owner or ""), Inputs(), term.values(game), {})

    def version(self, term: Term) -> str:
        return _version(term)


@lru_cache(maxsize=256)
def _tabulate(utility: Term, game: Game, version: str) -> Evaluation:
    values = cast(Function, utility.definition).as_held(utility.values(game))
    return Evaluation.of(game, line=answers.scorer(load(utility), values))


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
