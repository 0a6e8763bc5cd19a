"""The steps that hold other players. Those bring their own traits."""

from dataclasses import replace
from functools import partial

from arena.engine.plan import StepPlan
from arena.errors import whole_number
from arena.players.parameters import Setting
from arena.players.player import ORDINARY, Player, Seat, Term
from arena.players.steps import Step, takes_player


class Early(Step):
    def plan(self, term: Term, seat: Seat) -> list[StepPlan]:
        plans, plies = term.arguments["step"].plan(seat), term.arguments["plies"]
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
        player: Player = term.arguments["xo"[seat.side]]
        return player.plan(seat)


seats = Seats(
    "seats",
    "One player as X, and another as O.",
    ORDINARY,
    parameters={name: Setting(takes_player, True, side=side) for side, name in enumerate("xo")},
)
