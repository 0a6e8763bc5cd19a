"""The search for a few weights: a sampler's trials play the pool, and the best play a final."""

import random
from functools import cached_property, partial

import numpy as np
from optuna.samplers import BaseSampler

from arena.errors import Fault
from arena.game.board import Game
from arena.game.openings import Moves
from arena.tuning.contest import FINAL, FINAL_FACTOR, TRIALS, Contest
from arena.tuning.history import History, RunBatch, TrialTask
from arena.tuning.matches import Matches, play_all, standard_error
from arena.tuning.sampling import BATCH, Sampling, is_plain
from arena.tuning.space import Space, Weights
from arena.tuning.trial import Trial
from arena.workers.pool import Workers
from arena.workers.worker import Worker

FINALISTS = 5
FIRST_LOOK = 4  # a trial may be pruned after this fraction of its games
HOPELESS_ERRORS = 2  # standard errors below the best


class BestTrial:
    def __init__(self, contest: Contest, sampler: str | BaseSampler) -> None:
        self._contest, self._space, self._sampler = contest, contest.space, sampler

    @cached_property
    def _matches(self) -> Matches:
        return self._contest.matches(TRIALS, self._contest.pairs)

    @cached_property
    def _final(self) -> Matches:
        return self._contest.matches(FINAL, FINAL_FACTOR * self._contest.pairs)

    def first_task(self) -> TrialTask:
        return partial(score_trial, self._matches, self._space, self._space.start, None)

    def run(self, history: History, run_batch: RunBatch) -> None:
        def task(weights: Weights) -> TrialTask:
            best = history.best.value if history.best else None
            return partial(score_trial, self._matches, self._space, weights, best)

        seed = self._matches.seed
        sampling = Sampling(history, self._sampler, str(seed))
        while True:
            best = history.best
            sampling.run(task, run_batch)
            # A sampler can settle on a poor plateau, so when it brings nothing, look near the best.
            if best and best is history.best and not is_plain(self._sampler):
                rng = random.Random(f"{seed} {len(history.trials)}")
                run_batch([task(self._space.mutated(best.weights, rng)) for _ in range(BATCH)])

    def remark(self, history: History) -> str:
        return f"best score {history.best.value:.3f}" if history.best else ""

    def best_so_far(self, history: History) -> Weights:
        return history.best.weights if history.best else self._space.start

    def winner(self, history: History, workers: Workers) -> Weights:
        """The best trial was lucky as well as good, so the best few play again on new openings."""
        whole = [trial for trial in history.trials if trial.is_whole]
        different = {str(t.weights): t.weights for t in sorted(whole, key=history.loss)}
        finalists = list(different.values())[:FINALISTS]
        scores = play_all(
            workers, self._final, list(map(self._space.player_at, finalists)), "Final"
        )
        return finalists[int(np.argmax([-1 if s is None else s.mean() for s in scores]))]

    def openings_on(self, game: Game) -> list[Moves]:
        return self._matches.openings_on(game) + self._final.openings_on(game)


def score_trial(
    matches: Matches, space: Space, weights: Weights, best: float | None, worker: Worker
) -> Trial:
    player, look = space.player_at(weights), matches.pairs // FIRST_LOOK
    try:
        scores = matches.scores(worker, player, range(look))
        if best and look and scores.mean() + HOPELESS_ERRORS * standard_error(scores) < best:
            return Trial(weights, float(scores.mean()), pruned=True)
        rest = matches.scores(worker, player, range(look, matches.pairs))
    except Fault as fault:
        return Trial.failed(weights, fault)
    return Trial(weights, float(np.concatenate([scores, rest], axis=-1).mean()))
