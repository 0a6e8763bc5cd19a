"""Where a walk may stop, because the opponent has too few lines left to beat the player.

To beat anyone, the opponent needs one line. To beat a player that sees two plies it needs two,
which make a fork. To beat one that sees four plies, and so sees a fork coming, it needs either a
third line, whose threat the player must answer first, or two forks that no one move prevents.
docs/proofs.md gives the argument, which holds for any k and any number of dimensions.

Here a line is the set of its empty cells, with one bit for each place among the position's moves.
`moves` is how many the opponent has left.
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
def _can_fork(p: int, q: int, moves: int) -> bool:
    """Do two lines cross, with time to fill all of their cells but one, as the winner does?"""
    return p & q != 0 and p & ~q != 0 and q & ~p != 0 and count_bits(p | q) - 1 <= moves


@inline
def _has_third_line(lines: Ints, fork: int, moves: int) -> bool:
    """Is there time for the fork and a threat elsewhere? The player blocks one cell of each."""
    found = False
    for line in lines:
        found |= line & ~fork != 0 and count_bits(line | fork) - 2 <= moves
    return found


@inline
def _has_second_fork(lines: Ints, forks: Ints, i: int, j: int, moves: int) -> bool:
    """Is there time for the fork of lines i and j, and for one of `forks` on two other lines?

    Of the six cells that two forks have empty at most, the winner fills two.
    """
    for fork in forks:
        m, n = divmod(fork, MAX_OPEN_LINES)
        cells = lines[i] | lines[j] | lines[m] | lines[n]
        if m != i and m != j and n != i and n != j and count_bits(cells) - 4 <= moves:
            return True
    return False


@compiled
def cannot_lose(s: State, player: int, lines_to_lose: int) -> bool:
    """Is a player safe from here on, if it takes 1, 2 or 3 lines to beat it?"""
    pos, opponent = s.position, 1 - player
    is_opponents_turn = to_move(pos) == opponent
    moves, needed = (pos.left + is_opponents_turn) // 2, moves_to_win(pos, opponent)
    if needed > moves:
        return True
    if lines_to_lose == 1 or needed == 1 or pos.left > MAX_EMPTY_CELLS:
        return False
    count = _list_lines(pos, opponent, moves, s.stack)
    if count > MAX_OPEN_LINES:
        return False
    lines, forks, fork_count = s.stack[:count], s.stack[count:], 0
    for i in range(count):
        for j in range(i):
            if not _can_fork(lines[i], lines[j], moves):
                continue
            fork = lines[i] | lines[j]
            if (
                lines_to_lose == 2
                or (is_opponents_turn and count_bits(fork) == 3)  # too late to see it coming
                or _has_third_line(lines, fork, moves)
                or _has_second_fork(lines, forks[:fork_count], i, j, moves)
            ):
                return False
            forks[fork_count] = i * MAX_OPEN_LINES + j
            fork_count += 1
    return True
