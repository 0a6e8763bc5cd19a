"""Turn a tournament's list of players into named entries."""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from arena.errors import ArenaError, Unreadable, shorten
from arena.game.board import Game
from arena.outside.plugins.code import Source
from arena.players.engines import Contestant
from arena.players.numbers import roster_numbers
from arena.players.player import Player, Term, as_typed, by_name
from arena.players.steps.minimax import last_minimax, utility_of
from arena.specs.groups import MAX_PLAYERS, is_group, is_pattern, members, path_of
from arena.specs.resolve import Resolver, Spec, Written
from arena.specs.saved import fingerprints
from arena.specs.syntax import is_bare_path
from arena.support.escaping import printable
from arena.support.notices import notice
from arena.support.paths import is_file
from arena.tournament.store.unloaded import UNLOADED
from arena.workers.loading import forfeit_for

MAX_NAME = 200

Players = Spec | Iterable[Spec] | Mapping[str, Spec]
_NAMED = re.compile(r"([^=()\[\]{}\"'“‘]*)=(.*)", re.DOTALL)


@dataclass(frozen=True)
class Entry:
    name: str
    player: Contestant
    source: Source | None = None  # of a file that failed to load

    def identity(self) -> dict[str, Any]:
        """What its games depend on, wherever its files are kept."""
        if isinstance(self.player, Player):
            spec = self.player.write(_wherever_kept)
            return {"name": self.name, "spec": spec, "sources": fingerprints(self.player)}
        sources = {self.name: self.source.fingerprint} if self.source else {}
        return {"name": self.name, "spec": UNLOADED, "sources": sources}

    def roster_row(self, game: Game) -> dict[str, Any]:
        row: dict[str, Any] = {
            "player": self.name,
            "spec": UNLOADED,
            "depth": None,
            "utility": None,
        }
        if isinstance(self.player, Player):
            row["spec"] = str(self.player)
            if search := last_minimax(self.player):
                row["depth"] = search.arguments.get("depth")
                row["utility"] = utility_of(search).definition.name
            row["numbers"] = roster_numbers(self.player, game, taken=row)
        return row


def _wherever_kept(term: Term) -> Term | None:
    """A stored identity names no folder: it leaves out `cwd`, unless that is the first argument."""
    arguments = enumerate(term.arguments.items())
    kept = {name: value for place, (name, value) in arguments if name != "cwd" or not place}
    return by_name(replace(term, arguments=kept).with_paths(lambda path: path.name))


def enter(players: Players, resolver: Resolver) -> list[Entry]:
    """Specs, `NAME=SPEC`s, grids, folders and patterns, or a dict of specs by name."""
    named: Iterable[tuple[str | None, Any]]
    if isinstance(players, Mapping):
        named = ((_check_name(name), spec) for name, spec in players.items())
    else:
        several = isinstance(players, Iterable) and not isinstance(players, str)
        named = map(_split_name, players if several else [players])  # type: ignore[arg-type]
    entries: dict[str, Entry] = {}
    chosen: set[str] = set()
    for name, spec in named:
        if name in chosen:
            raise ArenaError(f"two players are named {name}: rename one")
        chosen |= {name} if name else set()
        for entry in _entries(name, spec, resolver):
            repeats = (f"{entry.name}#{number}" for number in range(2, MAX_PLAYERS + 3))
            unique = next(n for n in (entry.name, *repeats) if n not in entries)
            entries[unique] = replace(entry, name=unique)
            if len(entries) > MAX_PLAYERS:
                raise ArenaError(f"a tournament may have {MAX_PLAYERS} players, and no more")
    return list(entries.values())


def playing(entries: Iterable[Entry]) -> dict[str, Player]:
    """By name, those whose files loaded."""
    return {entry.name: entry.player for entry in entries if isinstance(entry.player, Player)}


def normal_name(name: str) -> str:
    """One spelling for an accented letter, and none of the bytes that are not text."""
    return unicodedata.normalize("NFC", printable(name)).strip()


def _check_name(name: object) -> str:
    if not isinstance(name, str) or not 0 < len(name.strip()) <= MAX_NAME:
        raise ArenaError(f"a player's name is 1 to {MAX_NAME} characters, not {shorten(name)}")
    return normal_name(name)


def _split_name(spec: Any) -> tuple[str | None, Any]:
    found = _NAMED.fullmatch(str(spec)) if isinstance(spec, str | Written) else None
    if not found or (is_bare_path(str(spec)) and is_file(path_of(spec))):
        return None, spec
    rest = found[2].strip()
    return _check_name(found[1]), replace(spec, text=rest) if isinstance(spec, Written) else rest


def _entries(name: str | None, spec: Any, resolver: Resolver) -> Iterator[Entry]:
    spec = spec.as_posix() if isinstance(spec, Path) else spec  # one name on every system
    if is_group(spec):
        entries = list(_group(spec, resolver))
    else:
        entries = [Entry(normal_name(p.write(as_typed)), p) for p in resolver.players(spec)]
        if isinstance(spec, str | Written) and is_bare_path(str(spec)):
            entries = [replace(entries[0], name=normal_name(str(spec)))]
    for entry in entries:
        label = name if len(entries) == 1 else f"{name}: {entry.name}"
        yield replace(entry, name=label) if name and label else entry


def _group(spec: Spec, resolver: Resolver) -> Iterator[Entry]:
    for member in members(spec, resolver):
        name, player = normal_name(member.name), member.player
        if isinstance(player, Player):
            yield Entry(name, player)
        elif isinstance(player, Unreadable) and is_pattern(spec):
            notice(f"{name} is not entered: {player}")
        else:
            notice(f"{name} forfeits its games: {player}")
            yield Entry(name, forfeit_for(player), member.source)
