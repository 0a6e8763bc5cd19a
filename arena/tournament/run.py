"""Play a round-robin, in memory or into a folder."""

from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Any

import pandas as pd

from arena.analysis.summary import Summary
from arena.engine.functions import PLAY
from arena.game.chosen_openings import ChosenMoves
from arena.support.invocation import as_command
from arena.support.notices import notice
from arena.support.paths import as_path
from arena.support.progress import Progress
from arena.tournament.chunks import Outcome
from arena.tournament.dispatch import Dispatcher
from arena.tournament.entries import Players
from arena.tournament.schedule import DEFAULT_GAMES, Boards, Schedule, make_schedule
from arena.tournament.store.games import check_parts, read_games, tournament_manifest
from arena.tournament.store.stops import OUT_OF_TIME, note_stop
from arena.tournament.storing import functions_to_store, storing, summarise_run, write_results
from arena.tournament.table import games_table
from arena.workers.limits import DEFAULT_MOVE_TIMEOUT
from arena.workers.pool import Workers


@as_command
def run(
    players: Players,
    boards: Boards = "3x3",
    *,
    games: int = DEFAULT_GAMES,
    seed: int = 0,
    openings: int = 0,
    moves: ChosenMoves | None = None,
    opening_file: str | Path | None = None,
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

    With `out` they are stored there too, and a run that is already there is resumed, or gains
    games and players. The table is then of all its players.
    `memory_limit` is in GB for each plug-in or program, and is 2 by default.
    """
    workers = Workers(jobs, time_limit, move_timeout, cluster, book, memory_limit)
    starts = openings, moves, opening_file
    schedule = make_schedule(workers, players, boards, games, seed, *starts, gauntlet)
    _advise_on_openings(schedule)
    if out is not None:
        _complete(folder := as_path("out", out), schedule, workers)
        return read_games(folder, schedule.games)
    wanted = ((index, range(schedule.games)) for index in schedule.playable())
    with workers.started(schedule.players, [PLAY]):
        outcomes = list(_play(workers, schedule, wanted, schedule.numbering.count()))
    return games_table(schedule, outcomes)


def store(schedule: Schedule, workers: Workers, folder: Path | None) -> tuple[Path, Summary]:
    """Play into a folder, and sum the games up. Memory does not grow with their number."""
    _advise_on_openings(schedule)
    folder, summary = _complete(folder, schedule, workers)
    is_longer = tournament_manifest(folder)["games"] > schedule.games  # from an earlier command
    return folder, summarise_run(folder, schedule.games) if is_longer else summary


def _advise_on_openings(schedule: Schedule) -> None:
    for game, openings in schedule.openings.items():
        if advice := openings.advice(game, schedule.games):
            notice(advice)
            break


def _complete(folder: Path | None, schedule: Schedule, workers: Workers) -> tuple[Path, Summary]:
    """Play what the folder lacks, and sum up all that it then holds."""
    with (
        workers.started(schedule.players, functions_to_store(schedule)),
        storing(folder, schedule, workers, may_grow=folder is not None) as parts,
    ):
        folder, schedule, games = parts.folder, parts.schedule, schedule.games
        reader, absent = check_parts(folder), schedule.absent
        stored = reader.count(games)
        planned = schedule.numbering.count(games, without=absent) + reader.count(games, absent)
        if stored:
            notice(f"{folder} already has {stored:,} of these {planned:,} games.")
        if unplayed := schedule.numbering.count(games) - planned:
            notice(f"{unplayed:,} more are not played, as their players are left out.")
        wanted = reader.missing(schedule.playable(), games)
        for outcome in _play(workers, schedule, wanted, planned - stored, parts.write_if_due):
            parts.add(outcome)
        parts.write()
        if workers.stopped:
            note_stop(folder, OUT_OF_TIME)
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
