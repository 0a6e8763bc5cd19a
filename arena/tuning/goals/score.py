"""Search for weights that score more, then judge them on games that the search never saw."""

import random
from contextlib import AbstractContextManager, suppress
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from arena.analysis.elo import Z_95
from arena.engine.functions import PLAY
from arena.errors import ArenaError, Fault, Stopped, whole_number
from arena.players.engines import functions_for
from arena.players.player import Player
from arena.reports.tuning import Objective
from arena.specs.resolve import BuiltIn, player
from arena.support.progress import Progress
from arena.tournament.entries import enter, playing
from arena.tournament.schedule import MAX_GAMES, read_openings
from arena.tuning.goals.base import Tuning, TuningGoal
from arena.tuning.history import History, TrialTask
from arena.tuning.matches import Matches, score_trial, standard_error
from arena.tuning.sampling import BATCH, Sampling, is_plain
from arena.tuning.space import Weights
from arena.workers.loading import isolated_resolver
from arena.workers.pool import Workers
from arena.workers.worker import Worker

POOL = (
    "medium",
    "rules",
    "win + block + focus",
    "minimax(depth=1)",
    "minimax(depth=2)",
    "minimax(depth=2, utility=open_lines)",
    "win + block + mcts(simulations=50)",
)
# The first of these that is not in the pool is held out of the tuning.
OUTSIDERS = (
    "minimax(depth=3)",
    "minimax(depth=3, utility=open_lines)",
    "win + block + fork + mcts(simulations=123)",
)
DEFAULT_GAMES, DEFAULT_OPENINGS = 1400, 2
FINALISTS = 5
STAGES = 3  # the trials, the final and the judging, each with openings of its own
FINAL_FACTOR = 3  # times the games of a trial
MIN_JUDGING_PAIRS = 200
OVERTIME_SHARE = 0.25  # of the time limit, for the final and the judging


class Score(TuningGoal):
    name, success, default_seat = "score", "improved", "both"
    settings = "against", "games", "openings"
    objective = Objective("score", maximise=True)

    def configure(self, memory_limit: float | None, **settings: Any) -> dict[str, Any]:
        with isolated_resolver(self.workers.move_timeout, self.space.boards) as resolver:
            self.opponents = enter(settings.get("against", map(BuiltIn, POOL)), resolver)
        space, pool = self.space, playing(self.opponents)
        if not pool:
            raise ArenaError("against names no opponent that can play")
        for opponent in pool.values():
            opponent.check(space.boards)
        games = whole_number("games", settings.get("games", DEFAULT_GAMES), 1, MAX_GAMES)
        openings = read_openings(settings.get("openings", DEFAULT_OPENINGS), space.boards)
        pairs = -(-games // (len(space.sides) * len(pool) * len(space.boards)))
        self._matches = Matches(space, pool, pairs, openings, STAGES * self.seed)
        return {"games": games, "openings": openings}

    def kernel_functions(self) -> list[str]:
        return [PLAY, *functions_for([player(BuiltIn(OUTSIDERS[0]))])]

    def check_command(self, best: str, board: str, seat: str) -> list[str]:
        return ["compare", best, str(self.space.player), "-b", board]

    def search(self) -> None:
        history, seed = self.history, self._matches.seed
        self.run_batch([self._task(self.space.start)])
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
        try:
            with self._overtime() as workers:
                winner = _pick_winner(self._matches, self.history, workers)
                pool, *_, outsider = gains = _judge(self._matches, winner, workers)
        except Stopped:
            result = self.so_far()
            result.advice.append(
                f"To judge the best of them, give the same command with --trials {result.trials} "
                "and no --time-limit."
            )
            return result
        improved = pool["low"] > 0
        result = self.result("improved" if improved else "not-improved", weights=winner)
        result.gains = gains
        result.summary += [
            f"After {self.trials_so_far}, the tuned weights "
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

    def holds_for(self, saved: Player, weights: Weights) -> bool:
        tuned = self._matches.at_stage(2, MIN_JUDGING_PAIRS)
        loaded = replace(tuned, space=replace(self.space, player=saved))
        with self._overtime() as workers, suppress(Stopped):
            one, other = (_play_all(workers, m, [weights], "Checking") for m in (tuned, loaded))
            return np.array_equal(one, other)
        return False

    def _overtime(self) -> AbstractContextManager[Workers]:
        return self.workers.overtime(use_book=True, share=OVERTIME_SHARE)

    def _task(self, weights: Weights) -> TrialTask:
        best = self.history.best.value if self.history.best else None
        return partial(score_trial, matches=self._matches, weights=weights, best=best)


def _pick_winner(matches: Matches, history: History, workers: Workers) -> Weights:
    """The best trial was lucky as well as good, so the best few play again on new openings."""
    whole = [trial for trial in history.trials if trial.is_whole]
    distinct = {str(t.weights): t.weights for t in sorted(whole, key=history.loss)}
    finalists = list(distinct.values())[:FINALISTS]
    final = matches.at_stage(1, FINAL_FACTOR * matches.pairs)
    scores = _play_all(workers, final, finalists, "Final")
    return finalists[int(np.argmax([-1 if s is None else s.mean() for s in scores]))]


def _judge(matches: Matches, winner: Weights, workers: Workers) -> list[dict[str, Any]]:
    """The winner's gain over the defaults: against the pool, each opponent, and an outsider."""
    pool = matches.opponents
    outsiders = {spec: player(BuiltIn(spec)) for spec in OUTSIDERS}
    unmet = (spec for spec in OUTSIDERS if outsiders[spec] not in pool.values())
    outsider = next(unmet, OUTSIDERS[-1])
    fresh = matches.at_stage(2, max(MIN_JUDGING_PAIRS, FINAL_FACTOR * matches.pairs))
    fresh = replace(
        fresh, opponents={**pool, f"{outsider} ": outsiders[outsider]}, faults_lose=True
    )
    default, tuned = _play_all(workers, fresh, [matches.space.defaults, winner], "Judging")

    def gain(name: str, rows: slice, held_out: bool = False) -> dict[str, Any]:
        gains = tuned[rows] - default[rows]
        mean, margin = float(gains.mean()), Z_95 * standard_error(gains)
        scores = {"default": float(default[rows].mean()), "tuned": float(tuned[rows].mean())}
        interval = {"gain": mean, "low": mean - margin, "high": mean + margin}
        return {"opponent": name, "held_out": held_out, **scores, **interval}

    return [
        gain("the pool", slice(len(pool))),
        *(gain(name, slice(row, row + 1)) for row, name in enumerate(pool)),
        gain(outsider, slice(len(pool), None), held_out=True),
    ]


def _play_all(
    workers: Workers, matches: Matches, all_weights: list[Weights], label: str
) -> list[Any]:
    """The scores of each set of weights, or None for one that fails."""
    pool = matches.opponents
    tasks = [
        ((index, name), replace(matches, opponents={name: pool[name]}), weights)
        for index, weights in enumerate(all_weights)
        for name in pool
    ]
    played: dict[tuple[int, str], Any] = {}
    with Progress(label, "matches", len(tasks)) as progress:
        played.update(workers.map(_play, tasks, lambda: progress.show(len(played))))
    if len(played) < len(tasks):
        raise Stopped
    tables = ([played[index, name] for name in pool] for index in range(len(all_weights)))
    return [None if any(s is None for s in rows) else np.concatenate(rows) for rows in tables]


def _play(worker: Worker, task: tuple[Any, Matches, Weights]) -> tuple[Any, Any]:
    key, matches, weights = task
    with suppress(Fault):
        return key, matches.scores(worker, weights)
    return key, None
