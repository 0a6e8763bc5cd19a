"""Threat sequences: wins in which every move threatens to complete a line.

Each threat leaves the defender one reply, so the search is narrow, and goes deep at little cost.
If that reply threatens too, the attacker's next move must both block it and threaten.

A *forcing move* is a cell and the reply that it forces, packed into one number. Each line that
lacks two of the attacker's marks gives two of them.
"""

from arena.kernel.board import count_lines, lift, line_byte, put
from arena.kernel.chain import halted
from arena.kernel.chance import mix
from arena.kernel.jit import compiled, inline
from arena.kernel.layout import EMPTY, MAX_DEGREE, NO_CELL, UNLIMITED, State

TWO_CELLS = -2
CELL_BITS, CELL_MASK = 16, 0xFFFF


@inline
def _empty_cells(s: State, line: int) -> int:
    """Of a line that has one or two, packed like a forcing move."""
    cells = 0
    for i in range(s.k):
        cell = s.line_cells[line, i]
        cells = cells << CELL_BITS | cell if s.marks[cell] == EMPTY else cells
    return cells


@inline
def threat_from(s: State, cell: int, side: int) -> int:
    """The cell that a mark of `side` threatens, NO_CELL or TWO_CELLS."""
    threat, byte = NO_CELL, line_byte(side, s.k - 1, 0)
    for i in range(s.degree[cell]):
        if s.lines[s.through[cell, i]] == byte:
            empty = _empty_cells(s, s.through[cell, i])
            threat = empty if threat in (NO_CELL, empty) else TWO_CELLS
    return threat


@inline
def _list_line(s: State, line: int, end: int) -> int:
    move = _empty_cells(s, line)
    s.stack[end], s.stack[end + 1] = move, move >> CELL_BITS | (move & CELL_MASK) << CELL_BITS
    return end + 2


@inline
def _keep_free(s: State, start: int, stop: int, end: int) -> int:
    """Copy to `end` those moves of stack[start:stop] that still have both cells empty."""
    for i in range(start, stop):
        move = s.stack[end] = s.stack[i]
        end += (s.marks[move & CELL_MASK] == EMPTY) & (s.marks[move >> CELL_BITS] == EMPTY)
    return end


@inline
def _add_to_zone(s: State, side: int, move: int) -> None:
    """One more defending mark could take either cell, or give the defender a threat of its own."""
    s.first_move = cell = move & CELL_MASK
    s.in_zone[cell] = s.in_zone[move >> CELL_BITS] = True
    put(s, cell, side)
    byte = line_byte(1 - side, s.k - 2, 0)
    for line in range(s.line_count):
        if s.lines[line] == byte:
            cells = _empty_cells(s, line)
            s.in_zone[cells & CELL_MASK] = s.in_zone[cells >> CELL_BITS] = True
    lift(s, cell, side)


@inline
def _has_fork(s: State, side: int, start: int, end: int, threat: int) -> bool:
    """Do two moves in one cell force different replies?"""
    seen = 0  # a bit for each cell, which on a large board it shares with others
    for i in range(start, end):
        cell = s.stack[i] & CELL_MASK
        if seen >> (cell & 63) & 1 and threat in (NO_CELL, cell):
            for j in range(start, i):
                if s.stack[j] & CELL_MASK == cell and s.stack[j] != s.stack[i]:
                    s.in_zone[: s.size] = False
                    s.in_zone[s.stack[j] >> CELL_BITS] = True
                    _add_to_zone(s, side, s.stack[i])
                    return True
        seen |= 1 << (cell & 63)
    return False


@inline
def _bring_best_forward(s: State, side: int, start: int, end: int) -> None:
    """The best move is the one that gives the most new forcing moves."""
    best, most = start, -1
    for i in range(start, end):
        gain = count_lines(s, s.stack[i] & CELL_MASK, side, s.k - 3)
        if gain > most:
            best, most = i, gain
    s.stack[start], s.stack[best] = s.stack[best], s.stack[start]


@compiled
def _search(s: State, side: int, start: int, untried: int, end: int, threat: int, key: int) -> bool:
    """The forcing moves are stack[start:end], and `threat` is a cell that the defender threatens.

    Moves before `untried` have failed earlier in the sequence. A quick search skips them, as most
    would only transpose. A whole one, which has a `key`, looks transpositions up instead.
    """
    s.nodes += 1
    if _has_fork(s, side, start, end, threat):
        return True
    if s.nodes > s.node_limit or 2 * (end + MAX_DEGREE) - start > len(s.stack) or halted(s):
        return False
    byte = line_byte(side, s.k - 2, 0)
    for i in range(untried if threat == NO_CELL and not key else start, end):
        if threat == NO_CELL and i + 1 < end:
            _bring_best_forward(s, side, i, end)
        move = s.stack[i]
        cell, reply = move & CELL_MASK, move >> CELL_BITS
        next_key = key and key ^ s.zobrist[side, cell] ^ s.zobrist[1 - side, reply]
        slot = next_key & (len(s.no_sequence) - 1)
        if threat not in (NO_CELL, cell) or (key and s.no_sequence[slot] == next_key):
            continue
        put(s, cell, side)
        put(s, reply, 1 - side)
        found, counter = False, threat_from(s, reply, 1 - side)
        if counter != TWO_CELLS:
            tried = i if threat == NO_CELL else untried
            next_untried = top = _keep_free(s, start, tried, end)
            for j in range(s.degree[cell]):
                if s.lines[s.through[cell, j]] == byte:
                    top = _list_line(s, s.through[cell, j], top)
            top = _keep_free(s, tried, end, top)
            found = _search(s, side, end, next_untried, top, counter, next_key)
        lift(s, reply, 1 - side)
        lift(s, cell, side)
        if found:
            _add_to_zone(s, side, move)
            return True
        if key:
            s.no_sequence[slot] = next_key
    return False


@compiled
def has_sequence(s: State, side: int, threat: int, nodes: int) -> bool:
    """Can `side`, moving now, win by threats? It must have no line to complete yet.

    `threat` is the cell that its first move must take, or NO_CELL. Unless `nodes` is UNLIMITED,
    the search is a quick one, and may miss a win. A win leaves its `first_move`, and its *zone*:
    a defending mark on any other cell would not stop it.
    """
    end, byte = 0, line_byte(side, s.k - 2, 0)
    for line in range(s.line_count):
        if s.lines[line] == byte:
            end = _list_line(s, line, end)
    s.node_limit, s.salt = s.nodes + nodes, mix(s.salt, 0)
    return _search(s, side, 0, 0, end, threat, s.salt | 1 if nodes == UNLIMITED else 0)
