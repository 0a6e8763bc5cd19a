"""The unit of work: some games of one pairing. They depend only on their settings and numbers."""

import hashlib
import json
from contextlib import suppress
from dataclasses import dataclass, replace

from arena.engine.played import Played
from arena.errors import Stopped
from arena.game.board import Game
from arena.game.openings import Openings
from arena.players.engines import Benched, Contestant, Engines
from arena.workers.apart import kept_apart
from arena.workers.worker import Killed, Worker

# A chunk gives back what it has not played by then, so that slow games are stored and shared out.
SLICE_SECONDS = 0.25
_FOR_EVER = 1e9


@dataclass(frozen=True)
class Pairing:
    game: Game
    names: tuple[str, str]
    players: tuple[Contestant, Contestant]
    seed: int
    openings: Openings
    shares_draws: bool = False  # between the games of a pair, so that equals play one game twice

    def keys(self) -> list[int]:
        """The random keys of the two matchups, and of the openings that they share."""
        swapped = self.names if self.shares_draws else self.names[::-1]
        draws = [self.names, swapped, ("opening", *sorted(self.names))]
        texts = [json.dumps([self.seed, self.game.name, *names]).encode() for names in draws]
        return [int.from_bytes(hashlib.sha256(text).digest()[:8], signed=True) for text in texts]


@dataclass(frozen=True)
class Chunk:
    index: int  # of the pairing
    pairing: Pairing
    numbers: range  # each stands for two games, one from each seat
    benched: Benched | None = None


@dataclass(frozen=True)
class Outcome:
    """The games of a chunk's first numbers. `rest` has still to be played."""

    index: int
    played: Played
    rest: range

    @property
    def numbers(self) -> range:
        """Those that were played."""
        first = self.played.first // 2
        return range(first, first + len(self.played) // 2)


def play_chunk(worker: Worker, chunk: Chunk) -> Outcome:
    games = range(2 * chunk.numbers.start, 2 * chunk.numbers.stop)
    played = Played.join(_play_until_killed(worker, chunk, games, SLICE_SECONDS))
    pairs = len(played) // 2
    return Outcome(chunk.index, played.head(2 * pairs), chunk.numbers[pairs:])


def _play_until_killed(worker: Worker, chunk: Chunk, games: range, seconds: float) -> list[Played]:
    """Play from the first game on. One that kills the child is forfeited, and its pair is last."""
    try:
        return [_play_fairly(worker, chunk, games, seconds)]
    except Killed as killed:
        game, loser = killed.during.game, killed.during.player ^ killed.during.game % 2
        forfeit = Played.forfeit(game, loser, killed.during.moves, killed.fault)
    # The games before it died with the child, and are played again.
    before = _finish(worker, chunk, range(games.start, game))
    if sum(map(len, before)) < game - games.start:
        return before or [forfeit.head(0)]
    twin = range(game + 1, min(games.stop, (game | 1) + 1))
    return [*before, forfeit, *_finish(worker, chunk, twin)]


def _finish(worker: Worker, chunk: Chunk, games: range) -> list[Played]:
    """Play every one of the games, unless the worker is stopped."""
    runs: list[Played] = []
    with suppress(Stopped):
        while (rest := games[sum(map(len, runs)) :]) and not worker.watch.is_stopped:
            runs += _play_until_killed(worker, chunk, rest, _FOR_EVER)
    return runs


def _play_fairly(worker: Worker, chunk: Chunk, games: range, seconds: float) -> Played:
    """Two users' players share a process, which is quick, until one may harm the other."""
    game, names, players = chunk.pairing.game, chunk.pairing.names, chunk.pairing.players
    if not all(player.has_users_code for player in players):
        return worker.call(game, players, _play, chunk, games, seconds)
    if names not in worker.kept_apart:
        try:
            played = worker.call(game, players, _play, chunk, games, seconds)
            if not worker.has_threads(game):
                return played
        except Killed as killed:
            if killed.is_certain:
                raise
        worker.kept_apart.add(names)
    stand_ins, table = kept_apart(worker, game, names, players)
    chunk = replace(chunk, pairing=replace(chunk.pairing, players=(stand_ins[0], stand_ins[1])))
    played = _play(Engines(worker.watch), chunk, games, seconds)
    for (side, number), nodes in table.nodes.items():
        if number - played.first < len(played):  # or it was stopped in that game
            played.nodes[side, number - played.first] = nodes
    return played


def _play(engines: Engines, chunk: Chunk, games: range, seconds: float) -> Played:
    pairing = chunk.pairing
    engines.watch.start_game(games.start)
    with engines.open(pairing.game, pairing.players, (), chunk.benched, pairing.names) as engine:
        return engine.play(pairing.keys(), pairing.openings, games, seconds)
