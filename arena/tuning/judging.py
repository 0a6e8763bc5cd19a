"""Judge tuned weights against the starting ones, on openings that the search never saw."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import product
from typing import Any, NamedTuple

from arena.display import Table
from arena.game.board import Game
from arena.game.openings import Moves
from arena.players.player import Player
from arena.specs.resolve import BuiltIn, player
from arena.tournament.openings import in_turn
from arena.tuning.matches import Matches, mean_and_margin, play_all, whole_rounds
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
    """It plays both against a pool and each other, from openings that are new to them."""

    boards: Sequence[Game]
    sides: list[int]  # whose games count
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

    def judge(self, workers: Workers, start: Player, tuned: Player) -> Judgement:
        pool, both = self.pool, [start, tuned]
        outsiders = {spec: player(BuiltIn(spec)) for spec in OUTSIDERS}
        outsider = next((s for s in OUTSIDERS if outsiders[s] not in pool.values()), OUTSIDERS[-1])
        everyone = self._matches({**pool, f"{outsider} ": outsiders[outsider]}, self.pairs)
        before, after = play_all(workers, everyone, both, "Judging")
        duel = self._matches({START: start}, self.pairs * len(pool))
        return Judgement(
            self._gain("the pool", before[:-1], after[:-1]),
            [self._gain(name, before[[n]], after[[n]]) for n, name in enumerate(pool)],
            self._gain(outsider, before[-1:], after[-1:]) | {"held_out": True},
            self._gain(START, *play_all(workers, duel, both, "Head to head")),
        )

    def _matches(self, opponents: dict[str, Player], pairs: int) -> Matches:
        pairs = whole_rounds(max(FEWEST_PAIRS, pairs), self.different)
        places = product(opponents, self.openings)
        openings = {(name, game): in_turn(self.openings[game]) for name, game in places}
        return Matches(
            self.boards, self.sides, opponents, pairs, openings, self.seed, faults_lose=True
        )

    def _gain(self, name: str, before: Any, after: Any) -> Gain:
        mean, margin = mean_and_margin((after - before).mean(axis=0), self.different)
        scores = {"default": float(before.mean()), "tuned": float(after.mean())}
        interval = {"gain": mean, "low": max(mean - margin, -1), "high": min(mean + margin, 1)}
        return {"opponent": name, "held_out": False, **scores, **interval}


def describe_gain(gain: Gain, against: str) -> str:
    change = "from {default:.3f} to {tuned:.3f}: {gain:+.3f} (95%: {low:+.3f} to {high:+.3f})"
    return f"{against}, the score goes {change.format(**gain)}."


def gains_table(gains: Sequence[Gain], after: str) -> Table:
    """`after` heads the column of the new weights' scores."""
    rows = [
        [
            f"{gain['opponent']} (held out)" if gain["held_out"] else gain["opponent"],
            *(f"{gain[score]:.3f}" for score in ("default", "tuned")),
            "{gain:+.3f} ({low:+.3f} to {high:+.3f})".format(**gain),
        ]
        for gain in gains
    ]
    return Table(("against", "start", after, "gain (95%)"), rows)
