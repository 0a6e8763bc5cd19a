"""A tuning run's report.html."""

import math
import re
from collections.abc import Mapping
from dataclasses import dataclass
from itertools import cycle
from typing import Any

import numpy as np
import pandas as pd

from arena.errors import counted
from arena.game.board import Game
from arena.reports import figures
from arena.reports.charts import COLOURS, Axis, Chart, Dot, Series, staircase, thinned
from arena.reports.pages import render, small_enough
from arena.reports.viewer import refutation_viewer

_MOST_TRIALS = 1200
_MOST_TRIED = 120
_POSITION = re.compile(r"([XO.]{4,}) \(safe: ([^()]*)\)")
_MEANINGS = {
    r"mine_(\d+)": r"the worth of a line with \1 of my marks, and none of the opponent's",
    r"theirs_(\d+)": r"the cost of a line with \1 of the opponent's marks, and none of mine",
    "danger": "the cost of each fork that the opponent could make",
    "my_threats": "the worth of each of my well-placed threats",
    "their_threats": "the cost of each of the opponent's well-placed threats",
}


@dataclass(frozen=True)
class Objective:
    """What the trials of a tuning goal measure, and how the page words that."""

    name: str
    maximise: bool = False  # a value to maximise is a share, unless the trial fails
    is_count: bool = False  # whether the value is a number of things, of which fewer is better
    failure: str = ""  # where a random opponent gets a trial that fails
    proved_value: float = math.nan  # that of a trial in which nothing failed
    proved_claim: str = ""


@dataclass(frozen=True)
class Weight:
    """One tuned weight, among the values that were tried for it."""

    name: str
    meaning: str
    is_needed: bool | None  # by a proof, if that is known
    default: float
    tuned: float
    tried: list[float]
    axis: Axis


def tuning_report(
    title: str,
    result: Mapping[str, Any],
    trials: pd.DataFrame,
    objective: Objective,
    links: Mapping[str, str],
) -> str:
    """`trials` has the columns of optuna's `trials_dataframe`."""
    ablation = result.get("ablation", [])
    losses = (row[end] for row in ablation for end in ("low", "high"))
    context = {
        "title": title,
        "links": links,
        "result": result,
        "advice": [_with_boards(sentence, result["boards"]) for sentence in result["advice"]],
        "progress": _progress(trials, objective),
        "objective": objective,
        "weights": [_weight(name, result, trials) for name in result["weights"]],
        "ablation": ablation,
        "ablation_axis": Axis([0, *losses], finest=1),
        **gains_of(result),
        "refutation": result.get("refutation") and refutation_viewer(result["refutation"]),
    }
    return small_enough(lambda most: render("tuning.html", most=most, **context))


def gains_of(result: Mapping[str, Any]) -> dict[str, Any]:
    """What gains.html draws."""
    gains = [gain for gain in (*result.get("gains", ()), result.get("head_to_head")) if gain]
    ends = (gain[end] for gain in gains for end in ("low", "high"))
    return {"gains": gains, "gain_axis": Axis([0, *ends], label=figures.points)}


def _with_boards(sentence: str, boards: list[str]) -> tuple[str, list[dict[str, Any]]]:
    """The positions that a sentence spells out are taken out of it, to be drawn."""
    games, drawn = [Game(board) for board in boards], list[dict[str, Any]]()

    def draw(found: re.Match[str]) -> str:
        fitting = [game for game in games if game.size == len(found[1])]
        if len(fitting) != 1:
            return found[0]
        safe = [fitting[0].cell(name) for name in found[2].split(", ") if name]
        drawn.append({"game": fitting[0], "cells": found[1], "safe": safe})
        return f"position {len(drawn)}"

    return _POSITION.sub(draw, sentence), drawn


def _progress(trials: pd.DataFrame, objective: Objective) -> tuple[Chart, list[str]] | None:
    """The chart, and what to say of it. Trials count from 1, where optuna's count from 0."""
    trials = trials.assign(number=trials["number"] + 1).sort_values("number")
    done = trials[(trials["state"] == "COMPLETE") & np.isfinite(trials["value"])]
    proofs = done.loc[done["value"] == objective.proved_value, "number"].tolist()
    if objective.maximise and len(drawn := done[done["value"] >= 0]):
        drawn = drawn.assign(y=drawn["value"], merit=drawn["value"], kind="trials")
        scale = Axis(drawn["y"], objective.name, "{:.1%}".format, finest=0.001)
        notes = ["Each dot is a trial, and higher is better."]
    elif objective.is_count and len(done):
        drawn = done.assign(y=done["value"], merit=-done["value"], kind="trials")
        scale = Axis(drawn["y"], objective.name, log=not proofs, finest=1)
        notes = [f"Each dot is a trial, and fewer {objective.name} are better."]
    elif "user_attrs_chance" in done and len(drawn := done.dropna(subset="user_attrs_chance")):
        drawn = drawn.assign(y=1 / drawn["user_attrs_chance"])
        drawn["merit"] = drawn["value"] * (1 if objective.maximise else -1)
        drawn["kind"] = drawn["user_attrs_horizon"].astype(int)
        scale = Axis(drawn["y"], "games that go wrong", "1 in {:,.0f}".format, log=True, finest=1)
        notes = [
            f"Each dot is a trial: how often a random opponent gets it {objective.failure}, in the "
            "fewest moves that can. To hold out for longer is better, and then to fail less often."
        ]
    else:
        return None
    others = trials.drop(drawn.index).query("number not in @proofs")["state"].value_counts()
    reasons = {"COMPLETE": "that can lose", "PRUNED": "given up early", "FAIL": "with an error"}
    notes += [f"Not drawn: {counted(n, 'trial')} {reasons[str(s)]}." for s, n in others.items()]
    last = trials["number"].max()
    event = (proofs[0], f"proved in trial {proofs[0]:,}") if proofs else None
    return Chart(
        Axis([1, last], "trial", finest=1), scale, _series(drawn, last), event=event
    ), notes


def _series(drawn: pd.DataFrame, last: int) -> list[Series]:
    sample = drawn.iloc[thinned(range(len(drawn)), _MOST_TRIALS)]
    series = []
    for (kind, rows), colour in zip(sample.groupby("kind"), cycle(COLOURS), strict=False):
        name = kind if isinstance(kind, str) else f"within {counted(int(str(kind)), 'move')}"
        series.append(Series(name, f"faint {colour}", [*map(Dot, rows["number"], rows["y"])]))
    records = drawn[~(drawn["merit"] <= drawn["merit"].cummax().shift())]
    steps = thinned([*zip(records["number"], records["y"], strict=True)], _MOST_TRIED)
    return [*series, Series("the best so far", "plain", line=staircase(steps, last))]


def _weight(name: str, result: Mapping[str, Any], trials: pd.DataFrame) -> Weight:
    column = trials.get(f"params_{name}")
    tried = [] if column is None else thinned(column.dropna().tolist(), _MOST_TRIED)
    default, tuned = result["defaults"][name], result["weights"][name]
    values = [default, tuned, *tried]
    axis = Axis(values, log=min(values) > 0 and max(values) >= 50 * min(values))
    is_needed = result.get("needed", {}).get(name)
    return Weight(name, _meaning(name), is_needed, default, tuned, tried, axis)


def _meaning(name: str) -> str:
    seat, _, plain = name.partition("#")[0].rpartition(".")
    for pattern, meaning in _MEANINGS.items():
        if found := re.fullmatch(pattern, plain):
            return (f"as {seat.upper()}, " if seat else "") + found.expand(meaning)
    return "a number that the player declares tunable"
