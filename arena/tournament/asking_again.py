"""Before stored games are used, play a few of them again to see that the players are the same."""

from collections import Counter
from dataclasses import replace
from itertools import zip_longest
from pathlib import Path
from typing import NamedTuple

from arena.outside.dependencies import may_vary
from arena.support.progress import Progress
from arena.tournament.chunks import Chunk, play_chunk
from arena.tournament.entries import playing
from arena.tournament.schedule import Schedule
from arena.tournament.store.games import check_parts, read_games, tournament_manifest
from arena.workers.pool import Workers
from arena.workers.worker import Worker

PAIRS = 20  # at most, of a pairing: as many as fit in one chunk's time
PAIRINGS = 2  # for each player on each board
_STALLS = "not asked again|GB of memory|printed over|closed its output"  # in a forfeit's detail
Record = tuple[list[str], bool]  # a game's moves, and whether it was forfeited


class _Sample(NamedTuple):
    chunk: Chunk
    stored: list[Record]


def changed_player(folder: Path, schedule: Schedule, workers: Workers) -> str | None:
    """Which player makes another move than it did in a stored game, if one does."""
    samples = _samples(folder, replace(schedule, stored=tournament_manifest(folder)))
    with Progress("Checking stored games", "pairings", len(samples)) as progress:
        found: list[str | None] = []
        for difference in workers.map(_difference, samples, lambda: progress.show(len(found))):
            found.append(difference)
    return min(filter(None, found), default=None)


def _samples(folder: Path, schedule: Schedule) -> list[_Sample]:
    """The first games of some pairings, up to the first that would mean a long wait."""
    players = playing(schedule.entries)
    steady = {name for name, player in players.items() if not may_vary(player)}
    check_parts(folder)
    games, playable = read_games(folder, PAIRS), set(schedule.playable())
    games["pairing"], games["number"] = schedule.numbering.locate(games["game"].to_numpy())
    samples, asked = [], Counter[tuple[str, str]]()
    for index, rows in games[games["pairing"].isin(playable)].groupby("pairing"):
        pairing = schedule.pairing(int(str(index)))
        users = [
            name for name in steady.intersection(pairing.names) if players[name].has_users_code
        ]
        wanted = [(name, pairing.game.name) for name in users]
        if steady.issuperset(pairing.names) and any(asked[each] < PAIRINGS for each in wanted):
            is_next = rows["number"] == [n // 2 for n in range(len(rows))]
            is_slow = (rows["reason"] == "timeout") | rows["detail"].str.contains(_STALLS)
            pairs = int((is_next & ~is_slow).cummin().sum()) // 2
            stored = zip(rows["moves"].str.split(), rows["detail"] != "", strict=True)
            if pairs:
                samples.append(_Sample(Chunk(0, pairing, range(pairs)), list(stored)))
                asked.update(wanted)
    return samples


def _difference(worker: Worker, sample: _Sample) -> str | None:
    """A player that keeps state may differ too. So a game counts only if it comes out the same
    after other games, and in a new process."""

    def play(numbers: range) -> list[Record]:
        played = play_chunk(worker, Chunk(0, sample.chunk.pairing, numbers)).played
        moves = enumerate(played.moves(), played.first)
        return [(text.split(), number in played.faults) for number, text in moves]

    with worker.afresh():
        now = play(sample.chunk.numbers)
        game = next((n for n, record in enumerate(now) if record != sample.stored[n]), None)
        if game is None:
            return None
        pair, expected = range(game // 2, game // 2 + 1), now[game // 2 * 2 :][:2]
        if play(pair) != expected:
            return None
    with worker.afresh():
        if play(pair) != expected:
            return None
    moves = zip_longest(now[game][0], sample.stored[game][0])
    ply = next((n for n, (new, old) in enumerate(moves) if new != old), len(now[game][0]))
    name = sample.chunk.pairing.names[(ply + game) % 2]
    return f"the player {name} no longer makes the moves of its stored games"
