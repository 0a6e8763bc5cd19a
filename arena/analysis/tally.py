"""Count games by matchup. Every table and every rating is worked out from these counts."""

import warnings
from dataclasses import dataclass
from itertools import groupby
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from arena.analysis.games import DRAW, X_WINS, Codes, Games
from arena.analysis.repeats import Repeats
from arena.errors import ArenaError
from arena.game.board import Game

MAX_PLAYERS = 2_000  # on one board, for the tables that set every player against every other
POINTS = np.array([0, 0.5, 1])  # X's, by result
FAULTS, TURNS, NODES, SECONDS, DOUBLE_FORFEITS = range(5)

Floats = NDArray[np.float64]


@dataclass(frozen=True)
class Tally:
    """One board's games. The arrays have a row for each matchup of an X and an O that met."""

    board: str
    players: list[str]
    x: Codes
    o: Codes
    by_twin: NDArray[np.int64]  # [matchup, result, the twin game's result or NO_TWIN]
    spent: Floats  # [matchup, seat, FAULTS or TURNS or ...]
    repeats: NDArray[np.int64]  # the games that are no new evidence

    @property
    def results(self) -> NDArray[np.int64]:
        """Games by [matchup, result]. One that both sides forfeit has no result."""
        return np.asarray(self.by_twin.sum(axis=2))

    @property
    def games(self) -> NDArray[np.int64]:
        return np.asarray(self.results.sum(axis=1) + self.double_forfeits)

    @property
    def copies(self) -> Floats:
        """By matchup, how often it has played each of its different games, on average."""
        played = np.maximum(self.results.sum(axis=1), 1)
        return np.asarray(played / (played - self.repeats))

    @property
    def evidence(self) -> Floats:
        """The results, in the same shares, but only as many as there are different games."""
        return self.results / self.copies[:, None]

    @property
    def double_forfeits(self) -> NDArray[np.int64]:
        return self.spent[:, 0, DOUBLE_FORFEITS].astype(np.int64)

    @property
    def gauntlet(self) -> str | None:
        """The player that every game has, among three or more."""
        matchups = np.bincount(np.r_[self.x, self.o[self.o != self.x]])
        is_gauntlet = len(self.players) > 2 and matchups.max() == len(self.x)
        return self.players[matchups.argmax()] if is_gauntlet else None

    def records(self, side: int) -> NDArray[np.int64]:
        """One seat's losses, draws and wins, by matchup."""
        results = self.results[:, ::-1] if side else self.results
        return results + np.outer(self.double_forfeits, [1, 0, 0])

    def by_player(self, seat: Codes, values: NDArray[Any]) -> NDArray[Any]:
        """Add up the matchups' `values` by who sat in one seat, `self.x` or `self.o`."""
        sums = np.zeros((len(self.players), *values.shape[1:]), values.dtype)
        np.add.at(sums, seat, values)
        return sums

    def grid(self, values: NDArray[Any]) -> Floats:
        """Lay out the matchups' `values` by [X, O], with 0 for those that never met."""
        if len(self.players) > MAX_PLAYERS:
            raise ArenaError(
                f"{self.board} has {len(self.players):,} players, and the limit is "
                f"{MAX_PLAYERS:,}: filter the games first"
            )
        grid = np.zeros((len(self.players), len(self.players), *values.shape[1:]))
        grid[self.x, self.o] = values
        return grid

    def played_out(self) -> Floats:
        """By [X, O], 1 if the two ever finished a game with no forfeit, in either seat."""
        forfeited = self.spent[..., FAULTS].sum(axis=1) - self.double_forfeits
        finished = self.grid(self.games - forfeited)
        return np.sign(finished + finished.T)

    def head_to_head(self) -> Floats:
        """Losses, draws and wins from both seats, by [player, opponent]."""
        return self.grid(self.records(0)) + self.grid(self.records(1)).transpose(1, 0, 2)


