"""Everything that the terminal and the report say about a run, from one pass over its games."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import pandas as pd

from arena.analysis.examples import Examples, FaultTally, Keeper, Sample
from arena.analysis.games import Games
from arena.analysis.notes import notes, verdict
from arena.analysis.ratings import best_first, board_ratings, fit
from arena.analysis.standings import COLUMNS, board_crosstable, board_standings
from arena.analysis.tally import Counter, Tally, stack
from arena.game.naming import common_name

_RATING = ("elo", "low", "high", "group")


@dataclass(frozen=True)
class BoardSummary:
    """One board's share of a run. Its tables have the best rating first."""

    name: str
    x_wins: int
    draws: int
    o_wins: int
    advantage: float  # of moving first, in Elo
    advantage_margins: tuple[float, float]  # below and above
    standings: pd.DataFrame
    crosstable: pd.DataFrame
    tally: Tally
    verdict: str
    notes: list[str]
    faults: list[FaultTally]
    examples: Examples

    @property
    def samples(self) -> list[Sample]:
        return self.examples.telling_games(self.standings["player"].tolist())

    @property
    def games(self) -> int:
        return int(self.tally.games.sum())

    @property
    def ranks(self) -> list[int]:
        """Within each group. Players whose ratings round to the same share a rank."""
        elo = self.standings["elo"].round().groupby(self.standings["group"])
        return elo.rank(method="min", ascending=False).astype(int).tolist()


@dataclass(frozen=True)
class Summary:
    boards: list[BoardSummary]
    planned: int = 0  # the games that the whole run is to have
    planned_boards: Sequence[str] = ()

    @property
    def unfinished(self) -> str | None:
        if self.games >= self.planned:
            return None
        note = f"This run is unfinished, with {self.games:,} of its {self.planned:,} games."
        played = {board.name for board in self.boards}
        if unplayed := [common_name(name) for name in self.planned_boards if name not in played]:
            note += f" None has been played on {', '.join(unplayed)}."
        if self.games:
            note += " Players may have met different opponents, which Elo allows for and the score"
            note += " does not."
        return note

    @property
    def games(self) -> int:
        return sum(board.games for board in self.boards)

    @property
    def standings(self) -> pd.DataFrame:
        """The columns of `arena.standings`, then `elo`, `low`, `high` and `group`."""
        return stack([board.standings for board in self.boards], (*COLUMNS, *_RATING))


def summarise(parts: Iterable[pd.DataFrame]) -> Summary:
    """Read a run's parts, each a whole games table, in any order and holding one at a time."""
    counter, keeper = Counter(), Keeper()
    for part in parts:
        if len(part):
            games = Games(part)
            counter.add(games)
            keeper.add(games, counter.matchups)
    examples, tallies = keeper.examples(), counter.tallies()
    return Summary([_summarise_board(t, examples[t.board], len(tallies)) for t in tallies])


def _summarise_board(tally: Tally, examples: Examples, boards: int) -> BoardSummary:
    fitted = fit(tally)
    rated = board_standings(tally).join(board_ratings(tally, fitted)[list(_RATING)])
    standings = best_first(rated).reset_index(drop=True)
    ranking, faults = standings["player"].tolist(), examples.faults()
    o_wins, draws, x_wins = tally.results.sum(axis=0).tolist()
    return BoardSummary(
        name=tally.board,
        x_wins=x_wins,
        draws=draws,
        o_wins=o_wins,
        advantage=fitted.advantage,
        advantage_margins=fitted.advantage_margins,
        tally=tally,
        standings=standings,
        crosstable=board_crosstable(tally).loc[ranking, ranking],
        verdict=verdict(tally, fitted, boards),
        notes=notes(tally, fitted, faults),
        faults=faults,
        examples=examples,
    )
