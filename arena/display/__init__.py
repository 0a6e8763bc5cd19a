"""A result as a list of blocks, which a terminal prints and a notebook draws."""

from collections.abc import Iterable
from io import StringIO

from arena.display.blocks import Block, Diagram, Diagrams, Table, Verbatim
from arena.display.notebook import as_html

__all__ = ["Block", "Diagram", "Diagrams", "Displayed", "Table", "Verbatim"]


class Displayed:
    """A result that can show itself."""

    def blocks(self) -> Iterable[Block]:
        raise NotImplementedError

    def __str__(self) -> str:
        from arena.display.terminal import show  # rich takes a while to import

        text = StringIO()
        show(self.blocks(), text)
        return text.getvalue().rstrip("\n")

    def _repr_html_(self) -> str:
        return as_html(self.blocks())
