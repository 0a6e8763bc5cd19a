"""A tournament's report.html and standings.csv."""

from collections.abc import Mapping, Sequence
from functools import cache, partial
from typing import Any

import pandas as pd

from arena.analysis.examples import Sample
from arena.analysis.summary import BoardSummary, Summary
from arena.engine.plan import QUICK_BUDGET
from arena.game.board import Game
from arena.reports import figures, strength
from arena.reports.charts import Axis
from arena.reports.crosstable import MOST_COLUMNS, crosstable
from arena.reports.forfeits import forfeits_by_player
from arena.reports.pages import Page, render, small_enough
from arena.reports.viewer import ends_in_a_line, forfeit_viewer, sample_viewer
from arena.solving.losses import Explanation, why_lost
from arena.solving.oracle import Oracle, perfect_winner
from arena.support.escaping import for_spreadsheet

MOST_SAMPLES = 24
# The crosstable has games in each cell, which are too many to solve on a larger board.
SOLVED_CELLS = 16
_BUDGET = 10 * QUICK_BUDGET  # for each question: enough for 5x5k4


def tournament_report(
    page: Page, summary: Summary, roster: pd.DataFrame, settings: Mapping[str, object]
) -> str:
    colours, shown = strength.utility_colours(roster), _shown_samples(summary)
    boards = [_Board(board, roster, colours, shown[board.name]) for board in summary.boards]
    html = partial(
        render,
        "tournament.html",
        page=page,
        summary=summary,
        roster=roster.to_dict("records"),
        settings={name: _setting(value) for name, value in settings.items() if value is not None},
    )
    return small_enough(lambda most: html(most=most, sections=[b.cut(most) for b in boards[:most]]))


def standings_csv(summary: Summary) -> str:
    table = summary.standings
    table["player"] = list(map(for_spreadsheet, table["player"]))
    return table.to_csv(index=False, lineterminator="\n")


class _Board:
    """What the page shows of one board."""

    def __init__(
        self,
        board: BoardSummary,
        roster: pd.DataFrame,
        colours: Mapping[str, str],
        samples: Sequence[Sample],
    ) -> None:
        self.board, game = board, Game(board.name)
        self.table = board.standings.assign(rank=board.ranks).merge(roster, "left", "player")
        top = self.table["player"].head(MOST_COLUMNS).tolist() if game.size <= SOLVED_CELLS else []
        asked = [*samples, *board.examples.worst_games(top, top).values()]
        explained = Oracle(game, _BUDGET).consult(partial(_explain, asked))
        self._viewer = cache(lambda sample: sample_viewer(game, sample, explained.get(sample.game)))
        self.whole = {
            "board": board,
            "game": game,
            "value": perfect_winner(game.position(), _BUDGET),
            "by_depth": strength.by_depth(self.table, colours),
            "by_cost": strength.by_cost(self.table, board.examples.costs(), colours),
            "viewers": list(map(self._viewer, samples)),
            "forfeit_viewer": forfeit_viewer,
        }

    def cut(self, most: int) -> dict[str, Any]:
        table, forfeits = self.table.head(most), forfeits_by_player(self.board, most)
        return self.whole | {
            "players": table.to_dict("records"),
            "elo_axis": Axis([*table["low"], *table["high"]], label=figures.signed, finest=1),
            "crosstable": crosstable(self.board, most, lambda sample: self._viewer(sample).data),
            "forfeits": forfeits,
        }


def _explain(samples: Sequence[Sample], oracle: Oracle) -> dict[int, Explanation]:
    explain = cache(partial(why_lost, oracle))  # as many games are alike
    won = filter(ends_in_a_line, {sample.game: sample for sample in samples}.values())
    return {sample.game: explain(sample.moves, sample.opening) for sample in won}


def _shown_samples(summary: Summary) -> dict[str, list[Sample]]:
    """Every board's most telling game, then every board's next, and so on."""
    shown: dict[str, list[Sample]] = {board.name: [] for board in summary.boards}
    ranked = [ranked for board in summary.boards for ranked in enumerate(board.samples)]
    for _, sample in sorted(ranked, key=lambda item: item[0])[:MOST_SAMPLES]:
        shown[sample.board].append(sample)
    return shown


def _setting(value: object) -> str:
    if isinstance(value, Mapping | list | tuple):
        return ", ".join(map(str, value))
    return str(value)
