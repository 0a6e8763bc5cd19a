from typing import Annotated

from typer import Option

from arena.cli import options as o
from arena.cli.output import exit_status, print_json


def command(
    player: o.Spec,
    board: o.Board = "3x3",
    seat: Annotated[str, Option(metavar="X|O|both", help="The seats to examine.")] = "both",
    goal: Annotated[
        str, Option("--goal", metavar="GOAL", help="never-lose, keep-value or fastest.")
    ] = "never-lose",
    position: o.Position = None,
    seed: o.Seed = None,
    jobs: o.Jobs = None,
    time_limit: o.TimeLimit = None,
    memory_limit: o.MemoryLimit = None,
    move_timeout: o.MoveTimeout = None,
    book: o.Book = None,
    as_json: o.Json = False,
) -> int:
    """Prove a player, or show the game that beats it."""
    options = o.given(locals())
    from arena.exact.verify import verify

    result = verify(**options)
    if as_json:
        print_json(result, "verdict positions seat moves blunder fault notes")
    else:
        from arena.cli.terminal.verdicts import print_verification

        print_verification(result)
    return exit_status(result.verdict)
