"""Who plays whom on which board. A run's games depend on this and on nothing else."""

import json
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from arena.analysis.roster import Roster
from arena.errors import ArenaError, shorten, suggestion, whole_number
from arena.game.board import Game
from arena.game.chosen_openings import ChosenMoves, read_openings
from arena.game.openings import Openings
from arena.outside.dependencies import hashes_for
from arena.players.engines import Contestant
from arena.players.player import Player
from arena.proofs.verify import MAX_SEED
from arena.support.formats import short_hash
from arena.tournament.chunks import Pairing
from arena.tournament.entries import Entry, Players, enter, normal_name, playing
from arena.tournament.store.games import roster_of
from arena.tournament.store.manifest import CHOSEN, Manifest, player_names
from arena.tournament.store.numbering import Numbering
from arena.workers.limits import Limits
from arena.workers.loading import isolated_resolver
from arena.workers.pool import Workers

MAX_BOARDS = 64
DEFAULT_GAMES, MAX_GAMES = 100, 10**12

Boards = Game | str | Iterable[Game | str]


@dataclass(frozen=True)
class Schedule:
    """One command's games."""

    boards: list[Game]
    entries: list[Entry]
    games: int
    seed: int
    openings: dict[Game, Openings]
    gauntlet: str | None
    limits: Limits
    stored: Manifest | None = None  # of the run that they are part of, which may have more players

    @cached_property
    def identity(self) -> dict[str, Any]:
        return {
            "boards": [game.name for game in self.boards],
            "players": [entry.identity() for entry in self.entries],
            "seed": self.seed,
            **openings_identity(self.openings),
            "gauntlet": self.gauntlet,
            **self.limits.identity,
        }

    @cached_property
    def manifest(self) -> Manifest:
        if self.stored:
            return self.stored
        game = max(self.boards, key=lambda game: game.k)  # whose default weights are shown
        rows = [entry.roster_row(game) for entry in self.entries]
        return {"identity": self.identity, "games": self.games, "roster": rows}

    @cached_property
    def roster(self) -> Roster:
        files = {name: hashes_for(player) for name, player in playing(self.entries).items()}
        return roster_of({"files": files} | self.manifest)

    @cached_property
    def names(self) -> list[str]:
        """Of all the run's players."""
        return player_names(self.manifest)

    @property
    def players(self) -> list[Player]:
        return list(playing(self.entries).values())

    @cached_property
    def numbering(self) -> Numbering:
        return Numbering.of(self.manifest)

    @cached_property
    def absent(self) -> set[int]:
        """The places of the run's players that this command does not enter."""
        return {place for place, name in enumerate(self.names) if name not in self._contestants}

    def playable(self) -> Iterator[int]:
        """The indexes of the pairings whose players are both here."""
        return self.numbering.pairings_without(self.absent)

    def pairing(self, index: int) -> Pairing:
        """Made when it is needed, because there may be millions."""
        board, (one, other) = self.numbering.pairing(index)
        game, names = self.boards[board], (self.names[one], self.names[other])
        players = self._contestants[names[0]], self._contestants[names[1]]
        return Pairing(game, names, players, self.seed, self.openings[game])

    @cached_property
    def _contestants(self) -> dict[str, Contestant]:
        return {entry.name: entry.player for entry in self.entries}


def make_schedule(
    workers: Workers,
    players: Players = (),
    boards: Boards = "3x3",
    games: int = DEFAULT_GAMES,
    seed: int = 0,
    openings: int = 0,
    moves: ChosenMoves | None = None,
    opening_file: str | Path | None = None,
    gauntlet: str | None = None,
) -> Schedule:
    """Check a tournament's settings, and find its players."""
    played_on = read_boards(boards)
    games = whole_number("games", games, 1, MAX_GAMES)
    seed = whole_number("seed", seed, 0, MAX_SEED)
    starts = read_openings(played_on, openings, moves, opening_file)
    with isolated_resolver(workers.limits, played_on) as resolver:
        entries = enter(players, resolver)
    if len(entries) < 2:
        raise ArenaError("a tournament needs two players or more, as in -p random -p medium")
    gauntlet = None if gauntlet is None else _find_name(str(gauntlet), entries)
    schedule = Schedule(played_on, entries, games, seed, starts, gauntlet, workers.limits)
    for player in schedule.players:
        player.check(played_on)
    return schedule


def read_boards(boards: Boards) -> list[Game]:
    several = isinstance(boards, Iterable) and not isinstance(boards, str)
    games = list(dict.fromkeys(map(Game, boards if several else [boards])))  # type: ignore[arg-type]
    if not 0 < len(games) <= MAX_BOARDS:
        raise ArenaError(f"give 1 to {MAX_BOARDS} boards, not {len(games)}")
    return games


def openings_identity(by_board: dict[Game, Openings]) -> dict[str, Any]:
    first = next(iter(by_board.values()))
    identity: dict[str, Any] = {"openings": first.plies}
    if first.listed:
        moves = json.dumps([each.listed for each in by_board.values()])
        identity[CHOSEN] = f"{len(first.listed):,} with the hash {short_hash(moves)}"
    elif first.is_central:
        identity["central"] = True
    return identity


def _find_name(wanted: str, entries: list[Entry]) -> str:
    names = [entry.name for entry in entries]

    def squeezed(name: str) -> str:
        return "".join(normal_name(name).lower().split())

    found = [name for name in names if squeezed(name) == squeezed(wanted)]
    if not found:
        raise ArenaError(
            f"the gauntlet {shorten(wanted)} is no player: {suggestion(wanted, names)}"
        )
    return wanted if wanted in found else found[0]
