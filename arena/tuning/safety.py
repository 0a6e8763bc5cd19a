"""How near a player is to never losing: the objective of a never-lose trial.

The worst case is flat, for almost every vector loses somehow. So a trial walks all play until the
first ply at which the player can step into a lost position, and asks how likely a random opponent
is to get it there. If that takes h opposing moves and has probability p, the value is
log(p) - 20h: a later failure beats any earlier one, and a rarer one beats a likelier.
"""

import math
from dataclasses import dataclass, replace

from arena.engine.plan import Criterion, Moves
from arena.errors import Fault, TooHard
from arena.exact.walking import walk_for
from arena.game.board import Game
from arena.players.engines import Engines
from arena.tuning.space import Space, Vector
from arena.tuning.trial import Trial
from arena.workers.worker import Killed, Worker

SAFE = -10_000.0  # the value of a trial in which no failure was found
HORIZON_WEIGHT = 20
REFUTATIONS_KEPT = 4
STAY_SAFE = Criterion(moves=Moves.NOT_LOSING, finishes_ply=True)


@dataclass(frozen=True)
class Problem:
    space: Space
    boards: list[Game]
    sides: list[int]
    memory: int


def safety_trial(worker: Worker, problem: Problem, vector: Vector) -> Trial:
    try:
        return worker.call([problem.space.player], _walk, problem, vector)
    except Killed as killed:
        return Trial.failed(vector, killed.fault)


def _walk(engines: Engines, problem: Problem, vector: Vector) -> Trial:
    player = problem.space.player_at(vector)
    worst = Trial(vector, SAFE)
    for game, side in ((game, side) for game in problem.boards for side in problem.sides):
        with engines.open(game, [player]) as engine:
            engine.seed(1)
            walk = walk_for(engine, player, game.position(), side, STAY_SAFE)
            try:
                walk.run(problem.memory)
            except Fault as fault:
                return Trial.failed(vector, fault)
            except (MemoryError, TooHard):
                worst = replace(worst, cut_short=worst.value == SAFE)
                continue
            if failures := walk.failures(REFUTATIONS_KEPT):
                horizon, chance = len(failures[0]) // 2, walk.chance_of_failure
                value = math.log(chance) - HORIZON_WEIGHT * horizon
                if worst.value is None or value > worst.value:
                    notes = {"board": game.name, "horizon": horizon, "chance": chance}
                    worst = Trial(vector, value, notes | {"refutations": failures})
    return worst
