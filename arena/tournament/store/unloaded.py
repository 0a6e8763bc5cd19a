"""A player whose file never loaded scores nothing, even in a game that did not reach its turn."""

from typing import Any

import pandas as pd

from arena.analysis.games import BOTH_FORFEIT
from arena.errors import FAILS_TO_LOAD

UNLOADED = f"({FAILS_TO_LOAD})"  # in place of its spec


def forfeit_unloaded(games: pd.DataFrame, roster: list[dict[str, Any]]) -> pd.DataFrame:
    """This is done on reading too, because a stored run may have credited such a player.

    A game that both sides forfeit has no winner, and is no draw.
    """
    names = [row["player"] for row in roster if row["spec"] == UNLOADED]
    if not names:
        return games
    as_x, as_o = games["x"].isin(names), games["o"].isin(names)
    won = (as_x & (games["winner"] == "X")) | (as_o & (games["winner"] == "O"))
    drew = (as_x | as_o) & (games["reason"] == "full")  # after an opening that filled the board
    labels = dict.fromkeys(("winner", "reason", "detail"), object)
    games = games.astype(labels)
    games.loc[won, "detail"] = BOTH_FORFEIT + games.loc[won, "detail"]
    games.loc[games["detail"].str.startswith(BOTH_FORFEIT), "winner"] = None
    games.loc[drew, "winner"] = as_x[drew].map({True: "O", False: "X"})
    games.loc[drew, ["reason", "detail"]] = "error", FAILS_TO_LOAD
    return games.astype(dict.fromkeys(labels, "category"))
