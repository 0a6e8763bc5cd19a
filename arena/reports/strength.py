"""The charts of what makes a player strong. One with nothing to show is None."""

from collections.abc import Mapping
from dataclasses import dataclass

import pandas as pd

from arena.reports.charts import COLOURS, Axis, Chart, Dot, Series, staircase
from arena.reports.figures import duration, percent, signed
from arena.reports.labels import labelled, short_names

MOST_LABELLED = 24
_OTHERS = "other players"


@dataclass(frozen=True)
class Costs:
    chart: Chart | None
    best: pd.DataFrame  # each player that is rated above every cheaper one, the cheapest first
    left_out: dict[str, list[str]]  # by the reason


def utility_colours(roster: pd.DataFrame) -> dict[str, str]:
    return dict(zip(roster["utility"].dropna().unique(), COLOURS, strict=False))


def by_depth(players: pd.DataFrame, colours: Mapping[str, str]) -> Chart | None:
    table = players[players["utility"].isin(colours)].dropna(subset="depth")
    if table["depth"].nunique() < 2:
        return None
    series = []
    for utility, colour in colours.items():
        if len(own := table[table["utility"] == utility]):
            rows = zip(own["depth"], own["score"], own["player"], strict=True)
            dots = [Dot(depth, score, f"{name}: {percent(score)}") for depth, score, name in rows]
            means = own.groupby("depth")["score"].mean()
            series.append(Series(utility, colour, dots, [*zip(means.index, means, strict=True)]))
    depth = Axis(table["depth"], "depth, in plies", finest=1)
    # Never so narrow that a difference of luck looks steep.
    middle = min(max(table["score"].mean(), 0.1), 0.9)
    score = Axis([*table["score"], middle - 0.1, middle + 0.1], "score", "{:.0%}".format)
    return Chart(depth, score, series)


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
    cheapest = table.sort_values(["cost", "elo"], ascending=[True, False])
    elo = cheapest["elo"].round()
    best = cheapest[~(elo <= elo.cummax().shift())]
    wanted = pd.concat([best, table]).index.unique()[:MOST_LABELLED]
    table = leave_out("for lack of room", ~table.index.to_series().isin(wanted))
    return Costs(_cost_chart(table, best, colours), best, left_out)


def _cost_chart(table: pd.DataFrame, best: pd.DataFrame, colours: Mapping[str, str]) -> Chart:
    x = Axis(table["cost"], "time for a move", duration, log=True)
    y = Axis(table["elo"], "Elo", signed, finest=1)
    height = max(Chart.height, 120 + 16 * len(table))
    rows = zip(table["cost"], table["elo"], table["player"], strict=True)
    dots = [Dot(cost, elo, f"{name}: {duration(cost)} a move") for cost, elo, name in rows]
    dots = labelled(dots, short_names(table["player"].tolist()), x, y, height)
    utilities = [utility if utility in colours else _OTHERS for utility in table["utility"]]
    series = [
        Series(name, colour, [dot for dot, own in zip(dots, utilities, strict=True) if own == name])
        for name, colour in {**colours, _OTHERS: "plain"}.items()
        if name in utilities
    ]
    line = staircase([*zip(best["cost"], best["elo"], strict=True)], table["cost"].max())
    return Chart(x, y, [Series("the best for its cost", "frontier", line=line), *series], height)
