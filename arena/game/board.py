"""A board: its shape, its winning lines and the names of its cells."""

import math
import re
import unicodedata
from collections.abc import Callable
from functools import cached_property, lru_cache
from itertools import product
from operator import itemgetter
from typing import TYPE_CHECKING, Any

from arena.errors import ArenaError, shorten, whole_number
from arena.game.rules import Gravity, Rules

if TYPE_CHECKING:
    from arena.game.position import Position

MAX_CELLS = 512
MAX_K = 15
NAMED_BOARDS = {"qubic": "4x4x4", "gomoku": "15x15k5", "connect4": "6x7k4g", "score4": "4x4x4g"}
HOPELESS_K = 8  # from here on, any player that blocks draws every game

Line = tuple[int, ...]


class Game:
    """k in a row on a board such as `3x3`, `4x4x4` or `15x15k5`. A `g` at the end adds gravity."""

    shape: tuple[int, ...]
    k: int
    size: int
    name: str
    gravity: bool

    def __init__(self, board: "str | Game") -> None:
        shape, k, gravity = _parse(board.name if isinstance(board, Game) else board)
        name = "x".join(map(str, shape))
        if k != min(shape):
            name += f"k{k}"
        if gravity:
            name += "g"
        vars(self).update(shape=shape, k=k, size=math.prod(shape), name=name, gravity=gravity)

    def __setattr__(self, name: str, value: object) -> None:
        raise AttributeError(f"a Game cannot be changed: for another {name}, make another")

    def __str__(self) -> str:
        return self.name

    def __repr__(self) -> str:
        return f"Game({self.name!r})"

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Game) and self.name == other.name

    def __hash__(self) -> int:
        return hash(self.name)

    def __reduce__(self) -> tuple[type["Game"], tuple[str]]:
        return Game, (self.name,)

    @cached_property
    def lines(self) -> tuple[Line, ...]:
        """Every run of k cells that wins."""
        return _lines(self.shape, self.k)

    @cached_property
    def rules(self) -> Rules:
        return _rules(self.shape, self.gravity)

    @cached_property
    def _read_lines(self) -> Callable[[str], tuple[str, ...]]:
        """Gives each line's marks in a position's string, in one call."""
        slices = [_as_slice(line) for line in self.lines]
        return itemgetter(*slices) if len(slices) > 1 else lambda cells: (cells[slices[0]],)

    @cached_property
    def _slices_through(self) -> list[list[slice]]:
        """By cell, the part of a position's string that each of its lines is."""
        through: list[list[slice]] = [[] for _ in range(self.size)]
        for line in self.lines:
            for cell in line:
                through[cell].append(_as_slice(line))
        return through

    @cached_property
    def _cells_by_name(self) -> dict[str, int]:
        return {self.cell_name(cell): cell for cell in range(self.size)}

    def position(self, cells: Any = None, *, moves: Any = None, first: str = "X") -> "Position":
        """The position of `cells`, such as `X...O...X`, or else the empty board, after `moves`.

        If O went `first`, it is the equivalent position, in which the marks are swapped.
        """
        from arena.game.position import read_position

        return read_position(self, cells, moves, first)

    def cell(self, *coordinates: int | str) -> int:
        """The cell at 0-based (row, column) or (layer, row, column), or with a name such as b2."""
        if len(coordinates) == 1 and isinstance(name := coordinates[0], str):
            if (spelled := "".join(name.lower().split())) in self._cells_by_name:
                return self._cells_by_name[spelled]
            names = f"{self.cell_name(0)} to {self.cell_name(self.size - 1)}"
            raise ArenaError(f"{shorten(name)} is not a cell of {self}, whose names are {names}")
        if len(coordinates) != len(self.shape):
            raise ArenaError(f"a cell of {self} has {len(self.shape)} coordinates: {coordinates}")
        cell = 0
        for coordinate, side in zip(coordinates, self.shape, strict=True):
            cell = cell * side + whole_number(f"a coordinate on {self}", coordinate, 0, side - 1)
        return cell

    def coordinates(self, cell: int) -> tuple[int, ...]:
        cell = whole_number(f"a cell of {self}", cell, 0, self.size - 1)
        return tuple(
            cell // math.prod(self.shape[axis + 1 :]) % side for axis, side in enumerate(self.shape)
        )

    def cell_name(self, cell: int) -> str:
        """`b2` is the second column of the second row from the top; `3b2` is that in layer 3."""
        *layers, row, column = self.coordinates(cell)
        return f"{layer_name(layers)}{column_name(column)}{row + 1}"


