"""Pick the cells out of a pasted picture of a board. Each reader gives [] for any other text."""

import re
from itertools import groupby

from arena.game.board import Game

_BAR = re.compile("[|│┃║]")
_RULE = re.compile(r"[^XO0-9]*([-=_─━═]{2}|[+┼])[^XO0-9]*")
_COLUMN_NAMES = re.compile(r"\s*A(\s+[A-Z]{1,2})*\s*")


def between_bars(game: Game, text: str) -> list[str]:
    """A grid such as ` X | O |  `, with or without a frame and rules between its rows."""
    lines = [line for line in text.splitlines() if _BAR.search(line) or _RULE.fullmatch(line)]
    bands = [list(band) for is_rule, band in groupby(lines, _is_rule) if not is_rule]
    readings = (
        [line for band in bands for line in band],
        [_line_with_marks(band) for band in bands],  # a row may be several lines high
        [line for line in lines if _BAR.search(line)],  # or be underlined, as `_X_|___` is
    )
    for rows in readings:
        cells = [_fields(row, game.shape[-1]) for row in rows]
        if len(rows) * game.shape[-1] == game.size and all(cells):
            return [cell for row in cells for cell in row]
    return []


def _is_rule(line: str) -> bool:
    return bool(_RULE.fullmatch(line))


def _line_with_marks(band: list[str]) -> str:
    marked = [line for line in band if re.search(r"[^\W_]", line)]
    return "" if len(marked) > 1 else (marked or band)[0]


def _fields(row: str, columns: int) -> list[str]:
    fields = [field.strip().strip("_") for field in _BAR.split(row)]
    if len(fields) == columns + 2 and not fields[-1]:
        fields = fields[1:-1]  # a frame, perhaps after the row's number
    return fields if len(fields) == columns else []


def as_drawn(game: Game, text: str) -> list[str]:
    """A board as arena draws it: named columns, numbered rows, and layers side by side."""
    bands: list[list[list[str]]] = []
    for line in text.splitlines():
        if _COLUMN_NAMES.fullmatch(line):
            bands.append([])
        elif bands and re.match(r"\s*\d+[\s\[]", line):
            bands[-1].append(re.findall(r"[^\s\[\]1-9]", re.sub(r"[1-9]\d*", "", line)))
    columns = game.shape[-1]
    return [
        mark
        for rows in bands
        for start in range(0, max(map(len, rows), default=0), columns)
        for row in rows
        for mark in row[start : start + columns]
    ]
