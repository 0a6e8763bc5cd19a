"""What each player in a games table is."""

import warnings
from collections.abc import Iterable
from typing import Any

import pandas as pd

from arena.analysis.games import Games
from arena.errors import ArenaError, shorten

COLUMNS = ("player", "spec", "depth", "utility")


class Roster(list[dict[str, Any]]):
    """The rows in `games.attrs`, with what each player is.

    pandas compares the attrs of tables that it joins, and drops them if they differ. That is the
    last moment at which anything can see that one name means two players.
    """

    def __init__(self, rows: Iterable[dict[str, Any]], identities: dict[str, Any]) -> None:
        super().__init__(rows)
        self.identities = identities

    def __eq__(self, other: object) -> bool:
        theirs = other.identities if isinstance(other, Roster) else {}
        for name, mine in self.identities.items():
            if any(mine.get(key, value) != value for key, value in theirs.get(name, {}).items()):
                message = f"{name!r} is not the same player in these tables: rename it in one"
                warnings.warn(message, stacklevel=2)
        return super().__eq__(other)

    def __deepcopy__(self, memo: object) -> "Roster":
        return Roster(map(dict, self), self.identities)

    def __reduce__(self) -> tuple[Any, ...]:
        return list, (list(self),)  # so that a pickled table opens without arena


def roster(games: pd.DataFrame) -> pd.DataFrame:
    """A row for each player in `games`, with its `spec`, `depth` and `utility`, to merge on.

    A player that does not search has neither a depth nor a utility.
    """
    checked = Games(games)
    present = {checked.players[code] for seat in (checked.x, checked.o) for code in pd.unique(seat)}
    entries = [entry for entry in games.attrs.get("roster", []) if entry["player"] in present]
    if unknown := sorted(present - {entry["player"] for entry in entries}):
        raise ArenaError(
            f"this table does not say what {shorten(unknown[0])} is. The roster travels in "
            "games.attrs, which a CSV file or a join of different tables loses: call arena.roster "
            "on each table as arena.run or arena.load returned it"
        )
    return roster_table(entries)


def roster_table(entries: list[dict[str, Any]]) -> pd.DataFrame:
    table = pd.DataFrame(entries, columns=list(COLUMNS))
    return table.astype({"player": "str", "spec": "str", "depth": "Int64", "utility": "str"})
