"""Turn a user's function into something that a spec can name."""

import inspect
from collections.abc import Callable
from typing import Any
from weakref import WeakValueDictionary

from arena.errors import ArenaError
from arena.players.functions import BoardUtility, Function, LineUtility, Strategy
from arena.players.parameters import ForkPenalty, Parameter, Setting, Tunable, Weights
from arena.players.player import Definition
from arena.plugins.code import MODULE_PREFIX
from arena.plugins.live import LiveCode

# What a notebook or a script has defined, so that its specs can name it.
defined_here: WeakValueDictionary[str, Definition] = WeakValueDictionary()


def strategy(function: Callable[..., Any]) -> Definition:
    """`f(position)` gives a cell, or a list or set of every cell that it would accept."""
    return _define(Strategy, function, ("pos",))


def line_utility(function: Callable[..., float]) -> Definition:
    """`f(mine, theirs)` scores one line from the marks that each side has on it."""
    return _define(LineUtility, function, ("mine", "theirs"))


def board_utility(function: Callable[..., float]) -> Definition:
    """`f(cells, lines)` scores a board: 1 is mine, -1 theirs and 0 empty."""
    return _define(BoardUtility, function, ("cells", "lines"))


def _define(
    cls: type[Function], function: Callable[..., Any], inputs: tuple[str, ...]
) -> Definition:
    if not inspect.isfunction(inspect.unwrap(function)):
        raise ArenaError(f"@{cls.kind} goes on a function, not on {function!r}")
    signature = list(inspect.signature(function).parameters.values())
    positional = [p for p in signature if p.kind <= p.POSITIONAL_OR_KEYWORD]
    if len(positional) < len(inputs):
        raise ArenaError(f"@{cls.kind} {function.__name__} must take ({', '.join(inputs)})")
    parameters: dict[str, Parameter] = {
        p.name: p.default
        if isinstance(p.default, Tunable | Weights | ForkPenalty)
        else Setting(required=p.default is p.empty)
        for p in signature[len(inputs) :]
        if p.kind in (p.POSITIONAL_OR_KEYWORD, p.KEYWORD_ONLY)
    }
    doc = inspect.getdoc(function) or ""
    named = tuple(p.name for p in positional[: len(inputs)])
    code = LiveCode(function)
    definition = cls(function.__name__, doc, parameters=parameters, code=code, inputs=named)
    if not (function.__module__ or "").startswith(MODULE_PREFIX):
        defined_here[definition.name] = definition
    return definition
