"""Find weights that meet a goal of `verify`: sample, repair, and start again."""

import math
from collections.abc import Callable
from contextlib import AbstractContextManager, suppress
from functools import partial
from itertools import count, cycle
from typing import Any, ClassVar

from arena.engine.plan import PATIENT_BUDGET
from arena.errors import Stopped, counted
from arena.game.board import Game
from arena.game.naming import common_name
from arena.game.position import SEATS, replay
from arena.players.player import Player
from arena.proofs import goals
from arena.proofs.repeatability import is_random
from arena.proofs.verification import Verification
from arena.proofs.verify import prove
from arena.proofs.walking import functions_to_prove
from arena.reports.progress import Objective
from arena.solving.oracle import perfect_winner, suits_walks
from arena.support.memory import memory_bytes
from arena.tuning.advice import conflict, other_goals, other_players, ways_to_patch
from arena.tuning.counterexamples import Counterexample, Counterexamples
from arena.tuning.goals.base import Tuning, TuningGoal
from arena.tuning.history import TrialTask
from arena.tuning.needs import describe_needs, needed
from arena.tuning.repair import Repair
from arena.tuning.safety import SAFE, Safety
from arena.tuning.sampling import BATCH, Sampling, is_plain
from arena.tuning.space import Weights
from arena.tuning.trial import Judge, Trial
from arena.workers.pool import Workers

# Batches in a row that do not improve on a start's best, before its sampling or its repair ends.
SAMPLING_PATIENCE, REPAIR_PATIENCE = 4, 8
PARENTS = 4
ROUNDINGS = 10, 100, 1000  # parts of a weight's range
BRIEF_SECONDS, BRIEF_SHARE = 5.0, 0.25  # or that share of the search's time, if it is more
LONG_WALK = 2_000_000  # positions; such a trial may well be the last


