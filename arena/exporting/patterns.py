"""Where an exported file finds each table among the weights of `patterns`."""

from dataclasses import dataclass
from typing import Self

from arena.engine.features import COMPLETES, PATTERNS, features_of
from arena.game.board import Game


@dataclass(frozen=True)
class PatternIndex:
    tempo: int
    cell_tables: list[int]  # by cell
    filled_lines: list[list[int]]  # each line's table, and then its cells from the highest digit
    column_table: int | None  # with gravity
    count: int = len(PATTERNS)
    completes: int = COMPLETES

    @classmethod
    def of(cls, game: Game) -> Self:
        features = features_of(game)
        numbers = features.numbers
        return cls(
            int(numbers["tempo"][0]),
            numbers["cells"][features.cell_classes, 0, 0, 0].tolist(),
            [[int(numbers["fillings"][n, 0]), *cells[::-1]] for n, cells in features.filled_lines],
            int(numbers["columns"][0]) if game.gravity else None,
        )
