"""One game, move by move."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pandas as pd

from arena.display import Block, Displayed
from arena.engine.plan import PATIENT_BUDGET
from arena.errors import ArenaError, whole_number
from arena.game import position
from arena.game.board import Game
from arena.game.naming import common_name
from arena.game.notation import read_moves
from arena.solving.losses import Blunder, why_lost
from arena.solving.oracle import Loss, Oracle
from arena.solving.wording import describe_blunder, describe_game, describe_loss
from arena.support.paths import as_path
from arena.tournament.store.games import find_game

_NEEDED = "game", "board", "x", "o", "winner", "reason", "detail", "moves", "opening"


@dataclass
class Replay(Displayed):
    """`row` is the game's in the games table. A game that ended in a line has a `loss`."""

    row: dict[str, Any]
    moves: list[int]
    positions: list[position.Position]  # the empty board, and the one after each move
    loss: Loss | None = None
    blunder: Blunder | None = None

    def blocks(self) -> Iterator[Block]:
        row, start = self.row, self.positions[0]
        players = f"{row['x']} (X) against {row['o']} (O)"
        yield f"Game {row['game']} on {common_name(start.game)}: {players}."
        yield from describe_game(start, self.moves, self.loss, whole=True)
        if row["opening"]:
            yield f"Up to move {row['opening']}, it is an opening that neither player chose."
        how = "" if row["reason"] == "line" else f" by forfeit ({row['reason']}: {row['detail']})"
        if (winner := row["winner"]) in position.SEATS:
            yield f"{row[winner.lower()]} wins as {winner}{how}."
        else:
            yield "A draw." if row["reason"] == "full" else f"Nobody wins, as {row['detail']}"
        if self.blunder and self.blunder.ply > row["opening"]:
            yield from describe_blunder(start.game, self.blunder)
        elif self.loss:
            yield describe_loss(start.game, self.moves, self.loss)


def replay(run: str | Path | pd.DataFrame, game: int) -> Replay:
    """The game with this id, from a run's folder or its table, with the move that lost it."""
    game = whole_number("a game's id", game, -(2**63))
    is_table = isinstance(run, pd.DataFrame)
    row = _in_table(run, game) if is_table else find_game(as_path("a run", run), game)
    board, written = Game(row["board"]), row.pop("moves")
    moves = read_moves(board, [] if pd.isna(written) else str(written).split())
    shown = Replay(row, moves, position.replay(board.position(), moves))
    if row["reason"] == "line":
        oracle = Oracle(board, PATIENT_BUDGET)
        shown.loss, shown.blunder = oracle.consult(lambda o: why_lost(o, moves, row["opening"]))
    return shown


def _in_table(games: Any, game: int) -> dict[str, Any]:
    if missing := [name for name in _NEEDED if name not in games]:
        raise ArenaError(
            f"a replay needs the column {missing[0]}, as arena.run and arena.load give it"
        )
    found = games[games["game"] == game]
    if len(found) != 1:
        advice = ": join runs with arena.load([first, second])" if len(found) else ""
        raise ArenaError(f"the table has {len(found) or 'no'} games whose id is {game}{advice}")
    return dict(found.to_dict("records")[0])
