"""Name the dots of a chart, so that no dot or name covers another.

They are placed for the narrowest chart. A wider one only moves them further apart.
"""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from itertools import zip_longest

import numpy as np
from rich.cells import cell_len

from arena.reports.charts import Axis, Dot, Label
from arena.reports.figures import clipped
from arena.support.escaping import one_line

LONGEST = 22  # characters
# In pixels.
_WIDTH, _DOT, _LETTER, _LINE, _STEP = 250, 10, 6.2, 13, 2


def short_names(names: Sequence[str]) -> list[str]:
    """`minimax(depth=2, utility=lines)` becomes `minimax(2, lines)`.

    If all are minimaxes, that word goes too. Names that are still too long keep what differs.
    """
    wholes = [one_line(name) for name in names]
    wholes = [re.sub(r"\w+=", "", name) if len(name) > LONGEST else name for name in wholes]
    if all(name.startswith("minimax(") and name.find(")") == len(name) - 1 for name in wholes):
        wholes = [name.removeprefix("minimax(")[:-1] or name for name in wholes]
    starts = Counter(clipped(name, LONGEST) for name in wholes)

    def short(name: str) -> str:
        start = clipped(name, LONGEST)
        if starts[start] == 1 or len(name) <= LONGEST:
            return start
        alike = [other for other in wholes if clipped(other, LONGEST) == start]
        shared = next((n for n, at in enumerate(zip_longest(*alike)) if len(set(at)) > 1), 6)
        return clipped("…" + name[shared - 6 :], LONGEST)

    return list(map(short, wholes))


class _Canvas:
    """A grid of which parts of the chart are taken."""

    def __init__(self, height: int) -> None:
        self._taken = np.zeros((_WIDTH // _STEP + 1, height // _STEP + 1), np.int64)

    def place(self, x: float, y: float, width: float, height: float) -> tuple[float, float]:
        """Take the free box that is nearest to a point, and give its centre."""
        across, down = (min(int(-(-size // _STEP)), _WIDTH // _STEP) for size in (width, height))
        sums = np.pad(self._taken.cumsum(0).cumsum(1), (1, 0))
        covered = sums[across:, down:] - sums[:-across, down:]
        covered -= sums[across:, :-down] - sums[:-across, :-down]
        xs, ys = np.ogrid[: covered.shape[0], : covered.shape[1]]
        xs, ys = (xs + across / 2) * _STEP, (ys + down / 2) * _STEP
        # A name is read as its dot's if one of its ends is near.
        distance = np.hypot(abs(xs - x) - (width - height) / 2, 1.5 * (ys - y))
        left, top = np.unravel_index(np.argmin(distance + 1e4 * covered), covered.shape)
        self._taken[left : left + across, top : top + down] = 1
        return float(xs[left, 0]), float(ys[0, top])


def labelled(dots: Sequence[Dot], texts: Sequence[str], x: Axis, y: Axis, height: int) -> list[Dot]:
    canvas, found = _Canvas(height), []
    true = [(x.share(dot.x) * _WIDTH, y.share(dot.y) * height) for dot in dots]
    points = [canvas.place(*point, _DOT, _DOT) for point in true]
    for dot, text, (across, up) in zip(dots, texts, points, strict=True):
        width = cell_len(text) * _LETTER + 4
        middle, level = canvas.place(across, up, width, _LINE)
        is_left = middle < across
        end = middle + width / 2 * (1 if is_left else -1)
        label = Label(text, x.value(end / _WIDTH), y.value(level / height), is_left)
        found.append(replace(dot, x=x.value(across / _WIDTH), y=y.value(up / height), label=label))
    return found
