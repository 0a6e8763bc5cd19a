"""The arrays that the kernel reads about a board, and the solver's memory of it."""

import mmap
from collections import deque
from dataclasses import dataclass
from functools import lru_cache
from threading import Lock
from typing import Any

import numpy as np
from numpy.typing import NDArray

from arena import system
from arena.game.board import MAX_CELLS, Game
from arena.game.symmetry import all_symmetries
from arena.kernel.layout import (
    BLOCKS,
    BUCKET,
    EDGE,
    FEW_LINES,
    GAIN_SHIFT,
    MAX_DEGREE,
    MIN_DEGREE,
    PROOF_NODE,
    WINS,
)

Array = NDArray[Any]

# A loop over a cell's lines is mispredicted unless all cells have as many. So where they have few,
# each cell's list is padded with a line of its own that both sides have long since blocked.
MAX_PADDED_DEGREE = 8
DEAD_LINE = 0xEE

GRAPH_BYTES = 2**30
_EDGES_A_NODE = 32
_BYTES_A_NODE = PROOF_NODE.itemsize + _EDGES_A_NODE * EDGE.itemsize + 2

ZOBRIST = np.random.default_rng(0).integers(-(2**63), 2**63, (3, MAX_CELLS))


@dataclass(frozen=True)
class BoardTables:
    lines: Array
    empty_lines: Array  # their bytes on an empty board, then those of the padding
    degree: Array
    through: Array
    masks: Array  # empty unless they are quicker than a loop over `through`
    first_moves: Array
    stack_of: Array
    opens: Array
    rests_on: Array
    favours: Array
    cell_keys: Array  # by side and cell: what a mark adds to each image's hash, then to its code
    open_line_keys: Array  # the same, for LIVE_X, LIVE_O and DEAD


@lru_cache(maxsize=16)
def board_tables(game: Game) -> BoardTables:
    lines = np.array(game.lines, np.int64)
    lines.flags.writeable = False
    degree = np.zeros(game.size, np.uint8)
    through = np.zeros((game.size, MAX_DEGREE), np.uint16)
    for index, line in enumerate(lines):
        through[line, degree[line]] = index
        degree[line] += 1
    for cell in range(game.size):
        through[cell, degree[cell] :] = len(lines) + cell
    padded = degree.max() if degree.max() <= MAX_PADDED_DEGREE else 0
    degree = np.maximum(degree, max(padded, MIN_DEGREE))
    empty_lines = np.repeat(np.array([0, DEAD_LINE], np.uint8), [len(lines), game.size])
    rules = game.rules
    first_moves = [stack[0] for stack in rules.stacks]
    favours = [rules.stack_of[cell].index(cell) % 2 for cell in range(game.size)]
    stack_of = [first_moves.index(rules.stack_of[cell][0]) for cell in range(game.size)]
    of_rules = map(np.array, (first_moves, stack_of, rules.opens, rules.rests_on, favours))
    masks, keys = _masks(game, lines, degree), [_keys(game, 2), _keys(game, 3)]
    return BoardTables(lines, empty_lines, degree, through, masks, *of_rules, *keys)


def _masks(game: Game, lines: Array, degree: Array) -> Array:
    if max(len(lines), game.size) > FEW_LINES or degree.max() <= MIN_DEGREE:
        return np.zeros((0, FEW_LINES), np.uint8)
    masks = np.zeros((game.size, FEW_LINES), np.uint8)
    masks[lines.T, np.arange(len(lines))] = 0xFF
    return masks


def _keys(game: Game, kinds: int) -> Array:
    """Each kind of cell, but the empty one, is a digit. Past 64 bits a place's value is random."""
    base, images = kinds + 1, all_symmetries(game).T
    places = np.random.default_rng(1).integers(2**64, size=game.size, dtype=np.uint64)
    exact = [base**cell for cell in range(game.size) if base ** (cell + 1) <= 2**64]
    places[: len(exact)] = exact
    codes = places.view(np.int64)[images]
    keys = [np.hstack([ZOBRIST[kind, images], (kind + 1) * codes]) for kind in range(kinds)]
    return np.ascontiguousarray(keys)


def promise(k: int, side: int) -> Array:
    """By its byte, how much a line draws `side` to its cells: to win, to block, or to build."""
    weights, marks = np.zeros((16, 16), np.int64), np.arange(k)  # [other's marks, own marks]
    weights[marks, 0] += 2**marks
    weights[0, marks] += 2 * 2**marks
    weights[0, k - 1], weights[k - 1, 0] = 2**40, 2**30
    return (weights.T if side else weights).ravel()


def solver_promise(k: int, side: int) -> Array:
    """The same for the proof-number search. It tries threats last, since they use a line up."""
    weights = np.zeros((16, 16), np.int64)
    for missing in range(2, k + 1):
        weights[0, k - missing] += {2: -30, 3: 10, 4: 5}.get(missing, 2)
        weights[k - missing, 0] += {2: 14, 3: 8, 4: 3}.get(missing, 1)
    return (weights.T if side else weights).ravel()


def line_tables(scores: Array, k: int, searcher: int) -> tuple[Array, Array]:
    """A step's `scores` and `gains`, from scores[searcher's marks, opponent's marks]."""
    by_marks = np.zeros((16, 16), np.int64)  # [O's marks, X's marks], the order of a line's byte
    by_marks[:k, :k] = scores if searcher else scores.T
    gains = np.zeros((2, 16, 16), np.int64)
    for side, sign in ((searcher, 1), (1 - searcher, -1)):
        # Seen so that the rows count the mover's marks.
        before, gain = (by_marks, gains[1]) if side else (by_marks.T, gains[0].T)
        gain[: k - 1] = sign * (before[1:k] - before[: k - 1]) << GAIN_SHIFT
        gain[k - 1, 0] += WINS
        gain[0, k - 1] += BLOCKS
    return by_marks.ravel(), gains.reshape(2, 256)


def untouched(count: int, dtype: Any) -> Array:
    """An array of zeros that costs only the pages that come to be used."""
    memory = mmap.mmap(-1, count * np.dtype(dtype).itemsize, access=mmap.ACCESS_COPY)
    if dtype == BUCKET:  # its entries are read at random, and it soon fills
        system.use_huge_pages(memory)
    return np.frombuffer(memory, dtype)


def graph_arrays(memory: int) -> tuple[Array, Array, Array]:
    """The nodes, edges and buckets of a proof-number search, in about so many bytes."""
    count = min(max(memory // _BYTES_A_NODE, 16), 2**31 // _EDGES_A_NODE - 1)
    buckets = untouched(1 << (count // 4).bit_length(), np.int32)
    return untouched(count, PROOF_NODE), untouched(count * _EDGES_A_NODE, EDGE), buckets


# What a solver learnt stays true, so a table outlives its engine and serves the next one.
spare: deque[tuple[Game, Array]] = deque(maxlen=6)
_spare_lock = Lock()


def borrow(game: Game, entry: Any, count: int) -> Array:
    with _spare_lock:
        for index, (solved_game, table) in enumerate(spare):
            if (solved_game, table.dtype) == (game, entry):
                del spare[index]
                return table
    return untouched(count, entry)


def give_back(game: Game, table: Array) -> None:
    with _spare_lock:
        spare.append((game, table))
