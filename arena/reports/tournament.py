"""A tournament's report.html and standings.csv."""

from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from typing import Any

import pandas as pd

from arena.analysis.examples import Sample, commonest
from arena.analysis.summary import BoardSummary, Summary
from arena.engine.plan import QUICK_BUDGET
from arena.game.board import Game
from arena.reports import figures, strength
from arena.reports.charts import Axis
from arena.reports.pages import render, small_enough
from arena.reports.viewer import ends_in_a_line, forfeit_viewer, sample_viewer
from arena.solving.losses import Explanation, why_lost
from arena.solving.oracle import Oracle, perfect_winner
from arena.support.escaping import for_spreadsheet

MOST_SAMPLES = 24
MOST_IN_CROSSTABLE = 32
MESSAGES_A_PLAYER = 12
# The crosstable has a game in each cell, which are too many to solve on a larger board.
SOLVED_CELLS = 16
_BUDGET = 10 * QUICK_BUDGET  # for each question: enough for 5x5k4


def tournament_report(
    title: str,
    summary: Summary,
    roster: pd.DataFrame,
    settings: Mapping[str, object],
    links: Mapping[str, str],
) -> str:
    colours, shown = strength.utility_colours(roster), _shown_samples(summary)
    boards = [_Board(board, roster, colours, shown[board.name]) for board in summary.boards]
    page = partial(
        render,
        "tournament.html",
        title=title,
        links=links,
        summary=summary,
        roster=roster.to_dict("records"),
        settings={name: _setting(value) for name, value in settings.items()},
    )
    return small_enough(lambda most: page(most=most, sections=[b.cut(most) for b in boards[:most]]))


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
        top = self.table["player"].head(MOST_IN_CROSSTABLE).tolist()
        self.worst = board.examples.worst_games(top)
        asked = [*samples, *(self.worst.values() if game.size <= SOLVED_CELLS else ())]
        self.explained = Oracle(game, _BUDGET).consult(partial(_explain, asked))
        self.whole = {
            "board": board,
            "game": game,
            "value": perfect_winner(game.position(), _BUDGET),
            "by_depth": strength.by_depth(self.table, colours),
            "by_cost": strength.by_cost(self.table, board.examples.costs(), colours),
            "viewers": [
                sample_viewer(game, each, self.explained.get(each.game)) for each in samples
            ],
        }

    def cut(self, most: int) -> dict[str, Any]:
        table, faults = self.table.head(most), commonest(self.board.faults, MESSAGES_A_PLAYER)
        return self.whole | {
            "players": table.to_dict("records"),
            "elo_axis": Axis([*table["low"], *table["high"]], label=figures.signed, finest=1),
            "crosstable": list(self._crosstable(min(most, MOST_IN_CROSSTABLE))),
            "forfeits": [(fault, forfeit_viewer(fault)) for fault in faults[:most]],
        }

    def _crosstable(self, most: int) -> Iterator[list[dict[str, Any] | None]]:
        tally, game = self.board.tally, Game(self.board.name)
        places = {name: tally.players.index(name) for name in self.table["player"].head(most)}
        as_x, as_o = (tally.grid(tally.records(side))[..., ::-1].astype(int) for side in (0, 1))

        def cell(player: str, opponent: str) -> dict[str, Any] | None:
            if not (sample := self.worst.get((player, opponent))):
                return None
            own, other = places[player], places[opponent]
            viewer = sample_viewer(game, sample, self.explained.get(sample.game))
            return {
                "score": self.board.crosstable.at[player, opponent],
                "records": [as_x[own, other].tolist(), as_o[other, own].tolist()],
                "game": viewer.data | {"title": viewer.title, "isX": sample.x == player},
            }

        for player in places:
            yield [cell(player, opponent) for opponent in places]


def _explain(samples: Sequence[Sample], oracle: Oracle) -> dict[int, Explanation]:
    won = {sample.game: sample for sample in samples if ends_in_a_line(sample)}
    return {game: why_lost(oracle, each.moves, each.opening) for game, each in won.items()}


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
    return "none" if value is None else str(value)
