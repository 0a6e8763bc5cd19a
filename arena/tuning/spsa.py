"""The search for many weights: simultaneous perturbation (SPSA), as engine authors use it.

A *step* moves every weight a little, each up or down at random. That player meets its opposite for
a few games, and the weights then move towards the winner. So each game tells of every weight, where
a sampler spends all of a trial's games on one guess.

A trial is a run of steps. Those of a batch start from one *point*, and their mean is the next. The
result is the mean of the later trials, which evens out their luck.
"""

import random
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from statistics import fmean

import numpy as np

from arena.errors import Fault
from arena.game.board import Game
from arena.game.openings import Moves
from arena.players.player import Player
from arena.tournament.openings import MOST, distinct, in_turn
from arena.tuning.best_trial import score_trial
from arena.tuning.contest import JUDGING, STAGES, TRIALS, Contest
from arena.tuning.history import History, RunBatch, TrialTask
from arena.tuning.matches import Matches
from arena.tuning.sampling import BATCH
from arena.tuning.space import Point, Weights
from arena.tuning.trial import Trial
from arena.workers.pool import Workers
from arena.workers.worker import Worker

NUDGE = 0.05  # of each weight's range
PAIRS = 32  # of games in a step. With fewer, setting the two players up takes most of the time.
RATE = 0.128  # the share of its range that each weight moves by, if one player wins every game
HALVED_AT = 64  # the trial by which that share has fallen to a half, so that the weights settle
SCORED_SHARE = 1 / 7  # of a trial's games, which measure where it has ended
SETTLING_SHARE = 2 / 3  # of the trials, which are left out of the result


class Spsa:
    def __init__(self, contest: Contest) -> None:
        self._contest, self._space = contest, contest.space

    @cached_property
    def _climb(self) -> "_Climb":
        contest, openings = self._contest, {}
        for game, like in contest.searched.items():
            drawn = distinct(game, like, MOST, contest.seed)
            shared = [each for n, each in enumerate(drawn) if n % len(STAGES) != JUDGING]
            openings[game] = drawn if like.listed else shared
        scored = contest.matches(TRIALS, max(1, round(SCORED_SHARE * contest.pairs)))
        return _Climb(contest, openings, scored)

    def first_task(self) -> TrialTask:
        return partial(score_trial, self._climb.scored, self._space, self._space.start, None)

    def run(self, history: History, run_batch: RunBatch) -> None:
        point = self._space.point_of(self._space.start)
        while True:
            numbers = range(len(history.trials), len(history.trials) + BATCH)
            trials = run_batch([partial(self._climb.trial, point, number) for number in numbers])
            point = _mean_of(trials) or point

    def remark(self, history: History) -> str:
        scores = [trial.value for trial in history.trials[-BATCH:] if trial.value is not None]
        return f"lately scoring {fmean(scores):.3f}" if scores else ""

    def best_so_far(self, history: History) -> Weights:
        point = _mean_of(history.trials[int(SETTLING_SHARE * len(history.trials)) :])
        return self._space.weights_at(point) if point else self._space.start

    def winner(self, history: History, workers: Workers) -> Weights:
        return self.best_so_far(history)

    def openings_on(self, game: Game) -> list[Moves]:
        return self._climb.openings[game] + self._climb.scored.openings_on(game)


def _mean_of(trials: Sequence[Trial]) -> Point:
    """The mean of the points where these trials ended. It is empty if they all failed."""
    points = [trial.notes["point"] for trial in trials if "point" in trial.notes]
    return list(map(fmean, zip(*points, strict=True)))


@dataclass(frozen=True)
class _Climb:
    """What a worker needs for a trial."""

    contest: Contest
    openings: dict[Game, list[Moves]]
    scored: Matches

    @property
    def _is_self_play(self) -> bool:
        """Do a step's two players meet each other? That takes half the games of meeting the pool,
        but cannot aim at one seat or at a chosen opponent."""
        return not self.contest.has_own_pool and len(self.contest.space.sides) == 2

    def trial(self, start: Point, number: int, worker: Worker) -> Trial:
        contest, space = self.contest, self.contest.space
        rng, point = random.Random(f"{contest.seed} {number}"), np.array(start)
        rate = RATE / (1 + number / HALVED_AT)
        games_an_opening = 2 if self._is_self_play else 2 * len(space.sides)
        games_a_step = PAIRS * len(space.boards) * games_an_opening
        for _ in range(max(1, round((1 - SCORED_SHARE) * contest.games / games_a_step))):
            signs = np.array([rng.choice((-1, 1)) for _ in point])
            luck = [rng.random() for _ in point]
            up, down = (space.weights_at(point + way * NUDGE * signs, luck) for way in (1, -1))
            try:
                lead = self._lead(worker, space.player_at(up), space.player_at(down), rng)
            except Fault as fault:
                return Trial.failed(space.weights_at(point), fault)
            point = np.clip(point + rate * lead * signs, 0, 1)
        trial = score_trial(self.scored, space, space.weights_at(point), None, worker)
        return replace(trial, notes={"point": point.tolist()}) if trial.is_whole else trial

    def _lead(self, worker: Worker, one: Player, other: Player, rng: random.Random) -> float:
        """How much more `one` scores than `other`, from -1 to 1."""
        boards, sides, pool = self.contest.space.boards, self.contest.space.sides, self.contest.pool
        name = "its opposite" if self._is_self_play else rng.choice(list(pool))
        openings = {(name, g): in_turn(rng.choices(self.openings[g], k=PAIRS)) for g in boards}
        opponents = {name: other if self._is_self_play else pool[name]}
        matches = Matches(boards, sides, opponents, PAIRS, openings, rng.getrandbits(62))
        if self._is_self_play:
            return 2 * float(replace(matches, is_self_play=True).scores(worker, one).mean()) - 1
        return float((matches.scores(worker, one) - matches.scores(worker, other)).mean())
