"""Games tables whose truth is known, made without playing a tournament."""

import random
from collections import defaultdict
from functools import cache
from itertools import combinations

import numpy as np
import pandas as pd

from arena.game.board import Game

X_WIN, O_WIN, DRAWN = "0 3 1 4 2", "0 4 1 2 8 6", "0 4 8 1 7 6 2 5 3"
HOSTILE = ["<script>alert(1)</script>", "[bold]", "=1+1"]
LONG = "minimax(depth=2, utility=lines(mine=[1, 10, 31], theirs=[10, 18, 47]))"


def results(*rows):
    """The least table there is, from (x, o, winner, how many) on 3x3."""
    games = [("3x3", x, o, winner) for x, o, winner, count in rows for _ in range(count)]
    return pd.DataFrame(games, columns=["board", "x", "o", "winner"])


def simulated(elo, rounds, *, advantage=0.0, draws=0.0, decided=0.0, seed=0, board="3x3"):
    """A stored run in which X's expected score follows the Elo model exactly.

    `draws` is the share of as many draws as that score allows. In the share `decided` of pairs, X
    has the same luck in both games, as after a lopsided opening.
    """
    rng = np.random.default_rng(seed)
    names, strength = list(elo), np.array(list(elo.values()))
    pairings = np.tile(list(combinations(range(len(names)), 2)), (rounds, 1))
    x, o = pairings.ravel(), pairings[:, ::-1].ravel()
    score = 1 / (1 + 10 ** ((strength[o] - strength[x] - advantage) / 400))
    luck = rng.random(len(x))
    luck[1::2] = np.where(rng.random(len(pairings)) < decided, luck[::2], luck[1::2])
    band = draws * np.minimum(score, 1 - score)
    result = (luck > score - band).astype(int) + (luck > score + band)
    ids = np.arange(len(x))
    return pd.DataFrame(
        {
            "game": ids,
            "board": pd.Categorical.from_codes(0 * ids, [board]),
            "x": pd.Categorical.from_codes(x, names),
            "o": pd.Categorical.from_codes(o, names),
            "winner": pd.Categorical.from_codes(result, ["X", "draw", "O"]),
            "reason": pd.Categorical.from_codes(result % 2, ["line", "full"]),
            "detail": pd.Categorical.from_codes(0 * ids, [""]),
            "plies": np.array([5, 9, 6], np.int16)[result],
            "moves": pd.array([X_WIN, DRAWN, O_WIN], "str").take(result),
            "opening": np.zeros(len(x), np.int16),
            "pair": ids // 2 * 2,
            "x_nodes": 30 * (x + 1) ** 3,
            "o_nodes": 30 * (o + 1) ** 3,
            "x_seconds": 1e-6 * (x + 1) ** 3,
            "o_seconds": 1e-6 * (o + 1) ** 3,
        }
    )


def stored(table):
    """A table from `results`, with the other columns of a stored run."""
    moves = table["winner"].map({"X": X_WIN, "O": O_WIN, "draw": DRAWN})
    return table.assign(
        game=range(len(table)),
        reason=np.where(table["winner"] == "draw", "full", "line"),
        detail="",
        moves=moves,
        plies=moves.str.count(" ") + 1,
        opening=0,
        pair=range(len(table)),
        **dict.fromkeys(["x_nodes", "o_nodes", "x_seconds", "o_seconds"], 0),
    )


def varied(games):
    """`games`, each with moves that lead to its result, and with too many of those for repeats."""
    found = _random_games(games["board"].iloc[0])
    chosen = [found[winner][n % len(found[winner])] for n, winner in enumerate(games["winner"])]
    return games.assign(
        moves=[" ".join(map(str, moves)) for moves in chosen], plies=list(map(len, chosen))
    )


@cache
def _random_games(board):
    rng, game, found = random.Random(0), Game(board), defaultdict(list)
    for _ in range(3001):
        position, moves = game.position(), []
        while not position.winner:
            moves.append(rng.choice(position.moves))
            position = position.play(moves[-1])
        found[position.winner].append(moves)
    return found


def forfeited(games, player, reason, detail):
    """`games`, with `player` failing at its first move in each of its own."""
    games = games.astype({"winner": "str", "reason": "str", "detail": "str"})
    columns = ["winner", "reason", "detail", "moves", "plies"]
    games.loc[games["o"] == player, columns] = ["X", reason, detail, "4", 1]
    games.loc[games["x"] == player, columns] = ["O", reason, detail, "", 0]
    return games.astype(dict.fromkeys(columns[:3], "category"))
