"""Check a tuning run's settings, run the search for its goal, and store what it finds."""

from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any, Literal

import optuna
from optuna.samplers import BaseSampler

from arena.errors import ArenaError, one_of, whole_number
from arena.exact.verify import MAX_SEED, sides_of
from arena.exact.walking import memory_bytes
from arena.files import as_path
from arena.players.player import Player
from arena.specs.resolve import Spec
from arena.tournament.entries import Entry, Players, enter
from arena.tournament.manifest import RESULTS, claim, write_manifest
from arena.tournament.schedule import MAX_GAMES, Boards, folder_name, read_boards, read_openings
from arena.tuning.goals import NeverLose, Score
from arena.tuning.ledger import Ledger
from arena.tuning.matches import Matches
from arena.tuning.result import Tuning
from arena.tuning.safety import Problem
from arena.tuning.sampling import sampler_name
from arena.tuning.score import POOL, STAGES
from arena.tuning.space import Space
from arena.tuning.storage import save
from arena.workers.loading import isolated_resolver
from arena.workers.pool import Workers
from arena.workers.worker import DEFAULT_MOVE_TIMEOUT

DEFAULT_GAMES = 1400
DEFAULT_OPENINGS = 2


def tune(
    player: Spec = "minimax(depth=2)",
    board: Boards | None = None,
    *,
    boards: Boards | None = None,
    goal: str = "never-lose",
    seat: str | None = None,
    against: Players | None = None,
    games: int | None = None,
    openings: int | None = None,
    trials: int | None = None,
    sampler: str | BaseSampler = "cma-es",
    ranges: Mapping[str, Any] | None = None,
    seed: int = 0,
    jobs: int | None = None,
    out: str | Path | Literal[True] | None = None,
    time_limit: float | None = None,
    memory_limit: float | None = None,
    move_timeout: float = DEFAULT_MOVE_TIMEOUT,
    cluster: Any = None,
    book: str | Path | None = None,
) -> Tuning:
    """Tune every weight and `tunable` that `player` leaves unset.

    `trials` is a total, so a stored run goes on from those that it has. `out=True` names the
    folder from the run's identity.
    """
    if board is not None and boards is not None:
        raise ArenaError("give board or boards, not both")
    played_on = read_boards(next(b for b in (board, boards, "3x3") if b is not None))
    scoring = one_of("goal", goal, ["never-lose", "score"]) == "score"
    sides = sorted(sides_of(("both" if scoring else "O") if seat is None else seat))
    seed = whole_number("seed", seed, 0, MAX_SEED)
    workers = Workers(jobs, time_limit, move_timeout, cluster, book)
    if not scoring and any(setting is not None for setting in (against, games, openings)):
        raise ArenaError("against, games and openings belong to --goal score: add that")
    with isolated_resolver(move_timeout) as resolver:
        tuned = resolver.player(player)
        pool = enter(POOL if against is None else against, resolver) if scoring else []
    opponents = {entry.name: entry.player for entry in pool if isinstance(entry.player, Player)}
    for checked in (tuned, *opponents.values()):
        checked.check(played_on)
    space = Space.of(tuned, played_on, sides, ranges or {})
    identity: dict[str, Any] = {
        "boards": [game.name for game in played_on],
        "players": [entry.identity() for entry in (Entry("tuned", tuned), *pool)],
        "seats": ["XO"[side] for side in sides],
        "ranges": {name: [span.low, span.high] for name, span in space.ranges.items()},
        "sampler": sampler_name(sampler),
        "seed": seed,
        "move_timeout": workers.move_timeout,
    }

    search: NeverLose | Score
    if scoring:
        if not opponents:
            raise ArenaError("against names no opponent that can play")
        games = whole_number("games", DEFAULT_GAMES if games is None else games, 1, MAX_GAMES)
        openings = read_openings(DEFAULT_OPENINGS if openings is None else openings, played_on)
        pairs = -(-games // (len(sides) * len(opponents) * len(played_on)))
        settings = pairs, openings, STAGES * seed
        search = Score(Matches(space, played_on, sides, opponents, *settings))
        identity |= {"games": games, "openings": openings}
    else:
        memory = memory_bytes(memory_limit) // workers.jobs
        search = NeverLose(Problem(space, played_on, sides, memory), seed)
    identity = {"goal": search.goal, **identity}
    limit = search.default_trials if trials is None else whole_number("trials", trials, 1)
    folder = RESULTS / folder_name("tune", identity) if out is True else out and as_path("out", out)
    return _run(search, space, limit, sampler, workers, folder or None, identity)


def _run(
    search: NeverLose | Score,
    space: Space,
    limit: int,
    sampler: str | BaseSampler,
    workers: Workers,
    folder: Path | None,
    identity: dict[str, Any],
) -> Tuning:
    with ExitStack() as stack:
        stack.enter_context(_quiet_optuna())
        if folder:
            manifest = stack.enter_context(claim(folder, "tuning", identity))
            write_manifest(folder, manifest)
        ledger = Ledger(space, search.direction, limit, folder, search.is_final)
        try:
            result = search.run(ledger, workers, sampler)
        except KeyboardInterrupt as interrupt:
            if folder:
                save(folder, manifest, search.so_far(ledger), space)
                interrupt.add_note(
                    f"The best so far is {folder / 'best.toml'}. To go on, run the same again."
                )
            raise
        if folder:
            save(folder, manifest, result, space)
    result.out = folder
    return result


@contextmanager
def _quiet_optuna() -> Iterator[None]:
    level = optuna.logging.get_verbosity()
    optuna.logging.set_verbosity(optuna.logging.WARNING)
    try:
        yield
    finally:
        optuna.logging.set_verbosity(level)
