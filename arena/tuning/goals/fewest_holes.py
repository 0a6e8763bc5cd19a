"""Find the weights with the fewest holes, and patch those that are left."""

import random
from functools import partial
from typing import Any

from arena.errors import ArenaError, counted
from arena.players.player import Player
from arena.proofs import goals
from arena.proofs.holes import HoleSearch, functions_to_patch, refuse_unwalkable
from arena.proofs.patch import Patching
from arena.proofs.patch_folder import HOLES, PatchFolder
from arena.reports.progress import Objective
from arena.tuning.goals.base import Tuning
from arena.tuning.goals.proofs import NeverLose
from arena.tuning.safety import Safety
from arena.tuning.sampling import BATCH
from arena.tuning.space import Weights
from arena.tuning.trial import Trial
from arena.workers.worker import Worker

DEFAULT_TRIALS = 1000
PATCH_SHARE = 0.25  # of the time limit, which the patch and its proof may each take on top of it


def _count_holes(safety: Safety, worker: Worker, weights: Weights) -> Trial:
    space = safety.space
    player, memory = space.player_at(weights), safety.memory_of(worker)
    search, total = HoleSearch(player, space.boards[0], safety.goal, memory), 0
    for side in space.sides:
        holes = search.in_seat(worker, side)
        worker.watch.raise_if_stopped()
        if holes.fault:
            return Trial.failed(weights, holes.fault)
        if holes.doubt:
            return Trial(weights, None, {"fault": holes.doubt}, cut_short=True)
        total += len(holes.found)
    return Trial(weights, float(total))


class FewestHoles(NeverLose):
    name = "fewest-holes"
    objective = Objective(
        "holes", is_count=True, proved_value=0, proved_claim=NeverLose.objective.proved_claim
    )

    def configure(self, memory_limit: float | None, **settings: Any) -> dict[str, Any]:
        super().configure(memory_limit)
        if len(self.space.boards) > 1:
            raise ArenaError("a patch is for one board: tune them one by one")
        refuse_unwalkable(self.space.player)
        self.judge = partial(_count_holes, self.safety)
        self.default_trials = min(self.default_trials, DEFAULT_TRIALS)
        self._patched: Player | None = None
        return {}

    def kernel_functions(self) -> list[str]:
        return functions_to_patch(self.space.boards[0])

    def search(self) -> None:
        if self.folder:  # which refuses an edited file now, and not after the search
            PatchFolder(self.folder, self.space.player, [HOLES])
        super().search()

    def improve(self, trials: list[Trial]) -> list[Trial]:
        """Try small changes to the best weights. Of equals, those that have drifted furthest."""
        best = min(reversed(trials), key=self.history.loss)
        rng = random.Random(f"{self.seed} {len(self.history.trials)}")
        changed = (self.space.mutated(best.weights, rng) for _ in range(BATCH))
        return self.run_batch(list(map(self.task_for, changed)))

    def remark(self) -> str:
        return f"the best has {self._fewest}" if self.history.best else ""

    def so_far(self) -> Tuning:
        result = super().so_far()
        if self.history.best:
            result.summary.append(f"The best weights have {self._fewest}, not patched yet.")
        return result

    def final_player(self, weights: Weights) -> Player:
        return self._patched or super().final_player(weights)

    def conclude_search(self) -> Tuning:
        self.round_the_best()
        result, game = self.result("unknown"), self.space.boards[0]
        player = self.space.player_at(result.weights)
        job = Patching(player, game, self.space.sides, goals.NEVER_LOSE, self.memory, self.seed)
        folder = PatchFolder(self.folder or job.default_folder, player, [HOLES])
        with self.workers.overtime(use_book=False, share=PATCH_SHARE) as workers:
            patch, self._patched = job.run(workers, folder)
        result.verdict, result.player = patch.verdict, patch.player
        result.patch, result.verification = patch, patch.verification
        result.summary += [patch.headline, *self._gain(), *patch.notes]
        result.advice.append(f"Its exceptions are in {folder.path / HOLES}.")
        return result

    @property
    def _fewest(self) -> str:
        assert self.history.best
        return counted(int(self.history.best.value or 0), "hole")

    def _gain(self) -> list[str]:
        start = self.history.trials[0]
        if not self.history.best or start.value is None:
            return []
        had = f"The starting weights had {counted(int(start.value), 'hole')}"
        return [f"{had}, and the best of {self.trials_so_far} has {self._fewest}."]
