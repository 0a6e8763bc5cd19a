"""The unit of work: some games of one pairing, a pure function of settings and numbers."""

import hashlib
import json
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from arena.engine.played import Played
from arena.engine.watch import Watch
from arena.errors import Stopped
from arena.game.board import Game
from arena.players.book import Book, BookUse
from arena.players.engines import Contestant, Forfeit, engine_for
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
    openings: int

    def keys(self) -> list[int]:
        """The random keys of the two matchups, and of the openings that they share."""
        draws = [self.names, self.names[::-1], ("opening", *sorted(self.names))]
        texts = [json.dumps([self.seed, self.game.name, *names]).encode() for names in draws]
        return [int.from_bytes(hashlib.sha256(text).digest()[:8], signed=True) for text in texts]


@dataclass(frozen=True)
class Chunk:
    index: int  # of the pairing
    pairing: Pairing
    numbers: range  # each stands for two games, one from each seat
    book: Path | None = None
    benched: dict[tuple[int, int], Forfeit] = field(default_factory=dict)  # by player and side


@dataclass(frozen=True)
class Outcome:
    """The games of a chunk's first numbers. `rest` has still to be played."""

    index: int
    played: Played
    rest: range
    book_use: BookUse


def play_chunk(worker: Worker, chunk: Chunk) -> Outcome:
    use = BookUse()
    games = range(2 * chunk.numbers.start, 2 * chunk.numbers.stop)
    played = Played.join(_survive(worker, chunk, games, SLICE_SECONDS, use))
    pairs = len(played) // 2
    return Outcome(chunk.index, played.head(2 * pairs), chunk.numbers[pairs:], use)


def _survive(
    worker: Worker, chunk: Chunk, games: range, seconds: float, use: BookUse
) -> list[Played]:
    """Play from the first game on. One that kills the child is forfeited, and its pair is last."""
    isolated = any(player.has_users_code for player in chunk.pairing.players)
    try:
        played, used = worker.call(_play, chunk, games, seconds, isolated=isolated)
    except Killed as killed:
        game, loser = killed.during.game, killed.during.player ^ killed.during.game % 2
        forfeit = Played.forfeit(game, loser, killed.during.moves, killed.fault)
    else:
        use.add(used)
        return [played]
    # The games before it died with the child, and are played again.
    before = _finish(worker, chunk, range(games.start, game), use)
    if sum(map(len, before)) < game - games.start:
        return before or [forfeit.head(0)]
    twin = range(game + 1, min(games.stop, (game | 1) + 1))
    return [*before, forfeit, *_finish(worker, chunk, twin, use)]


def _finish(worker: Worker, chunk: Chunk, games: range, use: BookUse) -> list[Played]:
    """Play every one of the games, unless the worker is stopped."""
    runs: list[Played] = []
    with suppress(Stopped):
        while (rest := games[sum(map(len, runs)) :]) and not worker.watch.is_stopped:
            runs += _survive(worker, chunk, rest, _FOR_EVER, use)
    return runs


def _play(watch: Watch, chunk: Chunk, games: range, seconds: float) -> tuple[Played, BookUse]:
    pairing = chunk.pairing
    watch.start_game(games.start)
    with (
        Book(chunk.book) as book,
        engine_for(pairing.game, pairing.players, watch, book, benched=chunk.benched) as engine,
    ):
        return engine.play(pairing.keys(), pairing.openings, games, seconds), book.use
