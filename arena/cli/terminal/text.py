"""Sentences and boards, as the commands print them."""

from pathlib import Path

from arena.display.terminal import print_table as print_table, say as say, show as show
from arena.proofs.odds import Odds
from arena.support.escaping import printable


def print_odds(odds: Odds) -> None:
    if odds.x is not None:
        chances = {"X wins": odds.x, "O wins": odds.o, "draw": odds.draw}
        for result, chance in chances.items():
            print(f"{result:<8}{chance:.10g}")
    say(*odds.notes)


def print_location(folder: Path) -> None:
    print(printable(f"\nThe results are in {folder}: open its report.html, or in Python:"))
    print(printable(f"  games = arena.load({folder.as_posix()!r})"))
