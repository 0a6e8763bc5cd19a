"""The three kinds of decorated function: strategies, line utilities and board utilities."""

import inspect
from dataclasses import dataclass, replace
from functools import lru_cache, partial
from typing import Any

import numpy as np

from arena.engine.plan import BoardScorer, StepPlan
from arena.errors import Fault, RunFailed
from arena.players.parameters import ForkPenalty, Tunable
from arena.players.player import Definition, Seat, Term, Trait
from arena.plugins import answers
from arena.plugins.fingerprint import fingerprint_of
from arena.plugins.live import LiveCode


@dataclass(eq=False, repr=False)
class Function(Definition):
    """What a decorator gives in place of the function."""

    inputs: tuple[str, ...] = ()  # its names for the arguments that arena passes

    def __call__(self, *values: Any, **arguments: Any) -> Any:
        """Call the function; or, given none of its inputs, set its parameters."""
        if not self.code or not (values or arguments.keys() & self.inputs):
            return super().__call__(**arguments)
        rest = list(self.parameters.items())[max(0, len(values) - len(self.inputs)) :]
        defaults = {name: p.default for name, p in rest if isinstance(p, Tunable)}
        return self.code.function(*values, **defaults | arguments)

    def describe_missing(self, parameter: str) -> str:
        why = f"arena passes it only {', '.join(self.inputs)}, so give the rest defaults"
        return f"{super().describe_missing(parameter)}: {why}"


class Strategy(Function):
    kind = "strategy"

    def plan(self, term: Term, seat: Seat) -> list[StepPlan]:
        function, values = _load(term), term.values(seat.game.k)
        function = partial(function, **values) if values else function
        return [StepPlan(answers.strategy_step(function, seat.game), watched=True)]


@dataclass(eq=False, repr=False)
class LineUtility(Function):
    kind, is_utility = "line_utility", True

    def __post_init__(self) -> None:
        if self.built_in:  # a search sees only its table of scores
            self.traits = Trait.SYMMETRIC | Trait.REPEATABLE | Trait.CANNOT_FAULT

    def guide(self, search: StepPlan, term: Term, k: int) -> StepPlan:
        """The search, with this utility to value its leaves."""
        values, parameters = term.values(k), self.parameters.items()
        danger = sum(values[name] for name, kind in parameters if isinstance(kind, ForkPenalty))
        return replace(search, scores=tabulate(term, k, _version(term)), danger=danger)


class BoardUtility(Function):
    kind, is_utility = "board_utility", True

    def guide(self, search: StepPlan, term: Term, k: int) -> StepPlan:
        function, values = _load(term), term.values(k)
        bound = inspect.signature(function).bind(None, None, **values)
        bound.apply_defaults()
        score = partial(answers.scaled_score, function, **values)
        scorer = BoardScorer(function, _version(term), list(bound.arguments.values())[2:], score)
        return replace(search, board_scorer=scorer, watched=True)


@lru_cache(maxsize=256)
def tabulate(utility: Term, k: int, version: str = "") -> Any:
    """A line utility's scores, by my marks and theirs."""
    function, values = _load(utility), utility.values(k)
    score = function if utility.definition.built_in else partial(answers.scaled_score, function)
    scores = np.zeros((k, k), np.int64)
    for mine in range(k):
        for theirs in range(min(k, k + 1 - mine)):
            scores[mine, theirs] = score(mine, theirs, **values)
    return scores


def _version(term: Term) -> str:
    """A function of this process can change under its own name, along with its globals."""
    code = term.definition.code
    return fingerprint_of(code.function) if isinstance(code, LiveCode) else ""


def _load(term: Term) -> Any:
    assert term.definition.code
    try:
        return term.definition.code.function
    except ModuleNotFoundError as error:  # it loaded once, so this is no fault of the player
        raise RunFailed(f"a worker cannot load {term.label}: {error}. Install it there") from None
    except BaseException as error:
        raise Fault("error", f"fails to load: {answers.describe_error(error)}") from None
