"""Lists of moves, in the order in which a search is to try them.

An entry is one number, `rank << CELL_BITS | cell`, so the highest entry has the highest rank. The
lists of all the positions on a search's path lie one after another on the state's `stack`.
"""

from arena.kernel.compiling.jit import inline
from arena.kernel.records.base import Ints
from arena.kernel.records.evaluation import GAIN_SHIFT

CELL_BITS = GAIN_SHIFT  # so the shifts cancel when a gain is made into an entry


@inline
def ranked(rank: int, cell: int) -> int:
    return rank << CELL_BITS | cell


@inline
def rank_of(entry: int) -> int:
    return entry >> CELL_BITS


@inline
def cell_of(entry: int) -> int:
    return entry & (1 << CELL_BITS) - 1


@inline
def pop_best(stack: Ints, start: int, end: int) -> int:
    """The highest entry of stack[start:end]. The rest are then in stack[start + 1 : end]."""
    best = stack[start]
    for i in range(start + 1, end):
        entry = stack[i]
        stack[i], best = min(entry, best), max(entry, best)
    return best
