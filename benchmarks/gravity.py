"""Connect Four against its peers, on one core, through the public functions and with no book.

Name some of `games`, `empty` and `pons` to run only those. Pascal Pons's positions are read from
the folder that ARENA_REFERENCE_DATA names.
"""

import os
import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path

import bitbully

import arena
from arena.engine import memory
from benchmarks import peers
from benchmarks.speed import RANDOM, games
from benchmarks.timing import (
    RACE_COLUMNS,
    Race,
    figure,
    print_head,
    print_row,
    seconds,
    use_one_core,
)

CONNECT4 = arena.Game("connect4")
AGENT = "examples/submission.py"
SETS = {"L2_R2": 1000, "L1_R2": 1000, "L1_R3": 100}
TURNS = 20  # that each solver takes at a set, so that noise falls on all alike

Score = Callable[[str], int]


def _under_kaggle() -> float:
    from kaggle_environments import evaluate

    rewards = evaluate("connectx", [AGENT, AGENT], num_episodes=10)
    assert all(None not in pair for pair in rewards)
    return len(rewards)


def _games() -> None:
    ours, theirs = partial(games, RANDOM, "connect4", 2_000_000), peers.openspiel_random("connect4")
    print_row(Race("random games", "OpenSpiel's C++", 25, ours, theirs).row())
    ours = partial(games, [f"one={AGENT}", f"other={AGENT}"], "connect4", 1000)
    print_row(Race(f"games of {AGENT}", "Kaggle's evaluate", 5, ours, _under_kaggle).row())


def _our_score(moves: str) -> int:
    """As Pons scores it: 22, less the marks that the winner has at the end."""
    solution = arena.solve(CONNECT4.position(moves=moves), detail="plies", time_limit=None)
    marks = (len(moves) + (solution.plies or 0) + 1) // 2
    return {"win": 1, "draw": 0, "loss": -1}[solution.value] * (22 - marks)


def _bitbully(method: str) -> Score:
    search = getattr(bitbully.BitBully(opening_book=None), method)
    return lambda moves: int(search(bitbully.Board([int(column) - 1 for column in moves])))


def _check(score: Score, rows: list[list[str]]) -> None:
    for moves, expected in rows:
        assert score(moves) == int(expected), moves


def _pons() -> None:
    """Each solver keeps its table from one position to the next, which is quickest for both."""
    for name, count in SETS.items():
        path = Path(os.environ["ARENA_REFERENCE_DATA"], "connect4", f"Test_{name}")
        rows = [line.split() for line in path.read_text().splitlines()[:count]]
        memory.spare.clear()
        solvers = {"arena": _our_score} | {m: _bitbully(m) for m in ("mtdf", "null_window")}
        spent = dict.fromkeys(solvers, 0.0)
        for turn in range(TURNS):
            for solver, score in solvers.items():
                spent[solver] += seconds(partial(_check, score, rows[turn::TURNS]))
        ours, best = spent.pop("arena"), min(spent, key=spent.__getitem__)
        rates = figure(count / ours), figure(count / spent[best])
        work, ratio = f"exact scores of {count:,} of {name}", f"**{figure(spent[best] / ours)}**"
        print_row([work, f"bitbully's {best}", *rates, ratio, "1, and aim for 2"])


def _empty() -> None:
    def solve() -> None:
        solution = arena.solve(CONNECT4, detail="plies", time_limit=None)
        assert (solution.value, solution.plies, solution.fastest) == ("win", 41, [38])

    memory.spare.clear()
    print_row(
        ["the empty board, with its length", "", f"{figure(seconds(solve))} s", "", "", "30 s"]
    )


if __name__ == "__main__":
    parts = {"games": _games, "empty": _empty, "pons": _pons}
    use_one_core()
    arena.solve("4x4g")  # to warm up
    print_head(RACE_COLUMNS)
    for name in sys.argv[1:] or parts:
        parts[name]()
