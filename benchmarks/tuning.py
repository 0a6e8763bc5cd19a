"""The tuner on seeds 0 to 4, and at the frontier of what it can prove.

Name some of `small`, `targets`, `gravity`, `frontier` and `score` to run only those. Together they
take about 40 minutes.
"""

import sys
import time
import tomllib
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import arena
from arena.support.notices import notice
from arena.tuning.goals.base import Tuning
from benchmarks.timing import figure, print_head, print_row

SEEDS = range(5)


class Task(NamedTuple):
    board: str
    depth: int
    goal: str = "never-lose"
    seconds: int = 60
    utility: str = "lines"

    def __str__(self) -> str:
        return f"{self.board}, depth {self.depth}, {self.utility}, {self.goal}"

    def tune(self, **settings: Any) -> tuple[Tuning, str]:
        spec, started = f"minimax(depth={self.depth}, utility={self.utility})", time.perf_counter()
        trials = None if self.goal == "most-wins" else 10**6
        result = arena.tune(
            spec, self.board, goal=self.goal, trials=trials, time_limit=self.seconds, **settings
        )
        cell = f"{result.trials:,} in {time.perf_counter() - started:.1f} s"
        cell += f", wins {result.wins:.3f}" if result.wins else ""
        notice(f"{self} {settings}: {result.verdict}, {cell}, {result.player}")
        return result, cell if result.verdict == "proved" else f"{cell} ✗"

    def on_each_seed(self, sampler: str = "cma-es") -> list[str]:
        return [self.tune(seed=seed, sampler=sampler)[1] for seed in SEEDS]


SMALL = [Task("3x3", 1, utility="forks"), Task("4x4", 1), Task("4x5", 2), Task("4x5", 1)]
TARGETS = [
    Task("5x5k4", 4),
    Task("4x6", 4, seconds=120),
    Task("5x5", 2),
    Task("3x3x3", 1, "win"),
    Task("3x4", 2, "win"),
    Task("4x4", 2, "most-wins", 120),
]
GRAVITY = [Task("4x4g", 2), Task("4x5g", 2, seconds=600, utility="parity")]
FRONTIER = [
    *(Task(board, 4, seconds=600) for board in ("4x7", "4x8", "6x6k5")),
    Task("3x3x3", 2, "keep-value", 600),
]


def _small() -> None:
    for task in SMALL:
        print_row([str(task), "CMA-ES and repair", *task.on_each_seed()])
        print_row(["", "random", *task.on_each_seed("random")])


def _prove(tasks: list[Task]) -> None:
    for task in tasks:
        print_row([str(task), "CMA-ES and repair", *task.on_each_seed()])


def _gravity() -> None:
    """The openings of the match are of another seed than any tuning's."""
    _prove(GRAVITY)
    config, gains = tomllib.loads(Path("configs/tune-connect4.toml").read_text()), []
    spec, boards = config.pop("player"), config.pop("boards")
    for seed in SEEDS:
        started, tuned = time.perf_counter(), arena.tune(spec, boards, seed=seed, **config)
        spent = time.perf_counter() - started
        players = [f"tuned={tuned.player}", "minimax(depth=4)"]
        games = arena.run(players, boards, games=2000, openings=4, seed=1000 + seed)
        tuned_row = arena.ratings(games, anchor=players[1]).set_index("player").loc["tuned"]
        gain = "{elo:+.0f} ({low:+.0f} to {high:+.0f})".format_map(tuned_row)
        gains.append(f"{gain}, {tuned.trials} in {figure(spent)} s")
        notice(tuned.player)
    print_row(["connect4, depth 4, parity: Elo over lines", "CMA-ES", *gains])


def _frontier() -> None:
    for task in FRONTIER:
        result, cell = task.tune()
        print_row([str(task), result.verdict, cell, result.player, result.summary[0]])


@arena.line_utility
def idle(mine: int, theirs: int, *, unused: float = arena.tunable(1.0, 0, 2)) -> float:
    return 0 if mine and theirs else mine**2 - theirs**2


def _score() -> None:
    for sampler in ("cma-es", "random"):
        pool, outsider = [], []
        for seed in SEEDS:
            started = time.perf_counter()
            result = arena.tune(
                "minimax(depth=1)", "4x4x4", goal="score", seed=seed, sampler=sampler, jobs=2
            )
            gain = "{gain:+.3f} ({low:+.3f} to {high:+.3f})".format
            cost = f"{result.trials} in {figure(time.perf_counter() - started)} s"
            pool.append(f"{gain(**result.gains[0])}, {cost}")
            outsider.append(gain(**result.gains[-1]))
        print_row(["4x4x4, depth 1: gain against the pool", sampler, *pool])
        print_row(["against the held-out opponent", sampler, *outsider])
    tune = partial(arena.tune, "minimax(depth=1, utility=idle)", "4x4", goal="score", trials=17)
    improved = sum(tune(seed=seed).verdict == "improved" for seed in range(20))
    print(f"\nWith a tunable that changes nothing, {improved} of 20 seeds say `improved`.")


if __name__ == "__main__":
    parts: dict[str, Callable[[], None]] = {"small": _small, "targets": partial(_prove, TARGETS)}
    parts |= {"gravity": _gravity, "frontier": _frontier, "score": _score}
    arena.tune("minimax(depth=3)")  # to warm up
    print_head(["Task", "Search", *(f"Seed {seed}" for seed in SEEDS)])
    for name in sys.argv[1:] or parts:
        parts[name]()
