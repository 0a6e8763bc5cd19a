"""One stored game, move by move."""

from dataclasses import dataclass
from typing import Any, Self

from arena.cli.terminal.verdicts import print_blunder, print_game, say
from arena.exact.goals import NEVER_LOSE, Blunder
from arena.game.board import Game


@dataclass(frozen=True)
class Replay:
    row: dict[str, Any]
    moves: list[int]
    blunder: Blunder | None

    @classmethod
    def of(cls, row: dict[str, Any]) -> Self:
        moves, start = [int(cell) for cell in row["moves"].split()], Game(row["board"]).position()
        is_lost = row["reason"] == "line"
        blunder = NEVER_LOSE.find_blunder(start, moves, len(moves) % 2) if is_lost else None
        return cls(row, moves, blunder)

    def show(self) -> None:
        row, game = self.row, Game(self.row["board"])
        say(f"Game {row['game']} on {game}: {row['x']} (X) against {row['o']} (O).", "")
        print_game(game.position(), self.moves, self.blunder.ply if self.blunder else None, True)
        print()
        if row["opening"]:
            say(f"Up to move {row['opening']}, it is a random opening that neither player chose.")
        if row["winner"] == "draw":
            return say("A draw.")
        forfeit = (
            "" if row["reason"] == "line" else f" by forfeit ({row['reason']}: {row['detail']})"
        )
        say(f"{row[row['winner'].lower()]} wins as {row['winner']}{forfeit}.")
        if self.blunder and self.blunder.ply <= row["opening"]:
            say(f"The random opening had decided it, with move {self.blunder.ply} (??).")
        elif self.blunder:
            print_blunder(game, self.blunder)
        elif not forfeit:
            say("No move is marked: the game was lost from the start, or is too hard to solve.")
        return None
