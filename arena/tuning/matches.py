"""Play a candidate against a pool: the objective of a score trial."""

import math
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from arena.engine.played import NO_WINNER
from arena.errors import ArenaError, Fault
from arena.players.engines import Forfeit
from arena.players.player import Player
from arena.tournament.chunks import Chunk, Pairing, play_chunk
from arena.tournament.dispatch import STALLS, most_pairs
from arena.tuning.space import Space, Weights
from arena.tuning.trial import Trial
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
    openings: int
    seed: int
    faults_lose: bool = False  # just their own games, as in a tournament, and not the whole trial

    def scores(self, worker: Worker, weights: Weights, numbers: range | None = None) -> Any:
        """The mean score from each opening, by opponent and board. Raises the candidate's Fault."""
        player = self.space.player_at(weights)
        pairings = [
            Pairing(game, (CANDIDATE, name), (player, opponent), self.seed, self.openings)
            for name, opponent in self.opponents.items()
            for game in self.space.boards
        ]
        numbers = range(self.pairs) if numbers is None else numbers
        scores = [self._play(worker, pairing, numbers) for pairing in pairings]
        return np.reshape(scores, (len(self.opponents), len(self.space.boards), len(numbers)))

    def at_stage(self, stage: int, pairs: int) -> "Matches":
        """The same matches, with new openings."""
        return replace(self, seed=self.seed + stage, pairs=pairs)

    def _play(self, worker: Worker, pairing: Pairing, numbers: range) -> Any:
        winners, stalls = [np.empty((0, 2))], [0, 0]
        while numbers:
            worker.watch.raise_if_stopped()
            benched = {(0, side): _BENCHED for side in (0, 1) if stalls[side] >= STALLS}
            chunk = Chunk(0, pairing, numbers[: most_pairs(pairing)], benched)
            played = play_chunk(worker, chunk).played
            numbers = numbers[len(played) // 2 :]
            for game, fault in played.faults.items():
                side = game % 2  # the candidate's
                if played.winners[game - played.first] != side:
                    if side in self.space.sides and not self.faults_lose:
                        raise fault
                    stalls[side] += fault.stalled
                elif fault.stalled:
                    raise ArenaError(f"the opponent {pairing.names[1]} {fault}: leave it out")
            winners.append(played.winners.reshape(-1, 2))
        by_side = np.concatenate(winners)[:, self.space.sides]
        return ((by_side == self.space.sides) + (by_side == NO_WINNER) / 2).mean(axis=1)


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
