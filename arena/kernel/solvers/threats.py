"""The steps that play and prevent threat sequences. Their searches miss none."""

import numpy as np

from arena.kernel.board import completes, make, unmake, winning_cells
from arena.kernel.chain import halted
from arena.kernel.chance import mix
from arena.kernel.jit import by_address, compiled, inline
from arena.kernel.layout import NO_CELL, UNLIMITED, State, Step
from arena.kernel.solvers.sequences import has_sequence


@compiled
def _has_tempo_sequence(s: State, first: int, key: int) -> bool:
    """`has_sequence` by real moves, for rules under which a mark can open a cell to either side."""
    side, slot = s.ply & 1, key & (len(s.no_sequence) - 1)
    s.nodes += 1
    if s.no_sequence[slot] == key or halted(s):
        return False
    for i in range(s.move_count):
        cell, found = s.free[i], False
        if first >= 0 and cell != first:
            continue
        make(s, cell)
        threats, block = winning_cells(s, side)
        if threats and not winning_cells(s, 1 - side)[0]:
            make(s, block)
            after = key ^ s.zobrist[side, cell] ^ s.zobrist[1 - side, block]
            any_cell = np.int64(NO_CELL)  # a recursive call takes no literal
            found = winning_cells(s, side)[0] > 0 or _has_tempo_sequence(s, any_cell, after)  # type: ignore[arg-type]
            unmake(s)
        unmake(s)
        if found:
            return True
    s.no_sequence[slot] = key
    return False


@inline
def _has_sequence(s: State, first: int) -> bool:
    if s.marks_never_harm:
        return has_sequence(s, s.ply & 1, first, UNLIMITED)
    s.salt = mix(s.salt, 0)
    return _has_tempo_sequence(s, first, s.salt | 1)


@inline
def _mover_wins(s: State) -> bool:
    side = s.ply & 1
    if winning_cells(s, side)[0]:
        return True
    count, block = winning_cells(s, 1 - side)
    return count < 2 and _has_sequence(s, block if count else NO_CELL)


@by_address
def threats(s: State, step: Step) -> None:
    if not _mover_wins(s):
        return
    side = s.ply & 1
    wins_now, (must_block, block) = winning_cells(s, side)[0], winning_cells(s, 1 - side)
    for cell in s.options[: s.option_count]:
        if wins_now:
            s.values[cell] = completes(s, cell, side)
        elif cell == block or not must_block:
            s.values[cell] = _has_sequence(s, cell)


@by_address
def block_threats(s: State, step: Step) -> None:
    is_quiet = s.marks_never_harm and winning_cells(s, 0)[0] + winning_cells(s, 1)[0] == 0
    if is_quiet and not has_sequence(s, ~s.ply & 1, NO_CELL, UNLIMITED):
        return  # even a pass would be safe
    for cell in s.options[: s.option_count]:
        s.values[cell] = s.in_zone[cell] or not is_quiet
    for cell in s.options[: s.option_count]:
        if s.values[cell]:
            s.values[cell] = make(s, cell) or not _mover_wins(s)
            unmake(s)
