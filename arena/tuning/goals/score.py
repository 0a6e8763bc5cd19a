"""Search for weights that score more, then judge them on games that the search never saw."""

from contextlib import AbstractContextManager, suppress
from functools import cached_property
from typing import Any

import numpy as np

from arena.engine.functions import PLAY
from arena.errors import ArenaError, Stopped, whole_number
from arena.game.chosen_openings import read_openings
from arena.game.openings import Openings
from arena.players.engines import functions_for
from arena.players.player import Player
from arena.reports.progress import Objective
from arena.specs.resolve import BuiltIn, player
from arena.support.system import join_command
from arena.tournament.entries import enter, playing
from arena.tournament.openings import unseen
from arena.tournament.schedule import MAX_GAMES, openings_identity
from arena.tuning.ablation import ablation_of
from arena.tuning.advice import after_a_score
from arena.tuning.best_trial import BestTrial
from arena.tuning.contest import FINAL_FACTOR, JUDGING, Contest, Search
from arena.tuning.goals.base import Tuning, TuningGoal
from arena.tuning.history import TrialTask
from arena.tuning.judging import FEWEST_PAIRS, OUTSIDERS, Judge, Judgement, describe_gain
from arena.tuning.matches import play_all
from arena.tuning.space import Weights
from arena.tuning.spsa import Spsa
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
_OF_OPENINGS = "openings", "moves", "opening_file"
DEFAULT_GAMES = 1400
MANY_WEIGHTS = 12  # from which SPSA is the better search: see docs/performance.md
PARTS = 100  # of its range, to which a weight is rounded. No match could tell finer ones apart.
OVERTIME_SHARE = 0.25  # of the time limit, for each of the judging and the ablation


