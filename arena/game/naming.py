"""Boards as people know them. What is stored always has the plain name, such as 6x7k4g."""

from arena.errors import counted
from arena.game.board import NAMED_BOARDS, Game

_TITLES = {"connect4": "Connect Four", "gomoku": "Gomoku", "score4": "Score Four"}
_COMMON_NAMES = {NAMED_BOARDS[name]: name for name in _TITLES}
_AXES = "block", "layer", "row", "column"


def common_name(board: Game | str) -> str:
    """The name that is typed, such as connect4 or 5x5k4."""
    return _COMMON_NAMES.get(str(board), str(board))


def title(board: Game | str) -> str:
    """The name for a heading, such as Connect Four or 5x5k4."""
    return _TITLES.get(common_name(board), str(board))


def rules_of(game: Game) -> str:
    """Such as "4 in a row, on 6 rows of 7 columns, where marks fall to the bottom"."""
    sides = zip(game.shape, _AXES[-len(game.shape) :], strict=True)
    shape = " of ".join(counted(length, axis) for length, axis in sides)
    floor = "bottom" if len(game.shape) == 2 else f"last {_AXES[-len(game.shape)]}"
    falling = f", where marks fall to the {floor}" if game.gravity else ""
    return f"{game.k} in a row, on {shape}{falling}"
