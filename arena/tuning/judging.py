"""Judge tuned weights against the starting ones, on openings that the search never saw."""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import product
from typing import Any, NamedTuple

from arena.game.board import Game
from arena.game.openings import Moves
from arena.players.player import Player
from arena.specs.resolve import BuiltIn, player
from arena.tournament.openings import in_turn, unseen
from arena.tuning.contest import FINAL_FACTOR, JUDGING, Contest
from arena.tuning.matches import Matches, mean_and_margin, play_all, whole_rounds
from arena.tuning.space import Space, Weights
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
    """It plays the pool again, from other openings."""

    space: Space
    pool: dict[str, Player]
    pairs: int  # against each opponent
    openings: dict[Game, list[Moves]]  # as many on each board
    seed: int

    @property
    def different(self) -> int:
        """How many openings it has on each board."""
        return min(map(len, self.openings.values()))

    def against_the_pool(self) -> Matches:
        return self._matches(self.pool, self.pairs)

    def judge(self, workers: Workers, winner: Weights) -> Judgement:
        pool, both = self.pool, [self.space.player_at(w) for w in (self.space.start, winner)]
        outsiders = {spec: player(BuiltIn(spec)) for spec in OUTSIDERS}
        outsider = next((s for s in OUTSIDERS if outsiders[s] not in pool.values()), OUTSIDERS[-1])
        everyone = self._matches({**pool, f"{outsider} ": outsiders[outsider]}, self.pairs)
        before, after = play_all(workers, everyone, both, "Judging")
        duel = self._matches({START: both[0]}, self.pairs * len(pool))
        return Judgement(
            self._gain("the pool", before[:-1], after[:-1]),
            [self._gain(name, before[[n]], after[[n]]) for n, name in enumerate(pool)],
            self._gain(outsider, before[-1:], after[-1:]) | {"held_out": True},
            self._gain(START, *play_all(workers, duel, both, "Head to head")),
        )

    def _matches(self, opponents: dict[str, Player], pairs: int) -> Matches:
        pairs, space = whole_rounds(max(FEWEST_PAIRS, pairs), self.different), self.space
        places = product(opponents, self.openings)
        openings = {(name, game): in_turn(self.openings[game]) for name, game in places}
        return Matches(
            space.boards, space.sides, opponents, pairs, openings, self.seed, faults_lose=True
        )

    def _gain(self, name: str, before: Any, after: Any) -> Gain:
        mean, margin = mean_and_margin((after - before).mean(axis=0), self.different)
        scores = {"default": float(before.mean()), "tuned": float(after.mean())}
        interval = {"gain": mean, "low": max(mean - margin, -1), "high": min(mean + margin, 1)}
        return {"opponent": name, "held_out": False, **scores, **interval}


def judge_of(contest: Contest, seen: Callable[[Game], list[Moves]]) -> Judge:
    """With none of the openings that a search has `seen` on each board."""
    pairs, seed = FINAL_FACTOR * contest.pairs, contest.seed_of(JUDGING)
    count = max(FEWEST_PAIRS, pairs * len(contest.pool))
    found = {g: unseen(g, like, count, seed, seen(g)) for g, like in contest.openings.items()}
    fewest = min(map(len, found.values()))
    openings = {game: moves[:fewest] for game, moves in found.items()}
    return Judge(contest.space, contest.pool, pairs, openings, seed)