class Score(TuningGoal):
    name, success, default_seat = "score", "improved", "both"
    settings = "against", "games", *_OF_OPENINGS
    objective = Objective("score", maximise=True)

    def configure(self, memory_limit: float | None, **settings: Any) -> dict[str, Any]:
        with isolated_resolver(self.workers.limits, self.space.boards) as resolver:
            self.opponents = enter(settings.get("against", map(BuiltIn, POOL)), resolver)
        boards, pool = self.space.boards, playing(self.opponents)
        if not pool:
            raise ArenaError("against names no opponent that can play")
        for opponent in pool.values():
            opponent.check(boards)
        games = whole_number("games", settings.get("games", DEFAULT_GAMES), 1, MAX_GAMES)
        given = {}
        if settings.keys() & set(_OF_OPENINGS):
            chosen = settings.get("moves"), settings.get("opening_file")
            given = read_openings(boards, settings.get("openings", 0), *chosen)
        openings = given or {game: Openings.plenty_for(game) for game in boards}
        self._contest = contest = Contest(
            self.space, pool, games, openings, self.seed, "against" in settings, bool(given)
        )
        self._search: Search = BestTrial(contest, self.sampler)
        own = {"games": games} | (openings_identity(given) if given else {"openings": "by board"})
        if self.chosen_sampler is None and len(self.space.ranges) >= MANY_WEIGHTS:
            self._search, own["sampler"] = Spsa(contest), "spsa"
        return own

    @cached_property
    def _judge(self) -> Judge:
        """With none of the openings that the search has seen."""
        contest, seen = self._contest, self._search.openings_on
        pairs, seed = FINAL_FACTOR * contest.pairs, contest.seed_of(JUDGING)
        count = max(FEWEST_PAIRS, pairs * len(contest.pool))
        found = {g: unseen(g, like, count, seed, seen(g)) for g, like in contest.openings.items()}
        fewest = min(map(len, found.values()))
        openings = {game: moves[:fewest] for game, moves in found.items()}
        return Judge(self.space.boards, self.space.sides, contest.pool, pairs, openings, seed)

    def kernel_functions(self) -> list[str]:
        return [PLAY, *functions_for([player(BuiltIn(OUTSIDERS[0]))])]

    def check_command(self, best: str, board: str, seat: str) -> list[str]:
        return ["compare", best, str(self.space.player), "-b", board]

    def first_task(self) -> TrialTask:
        return self._search.first_task()

    def search(self) -> None:
        self.run_batch([self.first_task()])
        self._search.run(self.history, self.run_batch)

    def remark(self) -> str:
        return self._search.remark(self.history)

    def so_far(self) -> Tuning:
        weights = self.space.rounded(self._search.best_so_far(self.history), PARTS)
        stopped = f"Stopped after {self.trials_so_far}, and not judged."
        result = self.result("unknown", stopped, weights=weights)
        judge = f", or to judge these, add --trials {result.trials}" if result.trials else ""
        result.advice.append(f"To go on, give the same command with no --time-limit{judge}.")
        return result

    def conclude(self) -> Tuning:
        if not self.history.trials:
            return self.so_far()
        if not self.history.best:
            start, board = self.space.player_at(self.space.start), self.space.boards[0].name
            run = join_command(
                ["arena", "run", "-b", board, "-p", str(start), "-p", "arena.medium"]
            )
            fault = self.history.trials[0].notes["fault"]
            raise ArenaError(
                f"every trial failed, the first with: {fault}. To see such games: {run}"
            )
        if self._judge.different < 2:
            why = "It cannot be judged, as no opening is left that the search has not seen."
            return self.result("not-improved", why, "Try a larger board.", weights=self.space.start)
        try:
            with self._overtime() as workers:
                winner = self.space.rounded(self._search.winner(self.history, workers), PARTS)
                both = map(self.space.player_at, (self.space.start, winner))
                result = self._verdict(winner, self._judge.judge(workers, *both))
        except Stopped:
            return self.so_far()
        self._ablate(result)
        return result

    def _verdict(self, winner: Weights, judged: Judgement) -> Tuning:
        pool, opponents, outsider, head_to_head = judged
        after = f"After {self.trials_so_far}, the tuned weights are"
        if judged.is_improved:
            tests = {"against the pool": pool, "head to head": head_to_head}
            where = " and ".join(name for name, test in tests.items() if test["low"] > 0)
            headline = f"{after} stronger than the starting ones, {where}."
            result = self.result("improved", headline, weights=winner)
        else:
            headline = f"{after} not shown to be stronger, so the starting ones are kept."
            result = self.result("not-improved", headline, weights=self.space.start)
        result.gains, result.head_to_head = [pool, *opponents, outsider], head_to_head
        result.summary += [
            f"They were judged on openings that the search never saw{self._how_made()}.",
            describe_gain(pool, "Against the pool"),
            describe_gain(head_to_head, "Head to head with the starting weights"),
            describe_gain(outsider, f"Against {outsider['opponent']}, which the tuning never met"),
        ]
        result.advice += after_a_score(
            self._contest, judged, winner, result.trials, self.workers.limits
        )
        return result

    def _how_made(self) -> str:
        """The openings of the judging, if the user chose some."""
        game = self.space.boards[0]
        if not (chosen := set(self._contest.openings[game].listed)):
            return ""
        if chosen.issuperset(self._judge.openings[game]):
            return f": {self._judge.different:,} of yours"
        return ": yours, with random moves added"

    def _ablate(self, result: Tuning) -> None:
        contest, tuned = self._contest, self.space.player_at(result.weights)
        try:
            with self._overtime() as workers:
                settings = contest.openings, contest.games, contest.seed_of(JUDGING)
                result.ablation = ablation_of(workers, tuned, *settings)
        except Stopped:
            ablate = ["arena", "ablate", result.player, "-b", self.space.boards[0].name]
            result.advice.append(
                f"No time was left to see what each weight is worth: {join_command(ablate)}"
            )

    def holds_for(self, saved: Player, weights: Weights) -> bool:
        both = [self.space.player_at(weights), saved]
        with self._overtime() as workers, suppress(Stopped):
            return np.array_equal(
                *play_all(workers, self._judge.against_the_pool(), both, "Checking")
            )
        return False

    def _overtime(self) -> AbstractContextManager[Workers]:
        return self.workers.overtime(use_book=True, share=OVERTIME_SHARE)
