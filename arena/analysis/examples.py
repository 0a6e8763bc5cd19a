"""The few games worth keeping as a run streams past: the first ones, and each kind of loss."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from arena.analysis.games import DRAW, FAULTS, X_WINS, Games

_FIRST_PER_MATCHUP = 20
_FIRST_AT_MOST = 400_000
_REASONS = ("line", *FAULTS)
_SHOWN = ["game", "board", "x", "o", "winner", "reason", "detail", "moves", "opening"]


@dataclass(frozen=True)
class Sample:
    """One game, and why it is shown."""

    game: int
    board: str
    x: str
    o: str
    winner: str
    reason: str
    detail: str
    moves: tuple[int, ...]
    opening: int
    caption: str = ""


@dataclass(frozen=True)
class Fault:
    """The games that one player forfeited for one reason on one board, and the first of them."""

    player: str
    games: int
    example: Sample


@dataclass(frozen=True)
class Repeat:
    """A pairing whose first `games` games hold only `different` different ones."""

    players: tuple[str, str]
    games: int
    different: int


class Examples:
    """Games are chosen by id, so the choice does not depend on the order of the parts."""

    def __init__(self) -> None:
        self._first: dict[str, list[pd.DataFrame]] = {}
        self._first_losses: dict[tuple[str, str, str], Sample] = {}  # by board, loser and reason
        self._losses: Counter[tuple[str, str, str]] = Counter()

    def add(self, games: Games, matchups: int) -> None:
        # Ids take the matchups in turn, so the lowest ids are the first games of each.
        ids = games.numbers("game")
        early = ids < min(_FIRST_PER_MATCHUP * matchups, _FIRST_AT_MOST)
        rows = np.flatnonzero(early & (games.fault < 0))
        for board in np.unique(games.board[rows]):
            first = games.table.iloc[rows[games.board[rows] == board]]
            self._first.setdefault(games.boards[board], []).append(first)
        self._add_losses(games)

    def faults(self, board: str) -> list[Fault]:
        """The most frequent first."""
        faults = [
            Fault(key[1], self._losses[key], example)
            for key, example in sorted(self._first_losses.items())
            if key[0] == board and key[2] in FAULTS
        ]
        return sorted(faults, key=lambda fault: -fault.games)

    def first_games(self, board: str) -> pd.DataFrame:
        """The first games of each matchup in id order, forfeits aside."""
        columns = [*_SHOWN, "plies"]
        if board not in self._first:
            return pd.DataFrame(columns=columns)
        first = pd.concat(self._first[board], ignore_index=True)[columns]
        return first.astype(dict.fromkeys(("x", "o", "winner"), "str")).sort_values("game")

    def telling_games(self, board: str, ranking: list[str], first: pd.DataFrame) -> list[Sample]:
        """Up to six games, the most telling first. `ranking` has the best player first."""

        def by_length(games: pd.DataFrame, pick: Callable[[pd.Series], Any]) -> Sample | None:
            return _samples(games.iloc[[pick(games["plies"])]])[0] if len(games) else None

        def first_loss(place: int) -> Sample | None:
            return self._first_losses.get((board, "".join(ranking[place : place + 1]), "line"))

        top_two = first["x"].isin(ranking[:2]) & first["o"].isin(ranking[:2])
        won = first[first["winner"] != "draw"]
        by_leader = won["x"].where(won["winner"] == "X", won["o"]) == ranking[0]
        candidates = {
            "The leader's first loss": first_loss(0),
            "The top two meet": by_length(first[top_two], np.argmax),
            "A quick win by the leader": by_length(won[by_leader], np.argmin),
            "A forfeit": next((fault.example for fault in self.faults(board)), None),
            "The runner-up's first loss": first_loss(1),
            "A long fight": by_length(won, np.argmax),
        }
        samples: dict[tuple[int, ...], Sample] = {}
        for caption, sample in candidates.items():
            if sample:
                samples.setdefault(sample.moves, replace(sample, caption=caption))
        return list(samples.values())

    def _add_losses(self, games: Games) -> None:
        shape = (len(games.boards), len(games.players), len(_REASONS))
        lost = np.flatnonzero(games.result != DRAW)
        loser = games.x + (games.o - games.x) * (games.result == X_WINS)
        kind = (games.board.astype(np.int32) * shape[1] + loser) * shape[2] + games.fault + 1
        kind, ids = kind.take(lost).astype(np.intp), games.numbers("game").take(lost)
        counts = np.bincount(kind, minlength=np.prod(shape))
        lowest = np.full(len(counts), np.iinfo(np.int64).max)
        np.minimum.at(lowest, kind, ids)

        earlier = {}
        for found in np.flatnonzero(counts):
            board, player, reason = np.unravel_index(found, shape)
            key = (games.boards[board], games.players[player], _REASONS[reason])
            self._losses[key] += int(counts[found])
            if key not in self._first_losses or lowest[found] < self._first_losses[key].game:
                earlier[found] = key
        if earlier:
            places = np.flatnonzero(lowest.take(kind) == ids)
            samples = _samples(games.table.iloc[lost[places]])
            for found, sample in zip(kind[places], samples, strict=True):
                if found in earlier:
                    self._first_losses[earlier[found]] = sample


def repeats(first: pd.DataFrame) -> list[Repeat]:
    """The pairings that keep playing a game or two from each seat, judged by their first games."""
    x, o = first["x"], first["o"]
    pairing = [x.where(x < o, o).rename("one"), o.where(x < o, x).rename("other")]
    counts = first["moves"].groupby(pairing).agg(["size", "nunique"])
    return [Repeat(*row) for row in counts.itertuples(name=None) if is_repetitive(*row[1:])]


def is_repetitive(games: int, different: int) -> bool:
    return 0 < different <= 4 and games >= 3 * different


def _samples(table: pd.DataFrame) -> list[Sample]:
    columns = {name: table[name].tolist() for name in _SHOWN}
    columns["moves"] = [tuple(map(int, moves.split())) for moves in columns["moves"]]
    return [Sample(*row) for row in zip(*columns.values(), strict=True)]
