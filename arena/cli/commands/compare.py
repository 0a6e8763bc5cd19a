from typing import Annotated

from typer import Argument, Option

from arena.cli import options as o
from arena.cli.output import exit_status, print_json


def command(
    a: Annotated[str, Argument(metavar="A", help="The player that may be stronger.")],
    b: Annotated[str, Argument(metavar="B", help="The player to beat.")],
    board: o.Board = "3x3",
    elo0: Annotated[float, Option(metavar="ELO", help="A lead that is too small.")] = 0,
    elo1: Annotated[float, Option(metavar="ELO", help="A lead that is worth finding.")] = 10,
    alpha: Annotated[float, Option(metavar="P", help="The risk of a false yes.")] = 0.05,
    beta: Annotated[float, Option(metavar="P", help="The risk of a false no.")] = 0.05,
    openings: o.Openings = 2,
    max_pairs: Annotated[int, Option(metavar="N", help="Give up after this many.")] = 20_000,
    seed: o.Seed = None,
    jobs: o.Jobs = None,
    out: o.Out = None,
    time_limit: o.TimeLimit = None,
    move_timeout: o.MoveTimeout = None,
    cluster: o.Cluster = None,
    book: o.Book = None,
    as_json: o.Json = False,
) -> int:
    """Test whether A is stronger than B."""
    options = o.given(locals())
    from arena.cli.terminal.verdicts import say
    from arena.tournament.compare import compare

    result = compare(**options)
    if as_json:
        print_json(result, "verdict pairs llr elo margin lower upper counts faults notes")
    else:
        say(*result.summary)
    return exit_status(result.verdict)
