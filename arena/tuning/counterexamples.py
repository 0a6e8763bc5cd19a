"""The positions in which weights have gone wrong, kept as quick tests of other weights."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache, partial

from arena.engine.engine import Engine
from arena.game.board import Game
from arena.game.position import Position, replay
from arena.proofs.goals import Goal
from arena.solving.oracle import Oracle
from arena.tuning.trial import Trial

Variation = tuple[str, tuple[int, ...]]  # a board, and the moves so far
Choose = Callable[[tuple[int, ...]], list[int]]  # a player's choices after those moves
MAX_COUNTEREXAMPLES = 100


@dataclass(frozen=True)
class Counterexample:
    """A game up to the position in which the player gave the goal away."""

    start: Position
    moves: tuple[int, ...]
    safe: frozenset[int]

    def is_failed_by(self, choose: Choose) -> bool:
        """Might the player make an unsafe move in this position?"""
        return not self.safe.issuperset(choose(self.moves))

    def is_reached_by(self, choose: Choose) -> bool:
        own_plies = range(len(self.moves) % 2, len(self.moves), 2)
        return all(self.moves[ply] in choose(self.moves[:ply]) for ply in own_plies)


def chooser(engine: Engine) -> Choose:
    """Games share their first moves, which take the longest to search, so it remembers them."""
    return cache(partial(engine.choose, engine.game.position()))


class Counterexamples:
    """Solves each only once."""

    def __init__(self, goal: Goal) -> None:
        self._goal, self._solved = goal, dict[Variation, Counterexample]()

    def of(self, best_first: list[Trial], time_limit: float | None) -> list[Counterexample]:
        """Those of the best trials, which are the rarest and so teach the most."""
        lines = dict.fromkeys(line for trial in best_first for line in _lines_of(trial))
        return self.at(list(lines)[:MAX_COUNTEREXAMPLES], time_limit)

    def at(
        self, lines: Sequence[Variation], time_limit: float | None = None
    ) -> list[Counterexample]:
        new = [line for line in lines if line not in self._solved]
        for board in {board for board, _ in new}:
            Oracle(Game(board)).consult(partial(self._solve, new), time_limit)
        return [self._solved[line] for line in lines]

    def _solve(self, lines: list[Variation], oracle: Oracle) -> None:
        start = oracle.game.position()
        for board, moves in lines:
            if board == oracle.game.name:
                safe = self._goal.safe_moves(oracle, replay(start, moves)[-1])
                self._solved[board, moves] = Counterexample(start, moves, frozenset(safe))


def _lines_of(trial: Trial) -> list[Variation]:
    """Its own refutations, and those that its repair met on the way."""
    notes = trial.notes
    own = [(notes["board"], tuple(moves[:-1])) for moves in notes.get("refutations", ())]
    return own + [(row["board"], tuple(row["moves"])) for row in notes.get("counterexamples", ())]
