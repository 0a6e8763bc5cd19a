"""Where a walk may stop, because the opponent has too few lines left to beat the player.

To beat anyone, the opponent needs one line. A player that sees two plies blocks any single threat,
so to beat it takes two lines that cross: a *pair*, which becomes a fork. A player that sees four
plies also sees the fork coming, and takes the cell where the lines cross. To beat it takes more:

    a third line, whose threat the player must block instead; or
    a second pair, which is still there once the player has spoilt the first.

Each test asks only whether the opponent has enough moves left to fill the cells that it would need,
so it errs on the side of walking on. docs/reference/proofs.md has the rules as formulas.

Here a line is the set of its empty cells, with one bit for each place among the position's moves.
So the rules for pairs need every empty cell to be playable, and are never used with gravity.
"""

from arena.kernel.compiling.intrinsics import count_bits
from arena.kernel.compiling.jit import compiled, inline
from arena.kernel.lines import marks_missing, moves_to_win
from arena.kernel.position import to_move
from arena.kernel.records.base import Ints
from arena.kernel.records.position import EMPTY, Position
from arena.kernel.records.state import State

# With more than these, there is no room to list the lines and their pairs.
MAX_EMPTY_CELLS, MAX_OPEN_LINES = 64, 256


@inline
def _list_lines(pos: Position, side: int, moves: int, lines: Ints) -> int:
    """Fill `lines` with those that `side` could finish in so many moves, and count them."""
    count = 0
    for line in range(pos.line_count):
        if marks_missing(pos, line, side) <= moves:
            cells = 0
            for cell in pos.line_cells[line, : pos.k]:
                cells |= 1 << pos.place_in_moves[cell] if pos.marks[cell] == EMPTY else 0
            lines[count] = cells
            count += 1
    return count


@inline
def _is_pair(p: int, q: int, moves_left: int) -> bool:
    """Do two lines cross, with neither inside the other, and is there time to win by their fork?

    The player blocks one cell of the fork, and the opponent must fill all the others.
    """
    return p & q != 0 and p & ~q != 0 and q & ~p != 0 and count_bits(p | q) - 1 <= moves_left


@inline
def _has_third_line(lines: Ints, fork: int, moves_left: int) -> bool:
    """Is there time for a fork on these cells, and for a threat on a line that leaves them?

    The player blocks one cell of the fork and one of that line, and the opponent fills the rest.
    """
    found = False
    for line in lines:
        found |= line & ~fork != 0 and count_bits(line | fork) - 2 <= moves_left
    return found


@inline
def _has_second_pair(lines: Ints, pairs: Ints, i: int, j: int, moves_left: int) -> bool:
    """Is there time for the pair of lines i and j, and for one of `pairs` on two other lines?

    A pair is one move from its fork with three cells empty: where the lines cross, and one more on
    each. Two such pairs have six at most, of which the winner fills two: a crossing, and the end of
    a line. So all but four of the cells need a move of the opponent's.
    """
    for pair in pairs:
        m, n = divmod(pair, MAX_OPEN_LINES)
        cells = lines[i] | lines[j] | lines[m] | lines[n]
        if m != i and m != j and n != i and n != j and count_bits(cells) - 4 <= moves_left:
            return True
    return False


@compiled
def cannot_lose(s: State, side: int, lines_to_lose: int) -> bool:
    """Is the player of `side` safe from here on, if it takes 1, 2 or 3 lines to beat it?"""
    pos, opponent = s.position, 1 - side
    is_opponents_turn = to_move(pos) == opponent
    moves_left, needed = (pos.left + is_opponents_turn) // 2, moves_to_win(pos, opponent)
    if needed > moves_left:
        return True
    if lines_to_lose == 1 or needed == 1 or pos.left > MAX_EMPTY_CELLS:
        return False
    count = _list_lines(pos, opponent, moves_left, s.stack)
    if count > MAX_OPEN_LINES:
        return False
    lines, pairs, pair_count = s.stack[:count], s.stack[count:], 0
    for i in range(count):
        for j in range(i):
            if not _is_pair(lines[i], lines[j], moves_left):
                continue
            fork = lines[i] | lines[j]
            if (
                lines_to_lose == 2
                or (is_opponents_turn and count_bits(fork) == 3)  # too late to see it coming
                or _has_third_line(lines, fork, moves_left)
                or _has_second_pair(lines, pairs[:pair_count], i, j, moves_left)
            ):
                return False
            pairs[pair_count] = i * MAX_OPEN_LINES + j
            pair_count += 1
    return True
