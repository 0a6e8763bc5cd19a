"""The exact value of a position with gravity, on up to 64 cells and for any k.

Values are as in `alpha_beta`. Each search asks whether the value is at least a target. It plays no
move that loses at once, and settles what it can of every move before it searches any.
"""

from typing import Any

from arena.kernel.clock import is_halted
from arena.kernel.compiling.intrinsics import count_bits, lowest_bit
from arena.kernel.compiling.jit import compiled, inline
from arena.kernel.records.base import Word
from arena.kernel.records.solvers import Bitboards, BitPosition
from arena.kernel.records.state import OK, TOO_HARD, State
from arena.kernel.solvers.bitboards import (
    NOTHING,
    Sizes,
    follow_up,
    near_threats,
    on_lines_within,
    playable,
    safe_moves,
    threats_of,
    under,
    up_to_lowest,
)
from arena.kernel.solvers.buckets import EXTREME, known_bounds, locate, remember

LINES_A_NODE = 16  # in a budget: a node takes as long as looking at so many lines
MIRRORED_PLIES = 12  # later, a position seldom meets its mirror image
SHORT_PLIES = 6, 12
INDEX_BITS = 12  # an entry of `order` is a child's rank << INDEX_BITS | its index
FLAT_FOUR = 4, 1  # the usual sizes, which get code of their own
# What counts in a move's rank, beside 1 for each line through its cell. They were tuned on 6x7.
THREAT, WELL_PLACED, TAKES_A_REPLY, NEAR_THREAT, FORCES, UNCOVERS = 20, 8, 24, 2, 40, -96


@inline
def _image(b: Bitboards, image: int, marks: Word) -> Any:
    """Where a symmetry takes some cells."""
    moved = NOTHING
    while marks:
        moved |= b.images[image, lowest_bit(marks)]
        marks &= marks - Word(1)
    return moved


@inline
def _lowest_image(b: Bitboards, images: int, first: Word, second: Word) -> tuple[Any, Any]:
    """The lowest pair of words that a symmetry makes of these two."""
    lowest = first, second
    for image in range(1, images):
        moved = _image(b, image, first), _image(b, image, second)
        lowest = moved if moved < lowest else lowest
    return lowest


@inline
def _set_key(s: State, b: Bitboards, child: BitPosition, left: int, rooms: tuple[Any, Any]) -> None:
    """Name a child in the table, so that positions which must have one value share a name.

    Early in the game, mirror images do. Later, positions do that differ only in marks which can
    be part of no line, and so serve only to fill a column. `rooms` are the cells on the open lines
    of the child's side to move, and of its opponent.
    """
    mine, theirs = child.mine, child.theirs
    if s.position.size - left < MIRRORED_PLIES:
        mine, theirs = _lowest_image(b, s.keys.symmetry_count, mine, theirs)
        my_useful, their_useful = mine, theirs
    else:
        my_useful, their_useful = mine & rooms[0], theirs & rooms[1]
    empty = b.cells & ~(mine | theirs)
    locate(b, child, my_useful | empty, their_useful | empty)


@inline
def _rank(b: Bitboards, sizes: Sizes, board: BitPosition, child: BitPosition, left: int) -> int:
    """How promising the move from `board` to `child` is."""
    marks, threats, taken = child.theirs, child.their_threats, child.mine | child.theirs
    replies = playable(b, taken)
    likely = b.alternate if left & 1 else ~b.alternate  # the cells that I get as the board fills
    useful = threats & up_to_lowest(b, child.my_threats & (threats | ~likely))
    rank = THREAT * count_bits(useful) + WELL_PLACED * count_bits(useful & likely)
    rank += TAKES_A_REPLY * count_bits(under(b, useful) & replies)
    rank += NEAR_THREAT * count_bits(near_threats(b, sizes, marks, b.cells & ~taken))
    rank += b.degree[lowest_bit(marks ^ board.mine)]
    if threats & replies:  # to force a block gains a move, but to uncover a threat wastes it
        rank += UNCOVERS if board.my_threats & replies else FORCES
    return int(rank)


@inline
def _list_children(
    s: State, b: Bitboards, sizes: Sizes, board: BitPosition, left: int, target: int, top: int
) -> tuple[int, int]:
    """Put the moves that need a search in children[top:end].

    Gives `end`, and a bound: one that reaches the target, or else the best of the other moves.
    """
    mine, theirs, end, best = board.mine, board.theirs, top, -EXTREME
    moves = safe_moves(b, playable(b, mine | theirs), board.their_threats)
    while moves:
        b.move = move = moves & ~(moves - Word(1))  # the lowest
        moves ^= move
        after = mine | move
        empty, replies = b.cells & ~(after | theirs), playable(b, after | theirs)
        threats = threats_of(b, sizes, after, empty)
        if not safe_moves(b, replies, threats):  # so I win with my next move, if there is one
            return end, max(left - 2, 0)
        # Now neither side can win with its next move.
        low, high = min(3 - left, 0), max(left - 4, 0)
        if left & 1 and low < target <= 1:
            sign = follow_up(b, sizes, theirs, after, replies, threats)
            low = sign if sign >= 0 else low
        my_room = on_lines_within(b, sizes, after | empty)
        their_room = on_lines_within(b, sizes, theirs | empty)
        if not their_room:
            low = max(low, 0)
        if not my_room:
            high = 0
        if low >= target:
            return end, low
        if high < target:
            best = max(best, high)
            continue
        child = b.children[Word(end)]
        child.mine, child.my_threats = theirs, board.their_threats & empty
        child.theirs, child.their_threats = after, threats
        _set_key(s, b, child, left, (their_room, my_room))
        b.order[Word(end)] = _rank(b, sizes, board, child, left) << INDEX_BITS | end
        end += 1
    return end, best


