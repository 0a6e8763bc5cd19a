"""Ask an optuna sampler for a batch of weights, and tell it how they did."""

import random
from collections.abc import Callable
from dataclasses import replace
from functools import partial

import optuna
from optuna.samplers import BaseSampler, CmaEsSampler, RandomSampler, TPESampler
from optuna.trial import TrialState

from arena.errors import ArenaError, one_of
from arena.tuning.history import History, RunBatch, SearchOver, TrialTask
from arena.tuning.space import Weights
from arena.tuning.trial import Trial

DEFAULT_SAMPLER = "cma-es"
BATCH = 8  # fixed, because the trials must not depend on the number of workers

_SAMPLERS: dict[str, Callable[..., BaseSampler]] = {
    "cma-es": partial(CmaEsSampler, popsize=BATCH, warn_independent_sampling=False),
    "tpe": TPESampler,
    "random": RandomSampler,
}
_PLAIN = RandomSampler, optuna.samplers.GridSampler, optuna.samplers.BruteForceSampler


def sampler_name(sampler: str | BaseSampler) -> str:
    if isinstance(sampler, BaseSampler):
        return type(sampler).__name__
    is_cma = str(sampler).strip().lower() in ("cma", "cmaes")
    return "cma-es" if is_cma else one_of("sampler", sampler, _SAMPLERS)


def is_plain(sampler: str | BaseSampler) -> bool:
    """These get no local search: random sampling is a baseline, and a grid must be kept to."""
    return sampler_name(sampler) == "random" or isinstance(sampler, _PLAIN)


class Sampling:
    """One start of a sampler, which sees only its own trials."""

    def __init__(self, history: History, sampler: str | BaseSampler, seed: str) -> None:
        if not isinstance(sampler, BaseSampler):
            sampler = _SAMPLERS[sampler_name(sampler)](seed=random.Random(seed).getrandbits(32))
        self._history = history
        self._study = optuna.create_study(sampler=sampler, direction=history.direction)
        # A sampler that has tried all its points calls `stop`, which works only inside `optimize`.
        self._is_exhausted = False
        self._study.stop = partial(setattr, self, "_is_exhausted", True)  # type: ignore[method-assign]
        if not isinstance(sampler, _PLAIN):
            self._tell(history.trials[0])  # CMA-ES starts only once some trial is complete

    def run(self, task_for: Callable[[Weights], TrialTask], run_batch: RunBatch) -> list[Trial]:
        asked = [self._ask() for _ in range(BATCH)]
        trials = run_batch([task_for(ask.params) for ask in asked])
        for ask, trial in zip(asked, trials, strict=True):
            if trial.value is not None and trial.weights == ask.params:
                self._study.tell(ask, trial.value)
            else:  # it failed; or it was stored by a sampler that does not repeat itself
                self._study.tell(ask, state=TrialState.FAIL)
                self._tell(trial)
        if self._is_exhausted:
            raise SearchOver
        return trials

    def _ask(self) -> optuna.Trial:
        try:
            asked = self._study.ask(self._history.distributions)
            self._history.to_optuna(Trial(asked.params, None))  # which checks the ranges
        except ValueError as error:
            names = ", ".join(self._history.distributions)
            raise ArenaError(f"the sampler does not fit the weights {names}: {error}") from None
        return asked

    def _tell(self, trial: Trial) -> None:
        if trial.value is not None:
            self._study.add_trial(self._history.to_optuna(replace(trial, pruned=False)))
