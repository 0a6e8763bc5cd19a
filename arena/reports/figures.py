"""Numbers and names as the terminal and the report both write them."""

import math

from arena.game import board


def clipped(text: str, longest: int) -> str:
    return text if len(text) <= longest else text[: longest - 1] + "…"


def percent(share: float) -> str:
    """Only nothing is 0.0%, and only everything is 100.0%: one loss in a million still shows."""
    if math.isnan(share):
        return "-"
    if 0 < share < 0.0005:
        return "<0.1%"
    return ">99.9%" if 0.9995 <= share < 1 else f"{share:.1%}"


def whole_percent(share: float) -> int:
    """From 0 to 100, which again are kept for nothing and everything."""
    return min(max(round(100 * share), 1), 99) if 0 < share < 1 else round(100 * share)


def points(change: float) -> str:
    """A change of score, in percentage points."""
    return f"{100 * change:+.1f}" if change else "0"


def signed(elo: float) -> str:
    return f"{round(elo):+d}" if round(elo) else "0"


def duration(seconds: float) -> str:
    for unit, size in (("s", 1.0), ("ms", 1e-3), ("µs", 1e-6)):
        if seconds >= size:
            return f"{significant(seconds / size)} {unit}"
    return f"{significant(seconds * 1e9)} ns"


def significant(number: float) -> str:
    """Three figures, or every figure before the point."""
    return f"{number:,.0f}" if abs(number) >= 100 else f"{number:.3g}"


def letter(place: int) -> str:
    """The letter for a place in the ratings, from 0. A rank would not do, as ties share one."""
    return board.column_name(place).upper()
