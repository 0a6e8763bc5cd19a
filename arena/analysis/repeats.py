"""Find the matchups that keep playing the same few games. A repeat is no new evidence."""

from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from pandas.api.types import is_scalar

from arena.analysis.games import IS_COPY, OPENING_NUMBER, Codes, Games

FEW = 100  # different games. A series that has more is taken to have no end of them.
TIMES_EACH = 2  # on average. Fewer repeats than that may be luck.


def comparable_moves(games: Games) -> pd.Series:
    """The column of moves, as values that can be hashed."""
    moves = games.table["moves"]
    if moves.dtype == object:
        return moves.map(lambda written: written if is_scalar(written) else str(list(written)))
    return moves


class Repeats:
    """Takes games a table at a time. A forfeit, or a game with no moves given, is no repeat.

    A series is a matchup's games from one chosen opening, or else all of its games.
    """

    def __init__(self) -> None:
        self._series: dict[tuple[int, int], int] = {}  # by matchup and opening
        self._seen = pd.DataFrame({"series": np.zeros(0, int), "hash": np.zeros(0, np.uint64)})
        self._games = np.zeros(0, np.int64)  # by series, as are the next two
        self._copies = np.zeros(0, np.int64)  # of the games of another run
        self._is_varied = np.zeros(0, bool)

    def add(self, games: Games, matchups: list[int]) -> None:
        """`matchups` numbers those of `games.matchups`, in the same way for every table."""
        series = self._series_of(games, matchups)
        count = len(self._series)
        self._games, self._copies, self._is_varied = (
            np.pad(each, (0, count - len(each)))
            for each in (self._games, self._copies, self._is_varied)
        )
        if "moves" not in games.table or (self._is_varied.all() and IS_COPY not in games.table):
            return
        moves = comparable_moves(games)
        is_played_out = (games.fault < 0) & moves.notna().to_numpy()
        if IS_COPY in games.table:
            is_copy = games.table[IS_COPY].eq(True).to_numpy(bool, na_value=False)
            self._copies += np.bincount(series[is_played_out & is_copy], minlength=count)
            is_played_out &= ~is_copy
        rows = np.flatnonzero(is_played_out)
        self._games += np.bincount(series[rows], minlength=count)
        # The first few show that most series are varied, which spares hashing the rest.
        for some in np.split(rows, [3 * FEW * count]):
            some = some[~self._is_varied[series[some]]]
            self._note(series[some], moves.iloc[some])

    def counts(self) -> NDArray[np.int64]:
        """By matchup, how many of its games are repeats."""
        different = self._different()
        is_repetitive = ~self._is_varied & (self._games >= TIMES_EACH * different)
        repeats = np.where(is_repetitive, self._games - different, 0)
        repeats += np.where(self._games, self._copies, 0)  # a filter may have taken the originals
        matchups = np.array([matchup for matchup, _ in self._series], np.intp)
        return np.bincount(matchups, repeats).astype(np.int64)

    def _series_of(self, games: Games, matchups: list[int]) -> Codes:
        codes, _ = games.matchups
        keys = [(matchup, 0) for matchup in matchups]
        if OPENING_NUMBER in games.table:
            opening = np.nan_to_num(games.numbers(OPENING_NUMBER)).astype(np.int64)
            codes, found = pd.factorize(opening * len(matchups) + codes)
            places = (divmod(key, len(matchups)) for key in found.tolist())
            keys = [(matchups[place], opening) for opening, place in places]
        numbers = [self._series.setdefault(key, len(self._series)) for key in keys]
        return np.array(numbers, np.intp)[codes]

    def _note(self, series: Codes, moves: pd.Series) -> None:
        codes, texts = pd.factorize(moves)
        hashes = pd.util.hash_array(np.asarray(texts.astype(str), object), categorize=False)[codes]
        new = pd.DataFrame({"series": series, "hash": hashes})
        self._seen = pd.concat([self._seen, new], ignore_index=True).drop_duplicates()
        self._is_varied |= self._different() > FEW
        self._seen = self._seen[~self._is_varied[self._seen["series"]]]

    def _different(self) -> NDArray[Any]:
        return np.bincount(self._seen["series"], minlength=len(self._games))
