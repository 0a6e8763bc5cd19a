"""Of the weights that never lose, find those that win most often against an opponent."""

from dataclasses import dataclass, replace
from functools import partial
from itertools import product
from statistics import fmean
from typing import Any

from arena.errors import ArenaError
from arena.players.player import Player
from arena.players.steps.searches import perfect
from arena.proofs.odds import Matchup, match_odds, refuse_random
from arena.reports.progress import Objective
from arena.specs.resolve import BuiltIn
from arena.tournament.entries import enter, playing
from arena.tuning.goals.base import Tuning
from arena.tuning.goals.proofs import NeverLose
from arena.tuning.safety import SAFE, Safety
from arena.tuning.space import Weights
from arena.tuning.trial import Trial
from arena.workers.loading import isolated_resolver
from arena.workers.pool import Workers
from arena.workers.worker import Worker

DEFAULT_TRIALS = 1000
PERFECT_BYTES = 2**28  # its odds are only for comparison, and on a large board have no end


@dataclass(frozen=True)
class Wins:
    safety: Safety
    opponents: list[Player]

    def chance(self, worker: Worker, player: Player, memory: int, recheck: bool) -> float | None:
        """The mean over the boards, seats and opponents, unless a limit runs out."""
        space, chances = self.safety.space, []
        for game, side, opponent in product(space.boards, space.sides, self.opponents):
            players = [opponent, player] if side else [player, opponent]
            odds = match_odds(worker, Matchup(players, game.position(), memory), recheck)
            if (chance := odds.o if side else odds.x) is None:
                return None
            chances.append(chance)
        return fmean(chances)

    def trial(self, worker: Worker, weights: Weights) -> Trial:
        """Weights that can lose are ranked as in never-lose, but between -1 and 0."""
        trial = self.safety.trial(worker, weights)
        if trial.value != SAFE or trial.cut_short:
            return replace(trial, value=None if trial.value is None else 1 / (trial.value - 1))
        player, memory = self.safety.space.player_at(weights), self.safety.memory_of(worker)
        wins = self.chance(worker, player, memory, recheck=False)
        return replace(trial, value=wins or 0.0, cut_short=wins is None)


class MostWins(NeverLose):
    name, settings = "most-wins", ("against",)
    objective = Objective(
        "chance of winning",
        maximise=True,
        failure=NeverLose.objective.failure,
        proved_claim=NeverLose.objective.proved_claim,
    )

    def configure(self, memory_limit: float | None, **settings: Any) -> dict[str, Any]:
        super().configure(memory_limit)
        with isolated_resolver(self.workers.limits, self.space.boards) as resolver:
            self.opponents = enter(settings.get("against", [BuiltIn("random")]), resolver)
        pool = list(playing(self.opponents).values())
        if not pool:
            raise ArenaError("against names no opponent that can play")
        for player in (self.space.player, *pool):
            player.check(self.space.boards)
            refuse_random(player)
        self._wins = Wins(self.safety, pool)
        self._by_default: float | None = None
        self.judge, self.default_trials = self._wins.trial, min(self.default_trials, DEFAULT_TRIALS)
        return {}

    def sample_and_repair(self) -> None:
        """The defaults' odds come first, because they refuse players that have none."""
        defaults = self.space.player_at(self.space.defaults)
        self._by_default = self._chance(self.workers, defaults, self.memory)
        super().sample_and_repair()

    def remark(self) -> str:
        best = self.history.best
        return f"the best wins {best.value:.1%}" if best and not self._failure else super().remark()

    def conclude(self) -> Tuning:
        result, best = super().conclude(), self.history.best
        if result.verdict != "proved" or not best or best.cut_short:
            return result
        with self.workers.overtime(use_book=True) as workers:
            by_perfect = self._chance(workers, perfect(), min(self.memory, PERFECT_BYTES))
        result.wins = best.value
        wins, default, ideal = (
            "not known" if chance is None else f"{chance:.4f}"
            for chance in (best.value, self._by_default, by_perfect)
        )
        result.summary.insert(
            1,
            f"Its chance of winning against {' and '.join(playing(self.opponents))} is {wins}. "
            f"With the default weights it is {default}, and for perfect it is {ideal}.",
        )
        return result

    def _chance(self, workers: Workers, player: Player, memory: int) -> float | None:
        chance = partial(self._wins.chance, memory=memory, recheck=True)
        return next(iter([*workers.map(chance, [player], here=True)]), None)
