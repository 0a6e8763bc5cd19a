"""The marks in which a user typed a game, and in which arena answers."""

from typing import NamedTuple, Self

from arena.errors import one_of
from arena.game.notation import SWAP_MARKS
from arena.game.position import SEATS, Position


class Marks(NamedTuple):
    """In a Position X always begins, so a game that O began is held with its marks swapped."""

    first: str = "X"

    @classmethod
    def begun_by(cls, first: object) -> Self:
        return cls(one_of("first", first, SEATS))

    @property
    def are_swapped(self) -> bool:
        return self.first != "X"

    def seat(self, side: int) -> str:
        """The mark of side 0, which began, or of side 1."""
        return SEATS[side ^ self.are_swapped]

    def side(self, seat: str) -> int:
        return SEATS.index(seat) ^ self.are_swapped

    def mark(self, held: str) -> str:
        """A Position's `to_move` or `winner`, as the user knows it."""
        return self.seat(SEATS.index(held)) if held in SEATS else held

    def cells(self, position: Position) -> str:
        return position.cells.translate(SWAP_MARKS) if self.are_swapped else position.cells


X_FIRST = Marks()
