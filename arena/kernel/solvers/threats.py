"""The steps that play and prevent threat sequences. Their searches miss none."""

from arena.game.rules import NO_CELL
from arena.kernel.clock import is_halted
from arena.kernel.compiling.jit import compiled, inline
from arena.kernel.lines import can_win_now, completes, winning_moves
from arena.kernel.position import last_to_move, make, to_move, unmake
from arena.kernel.records.solvers import UNLIMITED
from arena.kernel.records.state import State
from arena.kernel.records.steps import Step
from arena.kernel.solvers.sequences import has_sequence, new_root_key


@compiled
def _has_tempo_sequence(s: State, first: int, key: int) -> bool:
    """`has_sequence` by real moves, for rules under which a mark can open a cell to either side."""
    pos, failed = s.position, s.sequences.failed
    side, slot = to_move(pos), key & (len(failed) - 1)
    s.nodes += 1
    if failed[slot] == key or is_halted(s):
        return False
    for i in range(pos.move_count):
        cell, found = pos.moves[i], False
        if first != NO_CELL and cell != first:
            continue
        make(pos, cell)
        threats, block = winning_moves(pos, side)
        if threats and not can_win_now(pos, 1 - side):
            make(pos, block)
            after = key ^ s.keys.zobrist[side, cell] ^ s.keys.zobrist[1 - side, block]
            found = can_win_now(pos, side) or _has_tempo_sequence(s, NO_CELL, after)
            unmake(pos)
        unmake(pos)
        if found:
            return True
    failed[slot] = key
    return False


@inline
def _has_sequence(s: State, first: int) -> bool:
    """Has the side to move a threat sequence that starts in `first`, or if NO_CELL, anywhere?"""
    if s.position.marks_never_harm:
        return has_sequence(s, to_move(s.position), first, UNLIMITED)
    return _has_tempo_sequence(s, first, new_root_key(s))


@compiled
def _mover_wins(s: State) -> bool:
    """Can the side to move win now, or by a threat sequence?"""
    pos = s.position
    if can_win_now(pos, to_move(pos)):
        return True
    count, block = winning_moves(pos, last_to_move(pos))
    return count < 2 and _has_sequence(s, block if count else NO_CELL)


@compiled
def threats(s: State, step: Step) -> None:
    if not _mover_wins(s):
        return
    pos, choice, side = s.position, s.choice, to_move(s.position)
    wins_now = can_win_now(pos, side)
    must_block, block = winning_moves(pos, 1 - side)
    for cell in choice.options[: choice.count]:
        if wins_now:
            choice.values[cell] = completes(pos, cell, side)
        elif cell == block or not must_block:
            choice.values[cell] = _has_sequence(s, cell)


@compiled
def block_threats(s: State, step: Step) -> None:
    pos, choice = s.position, s.choice
    # In a quiet position, only a move in the zone of the opponent's sequence can stop it.
    is_quiet = pos.marks_never_harm and not can_win_now(pos, 0) and not can_win_now(pos, 1)
    if is_quiet and not has_sequence(s, last_to_move(pos), NO_CELL, UNLIMITED):
        return  # even a pass would be safe
    for cell in choice.options[: choice.count]:
        choice.values[cell] = s.sequences.in_zone[cell] or not is_quiet
    for cell in choice.options[: choice.count]:
        if choice.values[cell]:
            has_won = make(pos, cell)
            choice.values[cell] = has_won or not _mover_wins(s)
            unmake(pos)
