"""How a function is told about a position, and how its answer is read."""

import math
import numbers
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from arena.errors import Fault
from arena.game.board import Game
from arena.game.notation import SWAP_MARKS
from arena.game.position import why_illegal
from arena.outside.plugins.answers import describe_answer

BLANKS = None, "", " ", "-", "_", "."
# An empty cell may hold its own number.
NUMBERED: dict[Any, Callable[[int], Any]] = {
    "index": lambda cell: cell,
    "index+1": lambda cell: cell + 1,
    "str(index)": str,
    "str(index+1)": lambda cell: str(cell + 1),
}


def _rows(kind: Any, values: list[Any], shape: Sequence[int]) -> Any:
    """The values as lists or tuples, nested to this shape."""
    for length in reversed(shape):
        values = [kind(values[at : at + length]) for at in range(0, len(values), length)]
    return values[0]


def _columns(values: list[Any], game: Game) -> list[list[Any]]:
    return [[values[cell] for cell in stack] for stack in game.rules.stacks]


# Each makes a board of the cells' values. All but PYTHON_BOARDS suit JavaScript too.
BOARDS: dict[str, Callable[[list[Any], Game], Any]] = {
    "flat": lambda values, game: values,
    "rows": lambda values, game: _rows(list, values, game.shape),
    "string": lambda values, game: "".join(map(str, values)),
    "flat_from_1": lambda values, game: [None, *values],
    "dict_from_1": lambda values, game: dict(enumerate(values, 1)),
    "array": lambda values, game: np.array(values).reshape(game.shape),
    "flat_array": lambda values, game: np.array(values),
    "tuple": lambda values, game: tuple(values),
    "tuple_rows": lambda values, game: _rows(tuple, values, game.shape),
    "position": lambda values, game: game.position(values),
    "rows_from_bottom": lambda values, game: _rows(list, values, game.shape)[::-1],
    "array_from_bottom": lambda values, game: np.array(values).reshape(game.shape)[::-1].copy(),
    "columns": _columns,
    "columns_from_top": lambda values, game: [each[::-1] for each in _columns(values, game)],
}
PYTHON_BOARDS = "array", "flat_array", "tuple", "tuple_rows", "position", "array_from_bottom"
FLAT_BOARDS = "flat", "string", "flat_from_1", "dict_from_1", "flat_array", "tuple"
GRAVITY_BOARDS = "rows_from_bottom", "array_from_bottom", "columns", "columns_from_top"
GRAVITY_ANSWERS = "column", "column_from_1"
ROLES = (
    *("board", "mark", "opponent", "is_x", "is_o", "sign"),
    *("empty_cells", "free_cells", "moves_made", "size", "inf", "-inf"),
)
ANSWERS = (
    *("cell", "cell_from_1", "row_column", "column_row", "row_column_from_1", "cells"),
    *("board", "board_in_place", *GRAVITY_ANSWERS),
)


class Interruption(NamedTuple):
    """Why a function did not return. It may well have made its move by then."""

    detail: str
    needs_person: bool  # or else it has ended the program


class Reply(NamedTuple):
    answer: Any
    board: Any  # as the function left it
    interruption: Interruption | None = None


@dataclass(frozen=True)
class Question:
    """What a function is given."""

    board: str
    marks: tuple[Any, ...]  # for X, O and an empty cell
    arguments: tuple[Any, ...]  # each a role, or a constant
    me: Any = None  # the mark as which it sees itself in both seats, if it has one
    o_begins: bool = False  # which is a fact of the game, and so is no part of a spec

    @property
    def empty(self) -> Any:
        return self.marks[2]

    @property
    def can_swap_marks(self) -> bool:
        """A Position cannot show a game that O began, so it cannot be given with a `me`."""
        return self.board != "position"

    @property
    def has_letters(self) -> bool:
        """Are its marks X and O themselves? Others, such as 1 and 2, belong to neither seat."""
        return [str(mark).upper() for mark in self.marks[:2]] == ["X", "O"]

    def values(self, cells: str) -> list[Any]:
        """What each cell of a position holds, in the function's own marks."""
        (x, o, empty), cells = self.marks, self._as_seen(cells)[0]
        number: Callable[[int], Any] = NUMBERED.get(empty, lambda cell: empty)
        return [x if at == "X" else o if at == "O" else number(n) for n, at in enumerate(cells)]

    def roles(self, game: Game, cells: str) -> dict[str, Any]:
        """What each of the ROLES is in a position."""
        side = self._as_seen(cells)[1]
        return {
            "board": BOARDS[self.board](self.values(cells), game),
            "mark": self.marks[side],
            "opponent": self.marks[1 - side],
            "is_x": side == 0,
            "is_o": side == 1,
            "sign": 1 - 2 * side,
            "empty_cells": cells.count("."),
            "free_cells": [cell for cell, mark in enumerate(cells) if mark == "."],
            "moves_made": len(cells) - cells.count("."),
            "size": game.shape[0],
            "inf": math.inf,
            "-inf": -math.inf,
        }

    def _as_seen(self, cells: str) -> tuple[str, int]:
        """The position as the function is shown it, and the place in `marks` of the mover's."""
        side = (len(cells) - cells.count(".")) % 2
        if self.me is None:
            is_swapped = self.o_begins and self.can_swap_marks
        else:
            is_swapped = self.me != self.marks[side]
        return (cells.translate(SWAP_MARKS), 1 - side) if is_swapped else (cells, side)


