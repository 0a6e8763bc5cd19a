from typing import Annotated

from typer import Argument

from arena.cli import options as o
from arena.cli.output import UNKNOWN, print_json


def command(
    x: Annotated[str, Argument(metavar="X_SPEC", help="The player that moves first.")],
    second: Annotated[str, Argument(metavar="O_SPEC", help="Its opponent.")],
    board: o.Board = "3x3",
    position: o.Position = None,
    time_limit: o.TimeLimit = None,
    memory_limit: o.MemoryLimit = None,
    move_timeout: o.MoveTimeout = None,
    book: o.Book = None,
    as_json: o.Json = False,
) -> int:
    """Give the exact chances of each result between two players."""
    options = o.given(locals())
    from arena.exact.odds import odds

    result = odds(o=options.pop("second"), **options)
    if as_json:
        print_json(result, "x o draw positions notes")
    else:
        from arena.cli.terminal.verdicts import print_odds

        print_odds(result)
    return UNKNOWN if result.x is None else 0
