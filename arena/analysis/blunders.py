"""Find the moves that gave away value, by the exact solver."""

import warnings

import pandas as pd

from arena.analysis.moves import move_table
from arena.analysis.values import SafeMoves

COLUMNS = ("game", "board", "player", "ply", "position", "played", "safe", "kind")


def blunders(games: pd.DataFrame) -> pd.DataFrame:
    """A row for each chosen move that worsened the position's exact value.

    `ply` counts from 1, `position` is the one before the move, and `safe` lists the moves that
    keep its value. A warning says how many moves were made in positions too hard to solve.
    """
    safe: SafeMoves = {}
    chosen = move_table(games, True, safe).query("not is_opening and value_before != 'loss'")
    if unjudged := len(chosen) - len(chosen.dropna(subset=["value_before", "value_after"])):
        message = f"{unjudged:,} moves are not judged: their positions are too hard to solve"
        warnings.warn(message, stacklevel=2)
    found = chosen[chosen["value_after"] < chosen["value_before"]].reset_index(drop=True)
    found["safe"] = [[*safe[key]] for key in zip(found["board"], found["position"], strict=True)]
    found["kind"] = (
        found["value_before"].astype("str") + "-to-" + found["value_after"].astype("str")
    )
    text = dict.fromkeys(("board", "player", "position", "kind"), "str")
    table = found.rename(columns={"cell": "played"})[list(COLUMNS)]
    return table.astype(text | {"ply": int, "played": int, "safe": object})
