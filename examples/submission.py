"""A light agent for Kaggle's ConnectX: it wins, or else blocks, or else stays near the middle."""

import random

DIRECTIONS = (0, 1), (1, 0), (1, 1), (1, -1)


def completes_line(board, column, mark, config):
    row = max(r for r in range(config.rows) if board[r * config.columns + column] == 0)

    def run(down, right):
        r, c, length = row + down, column + right, 0
        while 0 <= r < config.rows and 0 <= c < config.columns:
            if board[r * config.columns + c] != mark:
                break
            r, c, length = r + down, c + right, length + 1
        return length

    return any(1 + run(d, r) + run(-d, -r) >= config.inarow for d, r in DIRECTIONS)


def my_agent(obs, config):
    columns = [column for column in range(config.columns) if obs.board[column] == 0]
    for mark in (obs.mark, 3 - obs.mark):
        for column in columns:
            if completes_line(obs.board, column, mark, config):
                return column
    columns.sort(key=lambda column: abs(2 * column + 1 - config.columns))
    return random.choice(columns[:3])
