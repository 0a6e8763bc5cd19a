"""Find weights that never lose: sample, repair, start again, and end with a proof."""

import math
from collections.abc import Callable
from functools import partial
from itertools import count, cycle
from typing import Any

from arena.engine.plan import PATIENT_BUDGET
from arena.errors import counted
from arena.exact.goals import NEVER_LOSE
from arena.exact.oracle import perfect_winner
from arena.exact.verify import Verification, prove
from arena.exact.walking import FOR_PROOFS, memory_bytes
from arena.game.board import Game
from arena.game.position import SEATS, replay
from arena.players.player import Player
from arena.reports.plots import Objective
from arena.system import join_command
from arena.tuning.advice import conflict, other_players
from arena.tuning.goals.base import Goal, Tuning
from arena.tuning.history import Task
from arena.tuning.repair import Counterexample, Counterexamples, repair_trial
from arena.tuning.safety import SAFE, safety_trial
from arena.tuning.sampling import BATCH, Sampling, is_plain
from arena.tuning.space import Weights
from arena.tuning.trial import Trial
from arena.workers.pool import Workers

# Batches in a row that do not improve on a start's best, before its sampling or its repair ends.
SAMPLING_PATIENCE, REPAIR_PATIENCE = 4, 8
PARENTS = 4
LONG_WALK = 2_000_000  # positions; such a trial takes minutes, and may well be the last


