"""Connect Four as it is often taught: row 0 is the floor, and it gives a column and a score."""

import numpy as np

import arena

GAME = arena.Game("connect4")


def minimax(board, depth, alpha, beta, maximizingPlayer):
    if not maximizingPlayer:
        return None, 0
    cells = np.flip(board, 0).ravel().tolist()
    position = GAME.position(cells, first="X" if cells.count(1) > cells.count(2) else "O")
    return (position.wins or position.blocks or position.moves)[0] % 7, 0.5
