"""Ten cells, of which the first is unused. It is told its letter, and breaks ties at random."""

import random

from flat_search import best_cells


def get_computer_move(board, letter):
    other = "O" if letter == "X" else "X"
    return 1 + random.choice(best_cells([board[n] for n in range(1, 10)], letter, other, " "))