@dataclass(frozen=True)
class Convention:
    """What a function is given, and how its answer is read."""

    question: Question
    answer: str
    at: Any = None  # the index or key of the move within the answer, or one for each coordinate

    @classmethod
    def from_keywords(cls, given: Mapping[str, Any], o_begins: bool = False) -> "Convention":
        parts = given["board"], given["marks"], given["arguments"], given.get("me")
        return cls(Question(*parts, o_begins), given["answer"], given.get("at"))

    def keywords(self) -> dict[str, Any]:
        keywords = vars(self.question) | {"answer": self.answer, "at": self.at}
        del keywords["o_begins"]
        return {name: value for name, value in keywords.items() if value is not None}

    def read(self, game: Game, cells: str, reply: Reply) -> list[int]:
        """The legal moves that a reply names, or else a Fault."""
        try:
            chosen = self._cells(game, cells, reply)
        except Exception:  # the answer may be anything, even of the user's own class
            chosen = []
        if reply.interruption and not chosen:
            raise Fault("error", reply.interruption.detail)
        if not chosen or not all(0 <= cell < game.size for cell in chosen):
            problem = f"which is no move on {game}, read as {self.answer}"
        elif illegal := [cell for cell in chosen if not game.rules.is_playable(cells, cell)]:
            problem = f"but {game.cell_name(illegal[0])} {why_illegal(game, cells, illegal[0])}"
        else:
            return chosen
        raise Fault("illegal", f"answered {describe_answer(reply.answer)}, {problem}")

    def _changed_cell(self, game: Game, cells: str, board: Any) -> list[int]:
        """The one cell in which a board differs from the one that the function was given."""
        after, places = list(_flattened(board)), list(range(game.size))
        if self.question.board == "flat_from_1":
            del after[:1]
        if self.question.board in GRAVITY_BOARDS:  # whose cells are not row by row from the top
            places = list(map(int, _flattened(BOARDS[self.question.board](places, game))))
        before = self.question.values(cells)
        changed = [
            cell
            for cell, new in zip(places, after, strict=True)
            # 1 is unchanged as 1.0, and also as the "1" that a string or an array of text makes it.
            if before[cell] != new and str(before[cell]) != str(new)
        ]
        return changed if len(changed) == 1 else []

    def _cells(self, game: Game, cells: str, reply: Reply) -> list[int]:
        """The cells that a reply names, legal or not. It may raise anything if it names none."""
        move = reply.board if self.answer == "board_in_place" else _part(reply.answer, self.at)
        first = 1 if self.answer.endswith("from_1") else 0
        if self.answer.startswith("board"):
            return self._changed_cell(game, cells, move)
        if self.answer in GRAVITY_ANSWERS:
            return [game.rules.landing(cells, game.cell(0, _number(move) - first))]
        if self.answer == "cells":  # a tuple would be coordinates
            return [] if isinstance(move, str | tuple) else sorted(set(map(_number, move)))
        if self.answer.startswith("cell"):
            return [_number(move) - first]
        coordinates = [_number(each) - first for each in move]
        return [game.cell(*coordinates[:: -1 if self.answer == "column_row" else 1])]


def _part(answer: Any, at: Any) -> Any:
    """The item or attribute of an answer that `at` names, or a list of several."""
    if isinstance(at, tuple):
        return [_part(answer, key) for key in at]
    if isinstance(at, str) and not isinstance(answer, Mapping):
        return getattr(answer, at)
    return answer if at is None else answer[at]


def _number(value: Any) -> int:
    is_whole = isinstance(value, numbers.Integral) and not isinstance(value, bool)
    if not (is_whole or (isinstance(value, str) and value.isdecimal())):
        raise TypeError
    return int(value)


def _flattened(board: Any) -> Iterator[Any]:
    for item in board.values() if isinstance(board, Mapping) else board:
        yield from _flattened(item) if isinstance(item, list | tuple | np.ndarray) else [item]
