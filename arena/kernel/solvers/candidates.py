"""Which moves a solver must try, in a position where neither side threatens."""

from arena.kernel.board import count_lines, is_playable, lift, put
from arena.kernel.jit import compiled, inline
from arena.kernel.keys import cell_in, key_of
from arena.kernel.layout import EMPTY, NO_CELL, State
from arena.kernel.solvers.sequences import has_sequence


@inline
def offer_open_cells(s: State) -> None:
    """If a mark never harms its owner, a cell on no open line is never the only good move."""
    s.is_candidate[: s.size] = False
    for line in range(s.line_count):
        if s.lines[line] & 15 == 0 or s.lines[line] >> 4 == 0:
            for i in range(s.k):
                cell = s.line_cells[line, i]
                s.is_candidate[cell] = s.marks[cell] == EMPTY


@inline
def offer_playable_cells(s: State) -> None:
    for cell in range(s.size):
        s.is_candidate[cell] = is_playable(s, cell)


@inline
def drop_mirror_images(s: State) -> None:
    """The keys must be in place."""
    for image in range(1, s.symmetry_count):
        if key_of(s, s.ply, image) == key_of(s, s.ply, 0):
            for cell in range(s.size):
                s.is_candidate[cell] &= cell_in(s, image, cell) >= cell


@inline
def _keep_zone(s: State) -> None:
    for cell in range(s.size):
        s.is_candidate[cell] &= s.in_zone[cell]


@compiled
def drop_losing(s: State, nodes: int) -> None:
    """Drop candidates that leave the opponent a threat sequence, but none that threatens.

    If a pass loses, so does each move outside the sequence's zone. The same goes for the zone of
    the sequence that beats any move, since a pass is no better than that move.
    """
    side = s.ply & 1
    if not has_sequence(s, 1 - side, NO_CELL, nodes):
        return
    _keep_zone(s)
    for cell in range(s.size):
        if s.is_candidate[cell] and not count_lines(s, cell, side, s.k - 2):
            put(s, cell, side)
            if has_sequence(s, 1 - side, NO_CELL, nodes):
                s.in_zone[cell] = False
                _keep_zone(s)
            lift(s, cell, side)
