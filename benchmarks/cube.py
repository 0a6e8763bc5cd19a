"""4x4x4 and other hard boards, warm.

Name some of `games`, `proof`, `players` and `solver` to run only those. Patashnik's moves are read
from the folder that ARENA_REFERENCE_DATA names.
"""

import json
import os
import random
import sys
import time
import tomllib
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path
from statistics import fmean

import arena
from arena.engine.plan import UNLIMITED
from arena.errors import Stopped
from arena.game.position import Position, replay
from arena.solving.oracle import Oracle
from benchmarks.timing import figure, print_head, print_row, seconds, use_one_core

CUBE = arena.Game("4x4x4")
WINNER = "prover + minimax(depth=2)"
THREATENER = "win + block + threats + block_threats + minimax(depth=4)"
USUAL = ["medium", "minimax(depth=2)", "minimax(depth=4)", "mcts", THREATENER]
SAMPLE = 300


def _games() -> None:
    """The winner's own games as O are not wanted, and would be slow."""
    opponents = ["random", "minimax(depth=6)", *USUAL]
    players = [f"winner=seats(x={WINNER}, o=random)", *opponents]
    run = partial(arena.run, players, CUBE, games=143, gauntlet="winner")
    started, games = time.perf_counter(), run(jobs=2).query("x == 'winner'")
    spent = figure(time.perf_counter() - started)
    assert games.moves.equals(run(jobs=1).query("x == 'winner'").moves)
    won = f"{(games.winner == 'X').sum():,} of {len(games):,} in {spent} s, alike on 1 and 2 jobs"
    print_row([f"games that `{WINNER}` wins as X", won, "all"])


def _proof() -> None:
    started, result = time.perf_counter(), arena.verify("prover", CUBE, goal="win")
    walked = f"{result.positions:,} positions, {figure(time.perf_counter() - started)} s"
    print_row(
        ["`arena verify prover -b 4x4x4 --goal win`", f"{result.verdict}, {walked}", "proved"]
    )


def _players() -> None:
    config = tomllib.loads(Path("configs/cube.toml").read_text())
    games = arena.run(config.pop("players"), config.pop("boards"), **config)
    table = arena.standings(games).merge(arena.ratings(games)).sort_values("elo", ascending=False)
    for row in table.to_dict("records"):
        rating = "{elo:+.0f} Elo ({low:+.0f} to {high:+.0f})".format_map(row)
        pace = f"{figure(1000 * row['seconds_per_move'])} ms a move"
        print_row([f"`{row['player']}`", rating, pace])


def _is_answered(time_limit: float, ask: Callable[[Oracle], object]) -> bool:
    """By a solver that knows nothing yet."""
    with suppress(Stopped):
        started, answer = time.perf_counter(), Oracle(CUBE, UNLIMITED).consult(ask, time_limit)
        return answer is not None and time.perf_counter() - started <= time_limit
    return False


def _is_settled(time_limit: float, position: Position) -> bool:
    return _is_answered(time_limit, lambda oracle: oracle.value(position))


def _is_explained(opening: int, moves: list[int]) -> bool:
    start = replay(CUBE.position(), moves)[opening]
    return _is_answered(1, lambda oracle: oracle.why_lost(start, moves[opening:], len(moves) % 2))


def _decisive_games(opening: int) -> list[list[int]]:
    table = arena.run(USUAL, CUBE, games=20, openings=opening).query("reason == 'line'")
    return [list(map(int, moves.split())) for moves in table.moves]


def _solve(board: str, value: str) -> None:
    solution = arena.solve(board, detail="value")
    assert (solution.value, solution.source) == (value, None)


def _check_patashnik(path: Path, oracle: Oracle) -> None:
    for row in map(json.loads, path.read_text().splitlines()):
        assert oracle.move_reaches(CUBE.position(row["position"]), row["move"], 1)


def _solver() -> None:
    games, rng = {opening: _decisive_games(opening) for opening in (0, 2)}, random.Random(0)
    use_one_core()
    for board, value, target in (("4x4x4", "win", 5), ("4x9k4", "win", 2), ("7x7k5", "draw", 5)):
        spent = seconds(partial(_solve, board, value))
        print_row([f"the value of the empty {board}", f"{figure(spent)} s", f"{target} s"])
    if folder := os.environ.get("ARENA_REFERENCE_DATA"):
        check = partial(_check_patashnik, Path(folder, "patashnik.jsonl"))
        spent = seconds(partial(Oracle(CUBE, UNLIMITED).consult, check))
        print_row(["Patashnik's 2,929 moves", f"{figure(spent)} s", "20 s"])
    positions = [p for moves in games[2] for p in replay(CUBE.position(), moves)[:-1][8:31]]
    positions = rng.sample(positions, SAMPLE)
    for limit, goal in ((0.1, "85%"), (1, "93%")):
        share = fmean(_is_settled(limit, position) for position in positions)
        print_row([f"positions at plies 8 to 30 settled in {limit:g} s", f"{share:.1%}", goal])
    for opening, decisive in games.items():
        share = fmean(_is_explained(opening, moves) for moves in rng.sample(decisive, SAMPLE))
        work = f"the losing move, or a loss from the start, in 1 s, after {opening} random plies"
        print_row([work, f"{share:.1%}", "55%"])


if __name__ == "__main__":
    parts = {"games": _games, "proof": _proof, "players": _players, "solver": _solver}
    arena.solve("6x6k4", detail="value")  # to warm up
    print_head(["Work", "Measured", "Target"])
    for name in sys.argv[1:] or parts:
        parts[name]()
