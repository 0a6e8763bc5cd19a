"""Two ways to value a position where minimax stops. `arena tune` chooses each `tunable`."""

import numpy as np
from numpy.typing import NDArray

from arena import board_utility, line_utility, tunable


@line_utility
def example_lines(mine: int, theirs: int, *, fear: float = tunable(1.0, 0, 3)) -> float:
    """Score one line from the number of marks that each side has on it."""
    return 0 if mine and theirs else mine**3 - fear * theirs**3


@board_utility
def example_board(cells: NDArray[np.int64], lines: NDArray[np.int64]) -> float:
    """Score a whole board, where 1 is mine and -1 theirs: a cell counts once for each line."""
    total = 0.0
    for line in lines:
        total += cells[line].sum()
    return total
