"""What every goal has: its settings, its search, its verdict and its labels."""

import math
from abc import ABC, abstractmethod
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, ClassVar

import optuna
import pandas as pd

from arena.display import Block, Displayed, Verbatim
from arena.errors import Stopped, counted
from arena.outside.dependencies import may_vary
from arena.players.player import Player
from arena.proofs.patched import Patch
from arena.proofs.verification import Verification, describe_refutation
from arena.reports.progress import Objective
from arena.support.progress import Progress
from arena.tournament.entries import Entry, playing
from arena.tuning.ablation import describe_ablation
from arena.tuning.history import History, SearchOver, TrialTask
from arena.tuning.judging import gains_table
from arena.tuning.sampling import DEFAULT_SAMPLER
from arena.tuning.space import Space, Weights
from arena.tuning.trial import Trial
from arena.tuning.worth import to_paste
from arena.workers.pool import Workers
from arena.workers.worker import Worker


@dataclass
class Tuning(Displayed):
    goal: str
    verdict: str
    player: str  # a spec with every weight written out
    trials: int
    weights: Weights
    study: optuna.Study = field(repr=False)
    out: Path | None = None
    summary: list[str] = field(default_factory=list)
    advice: list[str] = field(default_factory=list)
    # For every goal but score: the proof, or the game that beats the player.
    verification: Verification | None = field(default=None, repr=False)
    # For score: the gain over the starting weights against the pool, then against each opponent;
    # and the gain against those weights themselves.
    gains: list[dict[str, Any]] = field(default_factory=list, repr=False)
    head_to_head: dict[str, Any] | None = field(default=None, repr=False)
    wins: float | None = None  # for most-wins: the chance of winning
    patch: Patch | None = field(default=None, repr=False)  # for fewest-holes
    # What each weight is worth: for score as `ablate` gives it, or whether a proof needs it.
    ablation: pd.DataFrame | None = field(default=None, repr=False)
    needed: dict[str, bool | None] = field(default_factory=dict, repr=False)
    paste: str = field(default="", repr=False)  # the user's own weights, as their file has them
    export: str = field(default="", repr=False)  # the command, if the player is sure to export

    @property
    def ablation_rows(self) -> list[Any]:
        return [] if self.ablation is None else self.ablation.to_dict("records")

    @property
    def holes(self) -> pd.DataFrame | None:
        return self.patch.holes if self.patch else None

    def blocks(self) -> Iterator[Block]:
        yield from (f"{self.verdict}: {self.summary[0]}", *self.summary[1:])
        yield Verbatim(self.player)
        if self.patch:
            yield from self.patch.describe_holes()
        if self.verification:
            yield from describe_refutation(self.verification)
        if self.gains:
            yield gains_table([gain for gain in (*self.gains, self.head_to_head) if gain], "tuned")
        if self.ablation is not None:
            yield from describe_ablation(self.ablation)
        if self.paste:
            yield from ("", "To paste into your own code:", Verbatim(self.paste))
        if self.advice:
            yield from ("", *self.advice)
        if self.out:
            yield from ("", f"Saved as {self.out / 'best.toml'}, which goes wherever a spec does.")
        if self.export:
            yield from ("To have the whole player as one file:", Verbatim(self.export))


def _differs(worker: Worker, task: tuple[TrialTask, Trial]) -> bool:
    """A player that keeps state may differ too, but not in the same way twice running."""
    play, stored = task
    with worker.afresh():
        now = play(worker)
        if now.cut_short or math.isclose(now.value or 0, stored.value or 0):
            return False
        return play(worker).value == now.value


@dataclass
class TuningGoal(ABC):
    name: ClassVar[str]
    success: ClassVar[str]  # the verdict
    default_seat: ClassVar[str]
    objective: ClassVar[Objective]
    settings: ClassVar[tuple[str, ...]] = ()  # the keywords of `tune` that not every goal takes

    space: Space
    workers: Workers
    chosen_sampler: str | optuna.samplers.BaseSampler | None  # by the user
    seed: int
    opponents: list[Entry] = field(default_factory=list)
    default_trials: int = 200
    folder: Path | None = None  # in which the run is stored
    history: History = field(init=False)

    @abstractmethod
    def configure(self, memory_limit: float | None, **settings: Any) -> dict[str, Any]:
        """Check the goal's own settings, and give what they add to the run's identity."""

    @abstractmethod
    def kernel_functions(self) -> list[str]:
        """Those that its work needs, besides the players' own."""

    @abstractmethod
    def first_task(self) -> TrialTask:
        """That of the first trial, which is of the starting weights."""

    @abstractmethod
    def search(self) -> None:
        """Run batches of trials, until one of them raises SearchOver."""

    @abstractmethod
    def conclude(self) -> Tuning:
        """The verdict, after the search."""

    @abstractmethod
    def holds_for(self, saved: Player, weights: Weights) -> bool:
        """Is the success of these weights also that of the player that best.toml loads?"""

    @abstractmethod
    def so_far(self) -> Tuning:
        """The verdict on a run that was stopped."""

    @abstractmethod
    def remark(self) -> str:
        """What the progress bar says of the best trial."""

    @abstractmethod
    def check_command(self, best: str, board: str, seat: str) -> list[str]:
        """The words of a command that checks the saved player."""

    def final_player(self, weights: Weights) -> Player:
        """The one to be saved and exported, if the result has these weights."""
        return self.space.player_at(weights)

    @property
    def export_options(self) -> list[str]:
        """For `arena export`, so that it claims what was tuned for."""
        return []

    @property
    def sampler(self) -> str | optuna.samplers.BaseSampler:
        return DEFAULT_SAMPLER if self.chosen_sampler is None else self.chosen_sampler

    @property
    def players(self) -> dict[str, Player]:
        return {"tuned": self.space.player} | playing(self.opponents)

    def changed_player(self, folder: Path) -> str | None:
        """Whether the first of the trials that are stored there now comes out otherwise."""
        if not (folder / "study.db").exists() or any(map(may_vary, self.players.values())):
            return None
        for stored in History(self.space, self.objective, 1, folder).stored[:1]:
            if not stored.notes.get("stalled") and any(
                self.workers.map(_differs, [(self.first_task(), stored)])
            ):
                return "its players no longer give the result of its first trial"
        return None

    def run(self) -> None:
        """Search, with the workers started."""
        with suppress(SearchOver, Stopped):
            self._progress = Progress("Tuning", "trials", self.history.limit)
            try:
                with self._progress:
                    self.search()
            finally:
                self.history.take_stored()

    def run_batch(self, tasks: list[TrialTask]) -> list[Trial]:
        def show() -> None:
            self._progress.show(len(self.history.trials), self.remark())

        return self.history.run(self.workers, tasks, show)

    def result(self, verdict: str, *summary: str, weights: Weights | None = None) -> Tuning:
        """With the best trial's weights, unless others are given."""
        best, trials = self.history.best, self.history.trials
        weights = weights or (best.weights if best else self.space.start)
        weights = {name: weights[name] for name in self.space.ranges}
        player = self.space.player_at(weights)
        result = Tuning(self.name, verdict, str(player), len(trials), weights, self.history.study)
        if weights != self.space.defaults:
            result.paste = to_paste(player, self.space.boards[0])
        result.summary += summary
        if faults := [trial.notes["fault"] for trial in trials if trial.value is None]:
            failed = counted(len(faults), "trial")
            result.advice.append(f"{failed} failed, the first with: {faults[0]}")
        return result

    @property
    def trials_so_far(self) -> str:
        return counted(len(self.history.trials), "trial")
