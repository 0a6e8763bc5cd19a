"""Read cells, lists of moves and positions, in the forms in which people have them."""

import numbers
import re
import unicodedata
from collections.abc import Sequence
from functools import lru_cache
from typing import Any

from arena.errors import ArenaError, shorten, whole_number
from arena.game import grids
from arena.game.board import Game, column_name

MAX_TEXT = 100_000
SWAP_MARKS = str.maketrans("XO", "OX")

_MARKS = {"X": "X", "O": "O"} | dict.fromkeys(("", ".", "-", "_", "NONE", "NULL", "NAN"), ".")
_LOOKALIKES = str.maketrans("×✕✗❌○◯⭕·−–", "XXXXOOO.--")
_ITEM = re.compile(r"""["']([^"']*)["']|([^\s,;()\[\]{}]+)""")
_WORD = re.compile(r"""[^\s,;_()\[\]"']{1,2000}""")
_MOVE_NUMBER = re.compile(r"(?<![\w.])\d+\.(?!\d)(\s*[xo]\s)?")  # as in `1. X b2  2. O a1`


def read_cell(game: Game, cell: Any) -> int:
    """A cell's number, its name, or a tuple of its coordinates."""
    if isinstance(cell, tuple | list):
        return game.cell(*cell)
    if isinstance(cell, str) and not re.fullmatch("[0-9]{1,9}", cell.strip()):
        return game.cell(cell)
    number = int(cell) if isinstance(cell, str) else cell
    return whole_number(f"a cell of {game}", number, 0, game.size - 1)


def read_move(game: Game, move: Any, cells: Sequence[str]) -> int:
    """A cell or, with gravity, a column: `d` on a flat board, and `b2` in a cube."""
    if game.gravity and isinstance(move, str):
        top = _tops(game).get("".join(move.lower().split()))
        if top is not None:
            return game.rules.landing(cells, top)
    return read_cell(game, move)


@lru_cache(maxsize=16)
def _tops(game: Game) -> dict[str, int]:
    return {_stack_name(game, top): top for top in range(len(game.rules.stacks))}


def _stack_name(game: Game, cell: int) -> str:
    """The cell's name, less its place on the axis along which marks fall."""
    return re.sub(r"\d+$" if len(game.shape) == 2 else r"^\d+\.?", "", game.cell_name(cell))


@lru_cache
def column_numbered(game: Game, number: str) -> str:
    """The name of a column that is counted from 1."""
    return column_name(whole_number(f"a column of {game}", int(number), 1, game.shape[-1]) - 1)


def has_numbered_columns(game: Game) -> bool:
    return game.gravity and len(game.shape) == 2


def read_moves(game: Game, moves: Any, start: str = "") -> list[int]:
    """A sequence of moves, or text such as `4 0 8`, `b2, a1` or `h8h7i7`, played from `start`."""
    cells, played = list(start or "." * game.size), []
    listed = _listed(game, moves)
    if has_numbered_columns(game) and "X" not in cells and "O" not in cells:
        _refuse_columns_as_cells(game, listed)
    for move in listed:
        played.append(cell := read_move(game, move, cells))
        cells[cell] = "X"
    return played


def _refuse_columns_as_cells(game: Game, moves: Sequence[Any]) -> None:
    """A game cannot start in the top row, so such numbers must be meant for columns."""
    if (
        len(moves) > 1
        and _could_be_columns(game, moves)
        and int(moves[0]) not in game.position().moves
    ):
        joined = shorten("_".join(map(str, moves)), 100)
        raise ArenaError(
            f"numbers that stand apart are cells, and cell {moves[0]} would float. For columns "
            f"that count from 1, join them: {joined}. {_if_from_zero(moves)}"
        )


def _listed(game: Game, moves: Any) -> Sequence[Any]:
    moves = _plain(moves)
    if isinstance(moves, numbers.Real):  # a spreadsheet makes a number of a run of digits
        moves = str(moves).removesuffix(".0") if has_numbered_columns(game) else [moves]
    if isinstance(moves, str):
        return _split_moves(game, _normal(moves))
    if not isinstance(moves, list | tuple | range):
        raise ArenaError(f"moves are a list of cells, or text such as b2 a1, not {shorten(moves)}")
    return moves


def _split_moves(game: Game, text: str) -> list[Any]:
    text = _MOVE_NUMBER.sub(" ", text.lower())
    if text.count("(") + text.count("[") > 1:  # coordinates, as in [(0, 0), (1, 1)]
        groups = re.findall(r"[\[(]([^\[\]()]*)[\])]", text)
        return [[int(n) if n.isdecimal() else n for n in _WORD.findall(g)] for g in groups]
    words = _WORD.findall(text)
    if has_numbered_columns(game):
        if len(words) == 1 and re.fullmatch("[0-9]+|[a-z]+", words[0]):
            return _named_columns(game, list(words[0]))
        if "_" in text and _could_be_columns(game, words):
            return _named_columns(game, words)
    if len(words) == 1 and words[0].isdigit() and game.size <= 10:
        return list(words[0])
    # In a run of names, a row's number is followed at once by the next layer's.
    row = r"\d" if game.shape[-2] < 10 and len(game.shape) > 2 else r"\d+"
    return [name for word in words for name in re.sub(f"([a-z]{row})", r"\1 ", word).split()]


