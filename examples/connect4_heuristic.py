"""A Connect Four evaluator as a hobbyist would write it, with its numbers marked as tunable."""

from arena import tunable

ROWS, COLUMNS = 6, 7
EMPTY = " "

# The top row comes first. The right half is the mirror image of this left one.
SQUARES = tunable(
    [[3, 4, 5, 7], [4, 6, 8, 10], [5, 8, 11, 13], [5, 8, 11, 13], [4, 6, 8, 10], [3, 4, 5, 7]],
    -10,
    30,
)
WEIGHTS = {
    "my_two": tunable(2, 0, 50),
    "my_three": tunable(5, 0, 150),
    "their_two": tunable(2, 0, 50),
    "their_three": tunable(4, 0, 150),
}

WINDOWS = [
    [(row + n * down, column + n * across) for n in range(4)]
    for down, across in [(0, 1), (1, 0), (1, 1), (1, -1)]
    for row in range(ROWS)
    for column in range(COLUMNS)
    if row + 3 * down < ROWS and 0 <= column + 3 * across < COLUMNS
]


def count(board, window, mark):
    return sum(board[row][column] == mark for row, column in window)


def score_window(board, window, player):
    opponent = "O" if player == "X" else "X"
    mine, theirs = count(board, window, player), count(board, window, opponent)
    if theirs == 0 and mine >= 2:
        return WEIGHTS["my_three"] if mine == 3 else WEIGHTS["my_two"]
    if mine == 0 and theirs >= 2:
        return -WEIGHTS["their_three"] if theirs == 3 else -WEIGHTS["their_two"]
    return 0


def evaluate(board, player):
    score = sum(score_window(board, window, player) for window in WINDOWS)
    for row in range(ROWS):
        for column in range(COLUMNS):
            if board[row][column] != EMPTY:
                square = SQUARES[row][min(column, COLUMNS - 1 - column)]
                score += square if board[row][column] == player else -square
    return score
