"""What `patch` finds, and how it is shown."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

import pandas as pd

from arena.display import Block, Diagram, Diagrams, Displayed, Table, Verbatim
from arena.engine.holes import Hole
from arena.errors import counted
from arena.game.board import Game
from arena.game.position import reached
from arena.proofs.mistakes import count_mistakes
from arena.proofs.patch_folder import BEST, COLUMNS, HOLES, row_of
from arena.proofs.verification import Verification, describe_refutation

MOST_DRAWN, MOST_CELLS_DRAWN = 4, 128


@dataclass
class Patch(Displayed):
    verdict: str  # on the patched player
    player: str  # its spec
    game: Game = field(repr=False)
    headline: str = field(repr=False)
    found: Sequence[Hole] = field(default=(), repr=False)  # the likeliest first
    verification: Verification | None = field(default=None, repr=False)
    notes: list[str] = field(default_factory=list)
    out: Path | None = None

    @cached_property
    def holes(self) -> pd.DataFrame:
        table = pd.DataFrame(map(row_of, self.found), columns=list(COLUMNS))
        text = dict.fromkeys(("seat", "position", "kind"), "str")
        return table.astype(text | {"ply": int, "move": int, "chance": float})

    @cached_property
    def mistakes(self) -> list[str]:
        """Such as "misses 12 blocks on the diagonals", the commonest first."""
        return count_mistakes(self.game, self.found)

    def blocks(self) -> Iterator[Block]:
        yield f"{self.verdict}: {self.headline}"
        yield from self.describe_holes()
        if self.verification:
            yield from describe_refutation(self.verification)
        yield from self.notes
        if self.out:
            saved = f"The patched player is {self.out / BEST}, which goes wherever a spec does."
            yield from ("", f"{saved} Its exceptions are in {self.out / HOLES}.")

    def describe_holes(self) -> Iterator[Block]:
        if not self.found:
            return
        merged = any(hole.is_mirrored for hole in self.found)
        counting = ", counting mirror images as one" if merged else ""
        holes = ("" if self.verdict == "proved" else "at least ") + counted(len(self.found), "hole")
        yield f"It has {holes}{counting}. Unless it is patched, it"
        yield Verbatim("\n".join(self.mistakes))
        shown = self.found[: max(1, min(MOST_DRAWN, MOST_CELLS_DRAWN // self.game.size))]
        yield f"In the likeliest {'holes' if shown[1:] else 'hole'}, its bad moves are marked:"
        yield Diagrams(
            [
                Diagram(reached(self.game, hole.cells), f"Hole {number}", hole.played)
                for number, hole in enumerate(shown, 1)
            ]
        )
        headers = "hole", "after", "it plays", "safe", "patch", "against random"
        yield Table(headers, [self._row(*each) for each in enumerate(shown, 1)])

    def _row(self, number: int, hole: Hole) -> list[str]:
        lists = hole.moves, hole.played, hole.safe, [hole.move]
        names = (" ".join(map(self.game.cell_name, cells)) for cells in lists)
        return [str(number), *names, f"1 game in {1 / hole.chance:,.0f}"]