@inline
def _next_child(b: Bitboards, start: int, end: int) -> Any:
    """The child of the highest rank in order[start:end]. The rest are then after `start`."""
    best = b.order[Word(start)]
    for i in range(start + 1, end):
        entry = b.order[Word(i)]
        b.order[Word(i)], best = min(entry, best), max(entry, best)
    return b.children[Word(best & (1 << INDEX_BITS) - 1)]


@compiled
def _search(s: State, b: Bitboards, board: BitPosition, left: int, target: int, top: int) -> int:
    """A lower bound that reaches the target, by `b.move`, or else an upper bound that does not.

    The side to move must have no win at once, and a move that does not lose at once.
    """
    s.nodes += 1
    if s.nodes > b.last_node:
        s.status = TOO_HARD
    if is_halted(s):
        return 0

    # Step 1. Settle what can be settled of each move without a search, and list the rest.
    if (s.position.k, b.groups) == FLAT_FOUR:
        end, best = _list_children(s, b, FLAT_FOUR, board, left, target, top)
    else:
        end, best = _list_children(s, b, (s.position.k, b.groups), board, left, target, top)
    if best >= target:
        return best

    # Step 2. Look them all up in the table, and keep those that might still reach the target.
    unsettled = top
    for i in range(top, end):
        low, high = known_bounds(b, b.children[Word(i)])
        if -high >= target:
            b.move = b.children[i].theirs ^ board.mine
            return -high
        b.order[Word(unsettled)] = b.order[Word(i)]
        unsettled += -low >= target
        best = best if -low >= target else max(best, -low)

    # Step 3. Search those, the most promising first.
    for start in range(top, unsettled):
        child, before = _next_child(b, start, unsettled), s.nodes
        bound = _search(s, b, child, left - 1, 1 - target, end)
        if s.status != OK:
            return 0
        if -bound >= target:
            remember(b, child, -EXTREME, bound, s.nodes - before)
            b.move = child.theirs ^ board.mine
            return -bound
        remember(b, child, bound, EXTREME, s.nodes - before)
        best = max(best, -bound)
    return best


@inline
def _next_target(b: Bitboards, low: int, high: int, left: int) -> int:
    """A short win or loss, which a long search could wander past; then outwards from a draw."""
    for plies in SHORT_PLIES:
        for target in (left - plies, plies + 1 - left):
            if left > 2 * plies + 4 and low < target <= high:
                return target
    return int(max(low + 1, b.low + 1, min(high, b.high, 1)))


@inline
def _is_possible(value: int, left: int) -> bool:
    """The side to move can win only on its own turns, and lose only on the others."""
    return value == 0 or (left - value) & 1 == (value < 0)


@inline
def _narrow(s: State, b: Bitboards, board: BitPosition) -> tuple[int, Any]:
    """Give the value, or a bound that puts it outside the window, and moves that are that good."""
    moves, left = playable(b, board.mine | board.theirs), s.position.left
    if board.my_threats & moves:
        return left, board.my_threats & moves
    best = safe_moves(b, moves, board.their_threats)
    if not best:
        return min(1 - left, 0), moves
    low, high = min(3 - left, 0), max(left - 2, 0)
    while max(low, b.low) < min(high, b.high) and s.status == OK:
        target = _next_target(b, low, high, left)
        bound = _search(s, b, board, left, target, 1)  # the root is child 0
        if bound >= target:
            low, best = bound + (not _is_possible(bound, left)), b.move
        else:
            high = bound - (not _is_possible(bound, left))
    return low, best


@inline
def _read_board(s: State, b: Bitboards, board: BitPosition) -> None:
    board.mine = board.theirs = NOTHING
    for ply in range(s.position.ply):
        board.mine, board.theirs = board.theirs, board.mine | b.bit_of[s.position.history[ply]]
    empty, sizes = b.cells & ~(board.mine | board.theirs), (s.position.k, b.groups)
    board.my_threats = threats_of(b, sizes, board.mine, empty)
    board.their_threats = threats_of(b, sizes, board.theirs, empty)


@compiled
def solve(s: State, b: Bitboards) -> None:
    """Set `value` to the position's, or to the nearest number from `low` to `high`.

    The solver's `best_move` is then worth as much, unless the value is `low`.
    """
    _read_board(s, b, b.children[0])
    before, b.last_node = s.nodes, s.nodes + s.solver.budget // LINES_A_NODE
    value, moves = _narrow(s, b, b.children[0])
    b.value = min(max(value, b.low), b.high)
    s.solver.budget -= (s.nodes - before) * LINES_A_NODE
    for cell in range(s.position.size):
        if b.bit_of[cell] & moves:
            s.solver.best_move = cell
