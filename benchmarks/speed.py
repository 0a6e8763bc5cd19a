"""arena against its peers on one core, through the public functions, with every move recorded."""

import sys
import tempfile
from collections.abc import Iterator
from functools import partial
from typing import Any

import arena
from arena.engine import memory
from benchmarks import peers, plug_ins
from benchmarks.timing import RACE_COLUMNS, Race, print_head, print_row, use_one_core

RANDOM = ["random", "random"]


def games(players: list[Any], board: str, count: int, jobs: int = 1) -> float:
    return len(arena.run(players, board, games=count // 2, jobs=jobs))


def _simulations() -> float:
    played = arena.run(["mcts", "random"], "4x4x4", games=50, jobs=1)
    return float(played["x_nodes"].sum() + played["o_nodes"].sum())


def _stored() -> float:
    with tempfile.TemporaryDirectory() as folder:
        return len(arena.run(RANDOM, "3x3", games=2_500_000, jobs=1, out=folder))


def _solved() -> float:
    memory.spare.clear()  # so that the solver starts from nothing
    return arena.solve("4x4").complete


def _races() -> Iterator[Race]:
    yield Race(
        "random games, 3x3", "pgx", 2, partial(games, RANDOM, "3x3", 4_000_000), peers.pgx_random()
    )
    for board, target, count in (("4x4x4", 60, 1_000_000), ("15x15k5", 20, 200_000)):
        ours, theirs = partial(games, RANDOM, board, count), peers.openspiel_random(board)
        yield Race(f"random games, {board}", "OpenSpiel's C++", target, ours, theirs)
    yield Race(
        "games of depth 4 against random, 4x4",
        "easyAI with its table",
        150,
        partial(games, ["minimax(depth=4)", "random"], "4x4", 10_000),
        peers.easyai_depth_4(),
    )
    yield Race(
        "MCTS simulations, 4x4x4",
        "OpenSpiel's C++",
        40,
        _simulations,
        peers.openspiel_mcts("4x4x4"),
    )
    yield Race(
        "games with a user's board utility, depth 4, 4x4",
        "easyAI with the same function",
        40,
        partial(games, ["minimax(depth=4, utility=squared_counts)", "random"], "4x4", 30_000),
        peers.easyai_depth_4(plug_ins.squared_counts),
        rounds=3,
    )
    for reads, bot, loop in (
        ("cells", plug_ins.python_bot, peers.openspiel_loop(plug_ins.centre_first)),
        ("moves", plug_ins.idle_bot, peers.openspiel_moves_loop(plug_ins.anywhere)),
    ):
        yield Race(
            f"games of a Python strategy that reads `pos.{reads}`, 3x3",
            "the same function in an OpenSpiel loop",
            1,
            partial(games, [bot] * 2, "3x3", 300_000),
            loop,
        )
    yield Race(
        "games stored to disk and read back, 3x3",
        "OpenSpiel's `evaluate_bots`",
        4,
        _stored,
        peers.openspiel_evaluate_bots(),
        rounds=5,
    )
    yield Race("solving 4x4", "easyAI with its table", 150, _solved, peers.easyai_solve("4x4"), 3)


if __name__ == "__main__":
    use_one_core()
    print_head(RACE_COLUMNS)
    for race in _races():
        if all(word in race.name for word in sys.argv[1:]):
            print_row(race.row())
