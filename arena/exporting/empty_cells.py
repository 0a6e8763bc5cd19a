"""The scores of empty cells as a file holds them: a flat list, indexed by the facts that matter.

So a file works out no fact that none of its searches depends on.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from arena.engine.evaluation import EMPTY_CELL_SHAPE, EmptyCell, Evaluation
from arena.game.board import Game

# The facts that count lines: whose lines, and how many marks those lack.
_TALLIES = {
    "my_threats": ("me", 1),
    "their_threats": ("them", 1),
    "my_near_threats": ("me", 2),
    "their_near_threats": ("them", 2),
}


class Fact(NamedTuple):
    name: str  # a field of EmptyCell
    most: int  # its highest value
    stride: int  # what each unit of it adds to the index
    side: str = ""  # with `missing`, only if it counts lines
    missing: int = 0


@dataclass(frozen=True)
class EmptyCellIndex:
    facts: dict[str, Fact]

    @classmethod
    def of(cls, game: Game, evaluations: Sequence[Evaluation]) -> "EmptyCellIndex":
        sizes = {
            name: size
            for name, size in zip(EmptyCell._fields, EMPTY_CELL_SHAPE, strict=True)
            if any(each.depends_on(name) for each in evaluations)
            if game.gravity or name != "is_playable"
        }
        facts = {}
        for place, (name, size) in enumerate(sizes.items()):
            stride = math.prod(list(sizes.values())[place + 1 :])
            facts[name] = Fact(name, size - 1, stride, *_TALLIES.get(name, ()))
        return cls(facts)

    @property
    def tallies(self) -> list[Fact]:
        """A cell that none of these counts has no score. If there are none, no cell has."""
        return [fact for fact in self.facts.values() if fact.missing]

    def scores(self, evaluation: Evaluation) -> list[int]:
        """Any value will do for a fact that is left out, but without gravity a cell is playable."""
        kept = tuple(slice(None) if name in self.facts else 1 for name in EmptyCell._fields)
        return [int(score) for score in evaluation.empty_cells[kept].flat]
