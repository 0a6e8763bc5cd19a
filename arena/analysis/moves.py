"""A table with a row for each move."""

import warnings
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from arena.analysis.games import Games
from arena.analysis.played import GameMoves, as_strings, read_played
from arena.analysis.values import SafeMoves, signs_of
from arena.errors import ArenaError
from arena.game.board import Game
from arena.game.position import SEATS

MAX_POSITION_BYTES = 2**32
VALUES = pd.CategoricalDtype(["loss", "draw", "win"], ordered=True)
_VALUE_COLUMNS = "value_before", "value_after"


def moves(games: pd.DataFrame, values: bool = False) -> pd.DataFrame:
    """A row for each move, game by game. `ply` counts from 1, and `position` is before the move.

    With `values`, `value_before` and `value_after` say whether the mover has a `loss`, `draw` or
    `win` with perfect play. They are ordered, and missing where a position is too hard to solve.
    """
    return move_table(games, values)


def move_table(games: pd.DataFrame, values: bool, safe: SafeMoves | None = None) -> pd.DataFrame:
    checked = Games(games)
    if "moves" not in checked.table:
        raise ArenaError("this needs the games' moves, and the table has no such column")
    if collision := checked.repeated_id():
        warnings.warn(f"a merge on `game` would multiply rows: {collision}", stacklevel=3)
    rows = {name: np.flatnonzero(checked.board == n) for n, name in enumerate(checked.boards)}
    rows = {name: on_it for name, on_it in rows.items() if len(on_it)} or {"3x3": np.arange(0)}
    boards = [read_played(checked, Game(name), on_it) for name, on_it in rows.items()]
    size = sum(len(played.cells) * played.game.size for played in boards)
    if size > MAX_POSITION_BYTES:
        raise ArenaError(
            f"the positions of these games would take {size / 2**30:.1f} GB, and the limit is "
            f"{MAX_POSITION_BYTES // 2**30}: filter or sample the games first"
        )
    found = pa.concat_tables([_board_moves(played, values, safe) for played in boards])
    if len(boards) > 1:
        found = found.take(np.argsort(found["row"].to_numpy(), kind="stable"))
    table = _with_names(checked, found)
    for name in _VALUE_COLUMNS if values else ():
        table[name] = pd.Categorical.from_codes(found[name].to_numpy(), dtype=VALUES)
    return table


def _board_moves(played: GameMoves, values: bool, safe: SafeMoves | None) -> Any:
    ply = np.arange(1, len(played.cells) + 1) - played.starts.repeat(played.lengths)
    columns = {"row": played.rows.repeat(played.lengths), "ply": ply.astype(np.int16)}
    columns |= {"position": as_strings(played.positions[0]), "cell": played.cells}
    for name, signs in zip(_VALUE_COLUMNS, signs_of(played, safe) if values else (), strict=False):
        columns[name] = np.nan_to_num(signs + 1, nan=-1).astype(np.int8)
    return pa.table(columns)


def _with_names(games: Games, found: Any) -> pd.DataFrame:
    row, ply = found["row"].to_numpy(), found["ply"].to_numpy()
    ids = games.table.get("game", games.table.index)
    side = ~ply & 1
    player = np.where(side, games.o[row], games.x[row])
    columns = {
        "game": ids.to_numpy()[row],
        "board": pd.Categorical.from_codes(games.board[row], pd.Index(games.boards)),
        "ply": ply.copy(),  # Arrow's memory cannot be written to
        "seat": pd.Categorical.from_codes(side, pd.Index(SEATS)),
        "player": pd.Categorical.from_codes(player, pd.Index(games.players)),
        "position": found["position"].to_pandas(),
        "cell": found["cell"].to_numpy().copy(),
        "is_opening": ply <= games.numbers("opening")[row],
    }
    return pd.DataFrame(columns, copy=False)
