"""The searches that need no utility."""

from functools import partial

from arena.engine.plan import StepPlan, Trait
from arena.engine.solver import budget_for_perfect
from arena.errors import whole_number
from arena.players.book import SEARCH_RULES
from arena.players.parameters import Setting
from arena.players.player import BY_LINES, ORDINARY, Seat, Term
from arena.players.steps import Step, takes_nodes

DEFAULT_SIMULATIONS, MAX_SIMULATIONS = 1000, 10**7
DEFAULT_PROVER_NODES = 50_000_000  # enough for X to win on 4x4x4


class Perfect(Step):
    def plan(self, term: Term, seat: Seat) -> list[StepPlan]:
        memory = seat.memory(f"{self.name} {SEARCH_RULES}", self.traits)
        return [self.kernel_plan(solver_budget=budget_for_perfect(seat.game), memory=memory)]


perfect = Perfect(
    "perfect",
    "Every move that wins soonest, else draws, else loses latest.",
    BY_LINES,
    "solvers.alpha_beta.perfect",
)


threats = Step(
    "threats",
    "Moves that win now, or start a win in which every move threatens.",
    BY_LINES,
    "solvers.threats.threats",
)
block_threats = Step(
    "block_threats",
    "Moves that leave the opponent no such win.",
    BY_LINES,
    "solvers.threats.block_threats",
)


class Prover(Step):
    def plan(self, term: Term, seat: Seat) -> list[StepPlan]:
        nodes = term.setting("nodes")
        memory = seat.memory(f"{self.name} {SEARCH_RULES} {nodes}", self.traits)
        return [self.kernel_plan(depth=1, nodes=nodes, proves=True, memory=memory)]


prover = Prover(
    "prover",
    "A move that it proves to win, or else those that it cannot prove to lose.",
    ORDINARY | Trait.LOOKS_AHEAD,
    "solvers.prover.prover",
    {"nodes": Setting(takes_nodes, default=DEFAULT_PROVER_NODES)},
)


class Mcts(Step):
    def plan(self, term: Term, seat: Seat) -> list[StepPlan]:
        return [self.kernel_plan(simulations=term.setting("simulations"))]


_takes_simulations = partial(whole_number, low=1, high=MAX_SIMULATIONS)
mcts = Mcts(
    "mcts",
    "The move that UCT visits most.",
    Trait.CANNOT_FAULT,
    "mcts.mcts",
    {"simulations": Setting(_takes_simulations, default=DEFAULT_SIMULATIONS)},
)
