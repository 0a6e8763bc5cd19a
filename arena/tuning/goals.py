"""The two goals: how each one searches, and how it reaches its verdict."""

import shlex
from contextlib import suppress
from dataclasses import dataclass

from optuna.samplers import BaseSampler
from optuna.study import StudyDirection

from arena.analysis.notes import counted
from arena.engine.plan import PATIENT_BUDGET
from arena.errors import ArenaError, Stopped
from arena.exact.goals import NEVER_LOSE
from arena.exact.oracle import perfect_winner
from arena.exact.verify import Verification, prove
from arena.exact.walking import FOR_PROOFS
from arena.game.board import Game
from arena.game.position import SEATS, replay
from arena.tuning.advice import conflict, other_players
from arena.tuning.ledger import Ledger, SearchOver
from arena.tuning.matches import Matches
from arena.tuning.never_lose import SafetySearch
from arena.tuning.result import Tuning
from arena.tuning.safety import SAFE, Problem
from arena.tuning.score import judge, pick_winner, search_scores
from arena.tuning.space import Vector
from arena.tuning.trial import Trial
from arena.workers.pool import Workers


def _result(goal: str, verdict: str, ledger: Ledger, vector: Vector | None = None) -> Tuning:
    vector = vector or (ledger.best.vector if ledger.best else ledger.space.start)
    vector = {name: vector[name] for name in ledger.space.ranges}
    player = str(ledger.space.player_at(vector))
    result = Tuning(goal, verdict, player, len(ledger.trials), vector, ledger.study)
    if faults := [trial.notes["fault"] for trial in ledger.trials if trial.value is None]:
        result.advice.append(f"{counted(len(faults), 'trial')} failed, the first with: {faults[0]}")
    return result


@dataclass(frozen=True)
class NeverLose:
    problem: Problem
    seed: int
    goal = "never-lose"
    direction = StudyDirection.MINIMIZE

    @property
    def default_trials(self) -> int:
        # Where the board is small, a few hundred trials see all that the weights can do.
        return 300 if max(game.size for game in self.problem.boards) <= 9 else 3000

    @staticmethod
    def is_final(trial: Trial) -> bool:
        return trial.value == SAFE

    def so_far(self, ledger: Ledger) -> Tuning:
        is_refuted = ledger.best and not self.is_final(ledger.best)
        result = _result(self.goal, "refuted" if is_refuted else "unknown", ledger)
        result.summary.append(f"Interrupted after {counted(result.trials, 'trial')}.")
        return result

    def run(self, ledger: Ledger, workers: Workers, sampler: str | BaseSampler) -> Tuning:
        if hopeless := self._check_possible(ledger, workers):
            return hopeless
        search = SafetySearch(self.problem, ledger, workers, self.seed)
        with workers.started([self.problem.space.player], FOR_PROOFS), suppress(SearchOver):
            try:
                search.run(sampler)
            finally:
                workers.stop()  # the rest of the last batch
        result = _result(self.goal, "unknown", ledger)
        if not ledger.trials:
            result.summary.append("The time limit ran out before the first trial was done.")
            return result
        with workers.overtime(use_book=False) as finishers:
            if ledger.best and not self.is_final(ledger.best):
                self._explain_failure(result, ledger, search, finishers)
            else:
                self._prove(result, ledger, finishers)
        return result

    def _check_possible(self, ledger: Ledger, workers: Workers) -> Tuning | None:
        """A result, if the search could not succeed."""
        problem = self.problem
        for game in problem.boards:
            winner = perfect_winner(game.position(), PATIENT_BUDGET)
            lost = [side for side in problem.sides if winner == SEATS[1 - side]]
            if lost:
                verdict, why = "refuted", f"{SEATS[lost[0]]} loses {game} by force"
                why += ", so no player can succeed, whatever its weights."
            elif perfect_winner(game.position().play(0)) is None:
                verdict, why = "unknown", f"{game} is too big to prove a player on."
            else:
                continue
            result = _result(self.goal, verdict, ledger)
            boards = [word for game in problem.boards for word in ("-b", game.name)]
            command = ["arena", "tune", *boards, "-p", str(problem.space.player), "--goal", "score"]
            result.summary.append(why)
            result.advice.append(f"Tune for strength instead: {shlex.join(command)}")
            return result
        return None

    def _prove(self, result: Tuning, ledger: Ledger, workers: Workers) -> None:
        """The full proof, which does not lean on the solver as a trial does."""
        problem, positions = self.problem, 0
        player = problem.space.player_at(result.weights)
        for game in problem.boards:
            memory = problem.memory * workers.jobs
            proof = prove(workers, player, game.position(), problem.sides, NEVER_LOSE, memory)
            proof.positions = positions = positions + proof.positions
            result.verdict, result.verification = proof.verdict, proof
            if proof.verdict != "proved":
                result.summary += [f"The best weights are not proved on {game}.", *proof.notes]
                if ledger.best and ledger.best.cut_short:
                    result.advice.append(
                        "The search ended because a trial ran out of memory: go on with a higher "
                        "--memory-limit, or with fewer --jobs to share it."
                    )
                elif workers.stopped and proof.verdict == "unknown":
                    result.advice.append("With more time, the same command goes on to the proof.")
                return
        where = f"as {' or '.join(proof.seats)} on {' and '.join(map(str, problem.boards))}"
        found = f"After {counted(result.trials, 'trial')}, the player"
        if result.weights == problem.space.defaults:
            found = "The default weights already hold: the player"
        result.summary += [f"{found} never loses {where} ({positions:,} positions).", *proof.notes]

    def _explain_failure(
        self, result: Tuning, ledger: Ledger, search: SafetySearch, workers: Workers
    ) -> None:
        assert ledger.best
        notes, problem = ledger.best.notes, self.problem
        start, moves = Game(notes["board"]).position(), notes["refutations"][0]
        side, player = (len(moves) - 1) % 2, problem.space.player_at(result.weights)
        # The trial stopped at the losing move, so play on from there to the loss.
        lost = replay(start, moves)[-1]
        rest = prove(workers, player, lost, [side], NEVER_LOSE, problem.memory)
        game = [*moves, *(rest.moves or ())]
        blunder = NEVER_LOSE.find_blunder(start, moves, side)
        seats = [SEATS[side] for side in problem.sides]
        result.verdict = "refuted"
        result.verification = Verification(
            result.player,
            start,
            self.goal,
            seats,
            "refuted",
            0,
            SEATS[side],
            game,
            blunder,
            rest.fault,
        )
        result.summary.append(
            f"No safe weights were found in {counted(result.trials, 'trial')}, though some may "
            f"exist. A random opponent gets the best ones into a lost position within "
            f"{counted(notes['horizon'], 'move')} once in {1 / notes['chance']:,.0f} games."
        )
        vectors = [trial.vector for trial in ledger.trials]
        for sentences in workers.map(
            conflict, [(problem, search.refutations(ledger.trials), vectors)]
        ):
            result.advice += sentences
        result.advice += other_players(problem)


