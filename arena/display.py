"""A result as a list of blocks, which a terminal prints and a notebook draws."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from html import escape
from typing import NamedTuple

from arena.game import drawing
from arena.game.marks import X_FIRST, Marks
from arena.game.position import Position
from arena.support.escaping import printable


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


class Displayed:
    """A result that can show itself."""

    def blocks(self) -> Iterable[Block]:
        raise NotImplementedError

    def _repr_html_(self) -> str:
        # These classes stop MathJax from reading the $ in a name as the start of a formula.
        body = "".join(part for block in self.blocks() for part in _html(block))
        return f'<div class="tex2jax_ignore mathjax_ignore">{body}</div>'


def _html(block: Block) -> Iterator[str]:
    match block:
        case Diagrams(diagrams):
            yield '<div style="display:flex;flex-wrap:wrap;gap:1em 2em;margin:0.8em 0">'
            for diagram in diagrams:
                board = drawing.as_html(diagram.position.game, diagram.cells, diagram.marked)
                yield f"<div>{_element('div', diagram.title)}{board}</div>"
            yield "</div>"
        case Table(headers, rows):
            yield "<table>"
            for tag, row in [("th", headers), *(("td", row) for row in rows)]:
                yield f"<tr>{''.join(_element(tag, cell) for cell in row)}</tr>"
            yield "</table>"
        case Verbatim(text):
            yield _element("pre", text)
        case str() if block:
            yield _element("p", block)


def _element(tag: str, text: str) -> str:
    return f'<{tag} style="text-align:left;padding-right:1em">{escape(printable(text))}</{tag}>'
