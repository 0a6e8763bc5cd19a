"""The steps that play and prevent threat sequences. Their searches miss none."""

from arena.kernel.board import completes, make, unmake, winning_cells
from arena.kernel.jit import by_address, inline
from arena.kernel.layout import NO_CELL, UNLIMITED, State, Step
from arena.kernel.solvers.sequences import has_sequence


@inline
def _mover_wins(s: State) -> bool:
    side = s.ply & 1
    if winning_cells(s, side)[0]:
        return True
    count, block = winning_cells(s, 1 - side)
    return count < 2 and has_sequence(s, side, block if count else NO_CELL, UNLIMITED)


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
            s.values[cell] = has_sequence(s, side, cell, UNLIMITED)


@by_address
def block_threats(s: State, step: Step) -> None:
    is_quiet = winning_cells(s, 0)[0] + winning_cells(s, 1)[0] == 0
    if is_quiet and not has_sequence(s, ~s.ply & 1, NO_CELL, UNLIMITED):
        return  # even a pass would be safe
    for cell in s.options[: s.option_count]:
        s.values[cell] = s.in_zone[cell] or not is_quiet
    for cell in s.options[: s.option_count]:
        if s.values[cell]:
            s.values[cell] = make(s, cell) or not _mover_wins(s)
            unmake(s)
