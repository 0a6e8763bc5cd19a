"""How an evaluator is shown a position."""

from typing import Any, NamedTuple

import numpy as np

from arena.game.board import Game
from arena.outside.bots.functions.convention import BOARDS
from arena.outside.plugins.portable.call import Inputs

FORMS = (
    *("rows", "flat", "string", "array", "flat_array", "tuple", "tuple_rows"),
    *("rows_from_bottom", "array_from_bottom", "columns"),
)
_ROLES = {"mark": "marks[1]", "opponent": "marks[-1]"}


class View(NamedTuple):
    board: str
    marks: tuple[Any, ...]  # for X, O and an empty cell
    me: Any = None  # the mark as which the side that searches is shown, if it is not its own

    def keywords(self) -> dict[str, Any]:
        return {name: value for name, value in self._asdict().items() if value is not None}

    def inputs(self, game: Game, roles: tuple[str, ...]) -> Inputs:
        x, o, empty = self.marks
        as_x, as_o = (empty, x, o), (empty, o, x)
        by_side = (as_x, as_o) if self.me is None else (as_x if self.me == x else as_o,) * 2
        board = _board(self.board, game)
        return Inputs(tuple(_ROLES.get(role, board) for role in roles), by_side)


def _board(form: str, game: Game) -> str:
    """Python that builds it. Along each of its axes, the cells' numbers go in equal steps."""
    places = np.array(BOARDS["flat" if form == "string" else form](list(range(game.size)), game))
    first, axes = int(places.flat[0]), "ijkl"[: places.ndim]
    terms = [str(first)] if first else []
    for number, axis in enumerate(axes):
        step = int(np.take(places, [1], number, mode="clip").flat[0]) - first
        terms.append(axis if step == 1 else f"{step} * {axis}")
    text = f"marks[cells[{' + '.join(terms)}]]"
    for axis, length in reversed(list(zip(axes, places.shape, strict=True))):
        text = f"[{text} for {axis} in range({length})]"
        text = f"tuple({text})" if "tuple" in form else text
    if form == "string":
        return f'"".join([str(mark) for mark in {text}])'
    return f"np.array({text})" if "array" in form else text
