import sys
from typing import Annotated

from typer import Option

from arena.cli import options as o


def command(
    player: o.Spec,
    board: o.Board = "3x3",
    seat: Annotated[str, Option(metavar="X|O", help="Your seat.")] = "X",
    plain: Annotated[bool, Option("--plain", help="Use a prompt, not the full screen.")] = False,
    seed: o.Seed = 0,
    move_timeout: o.MoveTimeout = None,
    book: o.Book = None,
) -> None:
    """Play against a player."""
    options = o.given(locals())
    from arena.cli.play.match import open_match

    del options["plain"]
    with open_match(**options) as match:
        if plain or not (sys.stdin.isatty() and sys.stdout.isatty()):
            from arena.cli.play.prompt import play_at_prompt

            play_at_prompt(match)
        else:
            from arena.cli.play.screen import play_on_screen

            play_on_screen(match)
