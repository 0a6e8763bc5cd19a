"""Sentences and boards for a terminal."""

import textwrap
from collections.abc import Iterable
from pathlib import Path

from arena.cli.terminal.tables import print_table
from arena.display import Block, Diagram, Diagrams, Table, Verbatim
from arena.game import drawing
from arena.proofs.odds import Odds
from arena.support.escaping import printable


def say(*paragraphs: str) -> None:
    """Print wrapped text. A command is left on one line, so that it can be copied."""
    for text in map(printable, paragraphs):
        is_command = "arena " in text and " -b " in text
        lines = textwrap.wrap(text, drawing.WIDTH, break_long_words=False, break_on_hyphens=False)
        print(text if is_command else "\n".join(lines))


def show(blocks: Iterable[Block]) -> None:
    """Print them, with an empty line around each one that is no paragraph."""
    previous: Block = ""
    for block in blocks:
        if previous and block and not (isinstance(previous, str) and isinstance(block, str)):
            print()
        match previous := block:
            case Diagrams(diagrams):
                print(drawing.side_by_side([_as_text(diagram) for diagram in diagrams]))
            case Table(headers, rows):
                print_table("", headers, rows)
            case Verbatim(text):
                print(printable(textwrap.indent(text, "  ")))
            case str(text):
                say(text)


def _as_text(diagram: Diagram) -> str:
    board = drawing.as_text(diagram.position.game, diagram.cells, diagram.marked)
    return f"{diagram.title}\n{board}" if diagram.title else board


def print_odds(odds: Odds) -> None:
    if odds.x is not None:
        chances = {"X wins": odds.x, "O wins": odds.o, "draw": odds.draw}
        for result, chance in chances.items():
            print(f"{result:<8}{chance:.10g}")
    say(*odds.notes)


def print_location(folder: Path) -> None:
    print(printable(f"\nThe results are in {folder}: open its report.html, or in Python:"))
    print(printable(f"  games = pandas.read_parquet({(folder / 'games').as_posix()!r})"))
