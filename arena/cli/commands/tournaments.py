"""The commands that play games, and show stored ones."""

from pathlib import Path
from typing import Annotated

import arena
from arena.cli import options as o, terminal
from arena.cli.output import UNKNOWN, exit_status, print_json
from arena.errors import counted
from arena.support.paths import as_argument


def run(
    config: o.Config = None,
    boards: o.Boards = None,
    players: Annotated[
        list[str] | None,
        o.option("SPEC", "A spec, NAME=SPEC, grid or folder. Repeat.", "--player", "-p"),
    ] = None,
    games: Annotated[int | None, o.option("N", "For each board, pairing and seat. [100]")] = None,
    openings: o.Openings = None,
    moves: o.ChosenMoves = None,
    opening_file: o.OpeningFile = None,
    gauntlet: Annotated[str | None, o.option("NAME", "Play only this player's pairings.")] = None,
    seed: o.Seed = None,
    jobs: o.Jobs = None,
    out: o.Out = None,
    time_limit: o.TimeLimit = None,
    move_timeout: o.MoveTimeout = None,
    memory_limit: o.PlayerMemory = None,
    cluster: o.Cluster = None,
    book: o.Book = None,
    as_json: o.Json = False,
) -> int:
    """Play a round-robin, and store its games."""
    options = dict(locals())
    from arena.cli.config import settings
    from arena.tournament.run import store
    from arena.tournament.schedule import make_schedule
    from arena.workers.pool import Workers

    chosen, as_json = settings(options)
    how = "jobs", "time_limit", "move_timeout", "cluster", "book"
    of_workers = {name: chosen.pop(name) for name in how if name in chosen}
    workers = Workers(**of_workers, player_memory=chosen.pop("memory_limit", None))
    out = chosen.pop("out", None)
    out, summary = store(make_schedule(workers, **chosen), workers, out)
    if as_json:
        standings, complete = summary.standings.to_dict("records"), not summary.unfinished
        print_json(None, out=out, complete=complete, games=summary.games, standings=standings)
    else:
        terminal.print_summary(summary)
        terminal.print_location(out)
    return UNKNOWN if summary.unfinished else 0


def compare(
    a: Annotated[str, o.argument("A", "The player that may be stronger.")],
    b: Annotated[str, o.argument("B", "The player to beat.")],
    board: o.Board = "3x3",
    elo0: Annotated[float, o.option("ELO", "A lead that is too small.")] = 0,
    elo1: Annotated[float, o.option("ELO", "A lead that is worth finding.")] = 10,
    alpha: Annotated[float, o.rare_option("P", "The risk of a false yes.")] = 0.05,
    beta: Annotated[float, o.rare_option("P", "The risk of a false no.")] = 0.05,
    openings: Annotated[
        int | None, o.option("N", "Random plies before each pair of games. [enough for the board]")
    ] = None,
    moves: o.ChosenMoves = None,
    opening_file: o.OpeningFile = None,
    max_pairs: Annotated[int, o.rare_option("N", "Give up after this many.")] = 20_000,
    seed: o.Seed = None,
    jobs: o.Jobs = None,
    out: o.Out = None,
    time_limit: o.TimeLimit = None,
    move_timeout: o.MoveTimeout = None,
    memory_limit: o.PlayerMemory = None,
    cluster: o.Cluster = None,
    book: o.Book = None,
    as_json: o.Json = False,
) -> int:
    """Test whether A is stronger than B."""
    result = arena.compare(**o.given(locals()))
    if as_json:
        print_json(result, "verdict pairs llr elo margin lower upper counts faults notes")
    else:
        terminal.show(result.blocks())
    return exit_status(result.verdict)


def openings(
    board: o.Board = "3x3",
    count: Annotated[int, o.option("N", "How many.")] = 100,
    plies: Annotated[
        int | None, o.option("N", "The length of each. [enough for the board]")
    ] = None,
    out: Annotated[Path, o.option("FILE", "What to write.")] = Path("openings.txt"),
    seed: o.Seed = None,
    jobs: o.Jobs = None,
    as_json: o.Json = False,
) -> None:
    """Write distinct, roughly even openings, one a line."""
    lines = arena.openings(**o.given(locals()))
    from arena.support.system import join_command

    if as_json:
        return print_json(None, out=out, openings=lines)
    run = ["arena", "run", "-b", board, "-p", "medium", "-p", "rules", "--games", str(len(lines))]
    use = join_command([*run, "--opening-file", as_argument(out)])
    return terminal.say(f"Wrote {counted(len(lines), 'opening')} to {out}. To use them: {use}")


def report(
    runs: Annotated[list[Path], o.argument("RUN...", "A run's folder, or several tournaments'.")],
    out: Annotated[
        Path | None, o.option("FILE", "The page to write. [the run's own, or one in results/]")
    ] = None,
    as_json: o.Json = False,
) -> None:
    """Print the tables of stored runs, and write their report."""
    from arena.reporting import write_report

    page, result = write_report(runs, out=out)
    run = runs[0] if len(runs) == 1 else page.parent
    if isinstance(result, dict):
        if as_json:
            return print_json(None, out=run, report=page, **result)
        terminal.say(f"{result['verdict']}: {result['player']}")
        terminal.say(*result["summary"], *result["advice"])
    elif as_json:
        standings = result.standings.to_dict("records")
        return print_json(result, "games", out=run, report=page, standings=standings)
    else:
        terminal.print_summary(result)
    return terminal.say("", f"The report is {page}")


def replay(
    run: o.Run, game: Annotated[int, o.argument("GAME", "The game's id.")], as_json: o.Json = False
) -> None:
    """Show one game move by move, with the losing move marked."""
    shown = arena.replay(run, game)
    if as_json:
        loss = shown.loss and shown.loss._asdict()
        print_json(shown, "moves blunder", loss=loss, **shown.row)
    else:
        terminal.show(shown.blocks())
