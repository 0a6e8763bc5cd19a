"""A tuning run's report.html."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import pandas as pd

from arena.game.board import Game
from arena.reports import figures
from arena.reports.charts import Axis, thinned
from arena.reports.pages import Page, render, small_enough
from arena.reports.progress import Objective, progress
from arena.reports.viewer import refutation_viewer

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
    page: Page, result: Mapping[str, Any], trials: pd.DataFrame, objective: Objective
) -> str:
    """`trials` has the columns of optuna's `trials_dataframe`."""
    ablation = result.get("ablation", [])
    losses = (row[end] for row in ablation for end in ("low", "high"))
    context = {
        "page": page,
        "result": result,
        "games": list(map(Game, result["boards"])),
        "advice": [_with_boards(sentence, result["boards"]) for sentence in result["advice"]],
        "progress": progress(trials, objective),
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
