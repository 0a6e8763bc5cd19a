"""As in CS50: rows of X, O and None, and the board says whose turn it is."""

X, O, EMPTY = "X", "O", None  # noqa: E741


def player(board):
    cells = [cell for row in board for cell in row]
    return O if cells.count(X) > cells.count(O) else X


def actions(board):
    return {(i, j) for i in range(3) for j in range(3) if board[i][j] is EMPTY}


def result(board, action):
    after = [row[:] for row in board]
    after[action[0]][action[1]] = player(board)
    return after


def utility(board):
    diagonals = [board[i][i] for i in range(3)], [board[i][2 - i] for i in range(3)]
    for a, b, c in (*board, *zip(*board, strict=True), *diagonals):
        if a == b == c != EMPTY:
            return 1 if a == X else -1
    return 0


def value(board, low=-1, high=1):
    if utility(board) or not actions(board):
        return utility(board)
    for action in actions(board):
        worth = value(result(board, action), low, high)
        low, high = (max(low, worth), high) if player(board) == X else (low, min(high, worth))
        if low >= high:
            break
    return low if player(board) == X else high


def minimax(board):
    if len(actions(board)) == 9:
        return 1, 1
    best = max if player(board) == X else min
    return best(sorted(actions(board)), key=lambda action: value(result(board, action)))
