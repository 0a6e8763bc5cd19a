"""Play at a prompt, where there is no terminal to fill."""

from arena.cli.play.match import Match
from arena.display.terminal import say, show
from arena.errors import ArenaError
from arena.game import drawing
from arena.game.board import Game, column_name
from arena.game.notation import has_numbered_columns


def _help(game: Game) -> str:
    move = "a cell's name, its number from 0, or its row and column from 1 (b2, 4 or 2,2)"
    if has_numbered_columns(game):
        move = "a column's letter, or its number from 1 (b or 2)"
    elif game.gravity:
        move = "where to drop a mark, without its layer (b2 or 2,2)"
    return f"Type {move}. Or type hint, undo, history, rematch or quit."


def play_at_prompt(match: Match) -> None:
    say(_help(match.game))
    while True:
        if match.waits_for_player:
            match.reply()
        print(f"\n{drawing.as_text(match.game, match.position.cells, match.highlighted)}\n")
        say(match.status + (" Type rematch, undo or quit." if match.is_over else ""))
        if not _take_turn(match):
            return


def _spelled_out(game: Game, typed: str) -> str:
    """A command's first letter stands for it, unless it is a column's."""
    columns = map(column_name, range(game.shape[-1])) if has_numbered_columns(game) else ()
    commands = {name[0]: name for name in ("hint", "undo", "rematch", "quit")}
    return typed if typed in columns else commands.get(typed, typed)


def _take_turn(match: Match) -> bool:
    """Ask until the board changes. False means that the person has left."""
    while True:
        try:
            match _spelled_out(match.game, input("> ").strip().lower()):
                case "quit" | "exit":
                    return False
                case "" | "help" | "?":
                    say(_help(match.game))
                case "hint":
                    show(match.hint().blocks())
                case "history":
                    say("  ".join(match.history) or "No move has been made.")
                case "undo":
                    match.undo()
                    return True
                case "rematch":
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
