"""Lay players out in a workspace, as the kernel's roles, branches and steps."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from arena.engine.board_tables import board_tables
from arena.engine.evaluation import lay_out_tables
from arena.engine.functions import LEAF, PYTHON_STEP, PYTHON_UTILITY, SEARCH_WITH_BOOK, kernel
from arena.engine.memory import untouched
from arena.engine.plan import BoardScorer, Memory, Plan, PythonStep, Session, StepPlan
from arena.engine.workspace import Workspace
from arena.kernel.records.searches import Searched, Transposition, TreeNode
from arena.kernel.records.steps import Branch, Step

# The fields of a StepPlan that the kernel's Step has just as they are.
_COPIED = "until", "is_watched", "depth", "nodes", "simulations", "solver_budget"
_SWITCHES = "prune", "hurry", "quiescence"


def lay_out_roles(workspace: Workspace, plans: Sequence[Plan]) -> None:
    """The plans are by role: the first player as X and as O, and then the second."""
    chains = workspace.state["chains"]
    every_step = [step for plan in plans for step in plan.steps]
    steps = np.zeros(len(every_step), Step)
    branches = np.zeros(sum(len(plan.branches) for plan in plans), Branch)
    chains["steps"], chains["step_count"] = workspace.own(steps), len(steps)
    chains["branches"], chains["branch_count"] = workspace.own(branches), len(branches)
    next_branch = next_step = 0
    for role, plan in enumerate(plans):
        end = next_branch + len(plan.branches)
        chains["roles"][role] = plan.is_random, plan.is_mixed, next_branch, end
        for chance, chain in plan.branches:
            branches[next_branch] = chance, next_step, next_step + len(chain)
            next_branch += 1
            for step in chain:
                _lay_out_step(workspace, steps[next_step], step, side=role % 2)
                next_step += 1
    _find_room_to_search(workspace, every_step, steps)


def _find_room_to_search(workspace: Workspace, plans: Sequence[StepPlan], steps: Any) -> None:
    """The steps take turns, so they share one table and one tree."""
    minimax, tree = workspace.state["minimax"], workspace.state["tree"]
    if any(plan.depth for plan in plans):
        minimax["transposition_count"] = count = int(steps["table_size"].max())
        minimax["transpositions"] = workspace.own(untouched(count, Transposition))
    if any(plan.is_selective for plan in plans):
        count = int(steps["table_size"].max())
        workspace.state["selective"]["table"] = workspace.own(untouched(count, Searched))
    if simulations := max((plan.simulations for plan in plans), default=0):
        tree["size"] = simulations + 1
        tree["nodes"] = workspace.own(untouched(simulations + 1, TreeNode))
    if any(plan.solver_budget for plan in plans):
        workspace.prepare_solver()
    if any(plan.proves for plan in plans):
        workspace.prepare_prover()


def _lay_out_step(workspace: Workspace, step: Any, plan: StepPlan, side: int) -> None:
    for name in _COPIED + _SWITCHES:
        step[name] = getattr(plan, name)
    step["liked_cells"][list(plan.liked_cells)] = 1
    step["ticks"] = math.ceil(plan.seconds * workspace.state["clock"]["ticks_per_second"])
    step["has_table"] = plan.table
    step["table_size"] = min(plan.table_size, 8 << workspace.game.size)
    if listing := plan.listing:
        positions, moves = workspace.own(listing.positions), workspace.own(listing.moves)
        step["listing"] = positions, moves, len(listing.moves)
    if plan.evaluation:
        _lay_out_evaluation(workspace, step, plan, side)
    if plan.board_scorer:
        _lay_out_scorer(workspace, step, plan.board_scorer)
    if isinstance(plan.function, str):
        step["function"] = kernel(plan.function).address
    elif isinstance(plan.function, PythonStep):
        _lay_out_python(workspace, step, plan.function)
    else:
        _lay_out_python(workspace, step, _as_python_step(workspace, plan.function))
    if plan.memory:
        _lay_out_memory(workspace, step, plan.memory)


def _lay_out_evaluation(workspace: Workspace, step: Any, plan: StepPlan, side: int) -> None:
    assert plan.evaluation
    tables, evaluation = step["tables"], plan.evaluation
    lay_out_tables(tables, plan.ordering or evaluation, side)
    tables["only_order_moves"] = plan.ordering is not None
    # Nothing is known of a user's function.
    tables["is_symmetric"] = evaluation.is_symmetric and not plan.board_scorer
    if evaluation.patterns or plan.is_selective:
        step["patterns"] = workspace.prepare_patterns(evaluation.patterns)
        step["pattern_factor"] = evaluation.pattern_factor
    if (evaluation.patterns or plan.quiescence) and not plan.is_selective:
        step["leaf_function"] = kernel(LEAF).address


def _lay_out_scorer(workspace: Workspace, step: Any, scorer: BoardScorer) -> None:
    game, utility = workspace.game, step["board_utility"]
    signs, lines = workspace.state["minimax"]["signs"][: game.size], board_tables(game).lines
    signs.flags.writeable = False
    address = scorer.machine_code.address if scorer.machine_code else 0
    utility["in_machine_code"], utility["in_python"] = address, kernel(PYTHON_UTILITY).address
    utility["weights"], utility["lines"] = workspace.own(scorer.weights), workspace.own(lines)
    step["python"]["ask"] = workspace.callback(lambda cells: scorer.score(signs, lines))


def _lay_out_python(workspace: Workspace, step: Any, python: PythonStep) -> None:
    def normalise(answer: Any) -> list[int]:
        assert python.normalise, answer
        return python.normalise(workspace.cells, answer)

    step["function"] = kernel(PYTHON_STEP).address
    step["python"]["ask"] = workspace.callback(python.ask)
    step["python"]["normalise"] = workspace.callback(normalise)


def _as_python_step(workspace: Workspace, session: Session) -> PythonStep:
    """It tells the bot of each new game. One that goes on from another engine has the count 0."""
    game, last_told = workspace.state["game"], 0

    def ask(cells: str) -> list[int]:
        nonlocal last_told
        if game["begun"] != last_told:
            last_told = game["begun"]
            session.new_game()
        return session.play(cells, workspace.moves)

    return PythonStep(ask)


def _lay_out_memory(workspace: Workspace, step: Any, memory: Memory) -> None:
    values = workspace.state["choice"]["values"]

    def recall(cells: str) -> list[int]:
        return memory.recall(cells, workspace.options)

    def remember(cells: str) -> None:
        options = workspace.options
        best = values[options].max()
        memory.remember(cells, options, [cell for cell in options if values[cell] == best])

    step["search"], step["function"] = step["function"], kernel(SEARCH_WITH_BOOK).address
    step["python"]["recall"] = workspace.callback(recall)
    step["python"]["remember"] = workspace.callback(remember)
