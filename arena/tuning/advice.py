"""What to try when no safe weights were found, or there can be none."""

from contextlib import suppress
from itertools import combinations

from arena.errors import Fault
from arena.game.position import replay
from arena.players.engines import Engines
from arena.players.evaluation.built_in import UTILITIES, with_defaults
from arena.players.steps.minimax import last_minimax, utility_of
from arena.support.system import join_command
from arena.tuning.counterexamples import Counterexample, chooser
from arena.tuning.space import Space, Weights
from arena.workers.worker import Killed, Worker

POSITIONS, WEIGHT_SETS = 30, 200


def conflict(worker: Worker, task: tuple[Space, list[Counterexample], list[Weights]]) -> list[str]:
    """Name a position that no weights get right, or two that none get right together."""
    space, examples, tried = task
    examples = examples[:POSITIONS]
    tried = tried[:: 1 + len(tried) // WEIGHT_SETS]
    try:
        passed = worker.call(space.only_board, [space.player], _who_passes, space, examples, tried)
    except Killed:
        return []
    among = f"of the {len(tried)} sets of weights tried"
    for example, passers in zip(examples, passed, strict=True):
        if not passers:
            return [f"None {among} plays safely in {_describe(example)}."]
    conflicts = [
        (min(len(a), len(b)), -i, -j)
        for (i, a), (j, b) in combinations(enumerate(passed), 2)
        if not a & b
    ]
    if not conflicts:
        return []
    _, i, j = max(conflicts)
    return [
        f"Two positions demand opposite weights: {among}, {len(passed[-i])} play safely in "
        f"{_describe(examples[-i])}, {len(passed[-j])} in {_describe(examples[-j])}, and "
        "none in both."
    ]


def other_players(space: Space) -> list[str]:
    advice = []
    if search := last_minimax(space.player):
        name = "parity" if all(game.gravity for game in space.boards) else "forks"
        parts = utility_of(search).walk()
        if not any(part.definition is UTILITIES[name] for part in parts):
            with_utility = search.with_arguments({"utility": with_defaults(name)})
            advice.append(f"Try a utility that sees {name}: {with_utility}.")
        if depth := search.arguments.get("depth"):
            advice.append(f"Try the next depth: {search.with_arguments({'depth': depth + 1})}.")
    return [*advice, "Or allow more --trials: the same command goes on from these."]


def other_goals(space: Space, winner: str | None) -> list[str]:
    """For a goal that cannot be met, given who wins by force if that is known."""
    boards = [word for game in space.boards for word in ("-b", game.name)]
    aims = {"Tune for strength instead": ["score"]}
    if winner == "draw":
        aims = {"Tune it to win as often as it safely can": ["most-wins"]} | aims
    elif winner:
        seat = ["--seat", "O"] if winner == "O" else []  # X is that goal's default
        aims = {
            f"Tune {winner} to win every game": ["win", *seat],
            "Tune the loser to punish every mistake": ["keep-value"],
        } | aims
    command = ["arena", "tune", *boards, "-p", str(space.player), "--goal"]
    return [f"{aim}: {join_command([*command, *goal])}" for aim, goal in aims.items()]


def _describe(example: Counterexample) -> str:
    position = replay(example.start, example.moves)[-1]
    safe = ", ".join(map(example.start.game.cell_name, sorted(example.safe)))
    return f"{position.cells} (safe: {safe})"


def _who_passes(
    engines: Engines, space: Space, examples: list[Counterexample], tried: list[Weights]
) -> list[set[int]]:
    passed: list[set[int]] = [set() for _ in examples]
    for game in space.boards:
        for number, weights in enumerate(tried):
            with suppress(Fault), engines.open(game, [space.player_at(weights)]) as engine:
                choose = chooser(engine)
                for example, passers in zip(examples, passed, strict=True):
                    if example.start.game == game and not example.is_failed_by(choose):
                        passers.add(number)
    return passed
