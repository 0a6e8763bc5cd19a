"""Store a run's games as they are played, and then write its standings.csv and report.html."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from pathlib import Path

import pandas as pd

from arena.analysis.examples import NUMBER
from arena.analysis.roster import roster_table
from arena.analysis.summary import Summary, summarise
from arena.engine.functions import PLAY
from arena.engine.solver import solver_functions
from arena.reports.pages import FILE
from arena.reports.tournament import standings_csv, tournament_report
from arena.support.progress import Progress
from arena.support.writing import disk_errors, write_file
from arena.tournament.asking_again import changed_player
from arena.tournament.chunks import Outcome
from arena.tournament.entries import playing
from arena.tournament.schedule import Schedule
from arena.tournament.store.games import planned_games, read_parts, tournament_manifest
from arena.tournament.store.growing import grown
from arena.tournament.store.manifest import write_manifest
from arena.tournament.store.numbering import Numbering
from arena.tournament.store.parquet import write_part
from arena.tournament.store.resuming import Run, opened
from arena.tournament.store.stops import noting_stops, page_of
from arena.tournament.store.unloaded import forfeit_unloaded
from arena.tournament.table import games_table
from arena.workers.pool import Workers

PART_GAMES = 400_000
PART_TEXT_BYTES = 2**25
# Slow games are stored by the clock: often at first, and less so as the run grows long.
MIN_WAIT_SECONDS, MAX_WAIT_SECONDS, WAIT_SHARE = 0.5, 60.0, 0.02


class PartWriter:
    def __init__(self, folder: Path, schedule: Schedule) -> None:
        self.folder, self.schedule = folder, schedule
        self._outcomes: list[Outcome] = []
        self._games = self._text_bytes = 0
        self._started = self._written_at = time.monotonic()
        with disk_errors(folder / "games"):
            (folder / "games").mkdir(exist_ok=True)
            for unfinished in folder.glob("games/.*.tmp"):
                unfinished.unlink()

    def add(self, outcome: Outcome) -> None:
        self._outcomes.append(outcome)
        self._games += len(outcome.played)
        self._text_bytes += len(outcome.played.text)

    def write_if_due(self) -> None:
        now = time.monotonic()
        wait = min(MAX_WAIT_SECONDS, max(MIN_WAIT_SECONDS, WAIT_SHARE * (now - self._started)))
        is_full = self._games >= PART_GAMES or self._text_bytes >= PART_TEXT_BYTES
        if is_full or now - self._written_at > wait:
            self.write()

    def write(self) -> None:
        outcomes, self._outcomes = self._outcomes, []
        self._games = self._text_bytes = 0
        if outcomes:
            write_part(self.folder, self.schedule.numbering, games_table(self.schedule, outcomes))
            self._written_at = time.monotonic()


def functions_to_store(schedule: Schedule) -> list[str]:
    """Those of the kernel that play the games, and that find the losing moves for the report."""
    return [PLAY, *(name for game in schedule.boards for name in solver_functions(game))]


@contextmanager
def storing(
    folder: Path | None, schedule: Schedule, workers: Workers, may_grow: bool = False
) -> Iterator[PartWriter]:
    """Hold a run's folder. However the work ends, the games that are finished get stored.

    The writer's schedule is the given one, as a part of that run.
    """
    ask_again = partial(changed_player, schedule=schedule, workers=workers)
    run = Run(
        "tournament", schedule.identity, playing(schedule.entries), workers, ask_again, may_grow
    )
    with opened(run, folder) as (folder, manifest):
        manifest = grown(manifest, schedule.manifest)
        write_manifest(folder, manifest)
        parts = PartWriter(folder, replace(schedule, stored=manifest))
        try:
            with noting_stops(folder):
                yield parts
        except KeyboardInterrupt as interrupt:
            interrupt.add_note(f"What is finished is in {folder}. To go on, run the same again.")
            raise
        finally:
            parts.write()


def summarise_run(folder: Path, games: int | None = None) -> Summary:
    """Of each matchup's first `games`, or of all of them."""
    manifest = tournament_manifest(folder)
    numbering = Numbering.of(manifest)

    def parts() -> Iterator[pd.DataFrame]:
        done = 0
        with Progress("Reading", "games") as progress:
            for part in read_parts(folder, games):
                _, numbers = numbering.locate(part["game"].to_numpy()[::2])
                table = part.append_column(NUMBER, [numbers.repeat(2)]).to_pandas(split_blocks=True)
                yield forfeit_unloaded(table, manifest["roster"])
                progress.show(done := done + len(part))

    planned, boards = planned_games(folder, games), manifest["identity"]["boards"]
    return replace(summarise(parts()), planned=planned, planned_boards=boards)


def write_results(folder: Path) -> Summary:
    manifest = tournament_manifest(folder)
    summary = summarise_run(folder)
    games = f"up to {manifest['games']}" if "blocks" in manifest else manifest["games"]
    settings = {"games": games, **manifest["identity"]}
    del settings["players"]
    page = page_of(folder, manifest, is_unfinished=bool(summary.unfinished))
    html = tournament_report(page, summary, roster_table(manifest["roster"]), settings)
    write_file(folder / "standings.csv", standings_csv(summary))
    write_file(folder / FILE, html)
    return summary
