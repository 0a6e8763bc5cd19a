"""How each X did against each O."""

import numpy as np
import pandas as pd

from arena.analysis.games import DRAW, O_WINS, X_WINS, Games
from arena.analysis.repeats import comparable_moves
from arena.analysis.tally import Tally, stack, tallies

COLUMNS = ("board", "x", "o", "games", "x_wins", "draws", "o_wins", "distinct")


def pairings(games: pd.DataFrame) -> pd.DataFrame:
    """A row for each board, X and O. `distinct` counts the different games, if there are moves."""
    checked = Games(games)
    table = stack([_board_pairings(tally) for tally in tallies(checked)], COLUMNS[:-1])
    distinct = _distinct(checked)
    keys = zip(table["board"], table["x"], table["o"], strict=True)
    return table.assign(distinct=[distinct.get(key, np.nan) for key in keys])


def _board_pairings(tally: Tally) -> pd.DataFrame:
    players, results = np.array(tally.players, object), tally.results
    counts = [tally.games, *(results[:, result] for result in (X_WINS, DRAW, O_WINS))]
    columns = [tally.board, players[tally.x].tolist(), players[tally.o].tolist(), *counts]
    return pd.DataFrame(dict(zip(COLUMNS, columns, strict=False)))


def _distinct(games: Games) -> dict[tuple[str, str, str], int]:
    if "moves" not in games.table:
        return {}
    moves, (matchup, names) = comparable_moves(games), games.matchups
    return dict(zip(names, moves.groupby(matchup).nunique(dropna=False), strict=True))
