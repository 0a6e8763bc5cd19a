from typing import Annotated

from typer import Argument

from arena.cli import options as o
from arena.cli.output import print_json


def command(
    run: o.Run,
    game: Annotated[int, Argument(metavar="GAME", help="The game's id.")],
    as_json: o.Json = False,
) -> None:
    """Show one game move by move, with the losing move marked."""
    from arena.cli.terminal.replay import Replay
    from arena.store.games import find_game

    replay = Replay.of(find_game(run, game))
    if as_json:
        print_json(replay, "moves blunder", **{k: v for k, v in replay.row.items() if k != "moves"})
    else:
        replay.show()
