"""The steps that search with a utility: minimax, and the textbook's alpha-beta."""

import math
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from arena.engine.functions import LEAF
from arena.engine.plan import StepPlan, Trait
from arena.errors import whole_number
from arena.game.board import Game
from arena.players.book import SEARCH_RULES
from arena.players.evaluation.built_in import with_defaults
from arena.players.evaluation.stored import stored
from arena.players.parameters import Setting, switch
from arena.players.player import BY_LINES, Player, Seat, Term
from arena.players.steps import Step, takes_nodes, takes_seconds, takes_utility
from arena.support.formats import short_hash
from arena.support.notices import notice

SWITCHES = "prune", "table", "hurry"
BUDGETS = "nodes", "seconds"
BY_THE_CLOCK = (
    "goes by the clock, so its games cannot be repeated, and it is never proved or kept in a book. "
    "nodes=N has none of those limits."
)
# Alpha-beta looks at about this power of the positions that a full search would.
PRUNING_POWER = 0.6
HOPELESS_NODES = 1e10


class Minimax(Step):
    def plan(self, term: Term, seat: Seat) -> list[StepPlan]:
        depth, utility = _depth_on(seat.game, term), utility_of(term)
        switches = {name: term.setting(name) for name in SWITCHES if name in self.parameters}
        budget = {name: value for name in BUDGETS if (value := term.arguments.get(name))}
        if term.arguments.get("quiescence"):  # only then, as it goes into the key of a book
            switches["quiescence"] = True
        search = StepPlan(self.functions_of(term)[0], self.traits_of(term), depth=depth)
        search = replace(search, **switches, **budget)
        search = utility.definition.guide(search, utility, seat)
        if not seat.book or Trait.REPEATABLE not in search.traits:
            return [search]
        key = book_key(search, switches | budget, utility)
        return [replace(search, memory=seat.memory(f"{self.name} {key}", search.traits))]

    def traits_of(self, term: Term) -> Trait:
        """On a budget its depth varies, and may differ between a position and its mirror image."""
        if term.arguments.get("seconds"):
            return Trait.CANNOT_FAULT
        if has_budget(term):
            return Trait.CANNOT_FAULT | Trait.REPEATABLE
        if term.arguments.get("quiescence") and not term.setting("hurry"):
            # To it, an end past its depth is as near as any.
            return self.traits & ~Trait.LOOKS_AHEAD
        return self.traits

    def functions_of(self, term: Term) -> list[str]:
        has_patterns = any(each.definition.has_patterns for each in term.walk())
        leaves = [LEAF] if has_patterns or term.arguments.get("quiescence") else []
        return ["deepening.minimax" if has_budget(term) else self.function, *leaves]

    def check(self, term: Term, games: Sequence[Game]) -> None:
        if term.arguments.get("seconds"):
            notice(f"{term} {BY_THE_CLOCK}")
        if has_budget(term):
            return
        prune, table = (term.arguments.get(name, True) for name in ("prune", "table"))
        for game in games:
            depth = _depth_on(game, term)
            nodes = min(math.perm(game.size, depth), len(game.rules.stacks) ** depth, 10**100)
            nodes = min(nodes, 3**game.size) if prune or table else nodes
            if nodes ** (PRUNING_POWER if prune else 1) > HOPELESS_NODES:
                notice(f"Warning: {term} may never finish a move on {game}. Set a lower depth.")

    def written_out(self, term: Term) -> Term:
        return term.with_arguments({"utility": utility_of(term)})


def book_key(search: StepPlan, settings: dict[str, Any], utility: Term) -> str:
    """It holds the scores, so that no changed utility finds the old choices."""
    assert search.evaluation
    weights, lines, tables = stored(utility, search.evaluation)
    key = repr((SEARCH_RULES, search.depth, settings, weights["danger"], lines))
    if search.evaluation.game.gravity:
        key += " {my_threats} {their_threats}".format(**weights)
    if patterns := search.evaluation.patterns:
        key += f" {patterns.fingerprint} {search.evaluation.pattern_factor}"
    return short_hash(f"{key} {tables}" if tables else key)


def _depth(name: str, value: Any) -> int | None:
    return None if value is None else whole_number(name, value, 1)


def _nodes(name: str, value: Any) -> int | None:
    return None if value is None else takes_nodes(name, value)


minimax = Minimax(
    "minimax",
    "Every move tied for the best value.",
    BY_LINES | Trait.LOOKS_AHEAD,
    "search.minimax",
    {"depth": Setting(_depth), "utility": Setting(takes_utility)}
    | dict.fromkeys(SWITCHES, Setting(switch, default=True))
    | {"nodes": Setting(_nodes), "seconds": Setting(takes_seconds)}
    | {"quiescence": Setting(switch)},
)


class AlphaBeta(Minimax):
    """It makes the move of `minimax + first`."""


alphabeta = AlphaBeta(
    "alphabeta",
    "The first best move of the textbook algorithm, with the textbook's count of nodes.",
    Trait.REPEATABLE | Trait.CANNOT_FAULT,
    "textbook.alphabeta",
    {
        "depth": Setting(_depth),
        "utility": Setting(takes_utility),
        "hurry": Setting(switch, default=False),
    },
)


def utility_of(search: Term) -> Any:
    return search.arguments.get("utility") or with_defaults("lines")


def last_minimax(player: Player) -> Term | None:
    return next((t for t in reversed([*player.walk()]) if isinstance(t.definition, Minimax)), None)


def has_budget(search: Term) -> bool:
    return any(map(search.arguments.get, BUDGETS))


def _depth_on(game: Game, search: Term) -> int:
    return min(search.arguments.get("depth") or game.size, game.size)
