"""The commands that give exact answers."""

from pathlib import Path
from typing import Annotated

import arena
from arena.cli import options as o, terminal
from arena.cli.output import UNKNOWN, exit_status, print_json

Seat = Annotated[str | None, o.option("X|O|both", "The seats to examine. [both; X for win]")]
Goal = Annotated[str, o.option("GOAL", "never-lose, win, keep-value or fastest.", "--goal")]


def verify(
    player: Annotated[
        str, o.argument("SPEC", "A player, such as bot.py:minimax; or a folder or pattern of them.")
    ],
    board: o.Board = "3x3",
    seat: Seat = None,
    goal: Goal = "never-lose",
    position: o.Position = None,
    moves: o.Moves = None,
    first: o.First = None,
    seed: o.Seed = None,
    jobs: o.Jobs = None,
    time_limit: o.TimeLimit = None,
    memory_limit: o.MemoryLimit = None,
    move_timeout: o.MoveTimeout = None,
    book: o.Book = None,
    out: Annotated[Path | None, o.option("DIR", "Write verdicts.csv in this folder.")] = None,
    as_json: o.Json = False,
) -> int:
    """Prove a player, or show the game that beats it."""
    result = arena.verify(**o.given(locals()))
    if not as_json:
        terminal.show(result.blocks())
    elif result.players:
        print_json(result, "verdict positions players")
    else:
        print_json(result, "verdict positions seat moves blunder fault call notes patch")
    return exit_status(result.verdict)


def patch(
    player: o.Spec,
    board: o.Board = "3x3",
    seat: Seat = None,
    goal: Goal = "never-lose",
    out: Annotated[Path | None, o.option("DIR", "For holes.csv and best.toml.")] = None,
    seed: o.Seed = None,
    jobs: o.Jobs = None,
    time_limit: o.TimeLimit = None,
    memory_limit: o.MemoryLimit = None,
    move_timeout: o.MoveTimeout = None,
    book: o.Book = None,
    as_json: o.Json = False,
) -> int:
    """Find every hole in a player, patch them, and prove the result."""
    result = arena.patch(**o.given(locals()))
    if as_json:
        keys = "out verdict player headline mistakes notes"
        print_json(result, keys, holes=result.holes.to_dict("records"))
    else:
        terminal.show(result.blocks())
    return exit_status(result.verdict)


def solve(
    position: Annotated[
        str | None, o.argument("POSITION", "Such as X...O...X. [the empty board]")
    ] = None,
    board: Annotated[
        str | None, o.option("BOARD", "Such as 4x4 or 5x5k4. [3x3]", "--board", "-b")
    ] = None,
    moves: o.Moves = None,
    first: o.First = None,
    time_limit: Annotated[float | None, o.option("SECONDS", "Stop after this long. [60]")] = None,
    detail: Annotated[
        str | None, o.option("value|plies|moves", "How much to find out. [moves]")
    ] = None,
    memory_limit: Annotated[float | None, o.option("GB", "For a large board's search. [1]")] = None,
    as_json: o.Json = False,
) -> int:
    """Give the exact value of a position, and of each move."""
    options = o.given(locals())
    from arena.solving.solve import is_beyond_reach

    solution = arena.solve(**options)
    if as_json:
        values = {cell: vars(move) for cell, move in solution.moves.items()}
        print_json(solution, "value plies best fastest complete source notes", moves=values)
    else:
        terminal.show(solution.blocks())
    return 0 if solution.complete or is_beyond_reach(solution.position, detail) else UNKNOWN


def odds(
    x: Annotated[str, o.argument("X_SPEC", "The player of X.")],
    second: Annotated[str, o.argument("O_SPEC", "The player of O.")],
    board: o.Board = "3x3",
    position: o.Position = None,
    moves: o.Moves = None,
    first: o.First = None,
    time_limit: o.TimeLimit = None,
    memory_limit: o.MemoryLimit = None,
    move_timeout: o.MoveTimeout = None,
    book: o.Book = None,
    as_json: o.Json = False,
) -> int:
    """Give the exact chances of each result between two players."""
    options = o.given(locals())
    result = arena.odds(options.pop("x"), options.pop("second"), **options)
    if as_json:
        print_json(result, "x o draw positions notes")
    else:
        terminal.print_odds(result)
    return UNKNOWN if result.x is None else 0
