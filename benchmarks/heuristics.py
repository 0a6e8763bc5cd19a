"""Evaluators that users wrote: how fast they play, and what a tuning gains.

Name some of `speed`, `gains`, `worth` and `searches` to run only those. ARENA_HEURISTICS may name a
folder with two more evaluators, thirty_weights.py and with_helper.py. Without it, their rows are
left out.
"""

import os
import sys
import time
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from typing import Any
from unittest.mock import patch

import arena
from benchmarks.timing import figure, print_head, print_row, seconds

SEEDS = range(5)
FOLDER = os.environ.get("ARENA_HEURISTICS")
THIRTY = f"minimax(depth=2, utility={f'{FOLDER}/thirty_weights.py:c4'!r})"
CONNECT4 = "minimax(depth=2, utility='examples/connect4_heuristic.py:evaluate'(board='rows'))"
CUBE = "minimax(depth=1, utility='examples/cube_heuristic.py:evaluate')"
NEW_GAMES, NEW_PLIES = 6000, 6
SLOW_TRIALS = 65  # for evaluators that take microseconds

# What with_helper.py does, in one function.
NO_HELPER = """
from arena import board_utility, tunable

@board_utility
def helped(cells, lines, *, my2=5.0, my3=20.0, op2=5.0, op3=20.0):
    score = 0.0
    for who, marks, weight in ((1, 2, my2), (1, 3, my3), (-1, 2, -op2), (-1, 3, -op3)):
        found = 0
        for line in lines:
            own = other = 0
            for cell in line:
                if cells[cell] == who:
                    own += 1
                elif cells[cell] != 0:
                    other += 1
            if own == marks and other == 0:
                found += 1
        score += weight * found
    return score
"""


def _speed() -> None:
    def play(file: Path) -> float:
        players = [f"minimax(depth=4, utility={f'{file}:helped'!r})", "medium"]
        return seconds(lambda: arena.run(players, "connect4", games=200, openings=4, jobs=1))

    print_head(["Work", "Measured"])
    if FOLDER:
        with TemporaryDirectory() as folder:
            helped, alone = Path(FOLDER, "with_helper.py"), Path(folder, "no_helper.py")
            alone.write_text(NO_HELPER)
            ratios = [play(helped) / play(alone) for _ in range(6)][1:]  # the first compiles
        print_row(["time with a helper, over that without", figure(median(ratios))])
    for name, spec in {"an evaluator": CONNECT4, "`lines`": "minimax(depth=2)"}.items():
        times = [_one_pair(spec) for _ in range(6)][1:]
        print_row([f"a later `arena.run` of two games with {name}", f"{figure(median(times))} s"])


def _one_pair(spec: str) -> float:
    return seconds(lambda: arena.run([spec, "medium"], "connect4", games=1, jobs=1))


def _gain(spec: str, board: str, seed: int, **settings: Any) -> str:
    """The openings of the match are of another seed than the tuning's."""
    started = time.perf_counter()
    tuned = arena.tune(spec, board, goal="score", seed=seed, jobs=2, **settings)
    spent, players = time.perf_counter() - started, {"tuned": tuned.player, "start": spec}
    games = arena.run(players, board, games=NEW_GAMES // 2, openings=NEW_PLIES, seed=1000 + seed)
    row = arena.ratings(games, anchor="start").set_index("player").loc["tuned"]
    return "{elo:+.0f} ({low:+.0f} to {high:+.0f})".format_map(row) + f" in {spent:.0f} s"


def _gains() -> None:
    print_head(["Evaluator", *(f"Seed {seed}" for seed in SEEDS)])
    if FOLDER:
        print_row(["thirty_weights.py", *(_gain(THIRTY, "connect4", seed) for seed in SEEDS)])
    for name, spec, board in [("connect4", CONNECT4, "connect4"), ("cube", CUBE, "4x4x4")]:
        gains = [_gain(spec, board, seed, trials=SLOW_TRIALS) for seed in SEEDS[:2]]
        print_row([f"{name}_heuristic.py, {SLOW_TRIALS} trials", *gains])


def _worth() -> None:
    if FOLDER:
        table = arena.ablate(THIRTY, "connect4", games=NEW_GAMES).set_index("weight")
        print(f"\n{table.loc[['my3', 'idle']]}\n")


def _searches() -> None:
    """Each search on each number of weights, whichever of them arena would choose."""
    tasks = [
        (6, "4x4x4", "minimax(depth=1)"),
        (8, "connect4", "minimax(depth=2, utility=parity)"),
        (10, "4x4x4", "minimax(depth=2, utility=lines + squares)"),
        (12, "5x5k4", "minimax(depth=2, utility=lines + squares)"),
        (16, "connect4", "seats(x=minimax(2, parity), o=minimax(2, parity))"),
        (24, "6x5k4g", "minimax(depth=2, utility=lines + squares)"),
        (30, "connect4", "minimax(depth=2, utility=lines + squares)"),
    ]
    print_head(["Weights", "Board", "CMA-ES, seed 0", "Seed 1", "SPSA, seed 0", "Seed 1"])
    for weights, board, spec in tasks:
        by_sampler = [_gain(spec, board, seed, sampler="cma-es") for seed in SEEDS[:2]]
        with patch("arena.tuning.goals.score.MANY_WEIGHTS", 1):
            by_spsa = [_gain(spec, board, seed) for seed in SEEDS[:2]]
        print_row([str(weights), board, *by_sampler, *by_spsa])


if __name__ == "__main__":
    parts = {"speed": _speed, "gains": _gains, "worth": _worth, "searches": _searches}
    for name in sys.argv[1:] or parts:
        parts[name]()
