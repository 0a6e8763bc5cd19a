"""Judge tuned weights against the starting ones, on openings that the search never saw."""

import math
from dataclasses import dataclass
from itertools import product
from typing import Any, NamedTuple

from arena.analysis.elo import RISK, z_for
from arena.game.board import Game
from arena.game.openings import Openings
from arena.players.player import Player
from arena.specs.resolve import BuiltIn, player
from arena.tuning.matches import Matches, play_all, standard_error
from arena.tuning.openings import Moves, in_turn, unseen
from arena.tuning.space import Weights
from arena.workers.pool import Workers

# The first of these that is not in the pool is held out of the tuning.
OUTSIDERS = (
    "minimax(depth=3)",
    "minimax(depth=3, utility=open_lines)",
    "win + block + fork + mcts(simulations=123)",
)
START = "the starting weights"
FEWEST_PAIRS = 200

Gain = dict[str, Any]  # in score, against one opponent or the pool


class Judgement(NamedTuple):
    pool: Gain
    opponents: list[Gain]
    outsider: Gain
    head_to_head: Gain

    @property
    def is_improved(self) -> bool:
        """One of the two tests must show a gain, and the other no loss."""
        tests = self.pool, self.head_to_head
        return any(test["low"] > 0 for test in tests) and all(test["gain"] >= 0 for test in tests)


@dataclass(frozen=True)
class Judge:
    """It plays more of the matches that the search played, from other openings."""

    searched: Matches
    openings: dict[Game, list[Moves]]  # as many on each board
    seed: int

    @classmethod
    def after(cls, stages: list[Matches], like: dict[Game, Openings], seed: int) -> "Judge":
        """The last of the `stages` says how many pairs it plays against each opponent."""
        final, found = stages[-1], {}
        count = max(FEWEST_PAIRS, final.pairs * len(final.opponents))
        for game in final.space.boards:
            seen = [moves for stage in stages for moves in stage.openings_on(game)]
            found[game] = unseen(game, like[game], count, seed, seen)
        fewest = min(map(len, found.values()))
        return cls(final, {game: moves[:fewest] for game, moves in found.items()}, seed)

    @property
    def different(self) -> int:
        """How many openings it has on each board."""
        return min(map(len, self.openings.values()))

    def against_the_pool(self) -> Matches:
        return self._matches(self.searched.opponents, self.searched.pairs)

    def judge(self, workers: Workers, winner: Weights) -> Judgement:
        space, pool, pairs = self.searched.space, self.searched.opponents, self.searched.pairs
        outsiders = {spec: player(BuiltIn(spec)) for spec in OUTSIDERS}
        outsider = next((s for s in OUTSIDERS if outsiders[s] not in pool.values()), OUTSIDERS[-1])
        everyone = self._matches({**pool, f"{outsider} ": outsiders[outsider]}, pairs)
        before, after = play_all(workers, everyone, [space.start, winner], "Judging")
        duel = self._matches({START: space.player_at(space.start)}, pairs * len(pool))
        return Judgement(
            self._gain("the pool", before[:-1], after[:-1]),
            [self._gain(name, before[[n]], after[[n]]) for n, name in enumerate(pool)],
            self._gain(outsider, before[-1:], after[-1:]) | {"held_out": True},
            self._gain(START, *play_all(workers, duel, [space.start, winner], "Head to head")),
        )

    def _matches(self, opponents: dict[str, Player], pairs: int) -> Matches:
        """With about so many pairs, and each opening as often as any other."""
        pairs = max(FEWEST_PAIRS, pairs)
        pairs -= pairs % self.different if pairs > self.different else 0
        places = product(opponents, self.openings)
        openings = {(name, game): in_turn(self.openings[game]) for name, game in places}
        return Matches(self.searched.space, opponents, pairs, openings, self.seed, faults_lose=True)

    def _gain(self, name: str, before: Any, after: Any) -> Gain:
        """All the games from one opening are one sample."""
        _, boards, pairs = before.shape
        samples = min(pairs, self.different)
        gains = (after - before).mean(axis=0).reshape(boards, -1, samples).mean(axis=1)
        mean, margin = float(gains.mean()), _t_for(RISK, samples - 1) * standard_error(gains)
        scores = {"default": float(before.mean()), "tuned": float(after.mean())}
        interval = {"gain": mean, "low": max(mean - margin, -1), "high": min(mean + margin, 1)}
        return {"opponent": name, "held_out": False, **scores, **interval}


def _t_for(risk: float, degrees: int) -> float:
    """Student's t, to first order, for a small board that has few openings."""
    z = z_for(risk)
    return z + (z**3 + z) / (4 * degrees) if degrees else math.inf
