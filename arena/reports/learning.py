"""The report.html of `arena learn`."""

from collections.abc import Mapping, Sequence
from typing import Any

from arena.game.board import Game
from arena.reports.charts import COLOURS, Axis, Chart, Dot, Series
from arena.reports.pages import Page, render
from arena.reports.tuning import gains_of

EVEN = 0.5


def learning_report(page: Page, board: str, result: Mapping[str, Any]) -> str:
    context = {"page": page, "game": Game(board), "result": result}
    return render("learning.html", **context, **gains_of(result), curve=_curve(result["curve"]))


def _curve(checkpoints: Sequence[Mapping[str, Any]]) -> Chart | None:
    if not checkpoints:
        return None
    points = [(0, EVEN), *((each["games"], each["score"]) for each in checkpoints)]
    dots = [Dot(games, score, f"{score:.1%} after {games:,} games") for games, score in points]
    across = Axis([games for games, _ in points], "games of self-play", "{:,.0f}".format, finest=1)
    up = Axis(
        [score for _, score in points], "score against its start", "{:.0%}".format, finest=0.01
    )
    return Chart(across, up, [Series("", COLOURS[0], dots, points)])
