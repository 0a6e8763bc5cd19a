"""Play a candidate against a pool: the objective of a score trial."""

import math
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import product
from typing import Any

import numpy as np

from arena.engine.played import NO_WINNER
from arena.errors import ArenaError, Fault, Stopped
from arena.game.board import Game
from arena.game.openings import Openings
from arena.players.engines import Forfeit
from arena.players.player import Player
from arena.support.progress import Progress
from arena.tournament.chunks import Chunk, Pairing, play_chunk
from arena.tournament.dispatch import STALLS, most_pairs
from arena.tuning.openings import Moves, played_with
from arena.tuning.space import Space, Weights
from arena.tuning.trial import Trial
from arena.workers.pool import Workers
from arena.workers.worker import Worker

CANDIDATE = "candidate"  # one name for all weights, so that they meet the same random draws
FIRST_LOOK = 4  # a trial may be pruned after this fraction of its games
HOPELESS_ERRORS = 2  # standard errors below the best
_BENCHED = Forfeit("timeout", "not asked again")


@dataclass(frozen=True)
class Matches:
    """`pairs` openings against each opponent on each board, played from each side."""

    space: Space
    opponents: dict[str, Player]
    pairs: int
    openings: dict[tuple[str, Game], Openings]  # by opponent and board
    seed: int
    faults_lose: bool = False  # just their own games, as in a tournament, and not the whole trial

    def scores(self, worker: Worker, weights: Weights, numbers: range | None = None) -> Any:
        """The mean score from each opening, by opponent and board. Raises the candidate's Fault."""
        numbers = range(self.pairs) if numbers is None else numbers
        scores = [self._play(worker, pairing, numbers) for pairing in self._pairings(weights)]
        return np.reshape(scores, (len(self.opponents), len(self.space.boards), len(numbers)))

    def openings_on(self, game: Game) -> list[Moves]:
        """All that are played there."""
        pairings = (each for each in self._pairings(self.space.start) if each.game == game)
        played = (played_with(game, p.openings, p.keys(), self.pairs) for p in pairings)
        return [moves for each in played for moves in each]

    def _pairings(self, weights: Weights) -> Iterator[Pairing]:
        player = self.space.player_at(weights)
        for (name, opponent), game in product(self.opponents.items(), self.space.boards):
            openings = self.openings[name, game]
            yield Pairing(game, (CANDIDATE, name), (player, opponent), self.seed, openings)

    def _play(self, worker: Worker, pairing: Pairing, numbers: range) -> Any:
        winners, stalls = [np.empty((0, 2))], Counter[tuple[int, int]]()  # by player and side
        while numbers:
            worker.watch.raise_if_stopped()
            benched = {role: _BENCHED for role, count in stalls.items() if count >= STALLS}
            chunk = Chunk(0, pairing, numbers[: most_pairs(pairing)], benched)
            played = play_chunk(worker, chunk).played
            numbers = numbers[len(played) // 2 :]
            for game, fault in played.faults.items():
                side = 1 - int(played.winners[game - played.first])
                player = side ^ game % 2  # 0 is the candidate
                stalls[player, side] += fault.stalled
                if not self.faults_lose and player == 0 and side in self.space.sides:
                    raise fault
                if not self.faults_lose and player == 1 and fault.stalled:
                    raise ArenaError(f"the opponent {pairing.names[1]} {fault}: leave it out")
            winners.append(played.winners.reshape(-1, 2))
        by_side = np.concatenate(winners)[:, self.space.sides]
        return ((by_side == self.space.sides) + (by_side == NO_WINNER) / 2).mean(axis=1)


def play_all(
    workers: Workers, matches: Matches, all_weights: list[Weights], label: str
) -> list[Any]:
    """The scores of each set of weights, or None for one that fails."""
    pool = matches.opponents
    tasks = [
        ((index, name), replace(matches, opponents={name: pool[name]}), weights)
        for index, weights in enumerate(all_weights)
        for name in pool
    ]
    played: dict[tuple[int, str], Any] = {}
    with Progress(label, "matches", len(tasks)) as progress:
        played.update(workers.map(_scores_or_none, tasks, lambda: progress.show(len(played))))
    if len(played) < len(tasks):
        raise Stopped
    tables = ([played[index, name] for name in pool] for index in range(len(all_weights)))
    return [None if any(s is None for s in rows) else np.concatenate(rows) for rows in tables]


def _scores_or_none(worker: Worker, task: tuple[Any, Matches, Weights]) -> tuple[Any, Any]:
    key, matches, weights = task
    with suppress(Fault):
        return key, matches.scores(worker, weights)
    return key, None


def standard_error(scores: Any) -> float:
    """Of the mean of `scores`, whose last axis runs over the openings of one match."""
    if scores.shape[-1] < 2:
        return math.inf
    return math.sqrt(scores.var(axis=-1, ddof=1).mean() / scores.size)


def score_trial(worker: Worker, matches: Matches, weights: Weights, best: float | None) -> Trial:
    try:
        look = matches.pairs // FIRST_LOOK
        scores = matches.scores(worker, weights, range(look))
        if best and look and scores.mean() + HOPELESS_ERRORS * standard_error(scores) < best:
            return Trial(weights, float(scores.mean()), pruned=True)
        rest = matches.scores(worker, weights, range(look, matches.pairs))
    except Fault as fault:
        return Trial.failed(weights, fault)
    return Trial(weights, float(np.concatenate([scores, rest], axis=-1).mean()))
