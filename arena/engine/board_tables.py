"""The arrays that the kernel reads about a board."""

from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from arena.game.board import MAX_CELLS, Game
from arena.game.symmetry import all_symmetries
from arena.kernel.records.position import FEW_LINES, MAX_DEGREE, MIN_DEGREE

Array = NDArray[Any]

# A loop over a cell's lines is mispredicted unless all cells have as many. So where they have few,
# each cell's list is padded with a line of its own that both sides have long since blocked.
MAX_PADDED_DEGREE = 8
DEAD_LINE = 0xEE

ZOBRIST = np.random.default_rng(0).integers(-(2**63), 2**63, (3, MAX_CELLS))


@dataclass(frozen=True)
class BoardTables:
    lines: Array  # by line, its cells
    fields: dict[str, Array]  # the starts of the arrays in the kernel's Board, by their names
    mark_keys: Array  # these two are as in the kernel's Keys
    open_line_keys: Array


@lru_cache(maxsize=16)
def board_tables(game: Game) -> BoardTables:
    lines = np.array(game.lines, np.int64)
    lines.flags.writeable = False
    fields = _of_lines(game, lines) | _of_rules(game)
    return BoardTables(lines, fields, _keys(game, kinds=2), _keys(game, kinds=3))


def _of_lines(game: Game, lines: Array) -> dict[str, Array]:
    degree = np.zeros(game.size, np.uint8)
    through = np.zeros((game.size, MAX_DEGREE), np.uint16)
    for index, line in enumerate(lines):
        through[line, degree[line]] = index
        degree[line] += 1
    for cell in range(game.size):
        through[cell, degree[cell] :] = len(lines) + cell
    padded = degree.max() if degree.max() <= MAX_PADDED_DEGREE else 0
    degree = np.maximum(degree, max(padded, MIN_DEGREE))
    return {
        "degree": degree,
        "through": through,
        "empty_lines": np.repeat(np.array([0, DEAD_LINE], np.uint8), [len(lines), game.size]),
        "masks": _masks(game, lines, degree),
    }


def _masks(game: Game, lines: Array, degree: Array) -> Array:
    """There are none, unless they are quicker than a loop over a cell's lines."""
    if max(len(lines), game.size) > FEW_LINES or degree.max() <= MIN_DEGREE:
        return np.zeros((0, FEW_LINES), np.uint8)
    masks = np.zeros((game.size, FEW_LINES), np.uint8)
    masks[lines.T, np.arange(len(lines))] = 0xFF
    return masks


def _of_rules(game: Game) -> dict[str, Array]:
    rules, cells = game.rules, range(game.size)
    floor = [stack[0] for stack in rules.stacks]
    return {
        "opens": np.array(rules.opens),
        "rests_on": np.array(rules.rests_on),
        "floor": np.array(floor),
        "stack_of": np.array([floor.index(rules.stack_of[cell][0]) for cell in cells]),
        "falls_to": np.array([rules.stack_of[cell].index(cell) % 2 for cell in cells]),
    }


def _keys(game: Game, kinds: int) -> Array:
    """By kind of cell and cell, what it adds to each image's hash, and then to each one's code.

    In a code each kind, but the empty one, is a digit. Past 64 bits a place's value is random.
    """
    base, images = kinds + 1, all_symmetries(game).T
    places = np.random.default_rng(1).integers(2**64, size=game.size, dtype=np.uint64)
    exact = [base**cell for cell in range(game.size) if base ** (cell + 1) <= 2**64]
    places[: len(exact)] = exact
    codes = places.view(np.int64)[images]
    keys = [np.hstack([ZOBRIST[kind, images], (kind + 1) * codes]) for kind in range(kinds)]
    return np.ascontiguousarray(keys)
