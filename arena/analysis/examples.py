"""The few games worth keeping as a run streams past: the early ones, and the first of each kind."""

import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from itertools import repeat
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from arena.analysis.games import BOTH_FORFEIT, FAULTS, Games

NUMBER = "number"  # a column that counts each matchup's games, from 0

_EARLY_PER_MATCHUP = 20
_EARLY_AT_MOST = 400_000
_MERGE_EVERY = 6  # parts
_KIND = ["board", "x", "o", "winner", "reason", "detail"]
_SHOWN = ["game", *_KIND, "moves", "opening"]
_RAISED = re.compile(r"(\w+).*(\([^()]+, line \d+\))")  # an exception, and its place
_PARTICULARS = re.compile(r"""'[^']*'|"[^"]*"|\[.*\]|-?\w*\d[\w.]*""")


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


class Seating(NamedTuple):
    player: str
    opponent: str
    seat: str  # the player's


@dataclass(frozen=True)
class FaultTally:
    """The games that one player forfeited by one bug on one board, and the first of them."""

    player: str
    games: int
    example: Sample


@dataclass(frozen=True)
class Examples:
    """One board's, in id order."""

    early: pd.DataFrame  # the first games of each matchup, forfeits aside
    firsts: pd.DataFrame  # the first of each kind, with its `loser` and the `games` of that kind

    def faults(self) -> list[FaultTally]:
        """The most frequent first."""
        return _tallies(self.firsts[self.firsts["reason"].isin(FAULTS)].dropna(subset="loser"))

    def double_forfeits(self) -> list[FaultTally]:
        """Each such game counts for both of its players."""
        games = self.firsts[self.firsts["detail"].str.startswith(BOTH_FORFEIT, na=False)]
        for_each = pd.concat(games.assign(loser=games[seat]) for seat in "xo")
        return _tallies(for_each, bug_of=lambda detail: BOTH_FORFEIT)

    def telling_games(self, ranking: list[str]) -> list[Sample]:
        """Up to six games, the most telling first. `ranking` has the best player first."""

        def by_length(games: pd.DataFrame, pick: Callable[[pd.Series], Any]) -> list[Sample]:
            return _samples(games.iloc[[pick(games["plies"])]]) if len(games) else []

        def first_loss(place: int) -> list[Sample]:
            is_theirs = self.firsts["loser"].isin(ranking[place : place + 1])
            return _samples(self.firsts[is_theirs & (self.firsts["reason"] == "line")].head(1))

        early = self.early
        top_two = early["x"].isin(ranking[:2]) & early["o"].isin(ranking[:2])
        won = early[early["winner"] != "draw"]
        by_leader = won["x"].where(won["winner"] == "X", won["o"]) == ranking[0]
        candidates = {
            "The leader's first loss": first_loss(0),
            "The top two meet": by_length(early[top_two], np.argmax),
            "A quick win by the leader": by_length(won[by_leader], np.argmin),
            "The runner-up's first loss": first_loss(1),
            "A long fight": by_length(won, np.argmax),
        }
        samples: dict[tuple[int, ...], Sample] = {}
        for caption, found in candidates.items():
            for sample in (each for each in found if each.moves):
                samples.setdefault(sample.moves, replace(sample, caption=caption))
        return list(samples.values())

    def worst_games(self, players: list[str], opponents: list[str]) -> dict[Seating, Sample]:
        """The player's first loss, or else its first draw, or else its first win."""
        firsts = self.firsts.drop_duplicates(["x", "o", "winner"])
        found: dict[Seating, Sample] = {}
        for own, other in ("xo", "ox"):
            games = firsts[firsts[own].isin(players) & firsts[other].isin(opponents)]
            points = games["winner"].map({own.upper(): 2, "draw": 1}).fillna(0)
            worst_first = games.iloc[np.argsort(points.to_numpy(), kind="stable")]
            worst = worst_first.drop_duplicates(["x", "o"])
            seatings = map(Seating, worst[own], worst[other], repeat(own.upper()))
            found |= dict(zip(seatings, _samples(worst), strict=True))
        return found

    def costs(self) -> dict[str, float]:
        """Each player's seconds a move in its median game, which a pause does not shift."""
        early = self.early
        o_moves = early["plies"] // 2 - early["opening"] // 2
        moves = {"x": early["plies"] - early["opening"] - o_moves, "o": o_moves}
        costs = pd.concat(
            (early[f"{seat}_seconds"] / count.where(count > 0)).set_axis(early[seat])
            for seat, count in moves.items()
        )
        return {str(name): cost for name, cost in costs.dropna().groupby(level=0).median().items()}


