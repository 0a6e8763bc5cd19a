"""Give any games table the columns that a run's has, so that it can have a report."""

import warnings
from typing import Any

import numpy as np
import pandas as pd

from arena.analysis.examples import NUMBER
from arena.analysis.games import DRAW, FAULTS, RESULTS, Games
from arena.analysis.played import stored_moves
from arena.game.board import Game


def filled_in(table: pd.DataFrame) -> pd.DataFrame:
    """What the table does not tell is missing or empty."""
    games = Games(table)
    winners = np.array(RESULTS, object)[games.result]
    winners[games.double_forfeits] = None
    endings = np.where(games.result == DRAW, "full", "line")
    moves = _moves(games)
    columns = {
        "game": _ids(games),
        "board": pd.Categorical.from_codes(games.board, pd.Index(games.boards)),
        "x": pd.Categorical.from_codes(games.x, pd.Index(games.players)),
        "o": pd.Categorical.from_codes(games.o, pd.Index(games.players)),
        "winner": winners,
        "reason": np.where(games.fault < 0, endings, np.array(FAULTS)[games.fault]),
        "detail": _details(games),
        "moves": moves,
        "opening": np.nan_to_num(games.numbers("opening")).astype(int),
        **{name: games.numbers(name) for name in ("plies", "x_seconds", "o_seconds")},
    }
    filled = (
        games.table.reset_index(drop=True).drop(columns=NUMBER, errors="ignore").assign(**columns)
    )
    filled["plies"] = filled["plies"].fillna(moves.map(_length))
    return filled.sort_values("game")


def _length(moves: str | None) -> int:
    return len((moves or "").split())


def _ids(games: Games) -> Any:
    if collision := games.repeated_id():
        warnings.warn(f"the report numbers the games by their rows, as {collision}", stacklevel=4)
    ids = games.numbers("game")
    return ids if ids.dtype.kind in "iu" and not collision else np.arange(len(games))


def _details(games: Games) -> Any:
    details = games.table.get("detail")
    return "" if details is None else details.astype(object).fillna("").astype("str").to_numpy()


def _moves(games: Games) -> pd.Series:
    moves = np.full(len(games), None, object)
    if "moves" in games.table:
        for place, name in enumerate(games.boards):
            if len(rows := np.flatnonzero(games.board == place)):
                moves[rows] = stored_moves(games, Game(name), rows).to_pylist()
    moves[moves == ""] = None
    return pd.Series(moves, dtype=object)
