from typing import Annotated

from typer import Option

from arena.cli import options as o
from arena.cli.output import UNKNOWN, print_json


def command(
    config: o.Config = None,
    boards: o.Boards = None,
    players: Annotated[
        list[str] | None,
        Option("--player", "-p", metavar="SPEC", help="A spec, NAME=SPEC, grid or folder. Repeat."),
    ] = None,
    games: Annotated[
        int | None, Option(metavar="N", help="For each board, pairing and seat. [100]")
    ] = None,
    openings: o.Openings = None,
    gauntlet: Annotated[
        str | None, Option(metavar="NAME", help="Play only this player's pairings.")
    ] = None,
    seed: o.Seed = None,
    jobs: o.Jobs = None,
    out: o.Out = None,
    time_limit: o.TimeLimit = None,
    move_timeout: o.MoveTimeout = None,
    cluster: o.Cluster = None,
    book: o.Book = None,
    as_json: o.Json = False,
) -> int:
    """Play a round-robin, and store its games."""
    options = dict(locals())
    from arena.cli.config import settings
    from arena.cli.terminal.tables import print_summary
    from arena.cli.terminal.verdicts import print_location
    from arena.tournament.run import store
    from arena.tournament.schedule import make_schedule
    from arena.workers.pool import Workers

    chosen, as_json = settings(options)
    how = "jobs", "time_limit", "move_timeout", "cluster", "book"
    workers = Workers(**{name: chosen.pop(name) for name in how if name in chosen})
    out = chosen.pop("out", None)
    out, summary = store(make_schedule(workers, **chosen), workers, out)
    if as_json:
        standings, complete = summary.standings.to_dict("records"), not summary.unfinished
        print_json(None, out=out, complete=complete, games=summary.games, standings=standings)
    else:
        print_summary(summary)
        print_location(out)
    return UNKNOWN if summary.unfinished else 0
