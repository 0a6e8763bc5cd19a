from typing import Annotated

from typer import Option

from arena.cli import options as o
from arena.cli.output import exit_status, print_json


def command(
    config: o.Config = None,
    boards: o.Boards = None,
    player: Annotated[
        str | None,
        Option("--player", "-p", metavar="SPEC", help="Its unset weights are tuned."),
    ] = None,
    goal: Annotated[
        str | None, Option("--goal", metavar="GOAL", help="never-lose (the default) or score.")
    ] = None,
    seat: Annotated[
        str | None, Option(metavar="X|O|both", help="[O for never-lose, both for score]")
    ] = None,
    against: Annotated[
        list[str] | None, Option(metavar="SPEC", help="For score: an opponent. Repeat for more.")
    ] = None,
    games: Annotated[
        int | None, Option(metavar="N", help="For score: games a trial. [1400]")
    ] = None,
    openings: o.Openings = None,
    trials: Annotated[
        int | None, Option(metavar="N", help="The most trials, counting those already stored.")
    ] = None,
    sampler: Annotated[
        str | None, Option(metavar="NAME", help="cma-es (the default), tpe or random.")
    ] = None,
    seed: o.Seed = None,
    jobs: o.Jobs = None,
    out: o.Out = None,
    time_limit: o.TimeLimit = None,
    memory_limit: o.MemoryLimit = None,
    move_timeout: o.MoveTimeout = None,
    cluster: o.Cluster = None,
    book: o.Book = None,
    as_json: o.Json = False,
) -> int:
    """Tune a player's weights, until it never loses or scores more."""
    options = dict(locals())
    from arena.cli.config import settings
    from arena.cli.terminal.verdicts import print_tuning
    from arena.tuning.tune import tune

    chosen, as_json = settings(options, "ranges")
    chosen.setdefault("out", True)
    result = tune(**chosen)
    if as_json:
        print_json(result, "out goal verdict player trials weights gains summary advice")
    else:
        print_tuning(result)
    return exit_status(result.verdict)
