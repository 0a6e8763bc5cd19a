"""Who scored what: in all, from each seat, and against each opponent."""

from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from arena.analysis.games import Games
from arena.analysis.tally import FAULTS, NODES, POINTS, SECONDS, TURNS, Tally, stack, tallies

_RECORD = ("games", "wins", "draws", "losses", "score")
COLUMNS = (
    "board",
    "player",
    *(name + seat for seat in ("", "_x", "_o") for name in _RECORD),
    "faults",
    "nodes_per_move",
    "seconds_per_move",
)


def standings(games: pd.DataFrame) -> pd.DataFrame:
    """A row for each board and player, with the best score first.

    `games`, `wins`, `draws`, `losses` and `score` count both seats, and the same names ending in
    `_x` and `_o` count one. What the table cannot tell is NaN: the score from a seat that a player
    never had, and the cost of a move if there are no cost columns.
    """
    return stack([_best_first(board_standings(tally)) for tally in tallies(Games(games))], COLUMNS)


def crosstable(games: pd.DataFrame) -> pd.DataFrame:
    """Each player's score against each opponent, from both seats; NaN where they never met.

    The index is (board, player), with the best score first, and the columns are the opponents.
    """
    tables = {}
    for tally in tallies(Games(games)):
        order = _best_first(board_standings(tally))["player"].tolist()
        tables[tally.board] = board_crosstable(tally).loc[order, order]
    if not tables:
        return pd.DataFrame(index=pd.MultiIndex.from_tuples([], names=["board", "player"]))
    return pd.concat(tables, names=["board"])


def board_standings(tally: Tally) -> pd.DataFrame:
    """One board's standings, in the order of `tally.players`."""
    as_x = tally.by_player(tally.x, tally.records(0))
    as_o = tally.by_player(tally.o, tally.records(1))
    spent = tally.by_player(tally.x, tally.spent[:, 0])
    spent += tally.by_player(tally.o, tally.spent[:, 1])
    turns = np.maximum(spent[:, TURNS], 1)
    columns = [
        tally.board,
        tally.players,
        *_record(as_x + as_o),
        *_record(as_x),
        *_record(as_o),
        spent[:, FAULTS].astype(np.int64),
        spent[:, NODES] / turns,
        spent[:, SECONDS] / turns,
    ]
    return pd.DataFrame(dict(zip(COLUMNS, columns, strict=True)))


def board_crosstable(tally: Tally) -> pd.DataFrame:
    return pd.DataFrame(
        _score(tally.head_to_head()),
        index=pd.Index(tally.players, name="player"),
        columns=pd.Index(tally.players, name="opponent"),
    )


def _record(results: NDArray[Any]) -> list[NDArray[Any]]:
    losses, draws, wins = results.T
    return [results.sum(axis=1), wins, draws, losses, _score(results)]


def _score(results: NDArray[Any]) -> NDArray[Any]:
    with np.errstate(invalid="ignore"):
        return np.asarray(results @ POINTS / results.sum(axis=-1))


def _best_first(table: pd.DataFrame) -> pd.DataFrame:
    return table.sort_values("score", ascending=False, kind="stable")
