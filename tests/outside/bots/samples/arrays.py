"""A NumPy array of 0, 1 and 2. It answers with an object, in which x is the column."""

from dataclasses import dataclass

from flat_search import best_cells


@dataclass
class Choice:
    x: int
    y: int
    score: float = 0.5


def choose(grid, turn):
    y, x = divmod(best_cells(grid.flatten().tolist(), turn, 3 - turn, 0)[-1], 3)
    return Choice(x, y)
