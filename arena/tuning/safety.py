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
from arena.exact.walking import walk_for
from arena.players.engines import Engines
from arena.tuning.space import Space, Weights
from arena.tuning.trial import Trial
from arena.workers.worker import Killed, Worker

SAFE = -10_000.0  # the value of a trial in which no failure was found
HORIZON_WEIGHT = 20
REFUTATIONS_KEPT = 4
STAY_SAFE = Criterion(moves=Moves.NOT_LOSING, finishes_ply=True)


def safety_trial(worker: Worker, space: Space, weights: Weights, memory: int) -> Trial:
    try:
        return worker.call([space.player], _walk, space, weights, memory)
    except Killed as killed:
        return Trial.failed(weights, killed.fault)


def _walk(engines: Engines, space: Space, weights: Weights, memory: int) -> Trial:
    player = space.player_at(weights)
    worst = Trial(weights, SAFE)
    for game, side in ((game, side) for game in space.boards for side in space.sides):
        with engines.open(game, [player]) as engine:
            engine.seed(1)
            walk = walk_for(engine, player, game.position(), side, STAY_SAFE)
            try:
                walk.run(memory)
            except Fault as fault:
                return Trial.failed(weights, fault)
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
