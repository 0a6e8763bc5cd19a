"""What `verify` can ask of a player. A goal owns its criterion, its wording and its blunder."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from arena.engine.plan import PATIENT_BUDGET, Criterion, Ending, Moves
from arena.game.position import SEATS, Position, replay
from arena.solving.losses import Blunder, Explanation
from arena.solving.oracle import Cause, Loss, Oracle


@dataclass(frozen=True)
class Goal:
    name: str
    holds: str  # said of a player that is proved
    fails: str  # and of one that is refuted
    criterion: Criterion
    default_seat: str = "both"

    @property
    def move_by_move(self) -> Criterion:
        """The same demand, made of each move, so that a walk stops where the goal is given away.

        It is for a start from which the goal can be met.
        """
        asked = self.criterion
        moves = Moves.NOT_LOSING if asked.fails_only_by_losing else Moves.KEEPING_VALUE
        moves = asked.moves if asked.needs_solver else moves
        return Criterion(asked.worst_ending, moves, finishes_ply=True)

    def is_failed_by(self, winner: str | None, side: int) -> bool:
        """Does a game with this result refute the player of `side`?"""
        ending = {SEATS[side]: Ending.WIN, SEATS[1 - side]: Ending.LOSS, "draw": Ending.DRAW}
        return winner is not None and ending[winner] < self.criterion.worst_ending

    def safe_moves(self, oracle: Oracle, position: Position) -> list[int]:
        """The moves after which the goal can still be met."""
        return [cell for cell, is_safe in self._judge_moves(oracle, position).items() if is_safe]

    def _judge_moves(self, oracle: Oracle, position: Position) -> Mapping[int, bool | None]:
        exact, target = self.criterion.moves == Moves.PERFECT, int(self.criterion.worst_ending)
        if self.criterion.needs_solver:
            target = oracle.value(position, exact=exact) or 0
        if exact or target >= 0:
            return oracle.judge_moves(position, target)
        return dict.fromkeys(position.moves, True)

    def explain(
        self, start: Position, moves: Sequence[int], side: int, fault: bool = False
    ) -> Explanation:
        """Where a game that fails the goal, or ends in a `fault`, gave it away."""
        oracle = Oracle(start.game, PATIENT_BUDGET)
        return oracle.consult(lambda oracle: self.explain_by(oracle, start, moves, side, fault))

    def explain_by(
        self,
        oracle: Oracle,
        start: Position,
        moves: Sequence[int],
        side: int,
        fault: bool = False,
        opening: int = 0,
    ) -> Explanation:
        worst, judges_moves = self.criterion.worst_ending, self.criterion.needs_solver
        loss = Loss(Cause.BLUNDER, len(moves) + fault)
        if not judges_moves and (not fault or oracle.reaches(start, moves, worst) is False):
            earlier = oracle.why_lost(start, moves, side, worst, opening)
            loss = earlier if earlier.is_exact or not fault else loss
        if not loss.is_exact:
            return loss, None
        is_safe = self._judge_moves(oracle, replay(start, moves[: loss.ply - 1])[-1])
        played = moves[loss.ply - 1] if loss.ply <= len(moves) else None
        return loss, Blunder.among(loss.ply, played, is_safe)


NEVER_LOSE = Goal("never-lose", "never loses", "can be beaten", Criterion(Ending.DRAW))
WIN = Goal("win", "always wins", "can fail to win", Criterion(Ending.WIN), default_seat="X")
KEEP_VALUE = Goal(
    "keep-value",
    "never worsens a position's value",
    "can worsen a position's value",
    Criterion(moves=Moves.KEEPING_VALUE),
)
FASTEST = Goal(
    "fastest",
    "makes only perfect moves",
    "can make a move that is not perfect",
    Criterion(moves=Moves.PERFECT),
)
GOALS = {goal.name: goal for goal in (NEVER_LOSE, WIN, KEEP_VALUE, FASTEST)}
