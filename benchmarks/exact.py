"""Searches, solving, proofs and the book, warm. All but the first run on one core."""

import tempfile
from functools import partial
from pathlib import Path

import arena
from arena.engine import memory
from benchmarks.timing import command, figure, print_head, print_row, seconds, use_one_core

SAFE_ON_4X5 = "minimax(depth=2, utility=lines(mine=[1, 10, 31], theirs=[10, 18, 47]))"
SAFE_ON_5X5K4 = "minimax(depth=4, utility=lines(mine=[22, 62, 15396], theirs=[32, 141, 343]))"


def _prove(spec: str, board: str, jobs: int = 1) -> None:
    assert arena.verify(spec, board, seat="O", jobs=jobs).verdict == "proved"


def _nodes_with_a_book() -> str:
    with tempfile.TemporaryDirectory() as folder:
        players, book = ["minimax(depth=6)", "medium"], Path(folder, "book.db")
        first, second = (arena.run(players, "4x4x4", games=10, jobs=1, book=book) for _ in "12")
    assert first["moves"].equals(second["moves"])
    nodes = [int((games["x_nodes"] + games["o_nodes"]).sum()) for games in (first, second)]
    return f"{nodes[0]:,} nodes, then {nodes[1]:,}, and the same games"


if __name__ == "__main__":
    print_head(["Work", "Measured", "Target"])
    # A child's peak memory starts from this process's, so it goes first.
    _, gigabytes = command("-m", "arena", "verify", SAFE_ON_5X5K4, "-b", "5x5k4", "--seat", "O")
    _prove("minimax(depth=2)", "3x3")
    spent = figure(seconds(lambda: _prove(SAFE_ON_5X5K4, "5x5k4", jobs=2)))
    measured = f"{spent} s, {figure(1024 * gigabytes)} MB"
    print_row(["the depth-4 proof on 5x5k4, on two cores", measured, "5 s, 500 MB"])
    use_one_core()
    cube, player = arena.Game("3x3x3").position(), arena.player("minimax")
    slowest = max(seconds(partial(player.choices, cube.play(cell))) for cell in cube.moves)
    print_row(
        [
            "O's first reply on 3x3x3 at full depth, the slowest of 27",
            f"{figure(1000 * slowest)} ms",
            "50 ms",
        ]
    )
    memory.spare.clear()  # so that the solver starts from nothing
    print_row(
        ["solving 5x5k4, every move", f"{figure(seconds(lambda: arena.solve('5x5k4')))} s", "1 s"]
    )
    print_row(
        [
            "the depth-2 proof on 4x5",
            f"{figure(seconds(lambda: _prove(SAFE_ON_4X5, '4x5')))} s",
            "3 s",
        ]
    )
    print_row(["depth 6 on 4x4x4, run twice with a book", _nodes_with_a_book(), "a tenth"])
