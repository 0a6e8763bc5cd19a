"""Make small changes to good weights, until they pass every cheap test.

The cheapest test is a known counterexample, which takes a few searches. Next come walks in which
the opponent tries only its best few moves. A trial's whole walk takes thousands or millions of
searches, so a worker tries many changes for each trial that it reports.
"""

import random
from collections.abc import Iterator
from contextlib import ExitStack, suppress
from dataclasses import dataclass, replace
from itertools import product

from arena.errors import Fault, TooHard
from arena.outside.chance.outcomes import open_for_walk
from arena.players.engines import Engines
from arena.tuning.counterexamples import Counterexample, Counterexamples, Variation, chooser
from arena.tuning.safety import Safety
from arena.tuning.space import Weights
from arena.tuning.trial import Judge, Trial
from arena.workers.worker import Killed, Worker

CHANGES_PER_CELL = 6  # tried for each trial at most: the larger the board, the more a trial costs
BEAMS = 2, 4, 8
QUICK_WALK_CELLS = 16  # up to here, a whole walk is as quick as those


@dataclass(frozen=True)
class Repair:
    safety: Safety
    known: list[Counterexample]
    judge: Judge

    def trial(self, worker: Worker, weights: Weights, seed: str) -> Trial:
        space, met, memory = self.safety.space, list[Variation](), self.safety.memory_of(worker)
        with suppress(Killed):
            task = self._climb, weights, seed, memory
            weights, met = worker.call(space.only_board, [space.player], *task)
        trial = self.judge(worker, weights)
        rows = [{"board": board, "moves": moves} for board, moves in met]
        return replace(trial, notes=trial.notes | {"counterexamples": rows}) if met else trial

    def _climb(
        self, engines: Engines, weights: Weights, seed: str, memory: int
    ) -> tuple[Weights, list[Variation]]:
        """Accept any change that fails no more counterexamples. Also give the new ones."""
        space, engines, rng = self.safety.space, engines.without_book(), random.Random(seed)
        known, met, fewest = list(self.known), list[Variation](), len(self.known) + 1
        for _ in range(CHANGES_PER_CELL * max(game.size for game in space.boards)):
            changed = space.mutated(weights, rng)
            beaten_by = []
            with suppress(Fault):
                for example in self._beating(engines, changed, known):
                    beaten_by.append(example)
                    if len(beaten_by) > fewest:
                        break
                else:
                    if not beaten_by:
                        met += (lines := self._narrow_walks(engines, changed, memory))
                        beaten_by = Counterexamples(self.safety.goal).at(lines)
                    weights, fewest = changed, len(beaten_by)
            if fewest == 0:
                break
            # What beat these weights is likely to beat the next, so ask it first.
            known = list(dict.fromkeys(beaten_by + known))
        return weights, met

    def _beating(
        self, engines: Engines, weights: Weights, known: list[Counterexample]
    ) -> Iterator[Counterexample]:
        space = self.safety.space
        player = space.player_at(weights)
        with ExitStack() as stack:
            opened = (open_for_walk(engines, game, player, 0) for game in space.boards)
            by_board = {e.game: chooser(e) for e in map(stack.enter_context, opened)}
            for example in known:
                engines.watch.raise_if_stopped()
                choose = by_board[example.start.game]
                if example.is_reached_by(choose) and example.is_failed_by(choose):
                    yield example

    def _narrow_walks(self, engines: Engines, weights: Weights, memory: int) -> list[Variation]:
        """The way to the first failure that one of them finds, if any."""
        space = self.safety.space
        criterion = replace(self.safety.goal.move_by_move, finishes_ply=False)
        large = [game for game in space.boards if game.size > QUICK_WALK_CELLS]
        for beam, game, side in product(BEAMS, large, space.sides):
            with open_for_walk(engines, game, space.player_at(weights), 0) as engine:
                walk = engine.walk(game.position(), side, criterion, beam=beam)
                with suppress(MemoryError, TooHard):  # the trial will say so
                    walk.run(memory)
            for moves in walk.failures(1):
                return [(game.name, tuple(moves[:-1]))]
        return []