class Proof(TuningGoal):
    success = "proved"
    proves: ClassVar[goals.Goal]

    def configure(self, memory_limit: float | None, **settings: Any) -> dict[str, Any]:
        self.memory = memory_bytes(memory_limit)
        share = None if memory_limit is None else self.memory // self.workers.jobs
        self.safety = Safety(self.space, self.proves, share)
        self.judge: Judge = self.safety.trial
        self._known = Counterexamples(self.proves)
        self._obstacle: Tuning | None = None
        # Where the board is small, a few hundred trials see all that the weights can do.
        self.default_trials = 300 if max(game.size for game in self.space.boards) <= 9 else 3000
        return {}

    def kernel_functions(self) -> list[str]:
        return [name for game in self.space.boards for name in functions_to_prove(game)]

    def check_command(self, best: str, board: str, seat: str) -> list[str]:
        return ["verify", best, "-b", board, "--seat", seat, *self.export_options]

    @property
    def export_options(self) -> list[str]:
        return [] if self.proves is goals.NEVER_LOSE else ["--goal", self.proves.name]

    def first_task(self) -> TrialTask:
        return self.task_for(self.space.start)

    def search(self) -> None:
        """Only if a proof is possible."""
        self._obstacle = next(filter(None, map(self._obstacle_on, self.space.boards)), None)
        if not self._obstacle:
            self.sample_and_repair()

    def sample_and_repair(self) -> None:
        self.run_batch([self.first_task()])
        for start in count():
            sampling = Sampling(self.history, self.sampler, f"{self.seed} {start}")
            sample, trials = partial(sampling.run, self.task_for, self.run_batch), list[Trial]()
            while is_plain(self.sampler):  # no repair and no restart, until the search is over
                sample()
            self._while_improving(sample, trials, SAMPLING_PATIENCE)
            self._while_improving(partial(self.improve, trials), trials, REPAIR_PATIENCE)

    def remark(self) -> str:
        if (walked := self.workers.progress) > LONG_WALK:
            return f"{walked:,} positions into a long one"
        best, notes = "the best goes wrong once in {:,.0f} games, at move {}", self._failure
        return best.format(1 / notes["chance"], notes["horizon"]) if notes else ""

    def so_far(self) -> Tuning:
        result = self.result("unknown", f"Interrupted after {self.trials_so_far}.")
        if notes := self._failure:
            result.summary.append(f"No weights so far are safe. {self._how_often(notes)}")
            result.verification = self._failing_game(notes, self.space.player_at(result.weights))
        result.advice.append("To go on, give the same command again.")
        return result

    def conclude(self) -> Tuning:
        if self._obstacle:
            return self._obstacle
        self._search_seconds = self.workers.seconds_spent
        if not self.history.trials:
            result = self.result(
                "unknown", "The time limit ran out before the first trial was done."
            )
            result.advice.append("Try a higher --time-limit, a lower depth, or --goal score.")
            return result
        result = self.conclude_search()
        if self.history.trials[-1].cut_short:
            result.advice.append(
                "The search ended because a trial ran out of memory: go on with a higher "
                "--memory-limit, or with fewer --jobs to share it."
            )
        return result

    def conclude_search(self) -> Tuning:
        """The verdict on the best of some trials."""
        self.round_the_best()
        with self.workers.overtime(use_book=False) as workers:
            result = (
                self._explain(self._failure, workers) if self._failure else self._prove(workers)
            )
        if result.verdict == "proved":
            with self._briefly() as workers:
                result.needed = needed(workers, self.safety, result.weights)
            result.summary += describe_needs(result.needed)
        return result

    def round_the_best(self) -> None:
        """To the fewest digits with which it does as well."""
        best, loss = self.history.best, self.history.loss
        if not best or best.cut_short:
            return
        with self._briefly() as workers:
            for weights in (self.space.rounded(best.weights, parts) for parts in ROUNDINGS):
                if weights == best.weights:
                    return
                for trial in list(workers.map(self.judge, [weights])):
                    if not trial.cut_short and loss(trial) <= loss(best):
                        self.history.best = trial
                        return

    def _briefly(self) -> AbstractContextManager[Workers]:
        """For work that is only good to have."""
        seconds = max(BRIEF_SECONDS, BRIEF_SHARE * self._search_seconds)
        return self.workers.others(seconds, use_book=False)

    def holds_for(self, saved: Player, weights: Weights) -> bool:
        with self.workers.overtime(use_book=False) as workers:
            return self._proof(workers, saved).verdict == "proved"

    @property
    def _failure(self) -> dict[str, Any]:
        """How the best trial fails, if it does."""
        best = self.history.best
        return best.notes if best and "refutations" in best.notes else {}

    def _obstacle_on(self, game: Game) -> Tuning | None:
        start, name = game.position(), common_name(game)
        winner = perfect_winner(start, PATIENT_BUDGET, self.workers.seconds_left)
        if lost := [side for side in self.space.sides if self.proves.is_failed_by(winner, side)]:
            fate = "is held to a draw on" if winner == "draw" else "loses"
            why = "so no player can succeed, whatever its weights"
            result = self.result("refuted", f"{SEATS[lost[0]]} {fate} {name} by force, {why}.")
            result.advice += other_goals(self.space, winner, self.workers.limits)
        elif not winner or not suits_walks(game, self.workers.seconds_left):
            result = self.result("unknown", f"{name} is too big to prove a player on.")
            result.advice += other_goals(self.space, None, self.workers.limits)
        else:
            return None
        return result

    def task_for(self, weights: Weights) -> TrialTask:
        return partial(self.judge, weights=weights)

    def _while_improving(
        self, batch: Callable[[], list[Trial]], trials: list[Trial], patience: int
    ) -> None:
        idle = 0
        while idle < patience:
            before = min(map(self.history.loss, trials), default=math.inf)
            trials += batch()
            idle = 0 if min(map(self.history.loss, trials)) < before else idle + 1

    def improve(self, trials: list[Trial]) -> list[Trial]:
        """A batch of small changes to the best of these trials."""
        newest_first = trials[::-1]  # of equals, the one that has drifted furthest
        parents = sorted(newest_first, key=self.history.loss)[:PARENTS]
        task = Repair(self.safety, self._examples(self.workers), self.judge).trial
        seeds = (f"{self.seed} {len(self.history.trials) + index}" for index in range(BATCH))
        starts = zip(cycle(parents), seeds)
        return self.run_batch([partial(task, weights=p.weights, seed=seed) for p, seed in starts])

    def _examples(self, workers: Workers) -> list[Counterexample]:
        best_first = sorted(self.history.trials, key=self.history.loss)
        return self._known.of(best_first, workers.seconds_left)

    def _verification(self, player: Player, game: Game, **facts: Any) -> Verification:
        seats = [SEATS[side] for side in self.space.sides]
        return Verification(str(player), game.position(), self.proves.name, seats, **facts)

    def _proof(self, workers: Workers, player: Player) -> Verification:
        """Of the first board on which it fails, or else of them all."""
        sides, positions = self.space.sides, 0
        for game in self.space.boards:
            proof = prove(workers, player, game.position(), sides, self.proves, self.memory)
            proof.positions = positions = positions + proof.positions
            if proof.verdict != "proved":
                break
        return proof

    def _prove(self, workers: Workers) -> Tuning:
        """The best trial is the proof, unless it leant on a stored file or on users' code."""
        result, space, best = self.result("unknown"), self.space, self.history.best
        player = space.player_at(result.weights)
        is_plain_walk = not (player.has_users_code or is_random(player) or self.workers.book)
        if best and best.positions and not best.cut_short and is_plain_walk:
            proof = self._verification(player, space.boards[-1], positions=best.positions)
        else:
            proof = self._proof(workers, player)
        result.verdict, result.verification = proof.verdict, proof
        if proof.verdict == "proved":
            where = f"as {' or '.join(proof.seats)} on {' and '.join(map(str, space.boards))}"
            found = f"After {self.trials_so_far}, the player"
            if result.weights == space.defaults:
                found = "The default weights already hold: the player"
            headline = f"{found} {self.proves.holds} {where} ({proof.positions:,} positions)."
        else:
            headline = f"The best weights are not proved on {proof.start.game}."
            if workers.stopped and proof.verdict == "unknown":
                result.advice.append("With more time, the same command goes on to the proof.")
        result.summary += [
            headline,
            *([f"For example, {proof.call}."] if proof.call else []),
            *proof.notes,
        ]
        return result

    def _how_often(self, notes: dict[str, Any]) -> str:
        return (
            f"A random opponent gets the best ones {self.objective.failure} within "
            f"{counted(notes['horizon'], 'move')} once in {1 / notes['chance']:,.0f} games."
        )

    def _failing_game(self, notes: dict[str, Any], player: Player) -> Verification:
        """The game in which a trial failed, as far as its blunder."""
        game, moves = Game(notes["board"]), notes["refutations"][0]
        side = (len(moves) - 1) % 2
        shown = self._verification(player, game, verdict="refuted", seat=SEATS[side], moves=moves)
        shown.blunder = self.proves.explain(shown.start, moves, side)[1]
        return shown

    def _explain(self, notes: dict[str, Any], workers: Workers) -> Tuning:
        found = f"No safe weights were found in {self.trials_so_far}, though some may exist."
        result = self.result("refuted", f"{found} {self._how_often(notes)}")
        goal, player = self.proves, self.space.player_at(result.weights)
        result.verification = shown = self._failing_game(notes, player)
        game, moves = shown.start.game, notes["refutations"][0]
        side = SEATS.index(str(shown.seat))
        if not goal.criterion.needs_solver:  # the trial stopped at the blunder, so play on
            rest = prove(workers, player, replay(shown.start, moves)[-1], [side], goal, self.memory)
            shown.moves, shown.fault = [*moves, *(rest.moves or ())], rest.fault
        tried = [trial.weights for trial in self.history.trials]
        with suppress(Stopped):
            for sentences in workers.map(conflict, [(self.space, self._examples(workers), tried)]):
                result.advice += sentences
        result.advice += ways_to_patch(self.space, goal, player, game, self.workers.limits)
        result.advice += other_players(self.space, self.name, self.opponents, self.workers.limits)
        return result


def _risk(failure: str, claim: str) -> Objective:
    return Objective("risk", failure=failure, proved_value=SAFE, proved_claim=claim)


class NeverLose(Proof):
    name, proves, default_seat = goals.NEVER_LOSE.name, goals.NEVER_LOSE, "O"
    objective = _risk("into a lost position", "it lost no game")


class Win(Proof):
    name, proves, default_seat = goals.WIN.name, goals.WIN, "X"
    objective = _risk("to throw the win away", "it won every game")


class KeepValue(Proof):
    name, proves, default_seat = goals.KEEP_VALUE.name, goals.KEEP_VALUE, "O"
    objective = _risk("to worsen a position's value", "it worsened no position's value")
