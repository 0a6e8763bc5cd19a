"""The users' functions that arena and its peers both run. They are cheap, so the harness shows."""

from typing import Any

from arena import board_utility, strategy


def centre_first(pos: Any) -> list[int]:
    cells = pos.cells
    return [4] if cells[4] == "." else [cell for cell in range(9) if cells[cell] == "."]


def anywhere(pos: Any) -> Any:
    return pos.moves


def squared_counts(cells: Any, lines: Any) -> float:
    score = 0
    for line in lines:
        mine = theirs = 0
        for cell in line:
            mine += cells[cell] == 1
            theirs += cells[cell] == -1
        if not theirs:
            score += mine * mine
        elif not mine:
            score -= theirs * theirs
    return score


python_bot = strategy(centre_first)
idle_bot = strategy(anywhere)
users_utility = board_utility(squared_counts)
