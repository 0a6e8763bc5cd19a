"""The step `search`, which gives up minimax's promises for depth."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from arena.engine.plan import StepPlan, Trait
from arena.game.board import Game
from arena.players.evaluation.patterns import patterns
from arena.players.parameters import Setting
from arena.players.player import Seat, Term
from arena.players.steps import Step, takes_nodes, takes_seconds, takes_utility
from arena.players.steps.minimax import BY_THE_CLOCK, book_key
from arena.support.notices import notice

DEFAULT_NODES = 20_000


class Search(Step):
    def plan(self, term: Term, seat: Seat) -> list[StepPlan]:
        seconds, utility = term.arguments.get("seconds") or 0, self.utility_of(term)
        nodes = term.arguments.get("nodes", 0 if seconds else DEFAULT_NODES)
        plan = StepPlan(self.function, self.traits_of(term), nodes=nodes, seconds=seconds)
        plan = utility.definition.guide(replace(plan, is_selective=True), utility, seat)
        if not seat.book or Trait.REPEATABLE not in plan.traits:
            return [plan]
        key = book_key(plan, {"nodes": nodes}, utility)
        return [replace(plan, memory=seat.memory(f"{self.name} {key}", plan.traits))]

    def traits_of(self, term: Term) -> Trait:
        return Trait.CANNOT_FAULT if self.goes_by_the_clock(term) else self.traits

    def check(self, term: Term, games: Sequence[Game]) -> None:
        if self.goes_by_the_clock(term):
            notice(f"{term} {BY_THE_CLOCK}")

    @staticmethod
    def utility_of(term: Term) -> Any:
        return term.arguments.get("utility") or patterns()


search = Search(
    "search",
    "The best move of a selective search, which looks deep along the likeliest moves.",
    Trait.REPEATABLE | Trait.CANNOT_FAULT,
    "selective.search.search",
    {
        "nodes": Setting(takes_nodes),
        "utility": Setting(takes_utility),
        "seconds": Setting(takes_seconds),
    },
)
