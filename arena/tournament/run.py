"""Play a round-robin, in memory or into a folder."""

from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Any

import pandas as pd

from arena.analysis.summary import Summary
from arena.engine.functions import PLAY
from arena.support.notices import notice
from arena.support.paths import as_path
from arena.support.progress import Progress
from arena.tournament.chunks import Outcome
from arena.tournament.dispatch import Dispatcher
from arena.tournament.entries import Players
from arena.tournament.schedule import DEFAULT_GAMES, Boards, Schedule, make_schedule
from arena.tournament.store.games import check_parts, read_games
from arena.tournament.storing import functions_to_store, storing, summarise_run, write_results
from arena.tournament.table import games_table
from arena.workers.limits import DEFAULT_MOVE_TIMEOUT
from arena.workers.pool import Workers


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
    memory_limit: float | None = None,
    cluster: Any = None,
    book: str | Path | None = None,
) -> pd.DataFrame:
    """Play `games` games for each board, pairing and seat, and give a row for each.

    With `out` they are stored there too, and a run that is already there is resumed or extended.
    `memory_limit` is in GB for each plug-in or program, and is 2 by default.
    """
    workers = Workers(jobs, time_limit, move_timeout, cluster, book, memory_limit)
    schedule = make_schedule(workers, players, boards, games, seed, openings, gauntlet)
    if out is not None:
        _complete(folder := as_path("out", out), schedule, workers)
        return read_games(folder, schedule.total)
    wanted = ((index, range(schedule.games)) for index in range(schedule.pairing_count))
    with workers.started(schedule.players, [PLAY]):
        return games_table(schedule, list(_play(workers, schedule, wanted, schedule.total)))


def store(schedule: Schedule, workers: Workers, folder: Path | None) -> tuple[Path, Summary]:
    """Play into a folder, and sum the games up. Memory does not grow with their number."""
    folder, summary = _complete(folder, schedule, workers)
    is_longer = summary.planned > schedule.total  # an earlier command asked for more games
    return folder, summarise_run(folder, schedule.total) if is_longer else summary


def _complete(folder: Path | None, schedule: Schedule, workers: Workers) -> tuple[Path, Summary]:
    """Play what the folder lacks, and sum up all that it then holds."""
    with (
        workers.started(schedule.players, functions_to_store(schedule)),
        storing(folder, schedule, workers) as parts,
    ):
        folder = parts.folder
        reader = check_parts(folder, schedule.identity)
        if stored := reader.count(schedule.games):
            notice(f"{folder} already has {stored:,} of these {schedule.total:,} games.")
        wanted, total = reader.missing(schedule.games), schedule.total - stored
        for outcome in _play(workers, schedule, wanted, total, parts.write_if_due):
            parts.add(outcome)
        parts.write()
        return folder, write_results(folder)


def _play(
    workers: Workers,
    schedule: Schedule,
    wanted: Iterable[tuple[int, range]],
    total: int,
    between: Callable[[], None] = lambda: None,
) -> Iterator[Outcome]:
    dispatcher, done = Dispatcher(workers, schedule), 0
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
