"""Threat sequences: wins in which every move threatens to complete a line.

Gomoku players call one a VCF, a victory by continuous fours. Each threat leaves the defender one
reply, so the search is narrow, and goes deep at little cost. If that reply threatens too, the
attacker's next move must both block it and threaten.

A *forcing move* is a cell and the reply that it forces, packed into one number. Each line that
lacks two of the attacker's marks gives two of them.
"""

from arena.game.rules import NO_CELL
from arena.kernel.chance import split_mix
from arena.kernel.clock import is_halted
from arena.kernel.compiling.jit import compiled, inline
from arena.kernel.lines import count_lines
from arena.kernel.position import lift, line_byte, put
from arena.kernel.records.position import EMPTY, MAX_DEGREE, TWO_CELLS, Position
from arena.kernel.records.solvers import UNLIMITED
from arena.kernel.records.state import State

REPLY_SHIFT = 16


@inline
def _forcing(cell: int, reply: int) -> int:
    return reply << REPLY_SHIFT | cell


@inline
def _cell(move: int) -> int:
    return move & (1 << REPLY_SHIFT) - 1


@inline
def _reply(move: int) -> int:
    return move >> REPLY_SHIFT


@inline
def _empty_cells(pos: Position, line: int) -> int:
    """The one empty cell of a line; or its two, packed like a forcing move."""
    cells = 0
    for i in range(pos.k):
        cell = pos.line_cells[line, i]
        cells = _forcing(cell, cells) if pos.marks[cell] == EMPTY else cells
    return cells


@inline
def threat_from(pos: Position, cell: int, side: int) -> int:
    """The cell that the mark of `side` in `cell` threatens, NO_CELL or TWO_CELLS."""
    threat, byte = NO_CELL, line_byte(side, pos.k - 1)
    for i in range(pos.degree[cell]):
        if pos.lines[pos.through[cell, i]] == byte:
            empty = _empty_cells(pos, pos.through[cell, i])
            threat = empty if threat in (NO_CELL, empty) else TWO_CELLS
    return threat


@inline
def _list_line(s: State, line: int, end: int) -> int:
    """Put a line's two forcing moves on the stack at `end`, and give the new end."""
    move = _empty_cells(s.position, line)
    s.stack[end], s.stack[end + 1] = move, _forcing(_reply(move), _cell(move))
    return end + 2


@inline
def _keep_free(s: State, start: int, stop: int, end: int) -> int:
    """Copy to `end` those moves of stack[start:stop] that still have both cells empty."""
    marks = s.position.marks
    for i in range(start, stop):
        move = s.stack[end] = s.stack[i]
        end += (marks[_cell(move)] == EMPTY) & (marks[_reply(move)] == EMPTY)
    return end


@compiled
def _add_to_zone(s: State, side: int, move: int) -> None:
    """One more defending mark could take either cell, or give the defender a threat of its own."""
    pos, in_zone, cell = s.position, s.sequences.in_zone, _cell(move)
    s.solver.best_move = cell
    in_zone[cell] = in_zone[_reply(move)] = True
    put(pos, cell, side)
    byte = line_byte(1 - side, pos.k - 2)
    for line in range(pos.line_count):
        if pos.lines[line] == byte:
            cells = _empty_cells(pos, line)
            in_zone[_cell(cells)] = in_zone[_reply(cells)] = True
    lift(pos, cell, side)


@inline
def _has_fork(s: State, side: int, start: int, end: int, threat: int) -> bool:
    """Do two moves in one cell force different replies? If so, a new zone starts with them."""
    stack = s.stack
    seen = 0  # a bit for each cell, which on a large board it shares with others
    for i in range(start, end):
        cell = _cell(stack[i])
        if seen >> (cell & 63) & 1 and threat in (NO_CELL, cell):
            for j in range(start, i):
                if _cell(stack[j]) == cell and stack[j] != stack[i]:
                    for each in range(s.position.size):
                        s.sequences.in_zone[each] = False
                    s.sequences.in_zone[_reply(stack[j])] = True
                    _add_to_zone(s, side, stack[i])
                    return True
        seen |= 1 << (cell & 63)
    return False


@inline
def _bring_best_forward(s: State, side: int, start: int, end: int) -> None:
    """The best move is the one that gives the most new forcing moves."""
    best, most = start, -1
    for i in range(start, end):
        gain = count_lines(s.position, _cell(s.stack[i]), side, s.position.k - 3)
        if gain > most:
            best, most = i, gain
    s.stack[start], s.stack[best] = s.stack[best], s.stack[start]


@compiled
def _search(s: State, side: int, start: int, untried: int, end: int, threat: int, key: int) -> bool:
    """The forcing moves are stack[start:end], and `threat` is a cell that the defender threatens.

    Moves before `untried` have failed earlier in the sequence. A quick search skips them, as most
    would only transpose. A whole one, which has a `key`, looks transpositions up instead.
    """
    pos, failed, zobrist = s.position, s.sequences.failed, s.keys.zobrist
    s.nodes += 1
    if _has_fork(s, side, start, end, threat):
        return True
    is_stack_full = 2 * (end + MAX_DEGREE) - start > len(s.stack)
    if s.nodes > s.sequences.last_node or is_stack_full or is_halted(s):
        return False
    byte = line_byte(side, pos.k - 2)
    for i in range(untried if threat == NO_CELL and not key else start, end):
        if threat == NO_CELL and i + 1 < end:
            _bring_best_forward(s, side, i, end)
        move = s.stack[i]
        cell, reply = _cell(move), _reply(move)
        next_key = key ^ zobrist[side, cell] ^ zobrist[1 - side, reply] if key else 0
        slot = next_key & (len(failed) - 1)
        if threat not in (NO_CELL, cell) or (key and failed[slot] == next_key):
            continue
        put(pos, cell, side)
        put(pos, reply, 1 - side)
        found, counter_threat = False, threat_from(pos, reply, 1 - side)
        if counter_threat != TWO_CELLS:
            # The next list has the moves that were tried, then the new ones, then the rest.
            tried = i if threat == NO_CELL else untried
            next_untried = top = _keep_free(s, start, tried, end)
            for j in range(pos.degree[cell]):
                if pos.lines[pos.through[cell, j]] == byte:
                    top = _list_line(s, pos.through[cell, j], top)
            top = _keep_free(s, tried, end, top)
            found = _search(s, side, end, next_untried, top, counter_threat, next_key)
        lift(pos, reply, 1 - side)
        lift(pos, cell, side)
        if found:
            _add_to_zone(s, side, move)
            return True
        if key:
            failed[slot] = next_key
    return False


@inline
def new_root_key(s: State) -> int:
    """A key that is not zero, and under which no earlier search's failures are found."""
    key: int = split_mix(s.sequences.root_hash, 0)
    s.sequences.root_hash = key
    return key | 1


@compiled
def has_sequence(s: State, side: int, threat: int, nodes: int) -> bool:
    """Can `side`, moving now, win by threats? It must have no line to complete yet.

    `threat` is the cell that its first move must take, or NO_CELL. Unless `nodes` is UNLIMITED,
    the search is a quick one, and may miss a win. A win leaves its first move as the solver's
    `best_move`, and its *zone*, or relevance zone: a defending mark on any other cell would not
    stop it.
    """
    pos, end = s.position, 0
    byte = line_byte(side, pos.k - 2)
    for line in range(pos.line_count):
        if pos.lines[line] == byte:
            end = _list_line(s, line, end)
    s.sequences.last_node = s.nodes + nodes
    return _search(s, side, 0, 0, end, threat, new_root_key(s) if nodes == UNLIMITED else 0)
