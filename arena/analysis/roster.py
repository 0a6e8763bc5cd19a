"""What each player in a games table is."""

import warnings
from collections.abc import Iterable
from typing import Any, NoReturn

import pandas as pd

from arena.analysis.games import Games
from arena.errors import ArenaError, shorten
from arena.game.board import Game
from arena.players.numbers import roster_numbers
from arena.specs.resolve import BuiltIn, Resolver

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
            if not is_same_player(mine, theirs.get(name, {})):
                message = f"{name!r} is not the same player in these tables: rename it in one"
                warnings.warn(message, stacklevel=2)
        return isinstance(other, list) and _who(self) == _who(other)

    def __deepcopy__(self, memo: object) -> "Roster":
        return Roster(map(dict, self), self.identities)

    def __reduce__(self) -> tuple[Any, ...]:
        return list, (list(self),)  # so that a pickled table opens without arena


def is_same_player(one: dict[str, Any], other: dict[str, Any]) -> bool:
    """By what both identities tell, since an earlier release stored less."""
    return all(one.get(key, value) == value for key, value in other.items())


def _who(rows: list[Any]) -> list[Any]:
    """Less their numbers, whose defaults depend on a run's boards."""
    return [[row.get(name) for name in COLUMNS] for row in rows]


def roster(games: pd.DataFrame) -> pd.DataFrame:
    """A row for each player in `games`, to merge on.

    It has the `spec`, a minimax's `depth` and `utility`, and each number and switch of the player.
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
    game = max(map(Game, checked.boards), key=lambda game: game.k, default=Game("3x3"))
    rows = [e["numbers"] if "numbers" in e else _numbers_in(e["spec"], game) for e in entries]
    names = dict.fromkeys(name for row in rows for name in row)
    numbers = {name: pd.array([row.get(name) for row in rows]) for name in names}
    return roster_table(entries).assign(**numbers)


def _numbers_in(spec: str, game: Game) -> dict[str, Any]:
    """For a run that stored no numbers. No plug-in is loaded, so only built-ins have any."""

    def refuse(*_: object) -> NoReturn:
        raise ArenaError("a plug-in")

    try:
        player = Resolver.of(refuse, refuse).player(BuiltIn(spec))
        return {} if player.has_users_code else roster_numbers(player, game, taken=COLUMNS)
    except ArenaError:
        return {}


def roster_table(entries: list[dict[str, Any]]) -> pd.DataFrame:
    table = pd.DataFrame(entries, columns=list(COLUMNS))
    types = {"player": "str", "spec": "str", "depth": "Int64", "utility": "str"}
    return table.astype(types).mask(table.isna())  # pandas 2 would write "None"
