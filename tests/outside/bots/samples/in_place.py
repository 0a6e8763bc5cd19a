"""A dict with the keys 1 to 9, on which it makes its move. It always plays X."""

from flat_search import best_cells


def comp_move(board):
    board[1 + best_cells([board[key] for key in board.keys()], "X", "O", " ")[0]] = "X"  # noqa: SIM118
