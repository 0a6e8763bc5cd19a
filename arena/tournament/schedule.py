"""Who plays whom on which board. A run's games depend on this and on nothing else."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations
from typing import Any

from arena.analysis.roster import Roster
from arena.errors import ArenaError, shorten, suggestion, whole_number
from arena.game.board import Game
from arena.game.openings import Openings
from arena.outside.dependencies import hashes_for
from arena.players.player import Player
from arena.proofs.verify import MAX_SEED
from arena.tournament.chunks import Pairing
from arena.tournament.entries import Entry, Players, enter, normal_name, playing
from arena.tournament.store.games import roster_of
from arena.workers.limits import Limits
from arena.workers.loading import isolated_resolver
from arena.workers.pool import Workers

MAX_BOARDS = 64
DEFAULT_GAMES, MAX_GAMES = 100, 10**12

Boards = Game | str | Iterable[Game | str]


@dataclass(frozen=True)
class Schedule:
    """Pairing p has the matchups 2p and 2p + 1, and the latter swaps the seats."""

    boards: list[Game]
    entries: list[Entry]
    games: int
    seed: int
    openings: Openings
    gauntlet: str | None
    limits: Limits

    @cached_property
    def _opponents(self) -> list[tuple[Entry, Entry]]:
        everyone = combinations(self.entries, 2)
        return [(a, b) for a, b in everyone if self.gauntlet in (None, a.name, b.name)]

    @property
    def pairing_count(self) -> int:
        return len(self.boards) * len(self._opponents)

    def pairing(self, index: int) -> Pairing:
        """Made when it is needed, because there may be millions."""
        board, place = divmod(index, len(self._opponents))
        game, (a, b) = self.boards[board], self._opponents[place]
        return Pairing(game, (a.name, b.name), (a.player, b.player), self.seed, self.openings)

    @property
    def total(self) -> int:
        return 2 * self.pairing_count * self.games

    @property
    def players(self) -> list[Player]:
        return list(playing(self.entries).values())

    @cached_property
    def roster(self) -> Roster:
        game = max(self.boards, key=lambda game: game.k)  # whose default weights are shown
        rows = [entry.roster_row(game) for entry in self.entries]
        files = {name: hashes_for(player) for name, player in playing(self.entries).items()}
        return roster_of({"roster": rows, "identity": self.identity, "files": files})

    @cached_property
    def identity(self) -> dict[str, Any]:
        return {
            "boards": [game.name for game in self.boards],
            "players": [entry.identity() for entry in self.entries],
            "seed": self.seed,
            **self.openings.identity,
            "gauntlet": self.gauntlet,
            **self.limits.identity,
        }


def make_schedule(
    workers: Workers,
    players: Players = (),
    boards: Boards = "3x3",
    games: int = DEFAULT_GAMES,
    seed: int = 0,
    openings: int = 0,
    gauntlet: str | None = None,
) -> Schedule:
    """Check a tournament's settings, and find its players."""
    played_on = read_boards(boards)
    games = whole_number("games", games, 1, MAX_GAMES)
    seed, starts = whole_number("seed", seed, 0, MAX_SEED), read_openings(openings, played_on)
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


def read_openings(openings: int, boards: Sequence[Game]) -> Openings:
    smallest = min(boards, key=lambda game: game.size)
    return Openings(whole_number(f"openings on {smallest}", openings, 0, smallest.size - 1))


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