class Counter:
    """Takes games a table at a time, in memory that depends only on the number of matchups."""

    def __init__(self) -> None:
        self._rows: dict[tuple[str, str, str], int] = {}
        self._by_twin = np.zeros((0, 3, 4), np.int64)
        self._spent = np.zeros((0, 2, 5))
        self._repeats = Repeats()

    @property
    def matchups(self) -> int:
        return len(self._rows)

    def add(self, games: Games) -> None:
        matchup, names = games.matchups
        rows = np.array([self._rows.setdefault(name, len(self._rows)) for name in names], np.intp)
        if new := len(self._rows) - len(self._spent):
            self._by_twin = np.pad(self._by_twin, [(0, new), (0, 0), (0, 0)])
            self._spent = np.pad(self._spent, [(0, new), (0, 0), (0, 0)])
        kind = matchup * 12
        kind += games.result * 4 + games.twin_result()
        kind = np.delete(kind, games.double_forfeits) if len(games.double_forfeits) else kind
        self._repeats.add(games, rows.tolist())
        self._by_twin[rows] += np.bincount(kind, minlength=len(rows) * 12).reshape(-1, 3, 4)
        self._spent[rows] += _spent(games, matchup, len(rows))

    def tallies(self) -> list[Tally]:
        """A tally for each board, smallest first. The order of the games makes no difference."""
        tallies, repeats = [], self._repeats.counts()
        for board, group in groupby(sorted(self._rows), key=lambda name: name[0]):
            names = list(group)
            players = sorted({player for name in names for player in name[1:]})
            place = {player: index for index, player in enumerate(players)}
            x, o = np.array([(place[x], place[o]) for _, x, o in names]).T
            rows = [self._rows[name] for name in names]
            counts = self._by_twin[rows], self._spent[rows], repeats[rows]
            tallies.append(Tally(board, players, x, o, *counts))
        return sorted(tallies, key=lambda tally: Game(tally.board).size)


def tallies(games: Games) -> list[Tally]:
    counter = Counter()
    counter.add(games)
    found = counter.tallies()
    listed = {entry["player"] for entry in games.table.attrs.get("roster", [])}
    _warn_of_spellings({player for tally in found for player in tally.players}, listed)
    return found


def _warn_of_spellings(players: set[str], listed: set[str]) -> None:
    """A run's own roster may list both Ada and ADA. Elsewhere, they are likely to be one person."""
    first_spelled: dict[str, str] = {}
    for name in sorted(players):
        other = first_spelled.setdefault("".join(name.casefold().split()), name)
        if other != name and not {name, other} <= listed:
            message = f"{other!r} and {name!r} count as two players: if they are one, respell it"
            warnings.warn(message, stacklevel=4)


def stack(tables: list[pd.DataFrame], columns: tuple[str, ...]) -> pd.DataFrame:
    """The boards' tables as one, which has its columns even if there were no games."""
    return pd.concat(tables, ignore_index=True) if tables else pd.DataFrame(columns=list(columns))


def _spent(games: Games, matchup: Codes, matchups: int) -> Floats:
    spent = np.zeros((matchups, 2, 5))
    forfeits = np.flatnonzero((games.fault >= 0) & (games.result != DRAW))
    loser = (games.result[forfeits] == X_WINS).astype(int)
    np.add.at(spent[..., FAULTS], (matchup[forfeits], loser), 1)
    spent[..., DOUBLE_FORFEITS].T[:] = np.bincount(matchup[games.double_forfeits], None, matchups)
    spent[..., FAULTS] += spent[..., DOUBLE_FORFEITS]

    plies = games.numbers("plies")
    opening = games.numbers("opening") if "opening" in games.table else 0
    o_moves = plies // 2 - opening // 2
    for seat, (name, moves) in enumerate([("x", plies - opening - o_moves), ("o", o_moves)]):
        spent[:, seat, TURNS] = np.bincount(matchup, moves, matchups)
        spent[:, seat, NODES] = np.bincount(matchup, games.numbers(f"{name}_nodes"), matchups)
        spent[:, seat, SECONDS] = np.bincount(matchup, games.numbers(f"{name}_seconds"), matchups)
    spent[..., TURNS] += spent[..., FAULTS]  # the turn on which a player failed took time too
    return spent
