"""Store a run's games as they are played, and then write its standings.csv and report.html."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path

import pandas as pd

from arena.analysis.roster import roster_table
from arena.analysis.summary import Summary, summarise
from arena.engine.functions import PLAY
from arena.engine.solver import solver_functions
from arena.reports.pages import FILE, links_from
from arena.reports.tournament import standings_csv, tournament_report
from arena.support.progress import Progress
from arena.support.writing import disk_errors, write_file
from arena.tournament.asking_again import changed_player
from arena.tournament.chunks import Outcome
from arena.tournament.entries import playing
from arena.tournament.schedule import Schedule
from arena.tournament.store.games import planned_games, read_parts, tournament_manifest
from arena.tournament.store.manifest import write_manifest
from arena.tournament.store.parquet import write_part
from arena.tournament.store.resuming import Run, opened
from arena.tournament.store.unloaded import forfeit_unloaded
from arena.tournament.table import games_table
from arena.workers.pool import Workers

PART_GAMES = 400_000
PART_TEXT_BYTES = 2**25
# Slow games are stored by the clock: often at first, and less so as the run grows long.
MIN_WAIT_SECONDS, MAX_WAIT_SECONDS, WAIT_SHARE = 0.5, 60.0, 0.02


class PartWriter:
    def __init__(self, folder: Path, schedule: Schedule) -> None:
        self.folder, self._schedule = folder, schedule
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
            write_part(self.folder, self._schedule.identity, games_table(self._schedule, outcomes))
            self._written_at = time.monotonic()


def functions_to_store(schedule: Schedule) -> list[str]:
    """Those of the kernel that play the games, and that find the losing moves for the report."""
    return [PLAY, *(name for game in schedule.boards for name in solver_functions(game))]


@contextmanager
def storing(folder: Path | None, schedule: Schedule, workers: Workers) -> Iterator[PartWriter]:
    """Hold a run's folder. However the work ends, the games that are finished get stored."""
    ask_again = partial(changed_player, schedule=schedule, workers=workers)
    run = Run("tournament", schedule.identity, playing(schedule.entries), workers, ask_again)
    with opened(run, folder) as (folder, manifest):
        games = max(schedule.games, manifest.get("games", 0))
        write_manifest(folder, manifest | {"games": games, "roster": schedule.roster})
        parts = PartWriter(folder, schedule)
        try:
            yield parts
        except KeyboardInterrupt as interrupt:
            interrupt.add_note(f"What is finished is in {folder}. To go on, run the same again.")
            raise
        finally:
            parts.write()


def summarise_run(folder: Path, planned: int) -> Summary:
    """Of the games whose ids are below `planned`."""

    def parts() -> Iterator[pd.DataFrame]:
        done, roster = 0, tournament_manifest(folder)["roster"]
        with Progress("Reading", "games") as progress:
            for part in read_parts(folder, planned):
                yield forfeit_unloaded(part.to_pandas(split_blocks=True), roster)
                progress.show(done := done + len(part))

    return summarise(parts(), planned)


def write_results(folder: Path) -> Summary:
    manifest = tournament_manifest(folder)
    summary = summarise_run(folder, planned_games(manifest))
    settings = {"games": manifest["games"], **manifest["identity"]}
    del settings["players"]
    title, roster = folder.resolve().name, roster_table(manifest["roster"])
    page = tournament_report(title, summary, roster, settings, links_from(folder))
    write_file(folder / "standings.csv", standings_csv(summary))
    write_file(folder / FILE, page)
    return summary
