"""The kinds of parameter that a step or a utility can have."""

import math
import numbers
import operator
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from arena.engine.evaluation import MAX_SCORE
from arena.errors import ArenaError, shorten, whole_number
from arena.game.board import Game
from arena.game.symmetry import rigid_symmetries
from arena.players.tables import as_tuples, entries, held_like, is_table, mapped

MAX_DEFAULT_WEIGHT = 10**9
MIN_WEIGHT_RANGE = 1000


@dataclass(frozen=True)
class Tunable:
    """A number that `arena tune` may choose, unless a spec sets it.

    In arithmetic it is its default, so a file that has some still works in its own game.
    """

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


def _of_default(operation: Callable[..., Any], is_reflected: bool = False) -> Callable[..., Any]:
    def method(*operands: Any) -> Any:
        return operation(*map(default_of, operands[::-1] if is_reflected else operands))

    return method


for _name in ("add", "sub", "mul", "truediv", "floordiv", "mod", "pow"):
    setattr(Tunable, f"__r{_name}__", _of_default(getattr(operator, _name), is_reflected=True))
    setattr(Tunable, f"__{_name}__", _of_default(getattr(operator, _name)))
for _operation in (operator.neg, operator.lt, operator.le, operator.gt, operator.ge):
    setattr(Tunable, f"__{_operation.__name__}__", _of_default(_operation))
for _conversion in (abs, bool, int, float, round):
    setattr(Tunable, f"__{_conversion.__name__}__", _of_default(_conversion))


def default_of(value: Any) -> Any:
    """With each tunable in it as its default."""
    if is_table(value) and has_tunable(value):
        return held_like(value, mapped(value, default_of))
    return value.default if isinstance(value, Tunable) else value


def has_tunable(value: Any) -> bool:
    return any(isinstance(entry, Tunable) for entry in entries(value))


def tunable(default: Any, low: float, high: float, log: bool = False) -> Any:
    """A default that `arena tune` may change. It is an int if all three numbers are.

    A list of defaults, nested or not, gives a list of tunables.
    """
    if is_table(default):
        is_whole = all(isinstance(entry, numbers.Integral) for entry in entries(default))
        ends = (low, high) if is_whole else (float(_finite("a tunable's low", low)), high)
        return held_like(default, mapped(default, lambda entry: tunable(entry, *ends, log)))
    values = [_finite("each number of a tunable", value) for value in (default, low, high)]
    kind = int if all(isinstance(value, numbers.Integral) for value in values) else float
    if not low <= default <= high:
        raise ArenaError(f"tunable({default}, {low}, {high}) needs low <= default <= high")
    if log and low <= 0:
        raise ArenaError(f"a tunable with log=True needs a low above 0, not {low}")
    return Tunable(kind(default), kind(low), kind(high), bool(log))


@dataclass(frozen=True, eq=False)
class TunableTable:
    """A parameter whose default is a list of tunables, or has some."""

    model: Any  # that default, in lists, tuples or an array

    @property
    def default(self) -> Any:
        return as_tuples(self.model)

    def check(self, name: str, value: Any) -> Any:
        """The value may be flat or nested, and gets the shape of the default."""
        own, given = entries(self.default), entries(value)
        if not is_table(value) or len(given) != len(own):
            raise ArenaError(f"{name} is a list of {len(own)} numbers, not {shorten(value)}")
        rest = iter(given)

        def check(entry: Any) -> Any:
            kind = entry if isinstance(entry, Tunable) else Setting()
            return kind.check(f"each number in {name}", next(rest))

        return mapped(self.default, check)


def parameter_for(default: Any) -> "Tunable | TunableTable | None":
    """The one that a function's default makes, if it has a tunable."""
    if is_table(default) and has_tunable(default):
        return TunableTable(default)
    return default if isinstance(default, Tunable) else None


