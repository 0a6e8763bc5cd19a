"""What each of the report's charts shows. A chart with nothing to show is None."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from arena.reports.charts import Axis, Chart, Dot, Series, thinned
from arena.reports.figures import duration, percent, signed

_COLOURS = 8
_MOST_TRIALS = 1200
_MOST_TRIED = 120


@dataclass(frozen=True)
class Objective:
    """What the trials of a tuning goal measure, and how the page words that."""

    name: str
    maximise: bool = False  # a value to maximise is a share
    meaning: str = ""
    proved_value: float = math.nan  # that of a trial in which nothing failed
    proved_claim: str = ""


@dataclass(frozen=True)
class Weight:
    """One tuned weight, among the values that were tried for it."""

    name: str
    default: float
    tuned: float
    tried: list[float]
    axis: Axis


def score_by_depth(standings: pd.DataFrame, roster: pd.DataFrame) -> Chart | None:
    searchers = roster.dropna(subset=["depth", "utility"])
    if searchers["depth"].nunique() < 2:
        return None
    table = standings.merge(searchers, on="player")
    series, by_utility = [], list(table.groupby("utility", sort=False))
    for colour, (utility, players) in enumerate(by_utility[:_COLOURS]):
        dots = [
            Dot(row["depth"], row["score"], f"{row['player']}: {percent(row['score'])}")
            for row in players.to_dict("records")
        ]
        means = players.groupby("depth")["score"].mean()
        line = list(zip(means.index, means, strict=True))
        series.append(Series(str(utility), f"c{colour}", dots, line))
    if not series:
        return None
    depth = Axis(table["depth"], "depth, in plies", finest=1)
    # Never so narrow that a difference of luck looks steep.
    middle = min(max(table["score"].mean(), 0.1), 0.9)
    score = Axis([*table["score"], middle - 0.1, middle + 0.1], "score", "{:.0%}".format)
    return Chart(depth, score, series)


def strength_by_cost(standings: pd.DataFrame) -> Chart | None:
    dots = [
        Dot(cost, row["elo"], f"{row['player']}: {duration(cost)} a move", rank)
        for rank, row in enumerate(standings.to_dict("records"), 1)
        if (cost := row["seconds_per_move"]) > 0
    ]
    if len(dots) < 2:
        return None
    return Chart(
        Axis([dot.x for dot in dots], "time for a move", duration, log=True),
        Axis([dot.y for dot in dots], "Elo", signed, finest=1),
        [Series("", "c0", dots[::-1])],  # the best is drawn last, on top
    )


def progress(trials: pd.DataFrame, objective: Objective) -> Chart | None:
    """Each trial's value and the best so far. A proof has no place on that scale: it is a line."""
    if trials.empty:
        return None
    complete = trials[trials["state"] == "COMPLETE"].sort_values("number")
    numbers, values = complete["number"].to_numpy(float), complete["value"].to_numpy(float)
    proved = values == objective.proved_value
    first_proof = (
        (numbers[proved][0], f"proved in trial {numbers[proved][0]:,.0f}") if proved.any() else None
    )
    scored = np.isfinite(values) & ~proved
    numbers, values = numbers[scored], values[scored]
    if not len(values):
        return None

    if objective.maximise:
        best = np.maximum.accumulate(values)
        scale = Axis(values, f"{objective.name} (higher is better)", "{:.1%}".format, finest=0.001)
    else:
        best = np.minimum.accumulate(values)
        scale = Axis(values, f"{objective.name} (lower is better)")
    records = thinned(np.flatnonzero(np.diff(best, prepend=np.inf)).tolist(), _MOST_TRIED)
    ends = [*numbers[records[1:]], trials["number"].max()]
    steps = [
        (at, best[n]) for n, end in zip(records, ends, strict=True) for at in (numbers[n], end)
    ]
    dots = [Dot(numbers[n], values[n]) for n in thinned(range(len(values)), _MOST_TRIALS)]
    shown = "trials" if len(dots) == len(values) else "a sample of the trials"
    return Chart(
        Axis([0, trials["number"].max()], "trial", finest=1),
        scale,
        [Series(shown, "faint", dots), Series("the best so far", "c0", line=steps)],
        first_proof,
    )


def weights(result: Mapping[str, Any], trials: pd.DataFrame) -> list[Weight]:
    found = []
    for name, tuned in result["weights"].items():
        column = trials.get(f"params_{name}")
        tried = [] if column is None else thinned(column.dropna().tolist(), _MOST_TRIED)
        default = result["defaults"][name]
        values = [default, tuned, *tried]
        log = min(values) > 0 and max(values) >= 50 * min(values)
        found.append(Weight(name, default, tuned, tried, Axis(values, log=log)))
    return found
