"""Letter the dots of a chart, so that no dot or letter covers another, and no two leaders cross.

They are placed for the narrowest chart. A wider one only moves them further apart.
"""

import math
from collections.abc import Sequence
from itertools import combinations

import numpy as np

from arena.reports.charts import Axis, Dot, Label

# In pixels.
_WIDTH, _DOT, _LETTER, _LINE, _STEP = 250, 10, 8.5, 14, 2

Point = tuple[float, float]


def labelled(dots: Sequence[Dot], texts: Sequence[str], x: Axis, y: Axis, height: int) -> list[Dot]:
    canvas, width = _Canvas(height), max(map(len, texts)) * _LETTER + 3
    points = [
        canvas.place((x.share(d.x) * _WIDTH, y.share(d.y) * height), _DOT, _DOT) for d in dots
    ]
    places = _uncrossed(points, [canvas.place(point, width, _LINE) for point in points])

    def values(point: Point) -> Point:
        return x.value(point[0] / _WIDTH), y.value(point[1] / height)

    return [
        Dot(*values(point), dot.tip, Label(text, *values(place)))
        for dot, text, point, place in zip(dots, texts, points, places, strict=True)
    ]


def _uncrossed(points: list[Point], places: list[Point]) -> list[Point]:
    """Two leaders that cross get shorter if their labels change places, so this comes to an end."""
    is_shorter = True
    while is_shorter:
        is_shorter = False
        for one, other in combinations(range(len(points)), 2):
            kept = math.dist(points[one], places[one]) + math.dist(points[other], places[other])
            swapped = math.dist(points[one], places[other]) + math.dist(points[other], places[one])
            if swapped < kept - 1e-6:
                places[one], places[other], is_shorter = places[other], places[one], True
    return places


class _Canvas:
    """A grid of which parts of the chart are taken."""

    def __init__(self, height: int) -> None:
        self._taken = np.zeros((_WIDTH // _STEP + 1, height // _STEP + 1), np.int64)

    def place(self, near: Point, width: float, height: float) -> Point:
        """Take the free box that is nearest to a point, and give its centre."""
        across, down = math.ceil(width / _STEP), math.ceil(height / _STEP)
        sums = np.pad(self._taken.cumsum(0).cumsum(1), (1, 0))
        covered = sums[across:, down:] - sums[:-across, down:]
        covered -= sums[across:, :-down] - sums[:-across, :-down]
        xs, ys = np.ogrid[: covered.shape[0], : covered.shape[1]]
        xs, ys = (xs + across / 2) * _STEP, (ys + down / 2) * _STEP
        distance = np.hypot(xs - near[0], ys - near[1])
        left, top = np.unravel_index(np.argmin(distance + 1e4 * covered), covered.shape)
        self._taken[left : left + across, top : top + down] = 1
        return float(xs[left, 0]), float(ys[0, top])