class BuiltInWeights(ABC):
    """A parameter of a built-in utility: one integer, or a list. Its default fits the board."""

    reach = 1  # how many times as high as a line's weight the tuner may take it

    @abstractmethod
    def default(self, game: Game) -> Any: ...

    @abstractmethod
    def check(self, name: str, value: Any) -> Any: ...

    def misfit(self, game: Game, value: Any) -> str:
        """Why a value that was given does not suit a board, if it does not."""
        return ""

    def span(self, game: Game, default: int) -> Tunable:
        """What the tuner may make of one of its integers."""
        high = self.reach * max(MIN_WEIGHT_RANGE, _power_of_ten(game.k - 1))
        return Tunable(default, 1, high, log=True)


@dataclass(frozen=True)
class Weight(BuiltInWeights):
    """One integer. By default it outweighs a line that lacks one mark."""

    reach: int = 1

    def default(self, game: Game) -> int:
        return _power_of_ten(game.k - 1)

    def check(self, name: str, value: Any) -> Any:
        return whole_number(name, value, -MAX_SCORE, MAX_SCORE)


class WeightList(BuiltInWeights):
    def check(self, name: str, value: Any) -> Any:
        if not isinstance(value, list | tuple):
            raise ArenaError(f"{name} is a list of weights such as [1, 10], not {shorten(value)}")
        return tuple(
            whole_number(f"each weight in {name}", w, -MAX_SCORE, MAX_SCORE) for w in value
        )

    def leaders(self, game: Game) -> Sequence[int]:
        """For each place in the list, the first place to which the tuner gives the same weight."""
        return range(len(self.default(game)))


class LineWeights(WeightList):
    """One integer for each count of marks on an open line, from 1 to k - 1."""

    def default(self, game: Game) -> tuple[int, ...]:
        return tuple(map(_power_of_ten, range(game.k - 1)))

    def misfit(self, game: Game, value: Any) -> str:
        if len(value) == game.k - 1:
            return ""
        return (
            f"has {len(value)} weights, but a board with k={game.k} needs {game.k - 1}, "
            f"such as {list(self.default(game))}"
        )


class CellWeights(WeightList):
    """One integer for each cell, row by row. By default it is the number of lines through it."""

    def default(self, game: Game) -> tuple[int, ...]:
        return tuple(np.bincount(np.ravel(game.lines)).tolist())

    def check(self, name: str, value: Any) -> Any:
        """The list may be nested, as people write such a table."""
        return super().check(name, entries(value) if is_table(value) else value)

    def misfit(self, game: Game, value: Any) -> str:
        if len(value) == game.size:
            return ""
        return f"has {len(value)} weights, but {game} needs one for each of its {game.size} cells"

    def leaders(self, game: Game) -> Sequence[int]:
        """Mirror images share a weight."""
        lowest_images: list[int] = rigid_symmetries(game).min(axis=0).tolist()
        return lowest_images


def _power_of_ten(exponent: int) -> int:
    return int(min(10**exponent, MAX_DEFAULT_WEIGHT))


def text(name: str, value: Any) -> str:
    if not isinstance(value, str) or not value.strip():
        raise ArenaError(f"{name} must be text in quotes, not {shorten(value)}")
    return value


def _plain(name: str, value: Any) -> Any:
    if is_table(value):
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
    default: Any = None  # if it is a number or a switch, or an evaluator's table


Parameter = Tunable | TunableTable | BuiltInWeights | Setting


def _finite(name: str, value: Any, wanted: str = "a finite number") -> Any:
    is_number = isinstance(value, numbers.Real) and not isinstance(value, bool)
    if not is_number or not abs(value) < math.inf:
        raise ArenaError(f"{name} must be {wanted}, not {shorten(value)}")
    if abs(value) >= 2**63:
        raise ArenaError(f"{name} is too large: {shorten(value)}")
    return value


def switch(name: str, value: Any) -> bool:
    if not isinstance(value, bool):
        raise ArenaError(f"{name} must be True or False, not {shorten(value)}")
    return value
