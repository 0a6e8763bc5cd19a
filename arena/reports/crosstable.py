"""The crosstable, in which each cell opens a pairing: its results and a game, for each seat."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple

from arena.analysis.examples import Sample, Seating
from arena.analysis.summary import BoardSummary
from arena.game.position import SEATS

MOST_COLUMNS = 32  # side by side
MOST_WITH_ALL_COLUMNS = 64  # players


class Cell(NamedTuple):
    score: float
    # For games.js: the places of the player and its opponent, and then for each seat the player's
    # wins, draws and losses, and the id of a game.
    pairing: list[Any]


class Band(NamedTuple):
    """As many columns as fit across the page."""

    columns: list[int]
    cells: list[list[Cell | None]]  # for every row


@dataclass(frozen=True)
class Crosstable:
    """Players are given by their places in the ratings."""

    rows: dict[int, str]
    bands: list[Band]
    games: dict[int, dict[str, Any]]  # by id
    gauntlet: str | None  # if so, the one column has this player's scores against each row


def crosstable(board: BoardSummary, most: int, shown: Callable[[Sample], Any]) -> Crosstable:
    """Has a row for the `most` best players, and a gauntlet's own. `shown` gives a game's data."""
    names, gauntlet = board.standings["player"].tolist(), board.tally.gauntlet
    rows = {place: name for place, name in enumerate(names) if place < most or name == gauntlet}
    columns = [names.index(gauntlet)] if gauntlet else _columns(board, list(rows))
    players, opponents = (columns, list(rows)) if gauntlet else (list(rows), columns)
    worst = board.examples.worst_games([names[n] for n in players], [names[n] for n in opponents])
    in_tally, scores = [board.tally.players.index(n) for n in names], board.crosstable.to_numpy()
    as_x, as_o = (board.tally.grid(board.tally.records(side)).astype(int) for side in (0, 1))

    def cell(player: int, opponent: int) -> Cell | None:
        samples = [worst.get(Seating(names[player], names[opponent], seat)) for seat in SEATS]
        own, other = in_tally[player], in_tally[opponent]
        seats = [
            [*record[::-1].tolist(), sample and sample.game]
            for record, sample in zip((as_x[own, other], as_o[other, own]), samples, strict=True)
        ]
        return Cell(scores[player, opponent], [player, opponent, *seats]) if any(samples) else None

    bands = [
        Band(band, [[cell(c, row) if gauntlet else cell(row, c) for c in band] for row in rows])
        for band in _in_bands(columns)
    ]
    samples = {sample.game: sample for sample in worst.values()}
    return Crosstable(rows, bands, {game: shown(samples[game]) for game in samples}, gauntlet)


def _columns(board: BoardSummary, rows: list[int]) -> list[int]:
    """If there are too many players, those that have met the most opponents, and then the best."""
    if len(rows) <= MOST_WITH_ALL_COLUMNS:
        return rows
    met = board.crosstable.notna().sum().tolist()
    return sorted(sorted(rows, key=lambda place: -met[place])[:MOST_COLUMNS])


def _in_bands(columns: list[int]) -> list[list[int]]:
    width = math.ceil(len(columns) / math.ceil(len(columns) / MOST_COLUMNS))
    return [columns[start : start + width] for start in range(0, len(columns), width)]
