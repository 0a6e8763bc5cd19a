"""Alpha-beta with a depth that counts up, and O as the maximiser. It answers (score, cell)."""

import math

from flat_search import has_won


def minimax(board, depth, alpha, beta, is_maximizing):
    if has_won(board, "O") or has_won(board, "X"):
        return (10 - depth) * (-1 if is_maximizing else 1), None
    best = (-math.inf if is_maximizing else math.inf) if " " in board else 0, None
    for cell in (cell for cell in (4, 0, 2, 6, 8, 1, 3, 5, 7) if board[cell] == " "):
        board[cell] = "O" if is_maximizing else "X"
        score, _ = minimax(board, depth + 1, alpha, beta, not is_maximizing)
        board[cell] = " "
        if score > best[0] if is_maximizing else score < best[0]:
            best = score, cell
        alpha, beta = (max(alpha, score), beta) if is_maximizing else (alpha, min(beta, score))
        if alpha >= beta:
            break
    return best
