"""Search for weights that score more, then judge them on games that the search never saw."""

import random
from contextlib import AbstractContextManager, suppress
from dataclasses import replace
from functools import cached_property, partial
from typing import Any

import numpy as np

from arena.engine.functions import PLAY
from arena.errors import ArenaError, Stopped, whole_number
from arena.game.board import Game
from arena.game.openings import Openings
from arena.players.engines import functions_for
from arena.players.player import Player
from arena.reports.tuning import Objective
from arena.specs.resolve import BuiltIn, player
from arena.tournament.entries import enter, playing
from arena.tournament.schedule import MAX_GAMES, read_openings
from arena.tuning.goals.base import Tuning, TuningGoal
from arena.tuning.history import History, TrialTask
from arena.tuning.judging import OUTSIDERS, Gain, Judge, Judgement
from arena.tuning.matches import Matches, play_all, score_trial
from arena.tuning.openings import distinct, in_turn
from arena.tuning.sampling import BATCH, Sampling, is_plain
from arena.tuning.space import Weights
from arena.workers.loading import isolated_resolver
from arena.workers.pool import Workers

POOL = (
    "medium",
    "rules",
    "win + block + focus",
    "minimax(depth=1)",
    "minimax(depth=2)",
    "minimax(depth=2, utility=open_lines)",
    "win + block + mcts(simulations=50)",
)
DEFAULT_GAMES = 1400
FINALISTS = 5
STAGES = 3  # the trials, the final and the judging, each with openings of its own
FINAL_FACTOR = 3  # times the games of a trial
OVERTIME_SHARE = 0.25  # of the time limit, for the final and the judging


