"""A minimax as many people first write it. It knows nothing of arena, and it has a hole."""

LINES = (0, 1, 2), (3, 4, 5), (6, 7, 8), (0, 3, 6), (1, 4, 7), (2, 5, 8), (0, 4, 8), (2, 4, 6)


def minimax(board, player, depth=4):
    """The score for `player`, and the move that gets it."""
    other = "O" if player == "X" else "X"
    if any(all(board[cell] == other for cell in line) for line in LINES):
        return -1, None
    if depth == 0 or " " not in board:
        return 0, None
    results = []
    for cell in range(9):
        if board[cell] == " ":
            after = [*board[:cell], player, *board[cell + 1 :]]
            results.append((-minimax(after, other, depth - 1)[0], cell))
    return max(results)
