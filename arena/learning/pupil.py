"""The player whose patterns are learned, and the quicker forms of it that do the playing."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

from arena.engine.features import SMALL_BOARD
from arena.engine.patterns import PatternWeights
from arena.engine.plan import StepPlan
from arena.engine.watch import Watch
from arena.errors import ArenaError
from arena.game.board import Game
from arena.players.evaluation.patterns import weights_of
from arena.players.files import DataFile
from arena.players.player import Player, Seat, Term
from arena.players.steps.selective import Search
from arena.specs.resolve import BuiltIn, player as resolve

FOR_SMALL_BOARDS = BuiltIn("minimax(depth=4, quiescence=True, utility=patterns)")
FOR_LARGE_BOARDS = BuiltIn("search")
PRACTICE_NODES, JUDGED_NODES = 250, 2_000  # of `search`


def default_player(game: Game) -> BuiltIn:
    return FOR_SMALL_BOARDS if game.size <= SMALL_BOARD else FOR_LARGE_BOARDS


@dataclass(frozen=True)
class Pupil:
    player: Player  # with its patterns written out
    game: Game

    @classmethod
    def of(cls, player: Player, game: Game) -> Self:
        def written_out(step: Term) -> Term:
            is_search = isinstance(step.definition, Search)
            return step.with_arguments({"utility": Search.utility_of(step)}) if is_search else step

        pupil = cls(player.mapped(written_out), game)
        used = {term for term in pupil.player.walk() if term.definition.has_patterns}
        if not used:
            raise ArenaError(
                f"{player} has no patterns to learn: try {default_player(game)}. "
                "To tune its own weights, use arena tune"
            )
        if len(used) > 1:
            raise ArenaError(f"the patterns in {player} differ: learn one table at a time")
        return pupil

    @cached_property
    def start(self) -> PatternWeights:
        term = next(term for term in self.player.walk() if term.definition.has_patterns)
        return weights_of(term, self.game)

    @property
    def is_selective(self) -> bool:
        return any(isinstance(step.definition, Search) for step in self._searches)

    @cached_property
    def practice(self) -> Player:
        """For self-play, where many quick games teach more than a few good ones."""
        if self.is_selective:
            return resolve(BuiltIn(f"search(nodes={PRACTICE_NODES}, utility=patterns)"))
        quiescence = any(step.arguments.get("quiescence") for step in self._searches)
        return resolve(BuiltIn(f"minimax(depth=1, utility=patterns, quiescence={quiescence})"))

    def practice_plan(self, weights: PatternWeights) -> StepPlan:
        [plan] = self.practice.plan_chain(Seat(self.game, 0, Watch(), None))
        assert plan.evaluation
        return replace(plan, evaluation=replace(plan.evaluation, patterns=weights))

    def with_file(self, file: DataFile) -> Player:
        def filled(term: Term) -> Term:
            if term.definition.has_patterns:
                return term.with_arguments({"file": file})
            inner = {k: filled(v) for k, v in term.arguments.items() if isinstance(v, Term)}
            return term.with_arguments(inner)

        return self.player.mapped(filled)

    @property
    def _searches(self) -> list[Term]:
        """The steps whose utility has the patterns."""
        utilities = ((step, step.arguments.get("utility")) for step in self.player.walk())
        return [
            step
            for step, utility in utilities
            if isinstance(utility, Term) and any(t.definition.has_patterns for t in utility.walk())
        ]


def as_judged(player: Player) -> Player:
    """With few enough nodes for each `search` that thousands of games can be played."""

    def hastened(step: Term) -> Term:
        if not isinstance(step.definition, Search):
            return step
        nodes = min(step.arguments.get("nodes", JUDGED_NODES), JUDGED_NODES)
        return step.with_arguments({"nodes": nodes, "seconds": None})

    return player.mapped(hastened)
