"""Blocks as HTML."""

from collections.abc import Iterable, Iterator
from html import escape

from arena.display.blocks import Block, Diagrams, Table, Verbatim
from arena.game import drawing
from arena.support.escaping import printable


def as_html(blocks: Iterable[Block]) -> str:
    # These classes stop MathJax from reading the $ in a name as the start of a formula.
    body = "".join(part for block in blocks for part in _html(block))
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
