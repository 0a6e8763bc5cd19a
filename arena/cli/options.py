"""The arguments and options that commands share. One that is left out keeps Python's default."""

from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

RARE = "Rarely needed"


def option(metavar: str, help: str, *names: str) -> Any:
    return Option(*names, metavar=metavar, help=help)


def rare_option(metavar: str, help: str) -> Any:
    """One that --help lists apart."""
    return Option(metavar=metavar, help=help, rich_help_panel=RARE)


def argument(metavar: str, help: str) -> Any:
    return Argument(metavar=metavar, help=help)


Config = Annotated[Path | None, argument("CONFIG", "A TOML file of settings. Flags override it.")]
Spec = Annotated[str, argument("SPEC", "A player, such as 'minimax(depth=2)'.")]
Run = Annotated[Path, argument("RUN", "A run's folder, such as results/demo.")]

Board = Annotated[str, option("BOARD", "Such as 4x4x4 or 5x5k4.", "--board", "-b")]
Boards = Annotated[
    list[str] | None,
    option("BOARD", "Such as 3x3 (the default). Repeat for more.", "--board", "-b"),
]
Position = Annotated[str | None, option("CELLS", "Start from here, such as X...O...X.")]
Moves = Annotated[str | None, option("CELLS", "The game so far, such as 'b2 a1' or '4 0'.")]
First = Annotated[str | None, option("X|O", "The mark that began the game. [X]")]
Openings = Annotated[int | None, option("N", "Start each pair of games with N random plies.")]
ChosenMoves = Annotated[
    list[str] | None, option("CELLS", "Start from these, such as 'h8 h9'. Repeat for more.")
]
OpeningFile = Annotated[Path | None, option("FILE", "Start from each line of this file in turn.")]
Seed = Annotated[int | None, option("N", "The same seed gives the same result. [0]")]
Jobs = Annotated[int | None, rare_option("N", "How many workers. [every core]")]
Out = Annotated[Path | None, option("DIR", "Where to store the run, or resume it.")]
TimeLimit = Annotated[float | None, option("SECONDS", "Stop after this long.")]
MemoryLimit = Annotated[
    float | None, rare_option("GB", "For a walk [half of the machine's], and a bot if over 2.")
]
PlayerMemory = Annotated[float | None, rare_option("GB", "For each plug-in or program. [2]")]
MoveTimeout = Annotated[
    float | None, rare_option("SECONDS", "For each move of a plug-in or program. [10]")
]
Cluster = Annotated[
    str | None, rare_option("ADDRESS", "A Dask scheduler, such as tcp://HOST:8786.")
]
Book = Annotated[Path | None, rare_option("FILE", "Remember what each search chose, in this file.")]
Json = Annotated[bool, Option("--json", help="Print the result as one JSON object.")]


def given(options: dict[str, Any]) -> dict[str, Any]:
    """A command's options as keywords for its function."""
    return {k: v for k, v in options.items() if v is not None and k not in ("as_json", "config")}
