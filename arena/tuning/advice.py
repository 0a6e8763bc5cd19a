"""What to try when no safe weights were found."""

from contextlib import suppress
from itertools import combinations

from arena.errors import Fault
from arena.game.position import replay
from arena.players.engines import Engines
from arena.players.steps.minimax import built_in_utility, last_minimax, utility_of
from arena.tuning.repair import Refutation
from arena.tuning.safety import Problem
from arena.tuning.space import Vector
from arena.workers.worker import Killed, Worker

POSITIONS, VECTORS = 30, 200


def conflict(worker: Worker, task: tuple[Problem, list[Refutation], list[Vector]]) -> list[str]:
    """Name a position that no vector gets right, or two that none gets right together."""
    problem, refutations, vectors = task
    refutations = refutations[:POSITIONS]
    vectors = vectors[:: 1 + len(vectors) // VECTORS]
    try:
        passed = worker.call([problem.space.player], _who_passes, problem, refutations, vectors)
    except Killed:
        return []
    tried = f"of {len(vectors)} tried vectors"
    for refutation, passers in zip(refutations, passed, strict=True):
        if not passers:
            return [f"None {tried} plays safely in {_describe(refutation)}."]
    conflicts = [
        (min(len(a), len(b)), -i, -j)
        for (i, a), (j, b) in combinations(enumerate(passed), 2)
        if not a & b
    ]
    if not conflicts:
        return []
    _, i, j = max(conflicts)
    return [
        f"Two positions demand opposite weights: {tried}, {len(passed[-i])} play safely in "
        f"{_describe(refutations[-i])}, {len(passed[-j])} in {_describe(refutations[-j])}, and "
        "none in both."
    ]


def other_players(problem: Problem) -> list[str]:
    advice = []
    if search := last_minimax(problem.space.player):
        forks = built_in_utility("forks")
        if utility_of(search).definition is not forks.definition:
            with_forks = search.with_arguments({"utility": forks})
            advice.append(f"Try a utility that sees forks: {with_forks}.")
        if depth := search.arguments.get("depth"):
            advice.append(f"Try the next depth: {search.with_arguments({'depth': depth + 1})}.")
    return [*advice, "Or allow more --trials: the same command goes on from these."]


def _describe(refutation: Refutation) -> str:
    position = replay(refutation.start, refutation.moves)[-1]
    safe = ", ".join(map(refutation.game.cell_name, sorted(refutation.safe)))
    return f"{position.cells} (safe: {safe})"


def _who_passes(
    engines: Engines, problem: Problem, refutations: list[Refutation], vectors: list[Vector]
) -> list[set[int]]:
    passed: list[set[int]] = [set() for _ in refutations]
    for game in problem.boards:
        for number, vector in enumerate(vectors):
            with (
                suppress(Fault),
                engines.open(game, [problem.space.player_at(vector)]) as engine,
            ):
                for refutation, passers in zip(refutations, passed, strict=True):
                    if refutation.game == game and not refutation.is_failed_by(engine):
                        passers.add(number)
    return passed
