"""Make small changes to good weights, until none of the known counterexamples beats them.

Checking weights against counterexamples takes a few searches, where a trial takes thousands or
millions. So a worker tries many changes for each trial that it reports.
"""

import random
from collections.abc import Iterator
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from functools import partial

from arena.engine.engine import Engine
from arena.errors import Fault
from arena.exact.determinism.outcomes import open_for_walk
from arena.exact.oracle import Oracle
from arena.game.board import Game
from arena.game.position import Position, replay
from arena.players.engines import Engines
from arena.tuning.safety import safety_trial
from arena.tuning.space import Space, Weights
from arena.tuning.trial import Trial
from arena.workers.worker import Killed, Worker

_Line = tuple[str, tuple[int, ...]]  # a board, and the moves so far
MAX_COUNTEREXAMPLES = 400
CHANGES_PER_CELL = 6  # tried for each trial at most: the larger the board, the more a trial costs


@dataclass(frozen=True)
class Counterexample:
    """A game up to the position in which the player chose a losing move."""

    start: Position
    moves: tuple[int, ...]
    safe: frozenset[int]

    def is_failed_by(self, engine: Engine) -> bool:
        """Might the player make a losing move in this position?"""
        return not self.safe.issuperset(engine.choose(self.start, self.moves))

    def is_reached_by(self, engine: Engine) -> bool:
        start, moves = self.start, self.moves
        own_plies = range(len(moves) - 2, -1, -2)
        return all(moves[ply] in engine.choose(start, moves[:ply]) for ply in own_plies)


Known = list[Counterexample]


class Counterexamples:
    """Finds them in trials, and solves each only once."""

    def __init__(self) -> None:
        self._solved: dict[_Line, Counterexample] = {}

    def of(self, best_first: list[Trial]) -> list[Counterexample]:
        """Those of the best trials, which are the rarest and so teach the most."""
        lines = dict.fromkeys(
            (trial.notes["board"], tuple(moves[:-1]))
            for trial in best_first
            for moves in trial.notes.get("refutations", ())
        )
        kept = list(lines)[:MAX_COUNTEREXAMPLES]
        for board in {board for board, _ in kept}:
            new = [line for line in kept if line[0] == board and line not in self._solved]
            Oracle(Game(board)).consult(partial(self._solve, new))
        return [self._solved[line] for line in kept]

    def _solve(self, lines: list[_Line], oracle: Oracle) -> None:
        start = oracle.game.position()
        for board, moves in lines:
            safe = oracle.moves_reaching(replay(start, moves)[-1], 0)
            self._solved[board, moves] = Counterexample(start, moves, frozenset(safe))


def repair_trial(
    worker: Worker, space: Space, weights: Weights, known: Known, seed: str, memory: int | None
) -> Trial:
    with suppress(Killed):
        weights = worker.call(
            space.only_board, [space.player], _repair, space, weights, known, seed
        )
    return safety_trial(worker, space, weights, memory)


def _repair(engines: Engines, space: Space, weights: Weights, known: Known, seed: str) -> Weights:
    """Climb towards fewer failed counterexamples, and accept any change that fails no more."""
    rng, known = random.Random(seed), list(known)
    fewest = len(known) + 1
    for _ in range(CHANGES_PER_CELL * max(game.size for game in space.boards)):
        changed = space.mutated(weights, rng)
        beaten_by = []
        with suppress(Fault):
            for example in _beating(engines.without_book(), space, changed, known):
                beaten_by.append(example)
                if len(beaten_by) > fewest:
                    break
            else:
                weights, fewest = changed, len(beaten_by)
        if fewest == 0:
            break
        # What beat these weights is likely to beat the next, so ask it first.
        known = list(dict.fromkeys(beaten_by + known))
    return weights


def _beating(
    engines: Engines, space: Space, weights: Weights, known: Known
) -> Iterator[Counterexample]:
    player = space.player_at(weights)
    with ExitStack() as stack:
        by_board = {
            g: stack.enter_context(open_for_walk(engines, g, player, 0)) for g in space.boards
        }
        for example in known:
            engines.watch.raise_if_stopped()
            engine = by_board[example.start.game]
            if example.is_failed_by(engine) and example.is_reached_by(engine):
                yield example
