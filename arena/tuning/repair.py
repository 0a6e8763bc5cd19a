"""Mend a good vector with small changes, until no refutation that is known so far beats it.

Checking a vector against known refutations takes a few searches, where a trial takes thousands
or millions. So a worker tries many changes for each trial that it reports.
"""

import random
from collections.abc import Iterator
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from functools import cached_property

from arena.engine.engine import Engine
from arena.errors import Fault
from arena.game.board import Game
from arena.game.position import Position
from arena.players.engines import Engines
from arena.tuning.safety import Problem, safety_trial
from arena.tuning.space import Vector
from arena.tuning.trial import Trial
from arena.workers.worker import Killed, Worker

CHANGES_PER_CELL = 6  # tried for each trial at most: the larger the board, the dearer a trial is


@dataclass(frozen=True)
class Refutation:
    """A game up to the position in which the player threw it away."""

    game: Game
    moves: tuple[int, ...]
    safe: frozenset[int]

    @cached_property
    def start(self) -> Position:
        return self.game.position()

    def is_failed_by(self, engine: Engine) -> bool:
        """Might the player make a losing move in this position?"""
        return not self.safe.issuperset(engine.choose(self.start, self.moves))

    def is_reached_by(self, engine: Engine) -> bool:
        start, moves = self.start, self.moves
        own_plies = range(len(moves) - 2, -1, -2)
        return all(moves[ply] in engine.choose(start, moves[:ply]) for ply in own_plies)


def repair_trial(
    worker: Worker, problem: Problem, vector: Vector, known: list[Refutation], seed: str
) -> Trial:
    with suppress(Killed):
        vector = worker.call([problem.space.player], _repair, problem, vector, known, seed)
    return safety_trial(worker, problem, vector)


def _repair(
    engines: Engines, problem: Problem, vector: Vector, known: list[Refutation], seed: str
) -> Vector:
    """Climb towards fewer refutations, and drift freely among vectors with as many."""
    space, dice, known = problem.space, random.Random(seed), list(known)
    fewest = len(known) + 1
    for _ in range(CHANGES_PER_CELL * max(game.size for game in problem.boards)):
        changed = space.mutated(vector, dice)
        beaten_by = []
        with suppress(Fault):
            for refutation in _beating(engines.without_book(), problem, changed, known):
                beaten_by.append(refutation)
                if len(beaten_by) > fewest:
                    break
            else:
                vector, fewest = changed, len(beaten_by)
        if fewest == 0:
            break
        # What beat this vector is likely to beat the next, so ask it first.
        known = list(dict.fromkeys(beaten_by + known))
    return vector


def _beating(
    engines: Engines, problem: Problem, vector: Vector, known: list[Refutation]
) -> Iterator[Refutation]:
    player = problem.space.player_at(vector)
    with ExitStack() as stack:
        by_board = {g: stack.enter_context(engines.open(g, [player])) for g in problem.boards}
        for refutation in known:
            engines.watch.raise_if_stopped()
            engine = by_board[refutation.game]
            if refutation.is_failed_by(engine) and refutation.is_reached_by(engine):
                yield refutation
