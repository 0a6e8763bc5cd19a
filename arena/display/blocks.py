"""The parts of a result that is shown."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

from arena.game.marks import X_FIRST, Marks
from arena.game.position import Position


class Diagram(NamedTuple):
    position: Position
    title: str = ""
    marked: Collection[int] = ()
    marks: Marks = X_FIRST

    @property
    def cells(self) -> str:
        return self.marks.cells(self.position)


class Diagrams(NamedTuple):
    diagrams: Sequence[Diagram]


class Table(NamedTuple):
    headers: Sequence[str]
    rows: Sequence[Sequence[str]]


class Verbatim(NamedTuple):
    """Text to be copied, so it is never wrapped."""

    text: str


Block = str | Diagrams | Table | Verbatim  # a string is a paragraph, and an empty one is a gap