class Keeper:
    """Games are chosen by id, so the choice does not depend on the order of the parts."""

    def __init__(self) -> None:
        self._early: list[pd.DataFrame] = []
        self._firsts: list[pd.DataFrame] = []

    def add(self, games: Games, matchups: int) -> None:
        ids = games.numbers("game")
        is_early = _numbers(games) < min(_EARLY_PER_MATCHUP, _EARLY_AT_MOST / matchups)
        if len(rows := np.flatnonzero(is_early & (games.fault < 0))) or not self._early:
            self._early.append(_as_text(games, rows, "plies", "x_seconds", "o_seconds"))

        kind = games.matchups[0] * 3 + games.result
        if len(forfeits := np.flatnonzero(games.fault >= 0)):
            kinds = games.table.iloc[forfeits].groupby(_KIND, observed=True, dropna=False).ngroup()
            kind[forfeits] = kind.max() + 1 + kinds
        counts = np.bincount(kind)
        lowest = np.full(len(counts), np.iinfo(np.int64).max)
        np.minimum.at(lowest, kind, ids)
        rows = np.flatnonzero(lowest.take(kind) == ids)
        _, places = np.unique(kind[rows], return_index=True)  # merged runs repeat an id
        self._firsts.append(_as_text(games, rows[places]).assign(games=counts[kind[rows[places]]]))
        if len(self._firsts) > _MERGE_EVERY:
            self._firsts = [_merged(pd.concat(self._firsts), _KIND)]

    def examples(self) -> dict[str, Examples]:
        """By board."""
        if not self._firsts:
            return {}
        early = pd.concat(self._early, ignore_index=True).sort_values("game")
        firsts = _merged(pd.concat(self._firsts), _KIND)
        loser = firsts["o"].where(firsts["winner"] == "X", firsts["x"])
        firsts["loser"] = loser.where(firsts["winner"].isin(["X", "O"]))
        return {
            str(board): Examples(early[early["board"] == board], on_it)
            for board, on_it in firsts.groupby("board")
        }


def _numbers(games: Games) -> Any:
    """A part of a run has to tell them, and a whole table need not."""
    if NUMBER in games.table:
        return games.numbers(NUMBER)
    matchup, _ = games.matchups
    return pd.Series(matchup).groupby(matchup).cumcount().to_numpy()


def commonest(faults: list[FaultTally], each: int) -> list[FaultTally]:
    """Up to so many of each player's, given the most frequent first."""
    found = []
    for player in dict.fromkeys(fault.player for fault in faults):
        found += [fault for fault in faults if fault.player == player][:each]
    return found


def _bug_of(detail: str) -> str:
    """What the messages of one bug share, though each may name another position or cell."""
    raised = _RAISED.match(detail)
    return " ".join(raised.groups()) if raised else _PARTICULARS.sub("", detail)


def _tallies(forfeits: pd.DataFrame, bug_of: Callable[[str], str] = _bug_of) -> list[FaultTally]:
    forfeits = forfeits.assign(bug=[bug_of(str(detail)) for detail in forfeits["detail"]])
    found = _merged(forfeits, ["loser", "reason", "bug"])
    found = found.sort_values("games", ascending=False, kind="stable")
    return list(map(FaultTally, found["loser"], found["games"], _samples(found)))


def _as_text(games: Games, rows: Any, *more: str) -> pd.DataFrame:
    """With no categories, which differ from part to part."""
    table: pd.DataFrame = games.table[[*_SHOWN, *more]].iloc[rows]
    return table.astype(dict.fromkeys(_KIND, "str"))


def _merged(firsts: pd.DataFrame, kind: list[str]) -> pd.DataFrame:
    firsts = firsts.sort_values("game", ignore_index=True)
    totals = firsts.groupby(kind, dropna=False)["games"].transform("sum")
    return firsts.assign(games=totals).drop_duplicates(kind)


def _samples(table: pd.DataFrame) -> list[Sample]:
    columns = {name: table[name].tolist() for name in _SHOWN}
    columns["moves"] = [tuple(map(int, moves.split())) for moves in table["moves"].fillna("")]
    return [Sample(*row) for row in zip(*columns.values(), strict=True)]
