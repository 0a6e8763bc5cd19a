"""Read a games table, ours or anyone's, into the integer codes that are quick to count."""

import math
import unicodedata
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from arena.errors import ArenaError, shorten
from arena.game.board import Game

# A game's result is X's points, in halves.
O_WINS, DRAW, X_WINS = range(3)
NO_TWIN = 3
RESULTS = ("O", "draw", "X")
FAULTS = ("illegal", "error", "timeout", "crash")
BOTH_FORFEIT = "both forfeit: "  # starts the detail of a game that nobody won, and both lost
# Only some tables have these columns. See docs/reference/results.md.
OPENING_NUMBER, IS_COPY = "opening_number", "is_copy"

_NEEDED = ("board", "x", "o", "winner")
_SPELLINGS = {
    **dict.fromkeys(("x", "1-0"), "X"),
    **dict.fromkeys(("o", "0-1"), "O"),
    **dict.fromkeys(("draw", "drawn", "tie", "1/2-1/2", "½-½", "0.5-0.5"), "draw"),
}

Codes = NDArray[np.integer[Any]]


@dataclass(frozen=True)
class Labels:
    """A column of text, as each row's index into a list of names."""

    codes: Codes
    names: list[str]

    def among(self, names: list[str] | tuple[str, ...]) -> Codes:
        """Each row's index into another list of names, or -1."""
        places = {name: place for place, name in enumerate(names)}
        new = [places.get(name, -1) for name in self.names]
        if new == list(range(len(new))):
            return self.codes
        return np.array(new, np.min_scalar_type(-len(names) - 1)).take(self.codes)


class Games:
    """A checked games table. Every array has an entry for each row."""

    def __init__(self, table: pd.DataFrame) -> None:
        self.table = _normal_columns(table)
        board = _labels(self.table["board"], lambda value: Game(str(value)).name)
        x, o = _labels(self.table["x"], _player), _labels(self.table["o"], _player)
        self.boards = list(dict.fromkeys(board.names))
        self.players = list(dict.fromkeys(x.names + o.names))
        self.board = board.among(self.boards)
        self.x, self.o = x.among(self.players), o.among(self.players)
        self.result = _labels(self._winners(), _winner).among(RESULTS)

    def __len__(self) -> int:
        return len(self.table)

    def _winners(self) -> pd.Series:
        """With a draw in place of none, where both forfeit. `double_forfeits` tells those apart."""
        winners = self.table["winner"]
        if not winners.hasnans:
            return winners
        return winners.astype(object).mask(winners.isna() & self._both_forfeit(), "draw")

    def _both_forfeit(self) -> NDArray[np.bool_]:
        if "detail" not in self.table:
            return np.zeros(len(self), bool)
        return self.table["detail"].astype("str").str.startswith(BOTH_FORFEIT).to_numpy(bool)

    @cached_property
    def matchups(self) -> tuple[Codes, list[tuple[str, str, str]]]:
        """Each game's index into a list of the (board, X, O) that occur."""
        players, boards = self.players, self.boards
        shape = (len(boards), len(players), len(players))
        key = self.board.astype(np.min_scalar_type(-math.prod(shape) - 1))  # narrow is quick
        for seat in (self.x, self.o):
            key *= len(players)
            key += seat
        matchup, keys = pd.factorize(key, size_hint=1024)
        found = zip(*(axis.tolist() for axis in np.unravel_index(keys, shape)), strict=True)
        return matchup, [(boards[board], players[x], players[o]) for board, x, o in found]

    @cached_property
    def fault(self) -> Codes:
        """The loser's fault, as an index into FAULTS, or -1."""
        if "reason" not in self.table:
            return np.full(len(self), -1, np.int8)
        reasons = _labels(self.table["reason"], lambda value: str(value).strip().lower(), "")
        return reasons.among(FAULTS)

    @cached_property
    def double_forfeits(self) -> Codes:
        """The rows that have no result, and count as a loss for both."""
        found = (self.fault >= 0) & (self.result == DRAW)
        return np.flatnonzero(found & self._both_forfeit() if found.any() else found)

    def numbers(self, column: str) -> NDArray[Any]:
        """A column of numbers, with NaN for each one that the table does not give."""
        if column not in self.table:
            return np.full(len(self), np.nan)
        values = self.table[column]
        if isinstance(values.dtype, np.dtype) and values.dtype.kind in "iuf":
            return values.to_numpy()
        return pd.to_numeric(values, errors="coerce").to_numpy(float, na_value=np.nan)

    def repeated_id(self) -> str | None:
        """A message, if the column `game` does not tell the games apart."""
        ids = self.table.get("game")
        if ids is None or ids.is_unique:
            return None
        return (
            f"several games have the id {ids[ids.duplicated()].iloc[0]}, so the ids do not tell "
            "them apart. For distinct ones, join runs with arena.load([first, second])"
        )

    def twin_result(self) -> Codes:
        """The result of the same opening with the seats swapped, or NO_TWIN."""
        twin = np.full(len(self), NO_TWIN, np.int8)
        if "pair" in self.table:
            first, second = self._twins()
            result = self.result.copy()
            result[self.double_forfeits] = NO_TWIN
            twin[first], twin[second] = result[second], result[first]
        return twin

    def _twins(self) -> tuple[slice, slice] | tuple[Codes, Codes]:
        """The rows of the first and of the second game of each whole pair."""
        pair, x, o = self.table["pair"].to_numpy(), self.x, self.o
        even, odd = slice(0, None, 2), slice(1, None, 2)
        alike = ((pair, pair), (self.board, self.board), (x, o), (o, x))
        if pair.dtype.kind == "i" and all(np.array_equal(a[even], b[odd]) for a, b in alike):
            return even, odd  # as a run stores them, which spares the join below

        rows = pd.DataFrame({"pair": pair, "board": self.board, "x": x, "o": o}).dropna()
        # Merged runs repeat an id: its nth game from one seat goes with its nth from the other.
        rows["nth"] = rows.groupby(list(rows.columns), sort=False).cumcount()
        keys, rows = list(rows.columns), rows.reset_index(names="row")
        swapped = rows[rows["x"] > rows["o"]].rename(columns={"x": "o", "o": "x"})
        twins = rows.merge(swapped, on=keys, suffixes=("", "_twin"))
        return twins["row"].to_numpy(), twins["row_twin"].to_numpy()


