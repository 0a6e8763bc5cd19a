"""What a utility is, and how those that are tables add up."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, ClassVar

from arena.engine.evaluation import MAX_SCORE, Evaluation
from arena.engine.plan import StepPlan, Trait
from arena.errors import ArenaError
from arena.game.board import Game
from arena.players.player import Definition, Seat, Spelling, Term


class Utility(Definition):
    kind, is_utility = "utility", True

    def guide(self, search: StepPlan, term: Term, seat: Seat) -> StepPlan:
        """The search with this utility to value its leaves, less the traits that this costs."""
        raise NotImplementedError

    def add(self, term: Term, other: Any) -> Term:
        return sum_of([term, other.bind((), {}) if isinstance(other, Definition) else other])


class TableUtility(Utility):
    """One whose scores are all worked out before play. The search then sees only the tables."""

    scale: ClassVar[int] = 1  # how many points in its tables make one of its own

    def evaluation(self, term: Term, game: Game) -> Evaluation:
        raise NotImplementedError

    def guide(self, search: StepPlan, term: Term, seat: Seat) -> StepPlan:
        evaluation, traits = self.evaluation(term, seat.game), search.traits
        if not evaluation.is_symmetric:
            traits &= ~Trait.SYMMETRIC
        if not evaluation.sees_only_open_lines:
            traits &= ~Trait.OPEN_LINES
        return replace(search, traits=traits, evaluation=evaluation)


@dataclass(eq=False, repr=False)
class Sum(TableUtility):
    """Its arguments are the utilities that it adds up, by their places."""

    built_in: bool = True

    def evaluation(self, term: Term, game: Game) -> Evaluation:
        parts: list[Any] = parts_of(term)
        scale, total = max(part.definition.scale for part in parts), Evaluation.of(game)
        for part in parts:
            total += part.definition.evaluation(part, game).times(scale // part.definition.scale)
        if total.largest_entry > MAX_SCORE:  # such scores could outrank a win
            raise ArenaError(
                f"the weights of {self.name} add up to over {MAX_SCORE // scale:,} for one line "
                "or cell: make them smaller"
            )
        return total

    def check(self, term: Term, games: Sequence[Game]) -> None:
        """A user's function is not run here, so a sum with one is checked when it is planned."""
        if not any(each.definition.is_users_code for each in term.walk()):
            for game in games:
                self.evaluation(term, game)

    def write(self, term: Term, spell: Spelling) -> str:
        return " + ".join(each.write(spell) for each in term.arguments.values())


def sum_of(utilities: Sequence[Any]) -> Term:
    terms = []
    for each in utilities:
        if not isinstance(each, Term) or not each.definition.is_utility:
            raise ArenaError(f"only utilities can be added to a utility, and not {each}")
        if not isinstance(each.definition, TableUtility):
            raise ArenaError(
                f"{each.label} scores the whole board, so it cannot be part of a sum: add the rest "
                "inside its function. Built-in utilities and line utilities add up"
            )
        terms += parts_of(each)
    if sum(term.definition.has_patterns for term in terms) > 1:
        raise ArenaError("a sum can have patterns only once")
    name = " + ".join(term.definition.name for term in terms)
    parts = {str(place): term for place, term in enumerate(terms, 1)}
    return Term(Sum(name, traits=Trait.REPEATABLE), parts, name)


def parts_of(utility: Term) -> list[Term]:
    return list(utility.arguments.values()) if isinstance(utility.definition, Sum) else [utility]