class Score(TuningGoal):
    name, success, default_seat = "score", "improved", "both"
    settings = "against", "games", "openings"
    objective = Objective("score", maximise=True)

    def configure(self, memory_limit: float | None, **settings: Any) -> dict[str, Any]:
        with isolated_resolver(self.workers.limits, self.space.boards) as resolver:
            self.opponents = enter(settings.get("against", map(BuiltIn, POOL)), resolver)
        space, pool = self.space, playing(self.opponents)
        if not pool:
            raise ArenaError("against names no opponent that can play")
        for opponent in pool.values():
            opponent.check(space.boards)
        games = whole_number("games", settings.get("games", DEFAULT_GAMES), 1, MAX_GAMES)
        self._pairs = -(-games // (len(space.sides) * len(pool) * len(space.boards)))
        self._given = (
            read_openings(settings["openings"], space.boards) if "openings" in settings else None
        )
        return {"games": games, "openings": self._given.plies if self._given else "by board"}

    def _openings_on(self, game: Game) -> Openings:
        return self._given or Openings.plenty_for(game)

    @cached_property
    def _matches(self) -> Matches:
        """Those of each trial."""
        return self._stage(0, self._pairs)

    @cached_property
    def _final(self) -> Matches:
        return self._stage(1, FINAL_FACTOR * self._pairs)

    @cached_property
    def _judge(self) -> Judge:
        like = {game: self._openings_on(game) for game in self.space.boards}
        return Judge.after([self._matches, self._final], like, STAGES * self.seed + 2)

    def _stage(self, stage: int, pairs: int) -> Matches:
        """Unless the user has set their length, each stage has its own share of the openings."""
        pool, openings = playing(self.opponents), {}
        for game in self.space.boards:
            random = self._openings_on(game)
            count = STAGES * FINAL_FACTOR * self._pairs * len(pool)
            share = [] if self._given else distinct(game, random, count, self.seed)[stage::STAGES]
            for number, name in enumerate(pool):
                start = number * pairs % max(len(share), 1)
                own = (share[start:] + share[:start])[:pairs]
                openings[name, game] = in_turn(own) if own else random
        return Matches(self.space, pool, pairs, openings, STAGES * self.seed + stage)

    def kernel_functions(self) -> list[str]:
        return [PLAY, *functions_for([player(BuiltIn(OUTSIDERS[0]))])]

    def check_command(self, best: str, board: str, seat: str) -> list[str]:
        return ["compare", best, str(self.space.player), "-b", board]

    def first_task(self) -> TrialTask:
        return partial(score_trial, matches=self._matches, weights=self.space.start, best=None)

    def search(self) -> None:
        history, seed = self.history, self._matches.seed
        self.run_batch([self.first_task()])
        sampling = Sampling(history, self.sampler, str(seed))
        while True:
            best = history.best
            sampling.run(self._task, self.run_batch)
            # A sampler can settle on a poor plateau, so when it brings nothing, look near the best.
            if best and best is history.best and not is_plain(self.sampler):
                rng = random.Random(f"{seed} {len(history.trials)}")
                nearby = (self.space.mutated(best.weights, rng) for _ in range(BATCH))
                self.run_batch(list(map(self._task, nearby)))

    def remark(self) -> str:
        return f"best score {self.history.best.value:.3f}" if self.history.best else ""

    def so_far(self) -> Tuning:
        return self.result("unknown", f"Stopped after {self.trials_so_far}, and not judged.")

    def conclude(self) -> Tuning:
        if not self.history.trials:
            return self.so_far()
        if not self.history.best:
            fault = self.history.trials[0].notes["fault"]
            raise ArenaError(f"every trial failed, the first with: {fault}")
        if self._judge.different < 2:
            why = "no opening is left that the search has not seen"
            return self.result(
                "not-improved", f"It cannot be judged, as {why}.", weights=self.space.start
            )
        try:
            with self._overtime() as workers:
                winner = _pick_winner(self._final, self.history, workers)
                return self._verdict(winner, self._judge.judge(workers, winner))
        except Stopped:
            result = self.so_far()
            result.advice.append(
                f"To judge the best of them, give the same command with --trials {result.trials} "
                "and no --time-limit."
            )
            return result

    def _verdict(self, winner: Weights, judged: Judgement) -> Tuning:
        pool, opponents, outsider, head_to_head = judged
        after = f"After {self.trials_so_far}, the tuned weights are"
        if judged.is_improved:
            result = self.result(
                "improved", f"{after} stronger than the starting ones.", weights=winner
            )
        else:
            headline = f"{after} not shown to be stronger, so the starting ones are kept."
            result = self.result("not-improved", headline, weights=self.space.start)
            if winner != self.space.start:
                result.advice.append(f"The weights that fell short: {self.space.player_at(winner)}")
        result.gains, result.head_to_head = [pool, *opponents, outsider], head_to_head
        result.summary += [
            "They were judged on openings that the search never saw.",
            _describe(pool, "Against the pool"),
            _describe(head_to_head, "Head to head with the starting weights"),
            _describe(outsider, f"Against {outsider['opponent']}, which the tuning never met"),
        ]
        if judged.is_improved and outsider["low"] <= 0:
            result.advice.append(
                f"No gain shows against {outsider['opponent']}, so the weights may fit the pool "
                "rather than the game: try more --trials, or other opponents with --against."
            )
        return result

    def holds_for(self, saved: Player, weights: Weights) -> bool:
        tuned = self._judge.against_the_pool()
        loaded = replace(tuned, space=replace(self.space, player=saved))
        with self._overtime() as workers, suppress(Stopped):
            one, other = (play_all(workers, m, [weights], "Checking") for m in (tuned, loaded))
            return np.array_equal(one, other)
        return False

    def _overtime(self) -> AbstractContextManager[Workers]:
        return self.workers.overtime(use_book=True, share=OVERTIME_SHARE)

    def _task(self, weights: Weights) -> TrialTask:
        best = self.history.best.value if self.history.best else None
        return partial(score_trial, matches=self._matches, weights=weights, best=best)


def _pick_winner(final: Matches, history: History, workers: Workers) -> Weights:
    """The best trial was lucky as well as good, so the best few play again on new openings."""
    whole = [trial for trial in history.trials if trial.is_whole]
    different = {str(t.weights): t.weights for t in sorted(whole, key=history.loss)}
    finalists = list(different.values())[:FINALISTS]
    scores = play_all(workers, final, finalists, "Final")
    return finalists[int(np.argmax([-1 if s is None else s.mean() for s in scores]))]


def _describe(gain: Gain, against: str) -> str:
    change = "from {default:.3f} to {tuned:.3f}: {gain:+.3f} (95%: {low:+.3f} to {high:+.3f})"
    return f"{against}, the score goes {change.format(**gain)}."
