"""Which moves a solver must try, in a position where neither side threatens."""

from arena.game.rules import NO_CELL
from arena.kernel.compiling.jit import compiled, inline
from arena.kernel.keys import cell_in, key_of
from arena.kernel.lines import count_lines, is_live
from arena.kernel.position import is_playable, lift, put, to_move
from arena.kernel.records.position import EMPTY
from arena.kernel.records.state import State
from arena.kernel.solvers.sequences import has_sequence


@inline
def offer_open_cells(s: State) -> None:
    """If a mark never harms its owner, a cell on no open line is never the only good move."""
    pos, is_candidate = s.position, s.solver.is_candidate
    for cell in range(pos.size):
        is_candidate[cell] = False
    for line in range(pos.line_count):
        if is_live(pos, line):
            for i in range(pos.k):
                cell = pos.line_cells[line, i]
                is_candidate[cell] = pos.marks[cell] == EMPTY


@inline
def offer_playable_cells(s: State) -> None:
    for cell in range(s.position.size):
        s.solver.is_candidate[cell] = is_playable(s.position, cell)


@compiled
def drop_mirror_images(s: State) -> None:
    """Of the candidates that a symmetry makes alike, keep the lowest. The keys must be in place."""
    ply = s.position.ply
    for image in range(1, s.keys.symmetry_count):
        if key_of(s.keys, ply, image) == key_of(s.keys, ply, 0):
            for cell in range(s.position.size):
                s.solver.is_candidate[cell] &= cell_in(s, image, cell) >= cell


@inline
def _keep_zone(s: State) -> None:
    for cell in range(s.position.size):
        s.solver.is_candidate[cell] &= s.sequences.in_zone[cell]


@compiled
def drop_losing(s: State, nodes: int) -> None:
    """Drop candidates that leave the opponent a threat sequence, but none that threatens.

    If a pass loses, so does each move outside the sequence's zone. The same goes for the zone of
    the sequence that beats any move, since a pass is no better than that move.
    """
    pos, side = s.position, to_move(s.position)
    if not has_sequence(s, 1 - side, NO_CELL, nodes):
        return
    _keep_zone(s)
    for cell in range(pos.size):
        if s.solver.is_candidate[cell] and not count_lines(pos, cell, side, pos.k - 2):
            put(pos, cell, side)
            if has_sequence(s, 1 - side, NO_CELL, nodes):
                s.sequences.in_zone[cell] = False
                _keep_zone(s)
            lift(pos, cell, side)
