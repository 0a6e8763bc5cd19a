"""How minimax scores a position, as data: a table of integers for each kind of index.

The score of a position is the sum of its entries, from the side of the player that searches. So
evaluations add up table by table, and neither the kernel nor an exported file knows any weight.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from arena.engine.line_tables import by_byte, by_marks
from arena.engine.patterns import MAX_PATTERN_SCORE, PatternWeights
from arena.game.board import Game
from arena.game.symmetry import rigid_symmetries
from arena.kernel.records import evaluation as records

Array = NDArray[np.int64]

MAX_SCORE, PLUG_IN_SCALE = records.MAX_SCORE, records.PLUG_IN_SCALE
EMPTY_CELL_SHAPE = records.EMPTY_CELL_SHAPE


class EmptyCell(NamedTuple):
    """What is known of an empty cell. Each count of lines is of open ones through the cell."""

    is_playable: int
    falls_to_me: int  # whether I get it if the sides fill its column by turns, X first
    my_threats: int  # my lines that lack this mark alone: 0, or 1 for any number
    their_threats: int
    my_near_threats: int  # my lines that lack it and one other: 0, 1, or 2 for more
    their_near_threats: int
    my_winning_moves: int  # on the whole board: 0, 1, or 2 for more

    @property
    def is_near_a_line(self) -> bool:
        """A cell that is not scores nothing, so that a search can pass over most cells."""
        return any(
            (self.my_threats, self.their_threats, self.my_near_threats, self.their_near_threats)
        )


@dataclass(frozen=True, eq=False)
class Evaluation:
    game: Game
    lines: Array  # each line's score, by my marks on it and then theirs
    cells: Array  # each marked cell's, by its owner (me, then the opponent) and then the cell
    empty_cells: Array  # each empty cell's, by the fields of EmptyCell
    patterns: PatternWeights | None = None
    pattern_factor: int = 1  # by which their score is multiplied

    @classmethod
    def of(
        cls,
        game: Game,
        line: Callable[[int, int], int] | None = None,
        cells: Any = 0,
        empty_cell: Callable[[EmptyCell], int] | None = None,
    ) -> Self:
        """Ask the functions for every entry of their tables. A table that is left out is zeros."""
        k = game.k
        lines = np.zeros((k, k), np.int64)
        empty_cells = np.zeros(EMPTY_CELL_SHAPE, np.int64)
        if line:
            for mine in range(k):
                for theirs in range(min(k, k + 1 - mine)):
                    lines[mine, theirs] = line(mine, theirs)
        if empty_cell:
            for cell in _SCORED_CELLS:
                empty_cells[cell] = empty_cell(cell)
        return cls(game, lines, np.zeros((2, game.size), np.int64) + cells, empty_cells)

    @property
    def tables(self) -> tuple[Array, Array, Array]:
        return self.lines, self.cells, self.empty_cells

    def __add__(self, other: "Evaluation") -> "Evaluation":
        """Only one of the two may have patterns."""
        lines, cells, empty_cells = map(np.add, self.tables, other.tables)
        kept = other if other.patterns else self
        return replace(kept, lines=lines, cells=cells, empty_cells=empty_cells)

    def times(self, factor: int) -> "Evaluation":
        lines, cells, empty_cells = (factor * table for table in self.tables)
        scaled = replace(self, lines=lines, cells=cells, empty_cells=empty_cells)
        return replace(scaled, pattern_factor=factor * self.pattern_factor)

    @property
    def largest_entry(self) -> int:
        return max(int(abs(table).max()) for table in self.tables)

    @property
    def largest_score(self) -> int:
        """No position's score is further from zero."""
        line, cell, empty_cell = (int(abs(table).max()) for table in self.tables)
        of_patterns = self.pattern_factor * MAX_PATTERN_SCORE if self.patterns else 0
        return line * len(self.game.lines) + max(cell, empty_cell) * self.game.size + of_patterns

    @cached_property
    def has_cell_scores(self) -> bool:
        return bool(self.cells.any())

    @cached_property
    def has_empty_cell_scores(self) -> bool:
        return bool(self.empty_cells.any())

    @cached_property
    def is_symmetric(self) -> bool:
        """Do all rotations and reflections of a position have its score?"""
        if self.patterns and not self.patterns.is_symmetric:
            return False
        if not self.has_cell_scores:
            return True
        images = self.cells[:, rigid_symmetries(self.game)]  # by owner, symmetry and cell
        return bool((images == self.cells[:, None]).all())

    @cached_property
    def sees_only_open_lines(self) -> bool:
        """Is it blind to the marks on blocked lines, and to where on the board a line lies?"""
        if self.patterns:
            return False
        k = self.game.k
        blocked = {self.lines[own, other] for own in range(1, k) for other in range(1, k + 1 - own)}
        return len(blocked) == 1 and not self.has_cell_scores and not self.depends_on("falls_to_me")

    def depends_on(self, fact: str) -> bool:
        """Can that field of EmptyCell change a cell's score?"""
        axis = EmptyCell._fields.index(fact)
        return self.has_empty_cell_scores and bool(np.diff(self.empty_cells, axis=axis).any())


