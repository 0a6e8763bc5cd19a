"""The kinds of parameter that a step or a utility can have."""

import math
import numbers
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from arena.engine.plan import MAX_SCORE
from arena.errors import ArenaError, shorten, whole_number

MAX_DEFAULT_WEIGHT = 10**9


@dataclass(frozen=True)
class Tunable:
    """A number that `arena tune` may choose, unless a spec sets it."""

    default: float
    low: float
    high: float
    log: bool = False

    def check(self, name: str, value: Any) -> Any:
        if isinstance(value, Tunable):
            return value
        if isinstance(self.default, int):
            return whole_number(name, value, -(2**63))
        return float(_finite(name, value))


def tunable(default: float, low: float, high: float, log: bool = False) -> Any:
    """A default that `arena tune` may change. It is an int if all three numbers are."""
    values = [_finite("each number of a tunable", value) for value in (default, low, high)]
    kind = int if all(isinstance(value, numbers.Integral) for value in values) else float
    if not low <= default <= high:
        raise ArenaError(f"tunable({default}, {low}, {high}) needs low <= default <= high")
    if log and low <= 0:
        raise ArenaError(f"a tunable with log=True needs a low above 0, not {low}")
    return Tunable(kind(default), kind(low), kind(high), bool(log))


@dataclass(frozen=True)
class Weights:
    """One integer for each count of marks on an open line, from 1 to k - 1."""

    def default(self, k: int) -> tuple[int, ...]:
        return tuple(min(10**marks, MAX_DEFAULT_WEIGHT) for marks in range(k - 1))

    def check(self, name: str, value: Any) -> Any:
        if not isinstance(value, list | tuple):
            raise ArenaError(f"{name} is a list of weights such as [1, 10], not {shorten(value)}")
        return tuple(
            whole_number(f"each weight in {name}", w, -MAX_SCORE, MAX_SCORE) for w in value
        )


@dataclass(frozen=True)
class Feature:
    """The weight of something beyond lines that the search counts. A plan has it by its name."""

    reach: int = 1  # how many times as high as a line's weight the tuner may take it
    needs_gravity: bool = False

    def default(self, k: int) -> int:
        return int(min(10 ** (k - 1), MAX_DEFAULT_WEIGHT))

    def check(self, name: str, value: Any) -> Any:
        return whole_number(name, value, -MAX_SCORE, MAX_SCORE)


def text(name: str, value: Any) -> str:
    if not isinstance(value, str) or not value.strip():
        raise ArenaError(f"{name} must be text in quotes, not {shorten(value)}")
    return value


def _plain(name: str, value: Any) -> Any:
    if isinstance(value, list | tuple):
        return tuple(_plain(name, item) for item in value)
    if value is None or isinstance(value, bool | str | Tunable):
        return value
    number = _finite(name, value, "a number, a string, a list, True, False or None")
    return int(number) if isinstance(number, numbers.Integral) else float(number)


@dataclass(frozen=True)
class Setting:
    """A parameter that is never tuned."""

    check: Callable[[str, Any], Any] = _plain
    required: bool = False
    positional: bool = False  # whether a spec writes it without its name
    side: int | None = None  # of a player that plays only as X (0) or as O (1)
    default: float | None = None  # if it is a number or a switch


Parameter = Tunable | Weights | Feature | Setting


def _finite(name: str, value: Any, wanted: str = "a finite number") -> Any:
    is_number = isinstance(value, numbers.Real) and not isinstance(value, bool)
    if not is_number or not abs(value) < math.inf:
        raise ArenaError(f"{name} must be {wanted}, not {shorten(value)}")
    if abs(value) >= 2**63:
        raise ArenaError(f"{name} is too large: {shorten(value)}")
    return value
