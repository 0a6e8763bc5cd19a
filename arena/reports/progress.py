"""The chart of a tuning's trials. Its line of the best so far never turns back."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pandas as pd

from arena.errors import counted
from arena.reports.charts import COLOURS, Axis, Chart, Dot, Series, staircase, thinned

_MOST_TRIALS = 1000
_FILLED = 0.7  # the share of a lane over which its trials are spread
_NOT_DRAWN = {"COMPLETE": "that can lose", "PRUNED": "given up early", "FAIL": "with an error"}


@dataclass(frozen=True)
class Objective:
    """What the trials of a tuning goal measure, and how the page words that."""

    name: str
    maximise: bool = False  # a value to maximise is a share, unless the trial fails
    is_count: bool = False  # whether the value is a number of things, of which fewer is better
    failure: str = ""  # where a random opponent gets a trial that fails
    proved_value: float = math.nan  # that of a trial in which nothing failed
    proved_claim: str = ""


class _Scale(NamedTuple):
    heights: "pd.Series[float]"  # by the number of each trial that is drawn
    axis: Axis
    meaning: str
    lanes: Sequence[float] = ()


def progress(trials: pd.DataFrame, objective: Objective) -> tuple[Chart, list[str]] | None:
    """The chart, and what to say of it. Trials count from 1, where optuna's count from 0."""
    trials = trials.set_index(trials["number"] + 1).sort_index()
    done = trials[(trials["state"] == "COMPLETE") & np.isfinite(trials["value"])]
    proofs = done.index[done["value"] == objective.proved_value].tolist()
    if not (scale := _scale(done, objective, proofs)):
        return None
    heights, last = scale.heights, trials.index.max()
    best = heights.cummin() if objective.is_count else heights.cummax()
    drawn = thinned(heights.index.tolist(), _MOST_TRIALS)
    dots = [Dot(*point) for point in _points(heights.loc[drawn])]
    steps = _points(best.loc[drawn].drop_duplicates())
    series = [
        Series("trials", f"faint {COLOURS[0]}", dots),
        Series("the best so far", "plain", line=staircase(steps, last)),
    ]
    others = trials.drop([*heights.index, *proofs])["state"].value_counts().items()
    notes = [f"Not drawn: {counted(n, 'trial')} {_NOT_DRAWN[str(state)]}." for state, n in others]
    event = (proofs[0], f"proved in trial {proofs[0]:,}") if proofs else None
    across = Axis([1, last], "trial", finest=1)
    chart = Chart(across, scale.axis, series, lanes=scale.lanes, event=event)
    return chart, [scale.meaning, *notes]


def _points(heights: "pd.Series[float]") -> list[tuple[float, float]]:
    return list(zip(heights.index, heights, strict=True))


def _scale(done: pd.DataFrame, objective: Objective, proofs: list[int]) -> _Scale | None:
    values = done["value"]
    if objective.maximise and len(shares := values[values >= 0]):
        axis = Axis(shares, objective.name, "{:.1%}".format, finest=0.001)
        return _Scale(shares, axis, "Each dot is a trial, and higher is better.")
    if objective.is_count and len(done):
        axis = Axis(values, objective.name, log=not proofs, finest=1)
        return _Scale(values, axis, f"Each dot is a trial, and fewer {objective.name} are better.")
    if "user_attrs_chance" in done and len(failed := done.dropna(subset="user_attrs_chance")):
        return _in_lanes(failed, objective, proofs)
    return None


def _in_lanes(failed: pd.DataFrame, objective: Objective, proofs: list[int]) -> _Scale:
    """A trial that fails later is better than any that fails sooner, however seldom. So each number
    of moves has a lane, and within that, a rarer failure is higher."""
    moves, rarity = failed["user_attrs_horizon"].astype(int), -np.log(failed["user_attrs_chance"])
    lanes = sorted(set(moves))
    lowest, highest = (rarity.groupby(moves).transform(end) for end in ("min", "max"))
    within = ((rarity - lowest) / (highest - lowest)).fillna(0.5)
    heights = moves.map(lanes.index) + _FILLED * (within - 0.5)
    heights = heights.reindex(sorted([*heights.index, *proofs]), fill_value=len(lanes))
    names = [*(counted(each, "move") for each in lanes), "never"]
    axis = Axis([-0.4, len(lanes) + 0.4], "how soon it can be made to fail")
    axis.ticks = list(enumerate(names))
    meaning = (
        "Each dot is a trial, and higher is better. Its band is the fewest moves in which an "
        f"opponent can get it {objective.failure}. Within a band, it is higher the less often a "
        "random opponent does that. The aim is the top band."
    )
    return _Scale(heights, axis, meaning, [lane + 0.5 for lane in range(len(lanes))])
