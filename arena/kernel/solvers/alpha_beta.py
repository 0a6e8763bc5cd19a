"""The exact value of a position.

A value is for the side to move: 0 for a draw, 1 + the cells left empty for a win, and minus that
for a loss. Every question is "is the value at least this target?", which is to ask whether one
side, the attacker, can force a line within so many plies. Where the bitboard solver suits the
board, the questions go to it instead.
"""

from arena.kernel.board import is_playable, make, pop_best, unmake
from arena.kernel.chain import halted
from arena.kernel.jit import array_at, by_address, call, compiled, inline
from arena.kernel.keys import add_history, add_mark, canonical
from arena.kernel.layout import BITBOARDS, EMPTY, OK, SOLVED, TOO_HARD, WIN, State, Step

# Wins this short are sought before the long search, which could wander past them on a big board.
SHORT_PLIES = 7
NO_THREAT, TWO_THREATS = -1, -2
DEFENCE_BITS = 24
CELL_BITS = 10


@inline
def _gap(s: State, line: int) -> int:
    """The only empty cell of a line."""
    gap = 0
    for i in range(s.k):
        gap += s.line_cells[line, i] * (s.marks[s.line_cells[line, i]] == EMPTY)
    return gap


@inline
def _survey(s: State, plies: int, attacking: bool) -> tuple[bool, int, int]:
    """Weigh the lines that can still be finished in time, at 2 ** marks each.

    Gives: whether the mover can win now; the move that the opponent threatens; and the weight of
    the attacker's lines. `pressure` gets each cell's share, the attacker's in the high bits.
    """
    for i in range(s.move_count):
        s.pressure[s.free[i]] = 0
    k, shift = s.k, 4 * (s.ply & 1)
    threat, potential = NO_THREAT, 0
    for line in range(s.line_count):
        own, other = s.lines[line] >> shift & 15, s.lines[line] >> (4 - shift) & 15
        mine = 1 << own if other == 0 and k - own <= (plies + 1) // 2 else 0
        theirs = 1 << other if own == 0 and k - other <= plies // 2 else 0
        if not mine | theirs:
            continue
        if (mine and own == k - 1) or (theirs and other == k - 1):
            gap = _gap(s, line)
            if is_playable(s, gap) and mine:
                return True, threat, potential
            if is_playable(s, gap) and gap != threat:
                threat = gap if threat == NO_THREAT else TWO_THREATS
        attack, defence = (mine, theirs) if attacking else (theirs, mine)
        potential += attack
        for i in range(k):
            s.pressure[s.line_cells[line, i]] += attack << DEFENCE_BITS | defence
    return False, threat, potential


@compiled
def _reaches(s: State, target: int, top: int) -> bool:
    """Is the value at least `target`? The keys must be in place up to the last move."""
    s.nodes += 1
    s.budget -= s.line_count
    if s.budget < 0:
        s.status = TOO_HARD
    if halted(s):
        return False
    attacking = target > 0
    plies = s.left + (1 - target if attacking else target)
    wins, threat, potential = _survey(s, plies, attacking)
    if wins or threat == TWO_THREATS:
        return wins

    # If a mark never harms its owner, a cell on no live line is never better than one that is.
    end, strongest = top, 0
    for cell in s.free[: s.move_count]:
        attack, defence = s.pressure[cell] >> DEFENCE_BITS, s.pressure[cell] % (1 << DEFENCE_BITS)
        if (attack + defence or not s.marks_never_harm) and (threat == NO_THREAT or cell == threat):
            s.stack[end] = (2 * attack + defence) << CELL_BITS | cell
            end += 1
            strongest = max(strongest, attack)
    # Erdős and Selfridge: a defender who moves at a potential below 2 ** k can keep it so.
    if potential + (strongest if attacking else 0) < (1 << s.k if s.marks_never_harm else 1):
        return not attacking

    if s.ply:
        add_mark(s, s.ply - 1, s.history[s.ply - 1])
    key, code = canonical(s, s.ply, s.symmetry_count)
    known = array_at(s.solved, s.solved_count, SOLVED)[key & (s.solved_count - 1)]
    low, high = -s.size, s.size
    if known.hash == key and known.code == code:
        low, high = known.low, known.high
        if not low < target <= high:
            return bool(low >= target)

    reached = False
    for start in range(top, end):
        make(s, pop_best(s, start, end) % (1 << CELL_BITS))
        reached = not _reaches(s, 1 - target, end)
        unmake(s)
        if s.status != OK:
            return False
        if reached:
            break
    known.hash, known.code = key, code
    known.low, known.high = (target, high) if reached else (low, target - 1)
    return reached


@inline
def _by_bitboards(s: State, low: int, high: int) -> int:
    """The value, or the nearest number to it from `low` to `high`."""
    boards = array_at(s.bitboards, 1, BITBOARDS)[0]
    boards.low, boards.high = low, high
    call(s.bitboard_solver, s, boards)
    return int(boards.value)


@compiled
def at_least(s: State, target: int) -> bool:
    if s.bitboards:
        return _by_bitboards(s, target - 1, target) == target
    add_history(s)
    return _reaches(s, target, 0)


@inline
def _decided_in(s: State, plies: int) -> int:
    """The value, if the game is won within `plies` plies by the side that makes the last."""
    target = s.left - plies + 1
    if plies & 1:
        return target if at_least(s, target) else 0
    return 0 if at_least(s, 1 - target) else -target


@compiled
def value(s: State, exact: bool) -> int:
    """The position's value. Unless it must be `exact`, only its sign is right."""
    if s.bitboards:
        most = s.size if exact else 1
        return _by_bitboards(s, -most, most)
    for plies in range(1, s.left + 1):
        if plies == SHORT_PLIES + 1:
            sign = 1 if at_least(s, 1) else 0 if at_least(s, 0) else -1
            if sign == 0 or not exact:
                return sign
        found = _decided_in(s, plies)
        if found or s.status != OK:
            return found
    return 0


@compiled
def value_with_sign(s: State, sign: int) -> int:
    """The value of a position that is known to be won, or to be lost."""
    for plies in range(1 if sign > 0 else 2, s.left + 1, 2):
        found = _decided_in(s, plies)
        if found or s.status != OK:
            return found
    return 0


@inline
def _move_reaches(s: State, cell: int, target: int) -> bool:
    """Is the value of a move at least `target`?"""
    reached = s.left + 1 >= target if make(s, cell) else not at_least(s, 1 - target)
    unmake(s)
    return bool(reached)


@inline
def _move_value(s: State, cell: int) -> int:
    found = s.left + 1 if make(s, cell) else -value(s, True)
    unmake(s)
    return int(found)


@by_address
def perfect(s: State, step: Step) -> None:
    """Value the options on the scale of minimax. Those below the best may get just a bound."""
    s.budget = step.budget
    best, found = value(s, True), False
    for cell in s.options[: s.option_count]:
        s.values[cell] = _move_reaches(s, cell, best)
        found |= s.values[cell] == 1
    if s.exact or not found:  # an earlier step may have dropped every perfect move
        for cell in s.options[: s.option_count]:
            worth = _move_value(s, cell)
            s.values[cell] = worth + (WIN - 1) * ((worth > 0) - (worth < 0))
