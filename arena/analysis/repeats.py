"""Find the matchups that keep playing the same few games. A repeat is no new evidence."""

from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from pandas.api.types import is_scalar

from arena.analysis.games import Codes, Games

FEW = 100  # different games. A matchup that has more is taken to have no end of them.
TIMES_EACH = 2  # on average. Fewer repeats than that may be luck.


def comparable_moves(games: Games) -> pd.Series:
    """The column of moves, as values that can be hashed."""
    moves = games.table["moves"]
    if moves.dtype == object:
        return moves.map(lambda written: written if is_scalar(written) else str(list(written)))
    return moves


class Repeats:
    """Takes games a table at a time. A forfeit, or a game with no moves given, is no repeat."""

    def __init__(self) -> None:
        self._seen = pd.DataFrame({"matchup": np.zeros(0, int), "hash": np.zeros(0, np.uint64)})
        self._games = np.zeros(0, np.int64)  # by matchup
        self._is_varied = np.zeros(0, bool)

    def add(self, games: Games, matchup: Codes, matchups: int) -> None:
        """`matchup` numbers each game's, among that many."""
        new = matchups - len(self._games)
        self._games, self._is_varied = (np.pad(a, (0, new)) for a in (self._games, self._is_varied))
        if "moves" not in games.table or self._is_varied.all():
            return
        moves = comparable_moves(games)
        rows = np.flatnonzero((games.fault < 0) & moves.notna().to_numpy())
        self._games += np.bincount(matchup[rows], minlength=matchups)
        # The first few show that most matchups are varied, which spares hashing the rest.
        for some in np.split(rows, [3 * FEW * matchups]):
            some = some[~self._is_varied[matchup[some]]]
            self._note(matchup[some], moves.iloc[some])

    def counts(self) -> NDArray[np.int64]:
        """By matchup, how many of its games are repeats, if it has only a few different ones."""
        different = self._different()
        is_repetitive = ~self._is_varied & (self._games >= TIMES_EACH * different)
        return np.where(is_repetitive, self._games - different, 0)

    def _note(self, matchup: Codes, moves: pd.Series) -> None:
        codes, texts = pd.factorize(moves)
        hashes = pd.util.hash_array(np.asarray(texts.astype(str), object), categorize=False)[codes]
        new = pd.DataFrame({"matchup": matchup, "hash": hashes})
        self._seen = pd.concat([self._seen, new], ignore_index=True).drop_duplicates()
        self._is_varied |= self._different() > FEW
        self._seen = self._seen[~self._is_varied[self._seen["matchup"]]]

    def _different(self) -> NDArray[Any]:
        return np.bincount(self._seen["matchup"], minlength=len(self._games))
