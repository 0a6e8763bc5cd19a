from typing import Annotated

from typer import Argument, Option

from arena.cli import options as o
from arena.cli.output import UNKNOWN, print_json


def command(
    position: Annotated[
        str | None, Argument(metavar="POSITION", help="Such as X...O...X. [the empty board]")
    ] = None,
    board: Annotated[
        str | None, Option("--board", "-b", metavar="BOARD", help="Such as 4x4 or 5x5k4. [3x3]")
    ] = None,
    time_limit: Annotated[
        float | None, Option(metavar="SECONDS", help="Stop after this long. [60]")
    ] = None,
    as_json: o.Json = False,
) -> int:
    """Give the exact value of a position, and of each move."""
    options = o.given(locals())
    from arena.exact.solve import solve

    solution = solve(**options)
    if as_json:
        moves = {cell: vars(move) for cell, move in solution.moves.items()}
        print_json(solution, "value plies best fastest complete source", moves=moves)
    else:
        from arena.cli.terminal.verdicts import print_solution

        print_solution(solution)
    return 0 if solution.complete or solution.source else UNKNOWN
