"""Play a round-robin, in memory or into a folder."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pandas as pd

from arena.analysis.summary import Summary
from arena.files import as_path
from arena.notices import Progress, notice
from arena.tournament.chunks import Outcome
from arena.tournament.dispatch import Dispatcher
from arena.tournament.entries import Players
from arena.tournament.folder import missing_games, read_games
from arena.tournament.manifest import RESULTS, claim, read_manifest, write_manifest
from arena.tournament.parts import PartWriter
from arena.tournament.schedule import Boards, Schedule, folder_name, make_schedule
from arena.tournament.table import games_table
from arena.workers.pool import Workers
from arena.workers.worker import DEFAULT_MOVE_TIMEOUT

DEFAULT_GAMES = 100


def run(
    players: Players,
    boards: Boards = "3x3",
    *,
    games: int = DEFAULT_GAMES,
    seed: int = 0,
    openings: int = 0,
    gauntlet: str | None = None,
    jobs: int | None = None,
    out: str | Path | None = None,
    time_limit: float | None = None,
    move_timeout: float = DEFAULT_MOVE_TIMEOUT,
    cluster: Any = None,
    book: str | Path | None = None,
) -> pd.DataFrame:
    """Play `games` games for each board, pairing and seat, and give a row for each.

    With `out` they are stored there too, and a run that is already there is resumed or extended.
    """
    workers = Workers(jobs, time_limit, move_timeout, cluster, book)
    schedule = make_schedule(players, boards, games, seed, openings, gauntlet, move_timeout)
    if out is not None:
        _store(folder := as_path("out", out), schedule, workers)
        return read_games(folder, schedule.total)
    wanted = [(index, range(schedule.games)) for index in range(len(schedule.pairings))]
    with workers.started(schedule.players):
        return games_table(schedule, list(_play(workers, schedule, wanted)))


@dataclass(frozen=True)
class StoredRun:
    out: Path
    summary: Summary
    complete: bool


def run_into_folder(
    players: Players = (),
    boards: Boards = "3x3",
    *,
    games: int = DEFAULT_GAMES,
    seed: int = 0,
    openings: int = 0,
    gauntlet: str | None = None,
    out: Path | None = None,
    **execution: Any,
) -> StoredRun:
    """As `run`, but the games stay on disk, so memory does not grow with their number."""
    from arena.tournament.reporting import summarise_run

    workers = Workers(**execution)
    schedule = make_schedule(players, boards, games, seed, openings, gauntlet, workers.move_timeout)
    folder = out or RESULTS / folder_name("run", schedule.identity)
    summary = _store(folder, schedule, workers)
    if read_manifest(folder)["games"] > schedule.games:
        summary = summarise_run(folder, schedule.total)
    return StoredRun(folder, summary, summary.games == schedule.total)


def _store(folder: Path, schedule: Schedule, workers: Workers) -> Summary:
    """Play whatever the folder lacks, and sum up all that it then holds."""
    from arena.tournament.reporting import write_results

    with workers.started(schedule.players), storing(folder, schedule) as parts:
        wanted = missing_games(folder, schedule)
        if stored := schedule.total - 2 * sum(len(numbers) for _, numbers in wanted):
            notice(f"{folder} already has {stored:,} of these {schedule.total:,} games.")
        for outcome in _play(workers, schedule, wanted, parts.write_if_due):
            parts.add(outcome)
        parts.write()
        return write_results(folder)


@contextmanager
def storing(folder: Path, schedule: Schedule) -> Iterator[PartWriter]:
    """Hold a run's folder. However the work ends, the games that are finished get stored."""
    with claim(folder, "tournament", schedule.identity) as manifest:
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


def _play(
    workers: Workers,
    schedule: Schedule,
    wanted: list[tuple[int, range]],
    between: Callable[[], None] = lambda: None,
) -> Iterator[Outcome]:
    dispatcher = Dispatcher(workers, schedule.pairings)
    done, total = 0, 2 * sum(len(numbers) for _, numbers in wanted)
    with Progress("Playing", "games", total) as progress:

        def tick() -> None:
            between()
            progress.show(done)

        for outcome in dispatcher.play(wanted, tick):
            done += len(outcome.played)
            yield outcome
    workers.report_book()
    if done < total:
        notice(f"The time limit ran out with {total - done:,} games still to play.")
