"""A position with gravity as two words, and what its lines and columns say.

A column's cells are neighbouring bits, the lowest first. So a line is k bits at even steps, and
the lines of one direction are that step and a word of their first bits. Each lane has a direction.
"""

from typing import Any

from arena.kernel.compiling.jit import inline
from arena.kernel.compiling.lanes import in_each, load, union
from arena.kernel.records.base import Word
from arena.kernel.records.solvers import Bitboards

NOTHING = Word(0)
# k, and how many groups of lanes the directions fill. Given constants, the loops are unrolled.
Sizes = tuple[int, int]


@inline
def playable(b: Bitboards, taken: Word) -> Any:
    return (taken << 1 | b.floor) & b.cells & ~taken


@inline
def under(b: Bitboards, cells: Word) -> Any:
    return (cells & ~b.floor) >> 1


@inline
def _up_to_lowest(cells: Any, floor: Any, ceiling: Any) -> Any:
    """A borrow runs up each column, and stops at the lowest of `cells`, or else at the ceiling."""
    return (cells | ceiling) ^ (cells | ceiling) - floor


@inline
def up_to_lowest(b: Bitboards, cells: Word) -> Any:
    return _up_to_lowest(cells, b.floor, b.ceiling)


@inline
def safe_moves(b: Bitboards, moves: Word, threats: Word) -> Any:
    """Those after which the owner of `threats` cannot win at once."""
    blocks = moves & threats
    if blocks:
        moves = NOTHING if blocks & blocks - Word(1) else blocks
    return moves & ~under(b, threats)


@inline
def _whole(firsts: Any, step: Any, k: int, cells: Word) -> Any:
    """The lines that lie wholly within `cells`."""
    shifted = in_each(cells)
    for _ in range(k):
        firsts, shifted = firsts & shifted, shifted >> step
    return firsts


@inline
def _cells_of(firsts: Any, step: Any, k: int) -> Any:
    cells = firsts
    for _ in range(k - 1):
        cells = cells << step | firsts
    return cells


@inline
def on_lines_within(b: Bitboards, sizes: Sizes, cells: Word) -> Any:
    k, groups = sizes
    found = in_each(NOTHING)
    for group in range(groups):
        step = load(b.steps[group])
        found = found | _cells_of(_whole(load(b.firsts[group]), step, k, cells), step, k)
    return union(found)


@inline
def threats_of(b: Bitboards, sizes: Sizes, marks: Word, empty: Word) -> Any:
    """The empty cells that would complete a line, whether they are playable yet or not."""
    k, groups = sizes
    found = in_each(NOTHING)
    for group in range(groups):
        step, shifted = load(b.steps[group]), in_each(marks)
        no_gap = one_gap = load(b.firsts[group])  # lines with at most so many, so far
        for _ in range(k):
            one_gap, no_gap = one_gap & shifted | no_gap, no_gap & shifted
            shifted = shifted >> step
        found = found | _cells_of(one_gap, step, k)
    return union(found) & empty


@inline
def near_threats(b: Bitboards, sizes: Sizes, marks: Word, empty: Word) -> Any:
    """The empty cells of the open lines that lack two marks at most."""
    k, groups = sizes
    found = in_each(NOTHING)
    for group in range(groups):
        step, shifted = load(b.steps[group]), in_each(marks)
        no_gap = one_gap = two_gaps = _whole(load(b.firsts[group]), step, k, marks | empty)
        for _ in range(k):
            two_gaps = two_gaps & shifted | one_gap
            one_gap, no_gap = one_gap & shifted | no_gap, no_gap & shifted
            shifted = shifted >> step
        found = found | _cells_of(two_gaps, step, k)
    return union(found) & empty


@inline
def follow_up(
    b: Bitboards, sizes: Sizes, leader: Word, follower: Word, moves: Word, threats: Word
) -> int:
    """The sign of the least that a side gets by always playing on top of the other's move.

    The leader is to move, and an even number of cells are empty. The follower then gets every
    second cell from the ceiling down, but for those that are playable now. A column ends at the
    first of its `threats` that it gets. A line of the leader's straight above one of its own
    comes too late.
    """
    claimed = follower | b.alternate & ~leader & ~moves
    conceded = ~claimed & (leader | up_to_lowest(b, threats & claimed))
    k, groups = sizes
    wins = losses = in_each(NOTHING)
    for group in range(groups):
        step, firsts = load(b.steps[group]), load(b.firsts[group])
        own = _whole(firsts, step, k, claimed)
        in_time = _up_to_lowest(own, in_each(b.floor), in_each(b.ceiling))
        wins, losses = wins | own, losses | _whole(firsts, step, k, conceded) & in_time
    return -1 if union(losses) else 1 if union(wins) else 0
