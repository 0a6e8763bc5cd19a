"""Check a tuning run's settings, run the search for its goal, and store what it finds."""

from collections.abc import Mapping
from contextlib import AbstractContextManager, ExitStack, nullcontext
from pathlib import Path
from typing import Any, Literal

from optuna.samplers import BaseSampler

from arena.errors import ArenaError, one_of, whole_number
from arena.exporting.export import export_command
from arena.game.chosen_openings import ChosenMoves
from arena.game.marks import X_FIRST
from arena.proofs.calls import as_asked
from arena.proofs.verify import MAX_SEED, named_seat, sides_of
from arena.specs.resolve import BuiltIn, Spec
from arena.support.invocation import as_command
from arena.support.paths import as_path
from arena.tournament.entries import Entry, Players
from arena.tournament.schedule import Boards, read_boards
from arena.tournament.store.manifest import CHOSEN, FORMER_OPENINGS, Manifest, holds, write_manifest
from arena.tournament.store.resuming import Run, default_folder, opened
from arena.tournament.store.stops import INTERRUPTED, OUT_OF_TIME, noting_stops
from arena.tuning.goals import GOALS
from arena.tuning.goals.base import Tuning, TuningGoal
from arena.tuning.history import History, quiet_optuna
from arena.tuning.sampling import sampler_name
from arena.tuning.space import Space
from arena.tuning.storage import save
from arena.workers.limits import DEFAULT_MOVE_TIMEOUT, beside_a_walk
from arena.workers.loading import load_player
from arena.workers.pool import Workers

DEFAULT_PLAYER = BuiltIn("minimax(depth=2)")


@as_command
def tune(
    player: Spec = DEFAULT_PLAYER,
    board: Boards | None = None,
    *,
    boards: Boards | None = None,
    goal: str = "never-lose",
    seat: str | None = None,
    against: Players | None = None,
    games: int | None = None,
    openings: int | None = None,
    moves: ChosenMoves | None = None,
    opening_file: str | Path | None = None,
    trials: int | None = None,
    sampler: str | BaseSampler | None = None,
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
    kind = GOALS[one_of("goal", goal, GOALS)]
    sides = sorted(sides_of(kind.default_seat if seat is None else seat))
    seed = whole_number("seed", seed, 0, MAX_SEED)
    workers = Workers(jobs, time_limit, move_timeout, cluster, book, beside_a_walk(memory_limit))
    settings: dict[str, Any] = {"against": against, "games": games, "openings": openings}
    settings |= {"moves": moves, "opening_file": opening_file}
    settings = {name: value for name, value in settings.items() if value is not None}
    for name in sorted(settings.keys() - set(kind.settings)):
        owners = " or ".join(other.name for other in GOALS.values() if name in other.settings)
        raise ArenaError(f"{name} belongs to --goal {owners}: add that")
    tuned = as_asked(load_player(player, played_on, workers.limits), X_FIRST, named_seat(seat))
    aim = kind(Space.of(tuned, played_on, sides, ranges or {}), workers, sampler, seed)
    own = aim.configure(memory_limit, **settings)
    identity: dict[str, Any] = {
        "goal": aim.name,
        "boards": [game.name for game in played_on],
        "players": [entry.identity() for entry in (Entry("tuned", tuned), *aim.opponents)],
        "seats": ["XO"[side] for side in sides],
        "ranges": {name: [span.low, span.high] for name, span in aim.space.ranges.items()},
        "sampler": sampler_name(aim.sampler),
        "seed": seed,
        "move_timeout": workers.limits.move_timeout,
    } | own
    limit = aim.default_trials if trials is None else whole_number("trials", trials, 1)
    folder = as_path("out", out) if out and out is not True else None
    # Release 2 had other defaults, and its studies go on with them.
    if out and "openings" in own and CHOSEN not in own:
        former = identity | {"sampler": sampler_name(aim.sampler)}
        former["openings"] = FORMER_OPENINGS if openings is None else own["openings"]
        if former != identity and holds(folder or default_folder("tuning", former), former):
            aim.chosen_sampler, identity = aim.sampler, former
            aim.configure(memory_limit, **settings | {"openings": former["openings"]})
    run = Run("tuning", identity, aim.players, workers, aim.changed_player)
    return _run(aim, limit, opened(run, folder) if out else nullcontext((None, {})))


def _run(
    goal: TuningGoal, limit: int, storage: AbstractContextManager[tuple[Path | None, Manifest]]
) -> Tuning:
    with quiet_optuna(), ExitStack() as stack:
        stack.enter_context(goal.workers.started([*goal.players.values()], goal.kernel_functions()))
        folder, manifest = stack.enter_context(storage)
        if folder:
            write_manifest(folder, manifest)
        stack.enter_context(noting_stops(folder))
        goal.folder, goal.history = folder, History(goal.space, goal.objective, limit, folder)
        try:
            goal.run()
            is_out_of_time = goal.workers.stopped
            goal.workers.rest()
            result = goal.conclude()
        except KeyboardInterrupt as interrupt:
            if folder:
                save(folder, manifest | {"stopped": INTERRUPTED}, goal.so_far(), goal)
                best = folder / "best.toml"
                interrupt.add_note(f"The best so far is {best}. To go on, run the same again.")
            else:
                interrupt.add_note("Nothing was stored. With an `out`, a tuning can go on later.")
            raise
        if is_out_of_time and result.verdict != goal.success:
            manifest = manifest | {"stopped": OUT_OF_TIME}
        if folder:
            save(folder, manifest, result, goal)
    result.out = folder
    result.export = _export_command(goal, result)
    return result


def _export_command(goal: TuningGoal, result: Tuning) -> str:
    player, game = goal.final_player(result.weights), goal.space.boards[0]
    if result.verdict == "unknown":
        return ""
    return export_command(goal.workers.limits, player, game, result.out, goal.export_options)