def _could_be_columns(game: Game, words: Sequence[Any]) -> bool:
    numbers = (re.fullmatch("[0-9]{1,3}", str(word)) for word in words)
    return all(number and int(number[0]) <= game.shape[-1] for number in numbers)


def _named_columns(game: Game, words: list[str]) -> list[str]:
    if "0" in words:
        raise ArenaError(f"columns count from 1, and here is a 0. {_if_from_zero(words)}")
    return [column_numbered(game, each) if each.isdigit() else each for each in words]


def _if_from_zero(numbers: Sequence[Any]) -> str:
    letters = shorten(" ".join(column_name(int(number)) for number in numbers), 100)
    return f"If yours count from 0, add 1 to each, or write their letters: {letters}"


def read_cells(game: Game, written: Any) -> str:
    """A position's string. Whether a game reaches it is not checked."""
    if isinstance(written, str):
        if len(written) == game.size and not written.strip("XO."):
            return written
        items = _items_of_text(game, _normal(written).upper())
    elif isinstance(_plain(written), list | tuple):
        items = _flattened(game, _plain(written))
    else:
        example = "a string such as 'X...O...X', a list or an array"
        raise ArenaError(f"a position is {example}, not {shorten(written)}")
    try:
        cells = _marks(items)
    except ArenaError as error:
        raise ArenaError(f"position {shorten(written)} holds {error}") from None
    if len(cells) != game.size:
        raise ArenaError(
            f"position {shorten(written)} has {len(cells)} cells, but {game} has {game.size}: "
            "write . for each empty cell, and check the board"
        )
    return cells


def _normal(text: str) -> str:
    if len(text) > MAX_TEXT:
        raise ArenaError(f"{shorten(text)} is over the limit of {MAX_TEXT:,} characters")
    return unicodedata.normalize("NFKC", text).translate(_LOOKALIKES).replace("\ufeff", "")


def _plain(value: Any) -> Any:
    """An array, a Series or a DataFrame as lists."""
    value = value.to_numpy() if hasattr(value, "to_numpy") else value
    return value.tolist() if hasattr(value, "tolist") else value


def _items_of_text(game: Game, text: str) -> list[Any]:
    if len(plain := re.sub(r"[\s/]", "", text)) == game.size and not plain.strip("XO.-_"):
        return list(plain)
    if grid := grids.between_bars(game, text) or grids.as_drawn(game, text):
        return grid
    found = _ITEM.findall(re.sub(r"^\s*(NP\.)?ARRAY|DTYPE=\S+", "", text))
    items = [quoted or bare for quoted, bare in found]
    for listed in (items, re.split("[,;\t\n]", text.strip("\r\n"))):
        if len(listed) == game.size and "/" not in text and "|" not in text:
            return listed
    items = list(re.sub(r"""[\s/|,;"'()\[\]]""", "", text))
    with_blanks = re.sub(r"[\r\n/|]", "", text)
    return list(with_blanks) if len(items) != game.size == len(with_blanks) else items


def _flattened(game: Game, rows: Sequence[Any], depth: int = 1) -> list[Any]:
    """The items of nested lists, in which a string may stand for a whole row."""
    items: list[Any] = []
    for row in map(_plain, rows):
        is_text_row = isinstance(row, str) and len(row) > 1 and len(rows) < game.size
        if depth < len(game.shape) and (is_text_row or isinstance(row, list | tuple)):
            inner = _flattened(game, row, depth + 1)
            if len(inner) % game.shape[-1]:
                raise ArenaError(f"a row of {game} has {game.shape[-1]} cells, not {shorten(row)}")
            items += inner
        else:
            items.append(row)
    return items


def _marks(items: list[Any]) -> str:
    words = [_normal(str(item)).strip().upper() for item in items]
    digits = {
        place: int(float(word))
        for place, word in enumerate(words)
        if re.fullmatch(r"[-+]?[0-9]{1,9}(\.0*)?", word)
    }
    if "X" in words or "O" in words or max(digits.values(), default=0) > 2:
        by_number = _empty_beside_letters(items, digits)
    elif {-1, 2} <= set(digits.values()):
        raise ArenaError("both -1 and 2: write O as one of them")
    else:
        by_number = {0: ".", 1: "X", 2: "O", -1: "O"}
    marks = [
        by_number.get(digits[place]) if place in digits else _MARKS.get(word)
        for place, word in enumerate(words)
    ]
    for item, word, mark in zip(items, words, marks, strict=True):
        if mark is None:
            advice = "write the letter O, not a zero" if word == "0" else "use X, O and ."
            raise ArenaError(f"{shorten(item)}: {advice}")
    return "".join(map(str, marks))


def _empty_beside_letters(items: list[Any], digits: dict[int, int]) -> dict[int, str]:
    """An empty cell may hold its own number. A lone 0 in text may as well be meant for O."""
    offsets = {number - place for place, number in digits.items()}
    if offsets == {1} or (offsets == {0} and any(digits.values())):
        return dict.fromkeys(digits.values(), ".")
    return {} if any(isinstance(items[place], str) for place in digits) else {0: "."}
