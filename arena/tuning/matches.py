"""Play a candidate against some opponents, on openings and draws that every candidate meets."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import product
from typing import Any

import numpy as np

from arena.analysis.elo import RISK, z_for
from arena.engine.played import NO_WINNER
from arena.errors import ArenaError, Fault, Stopped
from arena.game.board import Game
from arena.game.openings import Moves, Openings
from arena.players.engines import Forfeit
from arena.players.player import Player
from arena.support.progress import Progress
from arena.tournament.chunks import Chunk, Pairing, play_chunk
from arena.tournament.dispatch import STALLS, most_pairs
from arena.tournament.openings import played_with
from arena.workers.pool import Workers
from arena.workers.worker import Worker

CANDIDATE = "candidate"  # one name for all weights, so that they meet the same random draws
_BENCHED = Forfeit("timeout", "not asked again")


@dataclass(frozen=True)
class Matches:
    """`pairs` openings against each opponent on each board, played from each side."""

    boards: Sequence[Game]
    sides: list[int]  # whose games count
    opponents: dict[str, Player]
    pairs: int
    openings: dict[tuple[str, Game], Openings]  # by opponent and board
    seed: int
    faults_lose: bool = False  # just their own games, as in a tournament, and not the whole trial
    is_self_play: bool = False  # whether the opponents are the candidate with other weights

    def scores(self, worker: Worker, player: Player, numbers: range | None = None) -> Any:
        """The mean score from each opening, by opponent and board. Raises the candidate's Fault."""
        numbers = range(self.pairs) if numbers is None else numbers
        scores = [self._play(worker, pairing, numbers) for pairing in self._pairings(player)]
        return np.reshape(scores, (len(self.opponents), len(self.boards), len(numbers)))

    def openings_on(self, game: Game) -> list[Moves]:
        """All that are played there."""
        pairings = (each for each in self._pairings(Player(())) if each.game == game)
        played = (played_with(game, p.openings, p.keys(), self.pairs) for p in pairings)
        return [moves for each in played for moves in each]

    def _pairings(self, player: Player) -> Iterator[Pairing]:
        for (name, opponent), game in product(self.opponents.items(), self.boards):
            who, openings = ((CANDIDATE, name), (player, opponent)), self.openings[name, game]
            yield Pairing(game, *who, self.seed, openings, shares_draws=self.is_self_play)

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
                is_own = self.is_self_play or (player == 0 and side in self.sides)
                if not self.faults_lose and is_own:
                    raise fault
                if not self.faults_lose and player == 1 and fault.stalled:
                    raise ArenaError(f"the opponent {pairing.names[1]} {fault}: leave it out")
            winners.append(played.winners.reshape(-1, 2))
        by_side = np.concatenate(winners)[:, self.sides]
        return ((by_side == self.sides) + (by_side == NO_WINNER) / 2).mean(axis=1)


def play_all(workers: Workers, matches: Matches, candidates: list[Player], label: str) -> list[Any]:
    """The scores of each candidate, or None for one that fails."""
    pool = matches.opponents
    tasks = [
        ((index, name), replace(matches, opponents={name: pool[name]}), candidate)
        for index, candidate in enumerate(candidates)
        for name in pool
    ]
    played: dict[tuple[int, str], Any] = {}
    with Progress(label, "matches", len(tasks)) as progress:
        played.update(workers.map(_scores_or_none, tasks, lambda: progress.show(len(played))))
    if len(played) < len(tasks):
        raise Stopped
    tables = ([played[index, name] for name in pool] for index in range(len(candidates)))
    return [None if any(s is None for s in rows) else np.concatenate(rows) for rows in tables]


def _scores_or_none(worker: Worker, task: tuple[Any, Matches, Player]) -> tuple[Any, Any]:
    key, matches, candidate = task
    with suppress(Fault):
        return key, matches.scores(worker, candidate)
    return key, None


def standard_error(scores: Any) -> float:
    """Of the mean of `scores`, whose last axis runs over the openings of one match."""
    if scores.shape[-1] < 2:
        return math.inf
    return math.sqrt(scores.var(axis=-1, ddof=1).mean() / scores.size)


def mean_and_margin(scores: Any, openings: int) -> tuple[float, float]:
    """For a 95% interval, of scores by board and pair. The pairs go round so many openings, and all
    the games from one are one sample."""
    boards, pairs = scores.shape
    samples = min(pairs, openings)
    means = scores.reshape(boards, -1, samples).mean(axis=1)
    return float(means.mean()), _t_for(RISK, samples - 1) * standard_error(means)


def whole_rounds(pairs: int, openings: int) -> int:
    """About so many pairs, with each opening as often as any other."""
    return pairs - pairs % openings if pairs > openings else pairs


def _t_for(risk: float, degrees: int) -> float:
    """Student's t, to first order, for a small board that has few openings."""
    z = z_for(risk)
    return z + (z**3 + z) / (4 * degrees) if degrees else math.inf
