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
_NARROW_DECADES = 1.4  # below this, whole decades would leave most of a log scale empty
COLOURS = [f"c{n}" for n in range(8)]  # classes in the style sheet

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
        is_narrow = log and high - low < _NARROW_DECADES
        if is_narrow:
            least, finest = finest, math.log10(5 / 2)  # the widest gap between its ticks
        elif log:
            low, high, finest = math.floor(low), math.ceil(high), 1
        padding = (high - low) * _PADDING or finest or abs(low) * _PADDING or 1
        padding = max(padding, finest - (high - low) / 2)  # room for two ticks
        self._low, self._high = low - padding, high + padding

        ticks = self._ones_twos_and_fives(least) if is_narrow else self._even_ticks(finest)
        self.ticks = [(tick, label(tick)) for tick in ticks]

    def _even_ticks(self, finest: float) -> list[float]:
        rough = max((self._high - self._low) / _TICKS, finest)
        power = 10.0 ** math.floor(math.log10(rough))
        step = next(power * factor for factor in (1, 2, 5, 10) if power * factor >= rough)
        steps = range(math.ceil(self._low / step), math.floor(self._high / step) + 1)
        return [10.0 ** (n * step) if self._log else n * step for n in steps]

    def _ones_twos_and_fives(self, least: float) -> list[float]:
        powers = range(math.floor(self._low), math.ceil(self._high))
        ticks = (factor * 10.0**power for power in powers for factor in (1, 2, 5))
        return [tick for tick in ticks if tick >= least and 0 <= self.share(tick) <= 1]

    def across(self, value: float) -> str:
        return f"{self.share(value):.1%}"

    def down(self, value: float) -> str:
        return f"{1 - self.share(value):.1%}"

    def share(self, value: float) -> float:
        return ((math.log10(value) if self._log else value) - self._low) / (self._high - self._low)

    def value(self, share: float) -> float:
        scaled = self._low + share * (self._high - self._low)
        return 10**scaled if self._log else scaled


@dataclass(frozen=True)
class Label:
    text: str
    x: float
    y: float


@dataclass(frozen=True)
class Dot:
    x: float
    y: float
    tip: str = ""
    label: Label | None = None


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
    height: int = 230  # in pixels
    lanes: Sequence[float] = ()  # where to rule it across, if not at the ticks
    event: tuple[float, str] | None = None  # a labelled upright line


def staircase(records: Sequence[tuple[float, float]], end: float) -> list[tuple[float, float]]:
    """A line that holds each record's height until the next."""
    ends = [x for x, _ in records[1:]] + [end]
    return [(at, y) for (x, y), until in zip(records, ends, strict=True) for at in (x, until)]


def thinned(items: Sequence[T], most: int) -> list[T]:
    """At most `most` items, evenly spread, with the first and the last among them."""
    if len(items) <= most:
        return list(items)
    return [items[n * (len(items) - 1) // (most - 1)] for n in range(most)]