def _normal_columns(table: pd.DataFrame) -> pd.DataFrame:
    if not isinstance(table, pd.DataFrame):
        raise ArenaError(
            f"games must be a DataFrame, as arena.run and arena.load return, not {shorten(table)}"
        )
    names = [str(name).strip("\ufeff \t\u00a0").lower() for name in table.columns]
    if missing := [name for name in _NEEDED if name not in names]:
        hint = ". There is no need to group by board" if missing == ["board"] else ""
        raise ArenaError(
            f"the games table has no column {', '.join(missing)}: it needs board, x, o and "
            f"winner, and has {shorten(list(table.columns), 200)}{hint}"
        )
    if repeated := [name for name in (*_NEEDED, "pair", "reason") if names.count(name) > 1]:
        raise ArenaError(f"the games table has two columns named {repeated[0]}: drop one")
    table = table if names == list(table.columns) else table.set_axis(names, axis="columns")
    return table.loc[:, ~table.columns.duplicated()] if len(set(names)) < len(names) else table


def _labels(
    column: pd.Series, normalise: Callable[[Any], str], missing: str | None = None
) -> Labels:
    """Normalise each distinct value once. `missing` stands for an empty entry, if allowed."""
    if isinstance(column.dtype, pd.CategoricalDtype):
        codes, values = column.cat.codes.to_numpy(), column.cat.categories
    else:
        if column.dtype == object:
            column = column.astype("str").mask(column.isna())  # pandas 2 would write "None"
        codes, values = pd.factorize(column)

    def refuse_any(code: int, problem: object) -> None:
        # A category that no row uses any more has been filtered out, and does no harm.
        if len(rows := np.flatnonzero(codes == code)):
            where = f"row {column.index[rows[0]]} of the games table, column {column.name}"
            raise ArenaError(f"{where}: {problem}") from None

    names = []
    for code, value in enumerate(values.tolist()):
        try:
            names.append(normalise(value))
        except ArenaError as error:
            refuse_any(code, error)
            names.append("")
    if missing is None:
        refuse_any(-1, "the value is missing; fill it in or drop the row")
        return Labels(codes, names)
    return Labels(codes, [*names, missing])  # pandas codes an empty entry as -1, the last name


def _player(value: Any) -> str:
    is_id = isinstance(value, float) and value.is_integer()  # as a spreadsheet gives them back
    if name := unicodedata.normalize("NFC", str(int(value) if is_id else value)).strip():
        return name
    raise ArenaError(f"{shorten(value)} is not a player's name")


def _winner(value: object) -> str:
    spelled = "".join(str(value).split()).lower().replace("–", "-")
    if spelled not in _SPELLINGS:
        raise ArenaError(f"{shorten(value)} is not a result: write X, O, draw, 1-0, 0-1 or 1/2-1/2")
    return _SPELLINGS[spelled]
