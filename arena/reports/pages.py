"""report.html, one page with its style, script and charts inside it; and standings.csv."""

from collections.abc import Callable, Mapping
from functools import cache
from inspect import getmembers, isfunction
from pathlib import Path
from typing import Any

import jinja2
import pandas as pd
from markupsafe import Markup

from arena import __version__
from arena.analysis.examples import Sample
from arena.analysis.summary import BoardSummary, Summary
from arena.errors import counted
from arena.exact.oracle import Loss
from arena.notices import for_spreadsheet, printable
from arena.reports import figures, plots
from arena.reports.charts import Axis
from arena.reports.viewer import Viewer, refutation_viewer, sample_viewer

MAX_BYTES = 2_000_000
_MOST_SAMPLES = 24
_LONGEST_TEXT = 4000


def tournament_report(
    title: str,
    summary: Summary,
    roster: pd.DataFrame,
    settings: Mapping[str, object],
    values: Mapping[str, str],
    why_lost: Callable[[Sample], Loss],
) -> str:
    """The page for a tournament.

    `values` says who wins each board with perfect play, where that is known. `why_lost` explains
    a game that ended in a line, and is asked only about those that are shown.
    """
    viewers: dict[str, list[Viewer]] = {board.name: [] for board in summary.boards}
    for sample in _shown_samples(summary):
        loss = why_lost(sample) if sample.reason == "line" else None
        viewers[sample.board].append(sample_viewer(sample, loss))

    def page(most: int) -> str:
        sections = [
            _section(board, most, roster, values.get(board.name), viewers[board.name])
            for board in summary.boards[:most]
        ]
        return _render(
            "tournament.html",
            title=title,
            summary=summary,
            sections=sections,
            roster=roster.to_dict("records"),
            settings={name: _setting(value) for name, value in settings.items()},
            most=most,
        )

    return _small_enough(page)


def tuning_report(
    title: str, result: Mapping[str, Any], trials: pd.DataFrame, objective: plots.Objective
) -> str:
    """The page for a tuning run. `trials` has the columns of optuna's `trials_dataframe`."""
    gains = result.get("gains") or []
    ends = (gain[end] for gain in gains for end in ("low", "high"))
    context = {
        "title": title,
        "result": result,
        "progress": plots.progress(trials, objective),
        "objective": objective,
        "states": trials["state"].value_counts().to_dict() if len(trials) else {},
        "weights": plots.weights(result, trials),
        "gains": gains,
        "gain_axis": Axis([0, *ends], label=figures.points),
        "refutation": result.get("refutation") and refutation_viewer(result["refutation"]),
    }
    return _small_enough(lambda most: _render("tuning.html", most=most, **context))


def standings_csv(summary: Summary) -> str:
    table = summary.standings
    table["player"] = list(map(for_spreadsheet, table["player"]))
    return table.to_csv(index=False, lineterminator="\n")


def _small_enough(page: Callable[[int], str]) -> str:
    """The fullest page that fits. `page` takes the length at which to cut every list."""
    most = 256
    while len((html := page(most)).encode()) >= MAX_BYTES and most > 1:
        most //= 2
    return html


def _shown_samples(summary: Summary) -> list[Sample]:
    """Every board's most telling game, then every board's next, and so on."""
    ranked = [ranked for board in summary.boards for ranked in enumerate(board.samples)]
    return [sample for _, sample in sorted(ranked, key=lambda item: item[0])[:_MOST_SAMPLES]]


def _section(
    board: BoardSummary, most: int, roster: pd.DataFrame, value: str | None, viewers: list[Viewer]
) -> dict[str, Any]:
    """What the page shows of one board."""
    standings = board.standings.head(most)
    return {
        "board": board,
        "value": value,
        "players": standings.to_dict("records"),
        "elo_axis": Axis([*standings["low"], *standings["high"]], label=figures.signed, finest=1),
        "by_depth": plots.score_by_depth(standings, roster),
        "by_cost": plots.strength_by_cost(standings),
        "viewers": viewers,
    }


def _setting(value: object) -> str:
    if isinstance(value, Mapping | list | tuple):
        return ", ".join(map(str, value))
    return "none" if value is None else str(value)


def _render(template: str, **context: object) -> str:
    return _templates().get_template(template).render(context, version=__version__)


@cache
def _templates() -> jinja2.Environment:
    templates = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).with_name("templates")),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        finalize=_harmless,
        trim_blocks=True,
        lstrip_blocks=True,
        optimized=False,  # a template is compiled for one use, so optimising it loses time
    )
    # Each function of `figures` is a filter under its own name.
    templates.filters.update(getmembers(figures, isfunction), counted=counted, commas="{:,}".format)
    return templates


def _harmless(value: object) -> object:
    """Users' text, with no control characters and of a bounded length."""
    if isinstance(value, str) and not isinstance(value, Markup):
        return printable(figures.clipped(value, _LONGEST_TEXT))
    return value
