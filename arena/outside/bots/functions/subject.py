"""A function whose convention is being found, whatever its language."""

from collections.abc import Sequence
from typing import Any, Protocol

from arena.outside.bots.functions.convention import Convention, Question, Reply
from arena.outside.bots.functions.wiring import Signatures

GRACE_SECONDS = 10  # on top of the move timeout, so that a slow answer is not taken for a hang


class Subject(Protocol):
    """The function, loaded so that it can be called in one way after another."""

    source: str
    signatures: Signatures
    tunables: dict[str, Any]  # the defaults that have some, by parameter

    @property
    def lines_left_out(self) -> set[int]:
        """Those of `source`, from 0, that have been seen to start its game."""

    def close(self) -> None: ...

    def evaluate(self, expression: str) -> Any:
        """Its value among the file's variables, or None if it fails."""

    def reload(self) -> None:
        """Start again with a new copy, whose caches hold nothing from another convention."""

    def probe(self, question: Question, cells: str, seed: int, seconds: float) -> Reply:
        """Call it about a position, with its chance seeded. It may raise a Fault, or TooSlow."""


class Unclear(Exception):
    """Why no convention was settled on, and those that came nearest."""

    def __init__(self, why: str, conventions: Sequence[Convention] = ()) -> None:
        super().__init__(why, conventions)
        self.why, self.conventions = why, conventions