_ALL_CELLS = map(EmptyCell._make, np.ndindex(EMPTY_CELL_SHAPE))
_SCORED_CELLS = [cell for cell in _ALL_CELLS if cell.is_near_a_line]


def lay_out_tables(tables: Any, evaluation: Evaluation, side: int) -> None:
    """Fill in the kernel's Tables, for a search by `side`."""
    tables["side"] = side
    _lay_out_lines(tables, evaluation, side)
    if evaluation.has_cell_scores:
        _lay_out_cells(tables, evaluation, side)
    if evaluation.has_empty_cell_scores:
        _lay_out_empty_cells(tables, evaluation, side)


def _lay_out_lines(tables: Any, evaluation: Evaluation, side: int) -> None:
    k, scores = evaluation.game.k, by_marks()
    scores[:k, :k] = evaluation.lines
    tables["line_scores"] = by_byte(scores, side)
    for mover, own_scores in ((side, scores), (1 - side, -scores.T)):
        gains = by_marks()
        gains[: k - 1] = (own_scores[1:k] - own_scores[: k - 1]) << records.GAIN_SHIFT
        gains[k - 1, 0] += records.WINS
        gains[0, k - 1] += records.BLOCKS
        tables["line_gains"][mover] = by_byte(gains, mover)


def _lay_out_cells(tables: Any, evaluation: Evaluation, side: int) -> None:
    size, (mine, theirs) = evaluation.game.size, evaluation.cells
    tables["has_cell_scores"] = True
    tables["cell_scores"][[side, 1 - side], :size] = mine, theirs
    tables["cell_gains"][[side, 1 - side], :size] = np.array([mine, -theirs]) << records.GAIN_SHIFT


def _lay_out_empty_cells(tables: Any, evaluation: Evaluation, side: int) -> None:
    """The lines that no score depends on are not tallied, and so more cells are passed over."""
    k, tallies, depends_on = evaluation.game.k, by_marks(), evaluation.depends_on
    if depends_on("my_threats") or depends_on("my_winning_moves"):
        tallies[k - 1, 0] += 1 << records.MY_THREATS
    if depends_on("their_threats"):
        tallies[0, k - 1] += 1 << records.THEIR_THREATS
    if depends_on("my_near_threats"):
        tallies[k - 2, 0] += 1 << records.MY_NEAR_THREATS
    if depends_on("their_near_threats"):
        tallies[0, k - 2] += 1 << records.THEIR_NEAR_THREATS
    unplayable, _ = evaluation.empty_cells
    tables["has_empty_cell_scores"], tables["scores_unplayable_cells"] = True, unplayable.any()
    tables["tallies"], tables["empty_cell_scores"] = by_byte(tallies, side), evaluation.empty_cells
