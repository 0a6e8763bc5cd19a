"""One stored game, move by move."""

from typing import Any

from arena.cli.terminal.text import say, show
from arena.exact.goals import Blunder
from arena.exact.oracle import Loss
from arena.exact.wording import describe_blunder, describe_game, describe_loss
from arena.game.board import Game


def print_replay(
    row: dict[str, Any], moves: list[int], loss: Loss | None, blunder: Blunder | None
) -> None:
    game, winner = Game(row["board"]), row["winner"]
    say(f"Game {row['game']} on {game}: {row['x']} (X) against {row['o']} (O).", "")
    show(describe_game(game.position(), moves, loss, whole=True))
    print()
    if row["opening"]:
        say(f"Up to move {row['opening']}, it is a random opening that neither player chose.")
    how = "" if row["reason"] == "line" else f" by forfeit ({row['reason']}: {row['detail']})"
    if winner != "draw":
        say(f"{row[winner.lower()]} wins as {winner}{how}.")
    else:
        say("A draw." if row["reason"] == "full" else f"Nobody wins, as {row['detail']}")
    if blunder and blunder.ply > row["opening"]:
        show(describe_blunder(game, blunder))
    elif loss:
        say(describe_loss(game, moves, loss))
