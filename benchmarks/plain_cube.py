"""Check that X wins 4x4x4, with a walk of every reply that takes none of the solver's shortcuts.

It knows no symmetries, zones or threats, and has its own lines and its own board, which is one bit
mask for each side. It only asks `prover` for X's moves, and does not trust them.
"""

import time
from itertools import product
from typing import Any

import numba
import numpy as np
from joblib import Parallel, delayed

import arena
from arena.engine.functions import CHOOSE, load_functions
from arena.kernel.chain import choose, set_up
from arena.kernel.records.state import OK
from arena.players.engines import Engines
from arena.support.progress import Progress
from benchmarks.plain_proof import has_line, jit
from benchmarks.timing import figure, print_head, print_row

JOBS, CELLS, X_ROLE = 2, 64, 0


def _lines() -> Any:
    """Along a line, each coordinate stays, rises or falls."""
    runs = [*([n] * 4 for n in range(4)), [0, 1, 2, 3], [3, 2, 1, 0]]
    lines = {frozenset(np.dot([16, 4, 1], axes).tolist()) for axes in product(runs, repeat=3)}
    masks = [sum(1 << cell for cell in line) for line in lines if len(line) == 4]
    return np.array(masks, np.uint64).view(np.int64)


@jit
def _can_complete(xs: int, os: int, lines: Any) -> bool:
    found = False
    for line in lines:
        lacking = line & ~xs
        found |= (line & os == 0) & (lacking & (lacking - 1) == 0)
    return found


@jit
def _x_wins(s: Any, history: Any, ply: int, xs: int, os: int, lines: Any, won: Any) -> bool:
    """X is to move. `won` gathers the positions that have been walked."""
    if ply == CELLS or has_line(os, lines):
        return False
    if _can_complete(xs, os, lines) or (xs, os) in won:
        return True
    set_up(s, history[:ply])
    choose(s, X_ROLE)
    history[ply] = move = np.int64(s.choice.options[0])
    assert s.status == OK and not (xs | os) >> move & 1
    for reply in range(CELLS):
        if reply != move and not (xs | os) >> reply & 1:
            history[ply + 1] = reply
            if not _x_wins(s, history, ply + 2, xs | 1 << move, os | 1 << reply, lines, won):
                return False
    won[xs, os] = True
    return True


def _walk(reply: int) -> int:
    """After X has taken the corner that is cell 0. Gives the number of positions."""
    load_functions([CHOOSE])
    engine = Engines().open(arena.Game("4x4x4"), [arena.player("prover")])
    history, won = np.array([0, reply, *[0] * CELLS]), numba.typed.Dict()
    won[0, 0] = False  # which gives the table its types
    os = int(np.int64(1) << reply)
    assert _x_wins(engine._workspace.state, history, 2, 1, os, _lines(), won)
    return len(won) - 1


if __name__ == "__main__":
    assert len(_lines()) == 76
    started, positions = time.process_time(), 0
    walks = Parallel(JOBS, prefer="threads", return_as="generator")
    with Progress("Walking", "first replies", CELLS - 1) as progress:
        for done, count in enumerate(walks(map(delayed(_walk), range(1, CELLS))), 1):
            positions += count
            progress.show(done, f"{positions:,} positions")
    print_head(["Board", "X", "Positions", "CPU seconds"])
    print_row(["4x4x4", "always wins", f"{positions:,}", figure(time.process_time() - started)])
