"""The tables by which the kernel keeps patterns up on a board, and those that it starts with."""

from collections import defaultdict
from dataclasses import dataclass
from functools import cache, lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from arena.engine.features import features_of
from arena.engine.line_tables import by_byte, by_marks
from arena.game.board import Game
from arena.game.rules import NO_CELL
from arena.kernel.records.patterns import (
    CENSUS_BITS,
    COUNT_BITS,
    FILLING_BASE,
    MOST_LACKING,
    O_DIGIT,
    OUT_OF_REACH,
    PATTERNS,
    PLAYABLE,
    PLAYABLE_DIGIT,
    TALLY_BITS,
    TEMPO,
    X_DIGIT,
    Neighbour,
    PatternBoard,
    Patterns,
)

Array = NDArray[Any]

# By how many marks its lines lack: the kinds for one line, two, and so on.
KINDS_BY_LACKING = {4: (1, 2, 3), 3: (4, 5, 6), 2: (7, 8), 1: (9,)}
MOST_CENTRAL = 20


@dataclass(frozen=True)
class PatternTables:
    board: Array  # one PatternBoard
    neighbours: Array  # which that points to
    start: Array  # one Patterns, of the empty board. It has no weights and no journal yet.
    first_features: Array  # those of the empty board


@lru_cache(maxsize=16)
def pattern_tables(game: Game) -> PatternTables:
    boards, starts = np.zeros(1, PatternBoard), np.zeros(1, Patterns)
    board, start, directions = boards[0], starts[0], _directions(game)
    board["size"], board["k"], board["has_gravity"] = game.size, game.k, game.gravity
    board["opens"][: game.size] = game.rules.opens
    board["line_cells"][: len(game.lines), : game.k] = game.lines
    board["centrality"][: game.size] = _centrality(game)
    board["line_tallies"] = _line_tallies(game.k)
    board["census_shifts"] = CENSUS_BITS * _kinds_by_tally()
    neighbours = _lay_out_neighbours(board, game, directions)
    board["neighbours"], start["board"] = neighbours.ctypes.data, boards.ctypes.data
    _lay_out_features(board, game)
    _lay_out_fillings(board, start, game)
    _lay_out_empty_cells(board, start, game, directions)
    return PatternTables(boards, neighbours, starts, _first_features(board, start, game))


def _directions(game: Game) -> Array:
    """By line, a number for its direction."""
    places = np.array(np.unravel_index(np.sort(game.lines)[:, :2], game.shape))
    return np.unique(places[..., 1] - places[..., 0], axis=1, return_inverse=True)[1].ravel()


def _centrality(game: Game) -> Array:
    """By cell, from how many lines cross its own. On gomoku 49 cells have as many lines each."""
    lines = np.array(game.lines)
    crossings = np.bincount(lines.ravel())[lines].sum(axis=1)
    by_cell = np.bincount(lines.ravel(), crossings.repeat(game.k), game.size)
    return np.asarray(1 + MOST_CENTRAL * by_cell / by_cell.max(), int)


def _line_tallies(k: int) -> Array:
    own = by_marks()
    for lacking in range(1, min(k, MOST_LACKING) + 1):
        own[k - lacking, 0] = 1 << COUNT_BITS * (MOST_LACKING - lacking)
    return np.asarray(by_byte(own, 0) + (by_byte(own, 1) << TALLY_BITS))


@cache
def _kinds_by_tally() -> Array:
    tallies, found = np.arange(1 << TALLY_BITS), np.zeros(1 << TALLY_BITS, np.uint8)
    for lacking, kinds in KINDS_BY_LACKING.items():  # the later ones outrank the earlier
        counts = tallies >> COUNT_BITS * (MOST_LACKING - lacking) & (1 << COUNT_BITS) - 1
        for least, kind in enumerate(kinds, 1):
            found[counts >= least] = kind
    return found


def _lay_out_neighbours(board: Any, game: Game, directions: Array) -> Array:
    """With a cell's lines in order along each direction, it shares a run of them with any other."""
    through, neighbours, ways = defaultdict(list), [], directions.max() + 1
    for line in sorted(range(len(game.lines)), key=lambda n: (directions[n], min(game.lines[n]))):
        for cell in game.lines[line]:
            through[cell].append(line)
    for cell in range(game.size):
        lines, shared = through[cell], defaultdict(list)
        for place, line in enumerate(lines):
            for other in set(game.lines[line]) - {cell}:
                shared[other].append(place)
        for other, places in sorted(shared.items()):
            tally = other * ways + directions[lines[places[0]]]
            neighbours.append((other, tally, places[0], places[-1] + 1))
        board["degree"][cell], board["through"][cell, : len(lines)] = len(lines), lines
        board["first_neighbour"][cell + 1] = len(neighbours)
    return np.array(neighbours, Neighbour)


def _lay_out_features(board: Any, game: Game) -> None:
    features = features_of(game)
    firsts = features.numbers["cells"][features.cell_classes, :, 0, 0]
    board["feature_count"] = features.count
    if game.gravity:
        board["columns"] = game.size // game.shape[0]
        board["first_column_feature"] = features.numbers["columns"][0]
    board["pattern_features"][[PLAYABLE, OUT_OF_REACH], : game.size] = firsts.T


def _lay_out_fillings(board: Any, start: Any, game: Game) -> None:
    features, rules = features_of(game), game.rules
    changes: dict[int, dict[int, Array]] = defaultdict(lambda: defaultdict(lambda: np.zeros(2)))
    for line, (line_class, cells) in enumerate(features.filled_lines):
        start["fillings"][line] = features.numbers["fillings"][line_class, 0]
        for place, cell in enumerate(cells):
            worth, below = FILLING_BASE**place, rules.rests_on[cell]
            changes[cell][line] += worth * (np.array([X_DIGIT, O_DIGIT]) - PLAYABLE_DIGIT)
            if below == NO_CELL:
                start["fillings"][line] += worth * PLAYABLE_DIGIT
            else:
                changes[below][line] += worth * PLAYABLE_DIGIT
    board["filled_line_count"] = len(features.filled_lines)
    for cell, by_line in changes.items():
        board["touch_count"][cell] = len(by_line)
        board["touches"][cell, : len(by_line)] = list(by_line.items())


def _lay_out_empty_cells(board: Any, start: Any, game: Game, directions: Array) -> None:
    tallies = np.zeros((game.size, directions.max() + 1), np.int64)
    np.add.at(tallies, (np.array(game.lines), directions[:, None]), board["line_tallies"][0])
    start["tallies"][: tallies.size] = tallies.ravel()
    for cell, own in enumerate(_kinds_by_tally()[tallies >> TALLY_BITS].tolist()):
        kinds = sorted([*own, 0, 0, 0], reverse=True)
        start["censuses"][cell] = sum(1 << CENSUS_BITS * kind for kind in kinds)
        start["patterns"][:, cell] = PATTERNS.index(tuple(kinds[:3]))
        start["states"][cell] = PLAYABLE if game.rules.rests_on[cell] == NO_CELL else OUT_OF_REACH


def _first_features(board: Any, start: Any, game: Game) -> Array:
    cells = np.arange(game.size)
    of_x = board["pattern_features"][start["states"][cells], cells] + start["patterns"][0, cells]
    fillings = start["fillings"][: board["filled_line_count"]]
    return np.concatenate([[TEMPO], of_x, of_x + len(PATTERNS), fillings])
