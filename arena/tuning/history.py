"""Run trials a batch at a time, and keep them in order, in memory and in an optuna study.

A search is a fixed function of its seed and of the trials so far. To resume, it is simply run
again, and each trial that is already stored is given back instead of being played.
"""

import sqlite3
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from datetime import timedelta
from functools import partial
from pathlib import Path

import optuna
from optuna.distributions import BaseDistribution, FloatDistribution, IntDistribution
from optuna.study import StudyDirection
from optuna.trial import FrozenTrial, TrialState
from sqlalchemy import NullPool
from sqlalchemy.exc import SQLAlchemyError

from arena.errors import RunFailed
from arena.reports.progress import Objective
from arena.support.notices import notice
from arena.tuning.space import Space
from arena.tuning.trial import Trial
from arena.workers.pool import Workers
from arena.workers.worker import Worker

STUDY_NAME = "arena"
STALLS = 8  # a player that hangs in this many trials from the start is taken to hang in all

TrialTask = Callable[[Worker], Trial]
RunBatch = Callable[[list[TrialTask]], list[Trial]]


@contextmanager
def quiet_optuna() -> Iterator[None]:
    verbosity = optuna.logging.get_verbosity()
    optuna.logging.set_verbosity(optuna.logging.WARNING)
    try:
        yield
    finally:
        optuna.logging.set_verbosity(verbosity)


class SearchOver(Exception):
    """The goal is reached, or the trials or the time have run out."""


class History:
    def __init__(self, space: Space, objective: Objective, limit: int, folder: Path | None) -> None:
        self.direction = StudyDirection.MAXIMIZE if objective.maximise else StudyDirection.MINIMIZE
        self.trials: list[Trial] = []
        self.best: Trial | None = None
        self._proved_value, self._folder = objective.proved_value, folder
        self.distributions: dict[str, BaseDistribution] = {
            name: IntDistribution(int(span.low), int(span.high), span.log)
            if isinstance(span.default, int)
            else FloatDistribution(span.low, span.high, span.log)
            for name, span in space.ranges.items()
        }
        with self._database_errors():
            self.study = _open_study(folder, self.direction)
            self.stored = [
                Trial(t.params, t.value, t.user_attrs, t.state == TrialState.PRUNED)
                for t in self.study.get_trials(deepcopy=False)
            ]
        self.limit = max(limit, len(self.stored))  # asking for fewer must not lose the best

    def loss(self, trial: Trial) -> float:
        """A trial's rank: lower is better, and a failed one is last."""
        if trial.value is None:
            return float("inf")
        return trial.value if self.direction == StudyDirection.MINIMIZE else -trial.value

    def run(
        self, workers: Workers, tasks: Sequence[TrialTask], tick: Callable[[], None]
    ) -> list[Trial]:
        """Each task's trial. No task can depend on another of its batch, or on `--jobs`."""
        first = len(self.trials)
        last = min(first + len(tasks), self.limit)
        ready = dict(enumerate(self.stored[first:last], first))
        self._take(ready)
        waiting = [(number, tasks[number - first]) for number in range(len(self.trials), last)]
        for number, trial in workers.map(_do, waiting, tick):
            ready[number] = trial
            self._take(ready)
        if len(self.trials) < first + len(tasks) or len(self.trials) == self.limit:
            raise SearchOver
        return self.trials[first:]

    def take_stored(self) -> None:
        """A search that ends before it has caught up must not lose the best stored trial."""
        with suppress(SearchOver):
            self._take(dict(enumerate(self.stored)))

    def _take(self, ready: dict[int, Trial]) -> None:
        while trial := ready.pop(len(self.trials), None):
            if len(self.trials) >= len(self.stored) and not trial.cut_short:
                with self._database_errors():
                    self.study.add_trial(self.to_optuna(trial))
            self.trials.append(trial)
            if trial.is_whole and (self.best is None or self.loss(trial) < self.loss(self.best)):
                self.best = trial
            if trial.value == self._proved_value or trial.cut_short:
                raise SearchOver
            if len(self.trials) == STALLS and all(t.notes.get("stalled") for t in self.trials):
                notice(
                    f"Giving up, because the first {STALLS} trials stalled: {trial.notes['fault']}."
                )
                raise SearchOver

    def to_optuna(self, trial: Trial) -> FrozenTrial:
        state = TrialState.PRUNED if trial.pruned else TrialState.COMPLETE
        created = optuna.trial.create_trial(
            state=TrialState.FAIL if trial.value is None else state,
            value=trial.value,
            params=trial.weights,
            distributions=self.distributions,
            user_attrs=trial.notes,
        )
        assert created.datetime_start  # it is now, when the trial is over
        created.datetime_start -= timedelta(seconds=trial.seconds)
        return created

    @contextmanager
    def _database_errors(self) -> Iterator[None]:
        try:
            yield
        except (SQLAlchemyError, optuna.exceptions.StorageInternalError) as error:
            cause = getattr(error.__cause__ or error, "orig", error.__cause__ or error)
            raise RunFailed(
                f"cannot use the study.db in {self._folder}: {cause}. If it is damaged, remove "
                "it: the same command plays the same trials again"
            ) from None


def _do(worker: Worker, numbered: tuple[int, TrialTask]) -> tuple[int, Trial]:
    (number, task), started = numbered, time.perf_counter()
    return number, replace(task(worker), seconds=time.perf_counter() - started)


def _open_study(folder: Path | None, direction: StudyDirection) -> optuna.Study:
    if folder is None:
        return optuna.create_study(study_name=STUDY_NAME, direction=direction)
    path = folder.resolve() / "study.db"
    if not path.exists():  # made under another name, so that a kill leaves no half of one
        unfinished = path.with_name(".study.db.tmp")
        unfinished.unlink(missing_ok=True)
        storage = _storage(unfinished)
        optuna.create_study(storage=storage, study_name=STUDY_NAME, direction=direction)
        unfinished.replace(path)
    return optuna.load_study(study_name=STUDY_NAME, storage=_storage(path))


def _storage(path: Path) -> optuna.storages.RDBStorage:
    """No URL holds the path, which may have a `?` in it. And no idle connection locks the file."""
    engine = {"creator": partial(sqlite3.connect, path), "poolclass": NullPool}
    return optuna.storages.RDBStorage("sqlite://", engine)
