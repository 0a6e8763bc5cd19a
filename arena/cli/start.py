"""The position that a command starts from, and its answer in the marks that were typed."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any

from arena.display import Block, Boards
from arena.errors import one_of
from arena.game.board import Game
from arena.game.notation import SWAP_MARKS
from arena.game.position import SEATS, Position

_MARKS = r"(?<![\w.])[XO.]+(?!\w)"  # a seat, or a position's string


@dataclass(frozen=True)
class Start:
    """Inside arena X always begins, so a game that O began has its marks swapped on the way."""

    position: Position
    is_swapped: bool

    @classmethod
    def take_from(cls, options: dict[str, Any]) -> "Start":
        """Replace a command's `board`, `position`, `moves` and `first` by one position."""
        first = one_of("first", options.pop("first", "X"), SEATS)
        game, cells = Game(options.pop("board", "3x3")), options.get("position")
        options["position"] = game.position(cells, moves=options.pop("moves", None), first=first)
        return cls(options["position"], first == "O")

    def typed(self, text: Any, *keeping: str | None) -> Any:
        """Text with its marks as they were typed, but for the users' own words in `keeping`."""
        if not self.is_swapped or not isinstance(text, str):
            return text
        kept = "".join(f"{re.escape(words)}|" for words in keeping if words)
        return re.sub(
            f"{kept}({_MARKS})",
            lambda found: (found[1] or "").translate(SWAP_MARKS) or found[0],
            text,
        )

    def shown(self, blocks: Iterable[Block], *keeping: str | None) -> Iterator[Block]:
        for block in blocks:
            if self.is_swapped and isinstance(block, Boards):
                swapped = (d._replace(title=self.typed(d.title), swap=True) for d in block.diagrams)
                block = Boards(list(swapped))
            yield self.typed(block, *keeping)
