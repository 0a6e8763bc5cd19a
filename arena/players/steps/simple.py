"""The steps that look no further than the next move."""

from functools import lru_cache
from itertools import product

from arena.engine.plan import StepPlan, Trait
from arena.game.board import Game
from arena.players.player import BY_LINES, ORDINARY, Seat, Term
from arena.players.steps import Step


class AtCentre(Step):
    def plan(self, term: Term, seat: Seat) -> list[StepPlan]:
        return [self.kernel_plan(liked_cells=centre_cells(seat.game))]


class AtCorners(Step):
    def plan(self, term: Term, seat: Seat) -> list[StepPlan]:
        return [self.kernel_plan(liked_cells=corner_cells(seat.game))]


random = Step("random", "Every move.", BY_LINES)
win = Step("win", "Moves that complete my line.", BY_LINES, "steps.win")
block = Step("block", "Cells where the opponent would complete a line.", BY_LINES, "steps.block")
fork = Step("fork", "Moves that leave me two or more winning cells.", BY_LINES, "steps.fork")
block_fork = Step(
    "block_fork", "Moves that leave the opponent no live fork.", BY_LINES, "steps.block_fork"
)
centre = AtCentre("centre", "The middle cells, or with gravity columns.", ORDINARY, "steps.prefer")
corner = AtCorners("corner", "The corners.", ORDINARY, "steps.prefer")
opposite_corner = AtCorners(
    "opposite_corner", "Corners opposite one of the opponent's.", ORDINARY, "steps.prefer_opposite"
)
first = Step(
    "first",
    "The lowest cell, which makes a player deterministic.",
    Trait.REPEATABLE | Trait.CANNOT_FAULT,
    "steps.first",
)
focus = Step(
    "focus",
    "Cells on started open lines, best of all on both sides' lines.",
    BY_LINES,
    "steps.focus",
)


@lru_cache(maxsize=64)
def centre_cells(game: Game) -> list[int]:
    """Those in the middle of every axis, with the rest of their stacks."""
    middles = product(*({(n - 1) // 2, n // 2} for n in game.shape))
    stacks = (game.rules.stack_of[game.cell(*coordinates)] for coordinates in middles)
    return sorted({cell for stack in stacks for cell in stack})


@lru_cache(maxsize=64)
def corner_cells(game: Game) -> list[int]:
    return sorted(game.cell(*ends) for ends in product(*({0, n - 1} for n in game.shape)))
