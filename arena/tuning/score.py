"""Search for weights that score more, then judge them on games that the search never saw."""

import random
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
from optuna.samplers import BaseSampler

from arena.analysis.elo import Z_95
from arena.errors import Fault, Stopped
from arena.notices import Progress
from arena.players.player import Player
from arena.specs.resolve import player
from arena.tuning.ledger import Ledger, Task
from arena.tuning.matches import Matches, score_trial, standard_error
from arena.tuning.sampling import BATCH, Sampling, goes_alone
from arena.tuning.space import Vector
from arena.tuning.trial import Trial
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
FINALISTS = 5
STAGES = 3  # the trials, the final and the judging, each with openings of its own
FINAL_FACTOR = 3  # times the games of a trial
MIN_JUDGING_PAIRS = 200


def search_scores(
    matches: Matches, ledger: Ledger, workers: Workers, sampler: str | BaseSampler
) -> None:
    """Raises SearchOver, when the trials or the time have run out."""

    def task(vector: Vector) -> Task:
        best = ledger.best.value if ledger.best else None
        return partial(score_trial, matches=matches, vector=vector, best=best)

    def show() -> None:
        remark = f"best score {ledger.best.value:.3f}" if ledger.best else ""
        progress.show(len(ledger.trials), remark)

    def run_batch(tasks: list[Task]) -> list[Trial]:
        return ledger.run(workers, tasks, show)

    with Progress("Tuning", "trials", ledger.limit) as progress:
        run_batch([task(matches.space.start)])
        sampling = Sampling(ledger, sampler, str(matches.seed))
        while True:
            best = ledger.best
            sampling.run(task, run_batch)
            # A sampler can settle on a poor plateau, so when it brings nothing, look near the best.
            if best and best is ledger.best and not goes_alone(sampler):
                dice = random.Random(f"{matches.seed} {len(ledger.trials)}")
                run_batch([task(matches.space.mutated(best.vector, dice)) for _ in range(BATCH)])


def pick_winner(matches: Matches, ledger: Ledger, workers: Workers) -> Vector:
    """The best trial was lucky as well as good, so the best few play again on new openings."""
    whole = [trial for trial in ledger.trials if trial.is_whole]
    distinct = {str(t.vector): t.vector for t in sorted(whole, key=ledger.loss)}
    finalists = list(distinct.values())[:FINALISTS]
    final = matches.afresh(1, FINAL_FACTOR * matches.pairs)
    scores = _play_all(workers, final, finalists, "Final")
    return finalists[int(np.argmax([-1 if s is None else s.mean() for s in scores]))]


def judge(matches: Matches, winner: Vector, workers: Workers) -> list[dict[str, Any]]:
    """The winner's gain over the defaults: against the pool, each opponent, and an outsider."""
    pool = matches.opponents
    outsider = next(s for s in OUTSIDERS if player(s) not in pool.values() or s == OUTSIDERS[-1])
    fresh = matches.afresh(2, max(MIN_JUDGING_PAIRS, FINAL_FACTOR * matches.pairs))
    fresh = replace(fresh, opponents={**pool, f"{outsider} ": player(outsider)}, faults_lose=True)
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


def _play_all(workers: Workers, matches: Matches, vectors: list[Vector], label: str) -> list[Any]:
    """Each vector's scores, or None for one that fails."""
    opponents: Iterable[tuple[str, Player]] = matches.opponents.items()
    tasks = [
        ((index, name), replace(matches, opponents={name: opponent}), vector)
        for index, vector in enumerate(vectors)
        for name, opponent in opponents
    ]
    played: dict[tuple[int, str], Any] = {}
    with Progress(label, "matches", len(tasks)) as progress:
        for key, scores in workers.map(_play, tasks, lambda: progress.show(len(played))):
            played[key] = scores
    if len(played) < len(tasks):
        raise Stopped
    by_vector = [
        [played[index, name] for name in matches.opponents] for index in range(len(vectors))
    ]
    return [None if any(s is None for s in rows) else np.concatenate(rows) for rows in by_vector]


def _play(worker: Worker, task: tuple[Any, Matches, Vector]) -> tuple[Any, Any]:
    key, matches, vector = task
    with suppress(Fault):
        return key, matches.scores(worker, vector)
    return key, None
