"""Play at a prompt, where there is no terminal to fill."""

from arena.cli.play.match import Match
from arena.cli.terminal.text import say, show
from arena.errors import ArenaError
from arena.game import drawing

_HELP = (
    "Type a cell's name, its number from 0, or its row and column from 1 (b2, 4 or 2,2). "
    "Or type hint, undo, history, rematch or quit."
)


def play_at_prompt(match: Match) -> None:
    say(_HELP)
    while True:
        if match.waits_for_player:
            match.reply()
        print(f"\n{drawing.as_text(match.game, match.position.cells, match.highlighted)}\n")
        say(match.status + (" Type rematch, undo or quit." if match.is_over else ""))
        if not _take_turn(match):
            return


def _take_turn(match: Match) -> bool:
    """Ask until the board changes. False means that the person has left."""
    while True:
        try:
            match input("> ").strip().lower():
                case "quit" | "q" | "exit":
                    return False
                case "" | "help" | "?":
                    say(_HELP)
                case "hint" | "h":
                    show(match.hint().blocks())
                case "history":
                    say("  ".join(match.history) or "No move has been made.")
                case "undo" | "u":
                    match.undo()
                    return True
                case "rematch" | "r":
                    match.rematch()
                    return True
                case cell:
                    match.play(match.read_cell(cell))
                    return True
        except (ArenaError, UnicodeDecodeError) as error:
            say(f"Try again: {error}.")
        except EOFError:
            print()
            return False