@dataclass(frozen=True)
class Score:
    matches: Matches
    goal = "score"
    direction = StudyDirection.MAXIMIZE
    default_trials = 200

    @staticmethod
    def is_final(trial: Trial) -> bool:
        return False

    def so_far(self, ledger: Ledger) -> Tuning:
        result = _result(self.goal, "unknown", ledger)
        result.summary.append(f"Stopped after {counted(result.trials, 'trial')}, and not judged.")
        return result

    def run(self, ledger: Ledger, workers: Workers, sampler: str | BaseSampler) -> Tuning:
        with (
            workers.started([self.matches.space.player, *self.matches.opponents.values()]),
            suppress(SearchOver),
        ):
            search_scores(self.matches, ledger, workers, sampler)
        if not ledger.trials:
            return self.so_far(ledger)
        if not ledger.best:
            raise ArenaError(
                f"every trial failed, the first with: {ledger.trials[0].notes['fault']}"
            )
        try:
            with workers.overtime(use_book=True) as finishers:
                winner = pick_winner(self.matches, ledger, finishers)
                pool, *_, outsider = gains = judge(self.matches, winner, finishers)
        except Stopped:
            result = self.so_far(ledger)
            result.advice.append(
                f"To judge the best of them, give the same command with --trials {result.trials} "
                "and no --time-limit."
            )
            return result
        improved = pool["low"] > 0
        result = _result(self.goal, "improved" if improved else "not-improved", ledger, winner)
        result.gains = gains
        result.summary += [
            f"After {counted(result.trials, 'trial')}, the tuned weights "
            f"{'are' if improved else 'are not shown to be'} stronger than the defaults "
            "against the pool.",
            *(
                "On fresh openings against {opponent}{0}, the score goes from {default:.3f} to "
                "{tuned:.3f}: {gain:+.3f} (95%: {low:+.3f} to {high:+.3f}).".format(aside, **gain)
                for gain, aside in ((pool, ""), (outsider, ", which the tuning never met"))
            ),
        ]
        if improved and outsider["low"] <= 0:
            result.advice.append(
                f"No gain shows against {outsider['opponent']}, so the weights may fit the pool "
                "rather than the game: try more --trials, or other opponents with --against."
            )
        return result
