"""The order in which the selective search tries moves. It tries few, so the order is half its play.

A list has entries of 32 bits, `rank << CELL_BITS | cell`. It is never sorted or changed: the next
move is the highest entry below the last, which vector instructions find quickly.
"""

from typing import Any

import numpy as np

from arena.kernel.compiling.jit import inline
from arena.kernel.patterns import board_of
from arena.kernel.position import at
from arena.kernel.records.patterns import PATTERNS, PLAYABLE, Patterns

CELL_BITS = 9
NO_ENTRY, ABOVE_ALL = 0, 2**31 - 1


def _ranks(by_kind: list[int], divisor: int, most: int) -> Any:
    """By pattern, how much it draws a mark to its cell. Two directions that cross add a bonus."""
    best, second, third = np.array(by_kind)[np.array(PATTERNS).T]
    rank = best + second + third // 2 + np.minimum(best * second // divisor, most)
    return (rank << CELL_BITS).astype(np.int32)


# By the mover's pattern, and by the opponent's. They were tuned with the search's own figures.
_TO_TAKE = _ranks([0, 18, 36, 54, 58, 220, 410, 250, 1200, 3000], 37, 1800)
_TO_DENY = _ranks([0, 5, 10, 15, 25, 84, 180, 200, 720, 3000], 66, 880)


@inline
def entry_for(pat: Patterns, cell: int) -> int:
    """Of two cells with the same patterns, the more central comes first."""
    side, centrality = pat.ply & 1, board_of(pat).centrality[at(cell)]
    own, other = pat.patterns[at(side), at(cell)], pat.patterns[at(1 - side), at(cell)]
    return _TO_TAKE[own] + _TO_DENY[other] + (centrality << CELL_BITS | cell)  # type: ignore[no-any-return]


@inline
def cell_in_entry(entry: int) -> int:
    return entry & (1 << CELL_BITS) - 1


@inline
def rank_cells(pat: Patterns, stack: Any, start: int, end: int) -> None:
    """Make a list of cells into a list of entries."""
    for i in range(start, end):
        stack[at(i)] = entry_for(pat, stack[at(i)])


@inline
def rank_every_move(pat: Patterns, stack: Any, start: int) -> int:
    """List them, and give the end of the list."""
    size = board_of(pat).size
    for cell in range(size):
        stack[at(start + cell)] = entry_for(pat, cell) * (pat.states[at(cell)] == PLAYABLE)
    return start + size  # type: ignore[no-any-return]


@inline
def next_entry(stack: Any, start: int, end: int, last: int) -> int:
    """The highest entry below `last`, or NO_ENTRY."""
    best, limit, none = np.int32(NO_ENTRY), np.int32(last), np.int32(NO_ENTRY)
    for i in range(end - start):
        entry = stack[at(start + i)]
        best = max(best, entry if entry < limit else none)
    return int(best)
