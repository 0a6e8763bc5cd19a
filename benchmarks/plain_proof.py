"""Check the proofs with a second walk, which merges no positions and never stops early.

Without its shortcuts, `verify` would run out of memory on 5x5k4, because it keeps the way to every
position. This walk keeps one bit a position, for two plies, so it can tell only whether O loses.
It shares nothing with `verify` but the player's `choose`.

A ply is a table of bits. The row is the set of marked cells, and the column says which of those
marks are X's. Both are numbered among the bit masks that have as many ones.
"""

import math
import time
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
from benchmarks.exact import SAFE_ON_4X5, SAFE_ON_5X5K4
from benchmarks.timing import figure, print_head, print_row

JOBS = 2
O_ROLE = 1
PLAYERS = [
    ("4x5", "minimax(depth=2)"),
    ("4x5", SAFE_ON_4X5),
    ("5x5k4", "minimax(depth=4)"),
    ("5x5k4", SAFE_ON_5X5K4),
]


def jit(function: Any) -> Any:
    return numba.njit(nogil=True)(function)


@jit
def _set_up(s: Any, marked: int, pattern: int, history: Any) -> int:
    """Put a position on the board, and give the mask of X's cells."""
    xs, x_ply, o_ply = 0, 0, 1
    for cell in range(s.position.size):
        if marked >> cell & 1:
            if pattern & 1:
                history[x_ply], x_ply, xs = cell, x_ply + 2, xs | 1 << cell
            else:
                history[o_ply], o_ply = cell, o_ply + 2
            pattern >>= 1
    set_up(s, history)
    return xs


@jit
def has_line(cells: int, lines: Any) -> bool:
    found = False
    for line in lines:
        found |= cells & line == line
    return found


@jit
def _expand(
    s: Any, ply: int, masks: Any, patterns: Any, tables: Any, now: Any, later: Any, job: int
) -> bool:
    """Mark in `later` whatever follows this job's rows of `now`. Can X complete a line?"""
    ones, number, lines = tables
    history, every_cell, x_moves = np.empty(ply, np.int64), np.arange(s.position.size), 1 - ply % 2
    for row in range(job, len(masks), JOBS):
        marked = masks[row]
        for column in range(8 * now.shape[1]):
            if not now[row, column >> 3] >> (column & 7) & 1:
                continue
            pattern = patterns[column]
            xs, moves = _set_up(s, marked, pattern, history), every_cell
            if not x_moves:
                choose(s, O_ROLE)
                assert s.status == OK and s.choice.count
                moves = s.choice.options[: s.choice.count].astype(np.int64)
            for cell in moves:
                if marked >> cell & 1:
                    continue
                if has_line((xs if x_moves else marked ^ xs) | 1 << cell, lines):
                    if x_moves:
                        return True
                elif ply + 1 < s.position.size:
                    at = ones[marked & (1 << cell) - 1]
                    bit = number[pattern >> at << at + 1 | x_moves << at | pattern & (1 << at) - 1]
                    later[number[marked | 1 << cell], bit >> 3] |= 1 << (bit & 7)
    return False


def walk(spec: str, board: str) -> tuple[str, int]:
    """The verdict on a player as O, and the number of unfinished positions that were met."""
    game = arena.Game(board)
    ones = np.bitwise_count(np.arange(1 << game.size)).astype(np.int64)
    masks = [np.flatnonzero(ones == count) for count in range(game.size + 1)]
    number = np.empty_like(ones)
    for alike in masks:
        number[alike] = np.arange(len(alike))
    tables = ones, number, np.array([sum(1 << int(cell) for cell in line) for line in game.lines])
    load_functions([CHOOSE])
    engines = [Engines().open(game, [arena.player(spec)]) for _ in range(JOBS)]
    now, positions = np.ones((1, 1), np.uint8), 0
    with Progress(board, "plies", game.size) as progress:
        for ply in range(game.size):
            positions += sum(int(np.bitwise_count(rows).sum()) for rows in np.array_split(now, 64))
            progress.show(ply, f"{positions:,} positions")
            # A table for each job, since two threads cannot set bits of one byte.
            shape = JOBS, len(masks[ply + 1]), math.comb(ply + 1, ply // 2 + 1) // 8 + 1
            later = np.zeros(shape, np.uint8)
            common = ply, masks[ply], masks[(ply + 1) // 2], tables, now
            losses = Parallel(JOBS, prefer="threads")(
                delayed(_expand)(engine._workspace.state, *common, later[job], job)
                for job, engine in enumerate(engines)
            )
            if any(losses):
                return "refuted", positions
            now = np.bitwise_or.reduce(later)
    return "proved", positions


if __name__ == "__main__":
    print_head(["Board", "O", "`verify`", "The plain walk", "CPU seconds"])
    for board, spec in PLAYERS:
        result = arena.verify(spec, board, seat="O")
        started = time.process_time()
        verdict, positions = walk(spec, board)
        spent = figure(time.process_time() - started)
        cells = f"{result.verdict}, {result.positions:,}", f"{verdict}, {positions:,}"
        print_row([board, f"`{spec}`", *cells, spent])
        assert verdict == result.verdict
