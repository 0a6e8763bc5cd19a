"""With gravity, the one feature that looks at the whole board: the lowest threat of each column.

As the columns fill up, those threats decide who is the first to run out of safe moves. Two of them
can cancel out, so their weights cannot just be added. `records.patterns` has the sorts.
"""

import numpy as np

from arena.kernel.compiling.intrinsics import bytes_at_least, lowest_bit
from arena.kernel.compiling.jit import inline
from arena.kernel.position import at
from arena.kernel.records.patterns import (
    COLUMN_BASE,
    COLUMN_SORTS,
    COMPLETES,
    PatternBoard,
    Patterns,
)

OF_X, OF_O, OF_BOTH = 1, 2, 3
STACKED_OF_X, STACKED_OF_O = 6, 7  # the sorts of a threat with another just above it
_ONE_COLUMN = COLUMN_BASE ** np.arange(COLUMN_SORTS)  # what a column of each sort adds


@inline
def _owners(pat: Patterns, cell: int) -> int:
    """Whose threat the cell is, or 0."""
    of_x, of_o = pat.patterns[0, at(cell)] >= COMPLETES, pat.patterns[1, at(cell)] >= COMPLETES
    return OF_X * of_x + OF_O * of_o  # type: ignore[no-any-return]


@inline
def _is_lowest(pat: Patterns, board: PatternBoard, threat: int) -> bool:
    below = threat + board.columns
    while below < board.size and not _owners(pat, below):
        below += board.columns
    return below >= board.size


@inline
def _sort_of(pat: Patterns, board: PatternBoard, threat: int) -> int:
    owners, above = _owners(pat, threat), threat - board.columns
    if owners != OF_BOTH and above >= 0 and _owners(pat, above) & owners:
        return STACKED_OF_X if owners == OF_X else STACKED_OF_O
    rows_below = (board.size - 1 - threat) // board.columns
    return 2 * (owners - OF_X) + rows_below % 2


@inline
def column_feature(pat: Patterns, board: PatternBoard) -> int:
    number = 0
    for start in range(0, board.size, 64):
        threats = bytes_at_least(pat.patterns[0], start, COMPLETES)
        threats |= bytes_at_least(pat.patterns[1], start, COMPLETES)
        while threats:
            threat, threats = start + lowest_bit(threats), threats & threats - 1
            if _is_lowest(pat, board, threat):
                one = _ONE_COLUMN[at(_sort_of(pat, board, threat))]
                if number // one % COLUMN_BASE < COLUMN_BASE - 1:
                    number += one
    return board.first_column_feature + number