class NeverLose(Goal):
    name, success, default_seat, parts = NEVER_LOSE.name, "proved", "O", FOR_PROOFS
    objective = Objective(
        "risk of losing",
        meaning="The risk is log(p) − 20h, where p is the chance that a random opponent reaches a "
        "forced win, and h is the number of moves that it needs.",
        proved_value=SAFE,
        proved_claim="it lost no game",
    )

    def configure(self, memory_limit: float | None, **settings: Any) -> dict[str, Any]:
        self._memory = memory_bytes(memory_limit)
        # By default a trial has its worker's share, which may be of another machine.
        self._share = None if memory_limit is None else self._memory // self.workers.jobs
        self._known = Counterexamples()
        # Where the board is small, a few hundred trials see all that the weights can do.
        self.default_trials = 300 if max(game.size for game in self.space.boards) <= 9 else 3000
        return {}

    def check_command(self, best: str, board: str, seat: str) -> list[str]:
        return ["verify", best, "-b", board, "--seat", seat]

    def run(self) -> Tuning:
        """Search only if a proof is possible."""
        for game in self.space.boards:
            winner = perfect_winner(game.position(), PATIENT_BUDGET)
            if lost := [side for side in self.space.sides if NEVER_LOSE.is_failed_by(winner, side)]:
                why = "so no player can succeed, whatever its weights"
                result = self.result("refuted", f"{SEATS[lost[0]]} loses {game} by force, {why}.")
            elif perfect_winner(game.position().play(0)) is None:
                result = self.result("unknown", f"{game} is too big to prove a player on.")
            else:
                continue
            boards = [word for game in self.space.boards for word in ("-b", game.name)]
            command = ["arena", "tune", *boards, "-p", str(self.space.player), "--goal", "score"]
            result.advice.append(f"Tune for strength instead: {join_command(command)}")
            return result
        return super().run()

    def search(self) -> None:
        self.run_batch([self._task(self.space.start)])
        for start in count():
            sampling = Sampling(self.history, self.sampler, f"{self.seed} {start}")
            sample, trials = partial(sampling.run, self._task, self.run_batch), list[Trial]()
            while is_plain(self.sampler):  # no repair and no restart, until the search is over
                sample()
            self._while_improving(sample, trials, SAMPLING_PATIENCE)
            self._while_improving(partial(self._repair, trials), trials, REPAIR_PATIENCE)

    def remark(self) -> str:
        if (walked := self.workers.progress) > LONG_WALK:
            return f"{walked:,} positions into a long one"
        notes = self.history.best.notes if self.history.best else {}
        best = "the best goes wrong once in {:,.0f} games, at move {}"
        return best.format(1 / notes["chance"], notes["horizon"]) if notes else ""

    def so_far(self) -> Tuning:
        verdict = "refuted" if self._failure else "unknown"
        return self.result(verdict, f"Interrupted after {self.trials_so_far}.")

    def conclude(self) -> Tuning:
        if not self.history.trials:
            return self.result("unknown", "The time limit ran out before the first trial was done.")
        with self.workers.overtime(use_book=False) as workers:
            return self._explain(self._failure, workers) if self._failure else self._prove(workers)

    def holds_for(self, saved: Player, weights: Weights) -> bool:
        with self.workers.overtime(use_book=False) as workers:
            proofs = (self._proof(workers, saved, game) for game in self.space.boards)
            return all(proof.verdict == "proved" for proof in proofs)

    @property
    def _failure(self) -> dict[str, Any]:
        """How the best trial fails, if it does."""
        best = self.history.best
        return best.notes if best and best.value != SAFE else {}

    def _task(self, weights: Weights) -> Task:
        return partial(safety_trial, space=self.space, weights=weights, memory=self._share)

    def _while_improving(
        self, batch: Callable[[], list[Trial]], trials: list[Trial], patience: int
    ) -> None:
        idle = 0
        while idle < patience:
            before = min(map(self.history.loss, trials), default=math.inf)
            trials += batch()
            idle = 0 if min(map(self.history.loss, trials)) < before else idle + 1

    def _repair(self, trials: list[Trial]) -> list[Trial]:
        newest_first = trials[::-1]  # of equals, the one that has drifted furthest
        parents = sorted(newest_first, key=self.history.loss)[:PARENTS]
        task = partial(repair_trial, space=self.space, known=self._examples(), memory=self._share)
        seeds = (f"{self.seed} {len(self.history.trials) + index}" for index in range(BATCH))
        starts = zip(cycle(parents), seeds)
        return self.run_batch([partial(task, weights=p.weights, seed=seed) for p, seed in starts])

    def _examples(self) -> list[Counterexample]:
        return self._known.of(sorted(self.history.trials, key=self.history.loss))

    def _proof(self, workers: Workers, player: Player, game: Game) -> Verification:
        return prove(workers, player, game.position(), self.space.sides, NEVER_LOSE, self._memory)

    def _prove(self, workers: Workers) -> Tuning:
        """The full proof, which does not lean on the solver as a trial does."""
        result, space, positions = self.result("unknown"), self.space, 0
        for game in space.boards:
            proof = self._proof(workers, space.player_at(result.weights), game)
            proof.positions = positions = positions + proof.positions
            result.verdict, result.verification = proof.verdict, proof
            if proof.verdict != "proved":
                result.summary += [f"The best weights are not proved on {game}.", *proof.notes]
                if self.history.best and self.history.best.cut_short:
                    result.advice.append(
                        "The search ended because a trial ran out of memory: go on with a higher "
                        "--memory-limit, or with fewer --jobs to share it."
                    )
                elif workers.stopped and proof.verdict == "unknown":
                    result.advice.append("With more time, the same command goes on to the proof.")
                return result
        where = f"as {' or '.join(proof.seats)} on {' and '.join(map(str, space.boards))}"
        found = f"After {self.trials_so_far}, the player"
        if result.weights == space.defaults:
            found = "The default weights already hold: the player"
        result.summary += [f"{found} never loses {where} ({positions:,} positions).", *proof.notes]
        return result

    def _explain(self, notes: dict[str, Any], workers: Workers) -> Tuning:
        result = self.result(
            "refuted",
            f"No safe weights were found in {self.trials_so_far}, though some may exist. A random "
            "opponent gets the best ones into a lost position within "
            f"{counted(notes['horizon'], 'move')} once in {1 / notes['chance']:,.0f} games.",
        )
        start, moves = Game(notes["board"]).position(), notes["refutations"][0]
        side, player = (len(moves) - 1) % 2, self.space.player_at(result.weights)
        # The trial stopped at the losing move, so play on from there to the loss.
        rest = prove(workers, player, replay(start, moves)[-1], [side], NEVER_LOSE, self._memory)
        seats = [SEATS[side] for side in self.space.sides]
        shown = Verification(result.player, start, self.name, seats, result.verdict)
        shown.seat, shown.moves = SEATS[side], [*moves, *(rest.moves or ())]
        shown.blunder, shown.fault = NEVER_LOSE.find_blunder(start, moves, side), rest.fault
        result.verification, tried = shown, [trial.weights for trial in self.history.trials]
        for sentences in workers.map(conflict, [(self.space, self._examples(), tried)]):
            result.advice += sentences
        result.advice += other_players(self.space)
        return result
