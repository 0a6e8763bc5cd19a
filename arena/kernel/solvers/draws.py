"""Show, with no search, that one side can never complete a line.

Here a set of that side's open lines is one word, and `pressure` holds the set through each cell.
"""

from arena.kernel.jit import compiled, count_bits, inline, lowest_bit
from arena.kernel.layout import EMPTY, State

MAX_OPEN_LINES = 63


@inline
def _first(s: State, lines: int) -> int:
    return int(s.stack[lowest_bit(lines)])


@inline
def _drop_twins(s: State, lines: int) -> int:
    """Two cells on the very same lines are a pair that costs the defender nothing."""
    waiting = lines
    while waiting:
        cells, twins = s.line_cells[_first(s, waiting)], 0
        for i in range(s.k):
            through = s.pressure[cells[i]] & lines
            for j in range(i):
                twins |= through if s.pressure[cells[j]] & lines == through else 0
        lines &= ~twins
        waiting = lines if twins else waiting & (waiting - 1)
    return lines


@inline
def _weight(s: State, lines: int, side: int) -> int:
    total = 0
    while lines:
        total += 1 << (s.lines[_first(s, lines)] >> 4 * side & 15)
        lines &= lines - 1
    return total


@inline
def _has_low_potential(s: State, lines: int, side: int) -> bool:
    """Erdős and Selfridge: a defender who moves at a potential below 2 ** k can keep it so."""
    potential, strongest = _weight(s, lines, side), 0
    if potential < 1 << s.k and s.ply & 1 == side:
        for cell in s.free[: s.left]:
            strongest = max(strongest, _weight(s, s.pressure[cell] & lines, side))
    return bool(potential + strongest < 1 << s.k)


@inline
def _tightest(s: State, lines: int) -> int:
    """The line with the fewest cells left to pair."""
    tightest, fewest = 0, s.k + 1
    while lines:
        unpaired = 0
        for cell in s.line_cells[_first(s, lines), : s.k]:
            unpaired += s.pressure[cell] != 0
        if unpaired < fewest:
            tightest, fewest = _first(s, lines), unpaired
        lines &= lines - 1
    return tightest


@inline
def _has_pairing(s: State, lines: int) -> bool:
    """If every line holds a pair of cells, the defender answers one of a pair with the other.

    It picks pairs greedily, so it may miss a pairing.
    """
    while lines:
        cells, best, first, second = s.line_cells[_tightest(s, lines)], -(1 << 30), 0, 0
        for i in range(s.k):
            for j in range(i):
                a, b = s.pressure[cells[i]] & lines, s.pressure[cells[j]] & lines
                merit = 3 * count_bits(a & b) - count_bits(a ^ b)
                if a and b and merit > best:
                    best, first, second = merit, cells[i], cells[j]
        if first == second:
            return False
        lines &= ~(s.pressure[first] & s.pressure[second])
        s.pressure[first] = s.pressure[second] = 0
    return True


@compiled
def cannot_win(s: State, side: int) -> bool:
    count = 0
    for line in range(s.line_count):
        s.stack[count] = line
        count += s.lines[line] >> 4 * (1 - side) & 15 == 0
    if count > min(MAX_OPEN_LINES, s.left):
        return False
    s.pressure[: s.size] = 0
    for index in range(count):
        for cell in s.line_cells[s.stack[index], : s.k]:
            s.pressure[cell] |= (s.marks[cell] == EMPTY) << index
    lines = _drop_twins(s, (1 << count) - 1)
    return _has_low_potential(s, lines, side) or _has_pairing(s, lines)
