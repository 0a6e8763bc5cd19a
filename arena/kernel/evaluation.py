"""Score a position by a search's tables. There is one loop for each kind of table.

The scores of lines and of marked cells are the *running score*: a search keeps their sum up move
by move, and so can value a leaf without making the move that leads to it. The scores of empty cells
are added up afresh at each leaf.
"""

from arena.kernel.compiling.jit import compiled, inline
from arena.kernel.lines import sum_over_lines
from arena.kernel.position import at, is_playable, make, to_move, unmake
from arena.kernel.records.evaluation import (
    MY_NEAR_THREATS,
    MY_THREATS,
    THEIR_NEAR_THREATS,
    THEIR_THREATS,
    Tables,
)
from arena.kernel.records.position import EMPTY, Position


@inline
def running_score(pos: Position, tables: Tables) -> int:
    """For the side that searches."""
    score = 0
    for line in range(pos.line_count):
        score += tables.line_scores[pos.lines[line]]
    if tables.has_cell_scores:
        for ply in range(pos.ply):
            score += tables.cell_scores[ply & 1, pos.history[ply]]
    return score


@inline
def gain_of(pos: Position, tables: Tables, cell: int) -> int:
    """What a move adds to the mover's running score, packed with whether it wins or blocks."""
    gain = sum_over_lines(pos, cell, tables.line_gains[to_move(pos)])
    if tables.has_cell_scores:
        gain += tables.cell_gains[to_move(pos), at(cell)]
    return gain


@inline
def _count(tally: int, kind: int, most: int) -> int:
    return min(tally >> kind & 0xFF, most)


@inline
def empty_cell_score(pos: Position, tables: Tables) -> int:
    """What the empty cells are worth to the side that searches.

    A cell's score also depends on how many winning moves that side has in all, which only the end
    of the loop shows. So the loop keeps a sum for each answer: none, one, and more.
    """
    winning_moves = if_none = if_one = if_more = 0
    for i in range(pos.size if tables.scores_unplayable_cells else pos.move_count):
        cell = i if tables.scores_unplayable_cells else pos.moves[i]
        tally = sum_over_lines(pos, cell, tables.tallies) if pos.marks[cell] == EMPTY else 0
        if not tally:
            continue
        playable, my_threats = int(is_playable(pos, cell)), _count(tally, MY_THREATS, 1)
        scores = tables.empty_cell_scores[
            playable,
            int(pos.falls_to[cell] == tables.side),
            my_threats,
            _count(tally, THEIR_THREATS, 1),
            _count(tally, MY_NEAR_THREATS, 2),
            _count(tally, THEIR_NEAR_THREATS, 2),
        ]
        if_none, if_one, if_more = if_none + scores[0], if_one + scores[1], if_more + scores[2]
        winning_moves += playable & my_threats
    if winning_moves == 0:
        return if_none
    return if_one if winning_moves == 1 else if_more


@compiled
def empty_cell_score_after(pos: Position, tables: Tables, move: int) -> int:
    make(pos, move)
    score = empty_cell_score(pos, tables)
    unmake(pos)
    return score
