"""How near a player is to never losing: the objective of a never-lose trial.

Almost all weights lose somehow, so that alone cannot rank them. A trial walks all play until the
first ply at which the player can step into a lost position, and asks how likely a random opponent
is to get it there. If that takes h opposing moves and has probability p, the value is
log(p) - 20h: a later failure beats any earlier one, and a rarer one beats a likelier.
"""

import math
from dataclasses import replace

from arena.engine.plan import Criterion, Moves
from arena.errors import Fault, TooHard
from arena.exact.determinism.outcomes import open_for_walk
from arena.exact.walking import walk_for
from arena.game.board import Game
from arena.players.engines import Engines
from arena.tuning.space import Space, Weights
from arena.tuning.trial import Trial
from arena.workers.worker import Killed, Worker

SAFE = -10_000.0  # the value of a trial in which no failure was found
HORIZON_WEIGHT = 20
REFUTATIONS_KEPT = 4
STAY_SAFE = Criterion(moves=Moves.NOT_LOSING, finishes_ply=True)


def safety_trial(worker: Worker, space: Space, weights: Weights, memory: int | None) -> Trial:
    worst, memory = Trial(weights, SAFE), worker.memory if memory is None else memory
    try:
        for game in space.boards:
            worst = worker.call(game, [space.player], _walk, space, game, worst, memory)
    except Fault as fault:
        return Trial.failed(weights, fault)
    except Killed as killed:
        return Trial.failed(weights, killed.fault)
    return worst


def _walk(engines: Engines, space: Space, game: Game, worst: Trial, memory: int) -> Trial:
    """The trial so far, or its worse result on this board."""
    weights, player = worst.weights, space.player_at(worst.weights)
    for side in space.sides:
        with open_for_walk(engines, game, player, 1) as engine:
            walk = walk_for(engine, player, game.position(), side, STAY_SAFE)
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
    return worst