def looks_like_board(value: object) -> bool:
    """Is it meant as a board, even a mistyped one, and not as a position?"""
    has_sides = re.match(r"[1-9]\d{0,2}\s*[x×*]\s*\d{1,3}(?![\do])", _spelled_out(value))
    return isinstance(value, Game) or bool(has_sides)


def advice_on_board(game: Game) -> str:
    """What to say of a board such as 15x15 or 6x7k4, which is easily taken for another."""
    if game.name in ("6x7k4", "7x6k4", "7x6k4g"):
        difference = "has 7 rows and 6 columns" if game.gravity else "has no gravity"
        return f"{game} {difference}. For Connect Four: connect4."
    if game.k < HOPELESS_K or game.k != min(game.shape):
        return ""
    shorter = "gomoku" if game.shape == (15, 15) else f"{game}k5, or gomoku for 15x15k5"
    return f"On {game} a line takes {game.k} marks, so expect draws. For five in a row: {shorter}."


def column_name(column: int) -> str:
    rest, letter = divmod(column, 26)
    return (column_name(rest - 1) if rest else "") + chr(ord("a") + letter)


def layer_name(layers: list[int] | tuple[int, ...]) -> str:
    return ".".join(str(layer + 1) for layer in layers)


def _as_slice(line: Line) -> slice:
    return slice(line[0], line[-1] + 1, line[1] - line[0])


def _spelled_out(board: object) -> str:
    text = unicodedata.normalize("NFKC", board).strip().lower() if isinstance(board, str) else ""
    return NAMED_BOARDS.get(re.sub(r"[\s_-]", "", text).replace("four", "4"), text)


def _parse(board: object) -> tuple[tuple[int, ...], int, bool]:
    text = _spelled_out(board)
    found = len(text) < 100 and re.fullmatch(
        r"([0-9]+(?:\s*[x×*]\s*[0-9]+)*)(?:[\s,]*k\s*=?\s*([0-9]+))?([\s,]*g)?", text
    )
    if not found:
        raise ArenaError(
            f"{shorten(board)} is not a board: write its sides, as in 3x3 or 4x4x4, "
            "and add k for a shorter line and then g for gravity, as in 5x5k4 or 6x7k4g; "
            f"or name one of {', '.join(NAMED_BOARDS)}"
        )
    shape = tuple(int(side) for side in re.findall("[0-9]+", found[1]))
    k = int(found[2]) if found[2] else min(shape)
    if not 2 <= len(shape) <= 4:
        raise ArenaError(f"board {text}: a board has 2 to 4 sides, as in 3x3 or 3x3x3")
    if not 0 < math.prod(shape) <= MAX_CELLS:
        raise ArenaError(f"board {text} has {math.prod(shape):,} cells: use 2 to {MAX_CELLS}")
    if not 2 <= k <= min(MAX_K, max(shape)):
        raise ArenaError(
            f"board {text}: k is {k}, but must be from 2 to {MAX_K} and no longer than the "
            "longest side; set it as in 5x5k4"
        )
    return shape, k, bool(found[3])


@lru_cache(maxsize=64)
def _rules(shape: tuple[int, ...], gravity: bool) -> Rules:
    return (Gravity if gravity else Rules)(shape)


@lru_cache(maxsize=64)
def _lines(shape: tuple[int, ...], k: int) -> tuple[Line, ...]:
    strides = [math.prod(shape[axis + 1 :]) for axis in range(len(shape))]
    # Of a direction and its opposite, keep the one that leads to higher cells.
    directions = [d for d in product((-1, 0, 1), repeat=len(shape)) if d > (0,) * len(shape)]
    lines = []
    for cell, start in enumerate(product(*map(range, shape))):
        for direction in directions:
            axes = zip(start, direction, shape, strict=True)
            if all(0 <= at + (k - 1) * way < side for at, way, side in axes):
                step = sum(way * stride for way, stride in zip(direction, strides, strict=True))
                lines.append(tuple(range(cell, cell + k * step, step)))
    return tuple(lines)
