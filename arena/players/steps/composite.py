"""The steps that hold other players. Those bring their own traits."""

from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from numbers import Real
from typing import Any

from arena.engine.plan import StepPlan
from arena.errors import ArenaError, shorten, whole_number
from arena.game.board import Game
from arena.players.parameters import Setting, Tunable
from arena.players.player import BY_LINES, MIX_IS_WHOLE, ORDINARY, Player, Seat, Term
from arena.players.steps import Step, takes_player

DEFAULT_CHANCE = 0.8


def _takes_chance(name: str, value: Any) -> Any:
    ends = (value.low, value.high) if isinstance(value, Tunable) else (value,)
    if not all(
        isinstance(p, Real) and not isinstance(p, bool) and 0 <= float(p) <= 1 for p in ends
    ):
        raise ArenaError(f"{name} is a probability from 0 to 1, such as 0.8, not {shorten(value)}")
    return value if isinstance(value, Tunable) else float(value)


class Early(Step):
    def bind(self, values: tuple[Any, ...], arguments: Mapping[str, Any]) -> Term:
        term = super().bind(values, arguments)
        if (step := term.arguments["step"]).is_mixed:
            raise ArenaError(f"early's step cannot be {step}: {MIX_IS_WHOLE}")
        return term

    def plan(self, term: Term, seat: Seat) -> list[StepPlan]:
        plans, plies = term.arguments["step"].plan_chain(seat), term.arguments["plies"]
        return [replace(plan, until=min(plan.until, plies)) for plan in plans]


early = Early(
    "early",
    "A step during the first plies, then every move.",
    ORDINARY,
    parameters={
        "step": Setting(takes_player, required=True, positional=True),
        "plies": Setting(partial(whole_number, low=0), required=True),
    },
)


class Seats(Step):
    def plan(self, term: Term, seat: Seat) -> list[StepPlan]:
        return self.player_of(term, seat.side).plan_chain(seat)

    def branches(self, term: Term, game: Game, side: int) -> list[tuple[float, Player]]:
        return self.player_of(term, side).branches(game, side)

    @staticmethod
    def player_of(term: Term, side: int) -> Player:
        player: Player = term.arguments["xo"[side]]
        return player


seats = Seats(
    "seats",
    "One player as X, and another as O.",
    ORDINARY,
    parameters={name: Setting(takes_player, True, side=side) for side, name in enumerate("xo")},
)


class Mix(Step):
    has_branches = True

    def branches(self, term: Term, game: Game, side: int) -> list[tuple[float, Player]]:
        """A mix inside it gives its own branches. One with no chance is left out."""
        values = term.values(game)
        p = values.get("p", DEFAULT_CHANCE)
        return [
            (share * chance, branch)
            for chance, player in ((p, values["a"]), (1 - p, values["b"]))
            if chance
            for share, branch in player.branches(game, side) or [(1.0, player)]
        ]


mix = Mix(
    "mix",
    "The first player's moves with probability p, or else the second's.",
    BY_LINES,
    parameters=dict.fromkeys("ab", Setting(takes_player, required=True, positional=True))
    | {"p": Setting(_takes_chance, default=DEFAULT_CHANCE)},
)
