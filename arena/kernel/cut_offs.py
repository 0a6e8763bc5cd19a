"""Where a walk may stop, because the opponent has too few lines left to beat the player.

To beat anyone, the opponent needs one line. To beat a player that sees two plies it needs two,
which make a fork. To beat one that sees four plies, and so sees a fork coming, it needs either a
third line, whose threat the player must answer first, or two forks that no one move prevents.
docs/proofs.md gives the argument, which holds for any k and any number of dimensions.

Here a line is the set of its empty cells, with one bit for each place in `free`.
"""

from arena.game.board import MAX_CELLS
from arena.kernel.jit import compiled, count_bits, inline
from arena.kernel.layout import EMPTY, State

# With more than these, there is no room to list the lines and their pairs.
MAX_EMPTY_CELLS, MAX_OPEN_LINES = 64, 256


@inline
def _marks_missing(s: State, line: int, side: int) -> int:
    own, other = s.lines[line] >> 4 * side & 15, s.lines[line] >> 4 * (1 - side) & 15
    return MAX_CELLS if other else s.k - own


@inline
def moves_to_win(s: State, side: int) -> int:
    """How many marks `side` lacks on its best line."""
    fewest = MAX_CELLS
    for line in range(s.line_count):
        fewest = min(fewest, _marks_missing(s, line, side))
    return fewest


@inline
def _list_lines(s: State, side: int, moves: int) -> int:
    """Put the lines that `side` could finish in so many moves on the stack, and count them."""
    count = 0
    for line in range(s.line_count):
        if _marks_missing(s, line, side) <= moves:
            cells = 0
            for cell in s.line_cells[line, : s.k]:
                cells |= 1 << s.slot[cell] if s.marks[cell] == EMPTY else 0
            s.stack[count] = cells
            count += 1
    return count


@inline
def _can_fork(p: int, q: int, moves: int) -> bool:
    """The winner of a fork fills all but one of its cells."""
    return p & q != 0 and p & ~q != 0 and q & ~p != 0 and count_bits(p | q) - 1 <= moves


@inline
def _has_third_line(s: State, count: int, fork: int, moves: int) -> bool:
    """The player blocks one cell of that line, and one of the fork."""
    found = False
    for line in s.stack[:count]:
        found |= line & ~fork != 0 and count_bits(line | fork) - 2 <= moves
    return found


@inline
def _has_second_fork(s: State, count: int, top: int, i: int, j: int, moves: int) -> bool:
    """Of the six cells that two forks have empty at most, the winner fills two."""
    for pair in s.stack[count:top]:
        m, n = divmod(pair, MAX_OPEN_LINES)
        cells = s.stack[i] | s.stack[j] | s.stack[m] | s.stack[n]
        if m != i and m != j and n != i and n != j and count_bits(cells) - 4 <= moves:
            return True
    return False


@compiled
def cannot_lose(s: State, player: int, lines_to_lose: int) -> bool:
    """Is a player safe from here on, if it takes 1, 2 or 3 lines to beat it?"""
    opponent = 1 - player
    is_to_move = s.ply & 1 == opponent
    moves, needed = (s.left + is_to_move) // 2, moves_to_win(s, opponent)
    if needed > moves:
        return True
    if lines_to_lose == 1 or needed == 1 or s.left > MAX_EMPTY_CELLS:
        return False
    top = count = _list_lines(s, opponent, moves)
    if count > MAX_OPEN_LINES:
        return False
    for i in range(count):
        for j in range(i):
            if not _can_fork(s.stack[i], s.stack[j], moves):
                continue
            fork = s.stack[i] | s.stack[j]
            if (
                lines_to_lose == 2
                or (is_to_move and count_bits(fork) == 3)  # too late for the player to see it
                or _has_third_line(s, count, fork, moves)
                or _has_second_fork(s, count, top, i, j, moves)
            ):
                return False
            s.stack[top] = i * MAX_OPEN_LINES + j
            top += 1
    return True
