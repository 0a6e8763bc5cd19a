"""Write a stored run's standings.csv and report.html."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

import pandas as pd

from arena.analysis.roster import roster_table
from arena.analysis.summary import Summary, summarise
from arena.engine.plan import QUICK_BUDGET
from arena.exact.oracle import losing_ply, perfect_winner
from arena.files import write_file
from arena.game.board import Game
from arena.notices import Progress
from arena.render.report import tournament_report
from arena.render.tables import standings_csv
from arena.tournament.folder import planned_games, read_parts, tournament_manifest

_VALUE_BUDGET = 10 * QUICK_BUDGET  # enough for 5x5k4


def summarise_run(folder: Path, planned: int) -> Summary:
    """Of the games whose ids are below `planned`."""

    def parts() -> Iterator[pd.DataFrame]:
        done = 0
        with Progress("Reading", "games") as progress:
            for part in read_parts(folder, planned):
                yield part.to_pandas(split_blocks=True)
                progress.show(done := done + len(part))

    return summarise(parts(), planned)


def write_results(folder: Path) -> Summary:
    manifest = tournament_manifest(folder)
    summary = summarise_run(folder, planned_games(manifest))
    settings = {"games": manifest["games"], **manifest["identity"]}
    del settings["players"]
    winners = {b: perfect_winner(Game(b).position(), _VALUE_BUDGET) for b in settings["boards"]}
    page = tournament_report(
        folder.resolve().name,
        summary,
        roster_table(manifest["roster"]),
        settings,
        {board: winner for board, winner in winners.items() if winner},
        partial(losing_ply, budget=QUICK_BUDGET),
    )
    write_file(folder / "standings.csv", standings_csv(summary))
    write_file(folder / "report.html", page)
    return summary
