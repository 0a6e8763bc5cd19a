"""Place numbers on a chart. The templates draw it, as SVG.

Every coordinate is a percentage, so a chart stretches to its page while its text keeps its size.
"""

import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import TypeVar

from arena.reports.figures import significant

_TICKS = 5  # at most, about
_PADDING = 0.05

T = TypeVar("T")


class Axis:
    """A scale that holds `values`, with round numbers for ticks. No tick is finer than `finest`."""

    def __init__(
        self,
        values: Iterable[float],
        title: str = "",
        label: Callable[[float], str] = significant,
        *,
        log: bool = False,
        finest: float = 0,
    ) -> None:
        self.title, self._log = title, log
        scaled = [math.log10(value) if log else value for value in values]
        low, high = min(scaled), max(scaled)
        if log:
            low, high, finest = math.floor(low), math.ceil(high), 1
        padding = (high - low) * _PADDING or finest or abs(low) * _PADDING or 1
        padding = max(padding, finest - (high - low) / 2)  # room for two ticks
        self._low, self._high = low - padding, high + padding

        rough = max((self._high - self._low) / _TICKS, finest)
        power = 10.0 ** math.floor(math.log10(rough))
        step = next(power * factor for factor in (1, 2, 5, 10) if power * factor >= rough)
        steps = range(math.ceil(self._low / step), math.floor(self._high / step) + 1)
        ticks = [10.0 ** (n * step) if log else n * step for n in steps]
        self.ticks = [(tick, label(tick)) for tick in ticks]

    def across(self, value: float) -> str:
        return f"{self._share(value):.1%}"

    def down(self, value: float) -> str:
        return f"{1 - self._share(value):.1%}"

    def _share(self, value: float) -> float:
        return ((math.log10(value) if self._log else value) - self._low) / (self._high - self._low)


@dataclass(frozen=True)
class Dot:
    x: float
    y: float
    tip: str = ""
    number: int | None = None  # written inside the dot


@dataclass(frozen=True)
class Series:
    """Dots and a line in one colour. `style` is a class in the style sheet."""

    name: str
    style: str
    dots: Sequence[Dot] = ()
    line: Sequence[tuple[float, float]] = ()


@dataclass(frozen=True)
class Chart:
    x: Axis
    y: Axis
    series: Sequence[Series]
    event: tuple[float, str] | None = None  # a labelled upright line


def thinned(items: Sequence[T], most: int) -> list[T]:
    """At most `most` items, evenly spread, with the first and the last among them."""
    if len(items) <= most:
        return list(items)
    return [items[n * (len(items) - 1) // (most - 1)] for n in range(most)]
