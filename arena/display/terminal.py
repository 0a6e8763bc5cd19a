"""Blocks as text. Users' text is never read as markup."""

import numbers
import textwrap
from collections.abc import Iterable, Sequence
from typing import TextIO

import rich.table
from rich.console import Console
from rich.text import Text

from arena.display.blocks import Block, Diagram, Diagrams, Table, Verbatim
from arena.game import drawing
from arena.support.escaping import one_line, printable


def say(*paragraphs: str, file: TextIO | None = None) -> None:
    """Print wrapped text. A command is left on one line, so that it can be copied."""
    for text in map(printable, paragraphs):
        is_command = "arena " in text and " -b " in text
        lines = textwrap.wrap(text, drawing.WIDTH, break_long_words=False, break_on_hyphens=False)
        print(text if is_command else "\n".join(lines), file=file)


def show(blocks: Iterable[Block], file: TextIO | None = None) -> None:
    """Print them, with an empty line around each one that is no paragraph."""
    previous: Block = ""
    for block in blocks:
        if previous and block and not (isinstance(previous, str) and isinstance(block, str)):
            print(file=file)
        match previous := block:
            case Diagrams(diagrams):
                print(drawing.side_by_side([_as_text(diagram) for diagram in diagrams]), file=file)
            case Table(headers, rows):
                print_table("", headers, rows, file)
            case Verbatim(text):
                print(printable(textwrap.indent(text, "  ")), file=file)
            case str(text):
                say(text, file=file)


def _as_text(diagram: Diagram) -> str:
    board = drawing.as_text(diagram.position.game, diagram.cells, diagram.marked)
    return f"{diagram.title}\n{board}" if diagram.title else board


def print_table(
    title: str, headers: Sequence[str], rows: Iterable[Iterable[object]], file: TextIO | None = None
) -> None:
    """A small table. Columns of numbers are set to the right, and long text wraps."""
    body = [list(row) for row in rows]
    table = rich.table.Table(box=None, pad_edge=False)
    for index, header in enumerate(headers):
        numeric = all(isinstance(row[index], numbers.Number) for row in body)
        table.add_column(
            Text(one_line(header)), justify="right" if numeric else "left", overflow="fold"
        )
    for row in body:
        table.add_row(*(Text(printable(str(value))) for value in row))
    console = Console(file=file, force_jupyter=False)
    if title:
        console.print(Text(one_line(title), "bold"))
    console.print(table)
