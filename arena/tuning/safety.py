"""How near a player is to meeting a goal of `verify`: the objective of a trial.

Almost all weights fail somehow, so that alone cannot rank them. A trial walks all play until the
first ply at which the player can give the goal away, and asks how likely a random opponent is to
get it there. If that takes h opposing moves and has probability p, the value is log(p) - 20h: a
later failure beats any earlier one, and a rarer one beats a likelier.

The solver only shows a failure early. It spares the walk nothing, so a walk that ends is a proof.
"""

import math
from dataclasses import dataclass, replace

from arena.errors import Fault, TooHard
from arena.game.board import Game
from arena.outside.chance.outcomes import open_for_walk
from arena.players.engines import Engines
from arena.proofs.goals import Goal
from arena.tuning.space import Space, Weights
from arena.tuning.trial import Trial
from arena.workers.worker import Killed, Worker

SAFE = -10_000.0  # the value of a trial in which no failure was found
HORIZON_WEIGHT = 20
REFUTATIONS_KEPT = 4


@dataclass(frozen=True)
class Safety:
    space: Space
    goal: Goal
    memory: int | None  # None for the worker's own share, which may be of another machine

    def trial(self, worker: Worker, weights: Weights) -> Trial:
        worst, memory = Trial(weights, SAFE), self.memory_of(worker)
        try:
            for game in self.space.boards:
                worst = worker.call(game, [self.space.player], self._walk, game, worst, memory)
        except Fault as fault:
            return Trial.failed(weights, fault)
        except Killed as killed:
            return Trial.failed(weights, killed.fault)
        return worst

    def memory_of(self, worker: Worker) -> int:
        return worker.memory if self.memory is None else self.memory

    def _walk(self, engines: Engines, game: Game, worst: Trial, memory: int) -> Trial:
        """The trial so far, or its worse result on this board."""
        weights, player = worst.weights, self.space.player_at(worst.weights)
        for side in self.space.sides:
            with open_for_walk(engines, game, player, 1) as engine:
                walk = engine.walk(game.position(), side, self.goal.move_by_move)
                try:
                    walk.run(memory)
                except (MemoryError, TooHard):
                    worst = replace(worst, cut_short=worst.value == SAFE)
                    continue
            if failures := walk.failures(REFUTATIONS_KEPT):
                horizon, chance = len(failures[0]) // 2, walk.chance_of_failure
                value = math.log(chance) - HORIZON_WEIGHT * horizon
                if worst.value is None or value > worst.value:
                    notes = {"board": game.name, "horizon": horizon, "chance": chance}
                    worst = Trial(weights, value, notes | {"refutations": failures})
            elif worst.value == SAFE:
                worst = replace(worst, positions=worst.positions + walk.positions)
        return worst
