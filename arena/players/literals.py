"""Write data as Python source."""

import math
import textwrap
from typing import Any

import numpy as np

from arena.players.tables import is_table

WIDTH = 88
_BRACKETS: dict[type, str] = {list: "[]", tuple: "()", dict: "{}", set: "{}", frozenset: "{}"}


def literal(value: Any, column: int = 0) -> str:
    """For text that starts in that column. An array needs NumPy as `np`.

    It raises a TypeError for anything but numbers, strings, None and the usual containers.
    """
    if isinstance(value, np.ndarray):
        kind = "" if value.dtype in (np.int64, np.float64) else f", dtype={value.dtype.str!r}"
        return f"np.array({literal(value.tolist(), column + 9)}{kind})"
    if isinstance(value, np.generic):
        return literal(value.item())
    if isinstance(value, float) and not math.isfinite(value):
        return f'float("{value}")'
    if value is None or type(value) in (bool, int, float, str, range):
        return repr(value)
    if type(value) not in _BRACKETS:
        raise TypeError(type(value).__name__)
    return _container(value, column)


def _container(value: Any, column: int) -> str:
    """On one line if it fits. A table of rows has a line for each."""
    opening, closing = list(_BRACKETS[type(value)])
    if isinstance(value, dict):
        items = [f"{literal(key)}: {literal(item, 4)}" for key, item in value.items()]
    elif isinstance(value, set | frozenset):
        items = sorted(map(literal, value)) or ["*()"]
    else:
        items = [literal(item, 4) for item in value]
    comma = "," if isinstance(value, tuple) and len(items) == 1 else ""
    line = opening + ", ".join(items) + comma + closing
    if column + len(line) <= WIDTH and "\n" not in line:
        return line
    rows = [f"{item}," for item in items]
    if all(isinstance(item, int | float) for item in value) and is_table(value):
        rows = textwrap.wrap(" ".join(rows), WIDTH - 4, break_on_hyphens=False)
    return "\n".join([opening, textwrap.indent("\n".join(rows), "    "), closing])
