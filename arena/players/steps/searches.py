"""The searches that need no utility."""

from functools import partial

from arena.engine.plan import PATIENT_BUDGET, StepPlan, Trait
from arena.errors import whole_number
from arena.players.book import SEARCH_RULES
from arena.players.parameters import Setting
from arena.players.player import BY_LINES, Seat, Term
from arena.players.steps import Step

DEFAULT_SIMULATIONS, MAX_SIMULATIONS = 1000, 10**7


class Perfect(Step):
    def plan(self, term: Term, seat: Seat) -> list[StepPlan]:
        memory = seat.memory(f"{self.name} {SEARCH_RULES}")
        return [self.kernel_plan(budget=PATIENT_BUDGET, memory=memory)]


perfect = Perfect(
    "perfect",
    "Every move that wins soonest, else draws, else loses latest.",
    BY_LINES,
    "solvers.alpha_beta.perfect",
)


class Mcts(Step):
    def plan(self, term: Term, seat: Seat) -> list[StepPlan]:
        simulations = term.arguments.get("simulations", DEFAULT_SIMULATIONS)
        return [self.kernel_plan(simulations=simulations)]


mcts = Mcts(
    "mcts",
    "The move that UCT visits most.",
    Trait.CANNOT_FAULT,
    "mcts.mcts",
    {"simulations": Setting(partial(whole_number, low=1, high=MAX_SIMULATIONS))},
)
