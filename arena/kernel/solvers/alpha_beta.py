"""The exact value of a position.

A value is for the side to move: 0 for a draw, 1 + the cells left empty for a win, and minus that
for a loss. Every question is "is the value at least this target?", which is to ask whether one
side, the attacker, can force a line within so many plies. Where the bitboard solver suits the
board, the questions go to it instead.
"""

from arena.game.rules import NO_CELL
from arena.kernel.clock import is_halted
from arena.kernel.compiling.intrinsics import array_at, call, record_at
from arena.kernel.compiling.jit import compiled, inline
from arena.kernel.keys import canonical, compute_keys, update_keys
from arena.kernel.move_lists import cell_of, pop_best, ranked
from arena.kernel.position import is_playable, make, marks_on, to_move, unmake
from arena.kernel.records.evaluation import WIN
from arena.kernel.records.position import EMPTY, TWO_CELLS, Position
from arena.kernel.records.solvers import Bitboards, Solved
from arena.kernel.records.state import OK, TOO_HARD, State
from arena.kernel.records.steps import Step

# Wins this short are sought before the long search, which could wander past them on a big board.
SHORT_PLIES = 7
# A cell's weight is that of the attacker's lines << DEFENCE_BITS | that of the defender's.
DEFENCE_BITS = 24


@inline
def _gap(pos: Position, line: int) -> int:
    """The only empty cell of a line."""
    gap = 0
    for i in range(pos.k):
        cell = pos.line_cells[line, i]
        gap += cell if pos.marks[cell] == EMPTY else 0
    return gap


@inline
def _survey(s: State, plies: int, is_attacking: bool) -> tuple[bool, int, int]:
    """Weigh the lines that can still be finished in so many plies, at 2 ** marks each.

    Gives: whether the mover can win now; the cell that the opponent threatens, or NO_CELL or
    TWO_CELLS; and the weight of the attacker's lines. Each move's share is left in `weights`.
    """
    pos, weights = s.position, s.solver.weights
    for i in range(pos.move_count):
        weights[pos.moves[i]] = 0
    k, side = pos.k, to_move(pos)
    threat, potential = NO_CELL, 0
    for line in range(pos.line_count):
        own, other = marks_on(pos, line, side), marks_on(pos, line, 1 - side)
        mine = 1 << own if other == 0 and k - own <= (plies + 1) // 2 else 0
        theirs = 1 << other if own == 0 and k - other <= plies // 2 else 0
        if not mine | theirs:
            continue
        if (mine and own == k - 1) or (theirs and other == k - 1):
            gap = _gap(pos, line)
            if is_playable(pos, gap) and mine:
                return True, threat, potential
            if is_playable(pos, gap) and gap != threat:
                threat = gap if threat == NO_CELL else TWO_CELLS
        attack, defence = (mine, theirs) if is_attacking else (theirs, mine)
        potential += attack
        for i in range(k):
            weights[pos.line_cells[line, i]] += attack << DEFENCE_BITS | defence
    return False, threat, potential


@compiled
def _reaches(s: State, target: int, top: int) -> bool:
    """Is the value at least `target`? The keys must be in place up to the last move."""
    pos, solver = s.position, s.solver
    s.nodes += 1
    solver.budget -= pos.line_count
    if solver.budget < 0:
        s.status = TOO_HARD
    if is_halted(s):
        return False

    # Step 1. A line to complete, or two threats against the mover, decide it.
    is_attacking = target > 0
    plies = pos.left + (1 - target if is_attacking else target)
    wins, threat, potential = _survey(s, plies, is_attacking)
    if wins or threat == TWO_CELLS:
        return wins

    # Step 2. List the moves. If a mark never harms its owner, a cell on no line that counts is
    # never better than one that is on such a line.
    end, strongest = top, 0
    for cell in pos.moves[: pos.move_count]:
        weight = solver.weights[cell]
        attack, defence = weight >> DEFENCE_BITS, weight & (1 << DEFENCE_BITS) - 1
        is_useful = attack + defence > 0 or not pos.marks_never_harm
        if is_useful and (threat == NO_CELL or cell == threat):
            s.stack[end] = ranked(2 * attack + defence, cell)
            end += 1
            strongest = max(strongest, attack)

    # Step 3. Erdős and Selfridge: a defender who moves at a potential below 2 ** k can keep it so.
    if potential + (strongest if is_attacking else 0) < (1 << pos.k if pos.marks_never_harm else 1):
        return not is_attacking

    # Step 4. Look in the table.
    if pos.ply:
        update_keys(s, pos.ply - 1, pos.history[pos.ply - 1])
    key, code = canonical(s.keys, pos.ply, s.keys.symmetry_count)
    known: Solved = array_at(solver.table, solver.table_size, Solved)[key & (solver.table_size - 1)]
    low, high = -pos.size, pos.size
    if known.hash == key and known.code == code:
        low, high = known.low, known.high
        if not low < target <= high:
            return low >= target

    # Step 5. Search the moves, until one reaches the target.
    reached = False
    for start in range(top, end):
        make(pos, cell_of(pop_best(s.stack, start, end)))
        reached = not _reaches(s, 1 - target, end)
        unmake(pos)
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
    boards: Bitboards = record_at(s.solver.bitboards, Bitboards)
    boards.low, boards.high = low, high
    call(s.solver.bitboard_solver, s, boards)
    return boards.value


@compiled
def at_least(s: State, target: int) -> bool:
    """Is the position's value at least `target`?"""
    if s.solver.bitboards:
        return _by_bitboards(s, target - 1, target) == target
    compute_keys(s)
    return _reaches(s, target, 0)


@inline
def _decided_in(s: State, plies: int) -> int:
    """The value, if the game is won within `plies` plies by the side that makes the last; or 0."""
    target = s.position.left - plies + 1
    if plies & 1:
        return target if at_least(s, target) else 0
    return 0 if at_least(s, 1 - target) else -target


@compiled
def value(s: State, exact: bool) -> int:
    """The position's value. Unless it must be `exact`, only its sign is right."""
    if s.solver.bitboards:
        most = s.position.size if exact else 1
        return _by_bitboards(s, -most, most)
    for plies in range(1, s.position.left + 1):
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
    for plies in range(1 if sign > 0 else 2, s.position.left + 1, 2):
        found = _decided_in(s, plies)
        if found or s.status != OK:
            return found
    return 0


@inline
def _move_reaches(s: State, cell: int, target: int) -> bool:
    """Is the value of a move at least `target`?"""
    has_won = make(s.position, cell)
    reached = s.position.left + 1 >= target if has_won else not at_least(s, 1 - target)
    unmake(s.position)
    return reached


@inline
def _move_value(s: State, cell: int) -> int:
    """On the scale of minimax."""
    has_won = make(s.position, cell)
    found = s.position.left + 1 if has_won else -value(s, True)
    unmake(s.position)
    if found == 0:
        return 0
    return found + (WIN - 1) if found > 0 else found - (WIN - 1)


@compiled
def perfect(s: State, step: Step) -> None:
    """Like the perfect moves. Give the options their values only if that is wanted or needed."""
    choice = s.choice
    s.solver.budget = step.solver_budget
    best, has_perfect_move = value(s, True), False
    for cell in choice.options[: choice.count]:
        choice.values[cell] = _move_reaches(s, cell, best)
        has_perfect_move |= choice.values[cell] == 1
    if choice.wants_every_value or not has_perfect_move:  # an earlier step may have dropped them
        for cell in choice.options[: choice.count]:
            choice.values[cell] = _move_value(s, cell)
