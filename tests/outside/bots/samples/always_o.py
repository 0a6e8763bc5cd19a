"""It always plays O, on lower-case rows, and reports to a person."""

from flat_search import best_cells


def find_best_move(board):
    cell = best_cells([cell for row in board for cell in row], "o", "x", "_")[0]
    print("The best move is", cell, "\N{CROSS MARK}" * 5000)
    return divmod(cell, 3)
