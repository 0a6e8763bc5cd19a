"""The charts of what makes a player strong. One with nothing to show is None."""

from collections.abc import Mapping
from dataclasses import dataclass

import pandas as pd

from arena.reports.charts import COLOURS, Axis, Chart, Dot, Series, staircase
from arena.reports.figures import duration, letter, signed
from arena.reports.labels import labelled

MOST_LABELLED = 64
_OTHERS = "other players"
_NARROWEST = 150  # Elo, so that a difference of luck never looks steep


@dataclass(frozen=True)
class Costs:
    chart: Chart
    players: pd.DataFrame  # by their places in the ratings, the cheapest first, with `is_best`
    left_out: dict[str, list[str]]  # by the reason


def utility_colours(roster: pd.DataFrame) -> dict[str, str]:
    return dict(zip(roster["utility"].dropna().unique(), COLOURS, strict=False))


def by_depth(players: pd.DataFrame, colours: Mapping[str, str]) -> Chart | None:
    """By rating, since scores may be against different opponents."""
    table = players[players["utility"].isin(colours)].dropna(subset="depth")
    table = table[table["group"] == table["group"].min()]
    if table["depth"].nunique() < 2:
        return None
    series = []
    for utility, colour in colours.items():
        if len(own := table[table["utility"] == utility]):
            rows = zip(own["depth"], own["elo"], own["player"], strict=True)
            dots = [Dot(depth, elo, f"{name}: {signed(elo)} Elo") for depth, elo, name in rows]
            means = own.groupby("depth")["elo"].mean()
            series.append(Series(utility, colour, dots, [*zip(means.index, means, strict=True)]))
    depth = Axis(table["depth"], "depth, in plies", finest=1)
    ends = (table["elo"].mean() + way * _NARROWEST / 2 for way in (-1, 1))
    return Chart(depth, Axis([*table["elo"], *ends], "Elo", signed, finest=1), series)


def by_cost(
    players: pd.DataFrame, costs: Mapping[str, float], colours: Mapping[str, str]
) -> Costs | None:
    table, left_out = players.assign(cost=players["player"].map(costs).astype(float)), {}

    def leave_out(reason: str, which: "pd.Series[bool]") -> pd.DataFrame:
        left_out[reason] = table.loc[which, "player"].tolist()
        return table[~which]

    table = leave_out("for forfeiting games", table["faults"] > 0)
    table = leave_out("for having no timed moves", ~(table["cost"] > 0))
    table = leave_out(
        "as they are not rated with the others", table["group"] > table["group"].min()
    )
    if len(table) < 2:
        return None
    table = table.sort_values(["cost", "elo"], ascending=[True, False])
    elo = table["elo"].round()
    table["is_best"] = ~(elo <= elo.cummax().shift())
    wanted = table.sort_values(["is_best", "elo"], ascending=False).index[:MOST_LABELLED]
    table = leave_out("for lack of room", ~table.index.to_series().isin(wanted))
    return Costs(_cost_chart(table, colours), table, left_out)


def _cost_chart(table: pd.DataFrame, colours: Mapping[str, str]) -> Chart:
    x = Axis(table["cost"], "time for a move", duration, log=True)
    y = Axis(table["elo"], "Elo", signed, finest=1)
    height = max(Chart.height, 160 + 6 * len(table))
    rows = zip(table["cost"], table["elo"], table["player"], strict=True)
    dots = [Dot(cost, elo, f"{name}: {duration(cost)} a move") for cost, elo, name in rows]
    dots = labelled(dots, list(map(letter, table.index)), x, y, height)
    utilities = [utility if utility in colours else _OTHERS for utility in table["utility"]]
    series = [
        Series(name, colour, [dot for dot, own in zip(dots, utilities, strict=True) if own == name])
        for name, colour in {**colours, _OTHERS: "plain"}.items()
        if name in utilities
    ]
    best = table[table["is_best"]]
    line = staircase([*zip(best["cost"], best["elo"], strict=True)], table["cost"].max())
    return Chart(x, y, [Series("the best for its cost", "frontier", line=line), *series], height)
