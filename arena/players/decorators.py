"""Turn a user's function into something that a spec can name: a strategy or a utility."""

import inspect
import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache, partial
from typing import Any
from weakref import WeakValueDictionary

import numpy as np

from arena.engine.plan import BoardScorer, StepPlan, Trait
from arena.errors import FAILS_TO_LOAD, ArenaError, Fault, RunFailed
from arena.game.board import Game
from arena.players.parameters import Feature, Parameter, Setting, Tunable, Weights
from arena.players.player import Definition, Seat, Term
from arena.plugins import answers
from arena.plugins.code import loading
from arena.plugins.fingerprint import fingerprint_of
from arena.plugins.live import LiveCode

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
        if isinstance(p.default, Tunable | Weights | Feature)
        else Setting(required=p.default is p.empty, default=_if_number(p.default))
        for p in signature[len(inputs) :]
        if p.kind in (p.POSITIONAL_OR_KEYWORD, p.KEYWORD_ONLY)
    }
    doc = inspect.getdoc(function) or ""
    named = tuple(p.name for p in positional[: len(inputs)])
    code = LiveCode(function)
    definition = cls(function.__name__, doc, parameters=parameters, code=code, inputs=named)
    if function.__module__ != getattr(loading.get(), "__name__", ""):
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
        function, values = load(term, seat.owner), term.values(seat.game.k)
        return [StepPlan(answers.strategy_step(function, values, seat.game), watched=True)]


@dataclass(eq=False, repr=False)
class LineUtility(Function):
    kind, is_utility = "line_utility", True

    def __post_init__(self) -> None:
        if self.built_in:
            self.traits = Trait.REPEATABLE

    @property
    def _features(self) -> dict[str, Feature]:
        return {name: kind for name, kind in self.parameters.items() if isinstance(kind, Feature)}

    @property
    def _needs_gravity(self) -> bool:
        return any(kind.needs_gravity for kind in self._features.values())

    def check(self, term: Term, games: Sequence[Game]) -> None:
        super().check(term, games)
        for game in games:
            if self._needs_gravity and not game.gravity:
                raise ArenaError(
                    f"{self.name} has no meaning without gravity: try {game}g, or lines"
                )

    def guide(self, search: StepPlan, term: Term, seat: Seat) -> StepPlan:
        """The search, with this utility to value its leaves. It sees only a table of the scores."""
        k = seat.game.k
        self.check(term, [seat.game])
        values = term.values(k)
        features = {name: values[name] for name in self._features}
        scores = tabulate(term, k, _version(term))
        blocked = {scores[own, other] for own in range(1, k) for other in range(1, k + 1 - own)}
        sees_open_lines = len(blocked) == 1 and not self._needs_gravity  # which sees heights too
        traits = search.traits if sees_open_lines else search.traits & ~Trait.OPEN_LINES
        return replace(search, traits=traits, scores=scores, **features)


class BoardUtility(Function):
    kind, is_utility = "board_utility", True

    def guide(self, search: StepPlan, term: Term, seat: Seat) -> StepPlan:
        # Compiled code keeps no state, so every player can share it.
        function, values = load(term), term.values(seat.game.k)
        bound = inspect.signature(function).bind(None, None, **values)
        bound.apply_defaults()
        score = answers.scorer(load(term, seat.owner), values)
        scorer = BoardScorer(function, _version(term), list(bound.arguments.values())[2:], score)
        return replace(search, traits=Trait.NONE, board_scorer=scorer, watched=True)


@lru_cache(maxsize=256)
def tabulate(utility: Term, k: int, version: str = "") -> Any:
    """A line utility's scores, by my marks and theirs."""
    function, values = load(utility), utility.values(k)
    is_exact = utility.definition.built_in  # its scores are integers already
    score = partial(function, **values) if is_exact else answers.scorer(function, values)
    scores = np.zeros((k, k), np.int64)
    for mine in range(k):
        for theirs in range(min(k, k + 1 - mine)):
            scores[mine, theirs] = score(mine, theirs)
    return scores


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
