"""Where a mark may go. The kernel gets the rules as tables, and so plays them all alike."""

import math
from collections.abc import Sequence
from functools import cached_property, lru_cache
from itertools import pairwise

from arena.errors import ArenaError, shorten

NO_CELL = -1
MAX_DEAD_ENDS = 100_000  # in the search for an order of moves

Stack = tuple[int, ...]


class Rules:
    """Any empty cell may be marked.

    The cells are divided into *stacks*, each of which fills in order. Here each is one cell.
    """

    def __init__(self, shape: Sequence[int]) -> None:
        self._shape, self._cells = shape, tuple(range(math.prod(shape)))

    @cached_property
    def stacks(self) -> list[Stack]:
        return [(cell,) for cell in self._cells]

    @cached_property
    def stack_of(self) -> dict[int, Stack]:
        return {cell: stack for stack in self.stacks for cell in stack}

    @cached_property
    def _pairs(self) -> list[tuple[int, int]]:
        return [pair for stack in self.stacks for pair in pairwise(stack)]

    @cached_property
    def opens(self) -> list[int]:
        """By cell, the one that a mark there makes playable, or NO_CELL."""
        above = dict(self._pairs)
        return [above.get(cell, NO_CELL) for cell in self._cells]

    @cached_property
    def rests_on(self) -> list[int]:
        """By cell, the one that must be marked first, or NO_CELL."""
        below = {above: cell for cell, above in self._pairs}
        return [below.get(cell, NO_CELL) for cell in self._cells]

    @cached_property
    def marks_never_harm(self) -> bool:
        """Is a move always as good as a pass? Not if it can open a cell to the opponent."""
        return not self._pairs

    def is_playable(self, cells: str, cell: int) -> bool:
        below = self.rests_on[cell]
        return cells[cell] == "." and (below == NO_CELL or cells[below] != ".")

    def landing(self, cells: Sequence[str], cell: int) -> int:
        """Where a mark comes to rest in the stack of `cell`. In a full one, that is its top."""
        stack = self.stack_of[cell]
        return next((each for each in stack if cells[each] == "."), stack[-1])

    def floating(self, cells: str) -> list[int]:
        return [above for cell, above in self._pairs if cells[cell] == "." != cells[above]]

    def moves(self, cells: str) -> list[int]:
        """The lowest empty cell of each stack."""
        count = len(self.stacks)
        depths = (cells[top::count].count(".") for top in range(count))
        return sorted([top + (depth - 1) * count for top, depth in enumerate(depths) if depth])

    def move_order(self, cells: str, last: frozenset[int]) -> Sequence[int] | None:
        """Moves that make these marks, if any do. They end in one of `last`, if it has any."""
        moves, final = [0] * (len(cells) - cells.count(".")), min(last, default=None)
        for side, mark in enumerate("XO"):
            own = (cell for cell, at in enumerate(cells) if at == mark)
            moves[side::2] = sorted(own, key=lambda cell: cell == final)
        return moves


class Gravity(Rules):
    """A mark falls along the first axis, to its highest free index."""

    @cached_property
    def stacks(self) -> list[Stack]:
        count = len(self._cells) // self._shape[0]
        return [self._cells[top::count][::-1] for top in range(count)]

    def move_order(self, cells: str, last: frozenset[int]) -> Sequence[int] | None:
        return _take_back(self, cells, last)


@lru_cache(maxsize=64)
def _take_back(rules: Rules, cells: str, last: frozenset[int]) -> list[int] | None:
    """Lift the marks off the stacks by turns. This is NP-hard, so the search has a limit."""
    piles = ["".join(cells[cell] for cell in stack).rstrip(".") for stack in rules.stacks]
    dead_ends, plies = set[tuple[str, ...]](), sum(map(len, piles))

    def order(ply: int) -> list[int] | None:
        if ply == 0:
            return []
        if (key := tuple(sorted(piles))) in dead_ends:
            return None
        tops = [n for n, pile in enumerate(piles) if pile.endswith("OX"[ply % 2])]
        # A tall pile needs the most help from the others, so it goes first.
        for n in sorted(tops, key=lambda n: -len(piles[n])):
            pile, cell = piles[n], rules.stacks[n][len(piles[n]) - 1]
            if ply < plies or not last or cell in last:
                piles[n] = pile[:-1]
                if (before := order(ply - 1)) is not None:
                    return [*before, cell]
                piles[n] = pile
        dead_ends.add(key)
        if len(dead_ends) > MAX_DEAD_ENDS:
            raise ArenaError(f"it is too hard to tell whether a game reaches {shorten(cells)}")
        return None

    return order(plies)
