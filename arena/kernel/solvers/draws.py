"""Show, with no search, that one side can never complete a line.

Here a set of that side's open lines is one word. The stack says which line each bit stands for,
and `lines_through` holds the set through each empty cell.
"""

from arena.kernel.compiling.intrinsics import count_bits, lowest_bit
from arena.kernel.compiling.jit import compiled, inline
from arena.kernel.position import marks_on, to_move
from arena.kernel.records.position import EMPTY
from arena.kernel.records.state import State

MAX_OPEN_LINES = 63


@inline
def _first(s: State, lines: int) -> int:
    """The number of the first line of a set."""
    bit: int = lowest_bit(lines)
    return s.stack[bit]


@inline
def _without_first(lines: int) -> int:
    return lines & (lines - 1)


@inline
def _drop_twins(s: State, lines: int) -> int:
    """Two cells on the very same lines are a pair that costs the defender nothing."""
    pos, lines_through, waiting = s.position, s.solver.lines_through, lines
    while waiting:
        cells, twins = pos.line_cells[_first(s, waiting)], 0
        for i in range(pos.k):
            through = lines_through[cells[i]] & lines
            for j in range(i):
                twins |= through if lines_through[cells[j]] & lines == through else 0
        lines &= ~twins
        waiting = lines if twins else _without_first(waiting)
    return lines


@inline
def _weight(s: State, lines: int, side: int) -> int:
    total = 0
    while lines:
        total += 1 << marks_on(s.position, _first(s, lines), side)
        lines = _without_first(lines)
    return total


@inline
def _has_low_potential(s: State, lines: int, side: int) -> bool:
    """Erdős and Selfridge: a defender who moves at a potential below 2 ** k can keep it so."""
    pos, potential, strongest = s.position, _weight(s, lines, side), 0
    if potential < 1 << pos.k and to_move(pos) == side:
        for cell in pos.moves[: pos.move_count]:
            strongest = max(strongest, _weight(s, s.solver.lines_through[cell] & lines, side))
    return potential + strongest < 1 << pos.k


@inline
def _tightest(s: State, lines: int) -> int:
    """The line with the fewest cells left to pair."""
    pos = s.position
    tightest, fewest = 0, pos.k + 1
    while lines:
        unpaired = 0
        for cell in pos.line_cells[_first(s, lines), : pos.k]:
            unpaired += s.solver.lines_through[cell] != 0
        if unpaired < fewest:
            tightest, fewest = _first(s, lines), unpaired
        lines = _without_first(lines)
    return tightest


@inline
def _has_pairing(s: State, lines: int) -> bool:
    """If every line holds a pair of cells, the defender answers one of a pair with the other.

    It picks pairs greedily, so it may miss a pairing. A good pair covers many lines, and is wasted
    on few.
    """
    pos, lines_through = s.position, s.solver.lines_through
    while lines:
        cells, best, first, second = pos.line_cells[_tightest(s, lines)], -(1 << 30), 0, 0
        for i in range(pos.k):
            for j in range(i):
                a, b = lines_through[cells[i]] & lines, lines_through[cells[j]] & lines
                merit = 3 * count_bits(a & b) - count_bits(a ^ b)
                if a and b and merit > best:
                    best, first, second = merit, cells[i], cells[j]
        if first == second:
            return False
        lines &= ~(lines_through[first] & lines_through[second])
        lines_through[first] = lines_through[second] = 0
    return True


@compiled
def cannot_win(s: State, side: int) -> bool:
    """Only where a mark never harms its owner. False says nothing."""
    pos, lines_through, count = s.position, s.solver.lines_through, 0
    for line in range(pos.line_count):
        s.stack[count] = line
        count += marks_on(pos, line, 1 - side) == 0
    if count > min(MAX_OPEN_LINES, pos.left):
        return False
    for cell in range(pos.size):
        lines_through[cell] = 0
    for bit in range(count):
        for cell in pos.line_cells[s.stack[bit], : pos.k]:
            lines_through[cell] |= 1 << bit if pos.marks[cell] == EMPTY else 0
    lines = _drop_twins(s, (1 << count) - 1)
    return _has_low_potential(s, lines, side) or _has_pairing(s, lines)
