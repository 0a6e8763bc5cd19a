"""Patched players: how few exceptions they need, how soon they are proved, and where that ends.

Name some of `tuning`, `patching` and `frontier` to run only those. They take 35 minutes.
"""

import sys
import time
from collections.abc import Callable
from tempfile import TemporaryDirectory

import arena
from benchmarks.timing import figure, print_head, print_row

SEEDS = range(3)
FRONTIER_SECONDS = 600
FRONTIER = [
    ("4x7", "never-lose", "O", "minimax(depth=4)"),
    ("6x6k5", "never-lose", "O", "minimax(depth=4)"),
    ("4x4x4", "win", "X", "threats + minimax(depth=4)"),
    ("connect4", "win", "X", "minimax(depth=8, utility=parity)"),
]


def _tuning() -> None:
    print_head(["Board", "With the default weights", *(f"Seed {seed}" for seed in SEEDS)])
    for board in ("5x4g", "5x5k4g"):
        cells = []
        for seed in SEEDS:
            with TemporaryDirectory() as out:
                started = time.perf_counter()
                result = arena.tune(
                    "minimax(depth=2)", board, goal="fewest-holes", seed=seed, out=out
                )
            spent = figure(time.perf_counter() - started)
            assert result.holes is not None
            cells.append(f"{len(result.holes):,} in {spent} s, {result.verdict}")
        with TemporaryDirectory() as out:
            untuned = arena.patch("minimax(depth=2)", board, seat="O", out=out)
        print_row([board, f"{len(untuned.holes):,}", *cells])


def _patch(board: str, goal: str, seat: str, spec: str, seconds: float | None = None) -> None:
    with TemporaryDirectory() as out:
        started = time.perf_counter()
        result = arena.patch(spec, board, goal=goal, seat=seat, out=out, time_limit=seconds)
    spent, said = figure(time.perf_counter() - started), " ".join([result.headline, *result.notes])
    print_row([board, spec, result.verdict, f"{len(result.holes):,}", spent, said])


def _patching() -> None:
    print_head(["Board", "Player", "Verdict", "Holes", "Seconds", "What happened"])
    for board in ("6x5k4g", "5x6k4g", "4x7g"):
        _patch(board, "never-lose", "O", "minimax(depth=4)")


def _frontier() -> None:
    print_head(["Board", "Player", "Verdict", "Holes", "Seconds", "What happened"])
    for task in FRONTIER:
        _patch(*task, FRONTIER_SECONDS)


if __name__ == "__main__":
    parts: dict[str, Callable[[], None]]
    parts = {"tuning": _tuning, "patching": _patching, "frontier": _frontier}
    with TemporaryDirectory() as folder:  # to warm up
        arena.patch("minimax(depth=2)", "4x4g", out=folder)
    for name in sys.argv[1:] or parts:
        parts[name]()
