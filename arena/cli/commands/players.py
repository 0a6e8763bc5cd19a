"""The commands that tune, list and play against players."""

import sys
from pathlib import Path
from typing import Annotated

from typer import Option

import arena
from arena.cli import options as o, terminal
from arena.cli.output import exit_status, print_json
from arena.support.notices import notice

_GOALS = "never-lose, fewest-holes, win, keep-value, most-wins or score"


def tune(
    config: o.Config = None,
    boards: o.Boards = None,
    player: Annotated[
        str | None, o.option("SPEC", "Its unset weights are tuned.", "--player", "-p")
    ] = None,
    goal: Annotated[
        str | None,
        o.option("GOAL", f"{_GOALS}. [never-lose]", "--goal"),
    ] = None,
    seat: Annotated[str | None, o.option("X|O|both", "[O; X for win, both for score]")] = None,
    against: Annotated[
        list[str] | None, o.option("SPEC", "For score and most-wins: an opponent. Repeat for more.")
    ] = None,
    games: Annotated[int | None, o.option("N", "For score: games a trial. [1400]")] = None,
    openings: o.Openings = None,
    moves: o.ChosenMoves = None,
    opening_file: o.OpeningFile = None,
    trials: Annotated[
        int | None, o.option("N", "The most trials, counting those already stored.")
    ] = None,
    sampler: Annotated[
        str | None, o.rare_option("NAME", "cma-es, tpe or random. [the best for the job]")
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
    """Tune a player's weights, until it never loses, always wins or scores more."""
    options = dict(locals())
    from arena.cli.config import settings

    chosen, as_json = settings(options, "ranges")
    if config and "player" not in chosen:
        notice(f"{config} names no player, so the default one is tuned.")
    chosen.setdefault("out", True)
    result = arena.tune(**chosen)
    if as_json:
        keys = "out goal verdict player trials weights wins gains head_to_head needed paste"
        holes = None if result.holes is None else result.holes.to_dict("records")
        print_json(result, f"{keys} summary advice", ablation=result.ablation_rows, holes=holes)
    else:
        terminal.show(result.blocks())
    return exit_status(result.verdict)


def learn(
    config: o.Config = None,
    board: Annotated[str | None, o.option("BOARD", "Such as connect4.", "--board", "-b")] = None,
    player: Annotated[
        str | None, o.option("SPEC", "Its patterns are learned. [by the board]", "--player", "-p")
    ] = None,
    games: Annotated[int | None, o.option("N", "Of self-play. [about a minute's]")] = None,
    seed: o.Seed = None,
    jobs: o.Jobs = None,
    out: o.Out = None,
    time_limit: Annotated[float | None, o.option("SECONDS", "Of self-play.")] = None,
    move_timeout: o.MoveTimeout = None,
    as_json: o.Json = False,
) -> int:
    """Learn a table of patterns by self-play, for minimax or search."""
    options = dict(locals())
    from arena.cli.config import settings

    chosen, as_json = settings(options)
    result = arena.learn(**chosen)
    if as_json:
        keys = "out verdict player games gains head_to_head summary advice"
        print_json(result, keys, curve=result.curve.to_dict("records"))
    else:
        terminal.show(result.blocks())
    return exit_status(result.verdict)


def ablate(
    player: o.Spec,
    board: o.Board = "3x3",
    games: Annotated[int | None, o.option("N", "For each weight. [2000]")] = None,
    openings: o.Openings = None,
    seed: o.Seed = None,
    jobs: o.Jobs = None,
    move_timeout: o.MoveTimeout = None,
    memory_limit: o.PlayerMemory = None,
    cluster: o.Cluster = None,
    as_json: o.Json = False,
) -> None:
    """Measure what each weight is worth, by playing without it."""
    table = arena.ablate(**o.given(locals()))
    from arena.tuning.ablation import describe_ablation

    if as_json:
        print_json(None, ablation=table.to_dict("records"))
    else:
        terminal.show(describe_ablation(table))


def export(
    player: o.Spec,
    board: o.Board = "3x3",
    to: Annotated[
        str | None, o.option("LANGUAGE", "python, javascript, csharp, java or json.")
    ] = None,
    out: Annotated[Path | None, o.option("FILE", "What to write. [such as bot.js]")] = None,
    goal: Annotated[
        str | None, o.option("GOAL", "What to try to prove of it. [never-lose]", "--goal")
    ] = None,
    jobs: o.Jobs = None,
    time_limit: Annotated[
        float | None, o.option("SECONDS", "For a table, each seat's proof and the test. [30]")
    ] = None,
    move_timeout: o.MoveTimeout = None,
    as_json: o.Json = False,
) -> None:
    """Write a player as a file in your own language."""
    result = arena.export(**o.given(locals()))
    if as_json:
        print_json(result, "path language kind verdicts tested notes")
    else:
        terminal.show(result.blocks())


def list_players(move_timeout: o.MoveTimeout = None, as_json: o.Json = False) -> None:
    """List the players and utilities, yours in ./strategies too."""
    options = o.given(locals())
    from arena.specs.discovery import catalogue
    from arena.workers.limits import Limits
    from arena.workers.loading import isolated_resolver

    with isolated_resolver(Limits.checked(**options)) as resolver:
        sections = catalogue(resolver.names.load)
    if as_json:
        return print_json(None, **sections)
    for index, (title, rows) in enumerate(item for item in sections.items() if item[1]):
        if index:
            print()
        terminal.print_table(title.capitalize(), list(rows[0]), map(dict.values, rows))
    return None


def play(
    player: o.Spec,
    board: o.Board = "3x3",
    seat: Annotated[str, o.option("X|O", "Your seat.")] = "X",
    plain: Annotated[bool, Option("--plain", help="Use a prompt, not the full screen.")] = False,
    seed: o.Seed = 0,
    move_timeout: o.MoveTimeout = None,
    memory_limit: o.PlayerMemory = None,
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
