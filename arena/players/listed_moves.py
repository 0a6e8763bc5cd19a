"""Read a CSV file of positions, each with a move, as a person or a spreadsheet saves it."""

import csv
import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from arena.errors import ArenaError, shorten
from arena.game.board import Game
from arena.game.notation import read_move
from arena.game.position import why_illegal
from arena.players.files import DataFile

_YES_OR_NO = {"yes": True, "true": True, "1": True, "no": False, "false": False, "0": False}
_WHOLE_WITH_POINT = re.compile(r"^(\d+)[.,]0*$")  # as in 4.0


class ListedMove(NamedTuple):
    cells: str
    order: list[int]  # moves that lead there
    move: int
    is_mirrored: bool  # whether it stands for its rotations and reflections too
    line: int


@lru_cache(maxsize=8)
def listed_moves(file: DataFile, game: Game) -> list[ListedMove]:
    by_position: dict[str, ListedMove] = {}
    for line, row in _rows(file):
        try:
            listed = _checked(game, row, line)
            earlier = by_position.setdefault(listed.cells, listed)
            if (earlier.move, earlier.is_mirrored) != (listed.move, listed.is_mirrored):
                raise ArenaError(f"line {earlier.line} says otherwise of {listed.cells}: keep one")
        except ArenaError as error:
            raise ArenaError(f"{file.path}, line {line}: {error}") from None
    return list(by_position.values())


def _rows(file: DataFile) -> Iterator[tuple[int, dict[str, str]]]:
    """Those with a position or a move, each with its line. A title above them is skipped."""
    lines = file.text.split("\n")
    words = (set(re.findall(r"\w+", line.lower())) for line in lines)
    start = next((n for n, found in enumerate(words) if {"position", "move"} <= found), None)
    if start is None:
        raise ArenaError(f"{file.path} needs a header row with the columns position and move")
    delimiter = max(",;\t", key=lines[start].count)
    reader = csv.reader(lines[start:], delimiter=delimiter, skipinitialspace=True)
    try:
        header = [name.strip().lower() for name in next(reader)]
        for name in ("position", "move"):
            if header.count(name) != 1:
                raise csv.Error(f"the header needs one column that is named {name}")
        for values in reader:
            plain = (_WHOLE_WITH_POINT.sub(r"\1", value.strip()) for value in values)
            row = dict(zip(header, plain, strict=False))
            if row.get("position") or row.get("move"):
                yield start + reader.line_num, row
    except csv.Error as error:
        raise ArenaError(f"{file.path}, line {start + reader.line_num}: {error}") from None


def _checked(game: Game, row: dict[str, str], line: int) -> ListedMove:
    board, mirrored = row.get("board"), row.get("mirrored") or "no"
    if board and board != game.name and Game(board) != game:
        raise ArenaError(f"it is for the board {Game(board)}, and not for {game}")
    for name in ("position", "move"):
        if not row.get(name):
            raise ArenaError(f"it has no {name}")
    position = game.position(row["position"])
    if position.winner:
        raise ArenaError(f"the game {position.cells} is over, so it has no move")
    move = read_move(game, row["move"], position.cells)
    if not game.rules.is_playable(position.cells, move):
        problem = f"it {why_illegal(game, position.cells, move)}"
        raise ArenaError(f"the move is {game.cell_name(move)} (cell {move}), but {problem}")
    if mirrored.lower() not in _YES_OR_NO:
        raise ArenaError(f"mirrored is yes or no, not {shorten(mirrored)}")
    is_mirrored = _YES_OR_NO[mirrored.lower()]
    return ListedMove(position.cells, position.move_order(), move, is_mirrored, line)
