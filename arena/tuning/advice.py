"""What to try when a tuning falls short, or cannot succeed."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import combinations
from typing import Any

from arena.engine.solver import SOLVABLE_CELLS
from arena.errors import ArenaError, Fault
from arena.game.board import Game
from arena.game.naming import common_name
from arena.game.position import SEATS, replay
from arena.players.engines import Engines
from arena.players.evaluation.built_in import UTILITIES, with_defaults
from arena.players.player import Player, Term
from arena.players.steps.minimax import last_minimax, utility_of
from arena.proofs.goals import NEVER_LOSE, Goal
from arena.proofs.repeatability import is_random
from arena.proofs.verify import patch_command
from arena.solving.oracle import perfect_winner
from arena.support.system import join_command
from arena.tournament.entries import Entry, playing
from arena.tuning.contest import Contest
from arena.tuning.counterexamples import Counterexample, chooser
from arena.tuning.judging import Judgement
from arena.tuning.space import Space, Weights
from arena.workers.limits import DEFAULT_MOVE_TIMEOUT, Limits
from arena.workers.worker import Killed, Worker

POSITIONS, WEIGHT_SETS = 30, 200


def conflict(worker: Worker, task: tuple[Space, list[Counterexample], list[Weights]]) -> list[str]:
    """Name a position that none of these weights get right, or two that none get both of."""
    space, examples, tried = task
    examples = examples[:POSITIONS]
    tried = tried[:: 1 + len(tried) // WEIGHT_SETS]
    try:
        passed = worker.call(space.only_board, [space.player], _who_passes, space, examples, tried)
    except Killed:
        return []
    among = f"Of {len(tried)} sets of weights that were tried"
    for example, passers in zip(examples, passed, strict=True):
        if not passers:
            return [f"{among}, none plays safely in {_describe(example)}."]
    conflicts = [
        (min(len(a), len(b)), -i, -j)
        for (i, a), (j, b) in combinations(enumerate(passed), 2)
        if not a & b
    ]
    if not conflicts:
        return []
    _, i, j = max(conflicts)
    return [
        f"{among}, {len(passed[-i])} play safely in {_describe(examples[-i])}, {len(passed[-j])} "
        f"in {_describe(examples[-j])}, and none in both. Others might."
    ]


def ways_to_patch(space: Space, goal: Goal, best: Player, game: Game, limits: Limits) -> list[str]:
    """For a goal that can be met, though the best weights fail on this board."""
    if is_random(best):
        return []
    command = patch_command(str(best), game, _seat(space), goal, limits.move_timeout)
    advice = [f"To find every hole of these weights, and patch them all: {command}"]
    if goal is NEVER_LOSE:
        command = _command(replace(space, boards=[game]), "fewest-holes", limits)
        advice.append(f"To tune for the fewest holes first: {command}")
    return advice


def other_players(space: Space, goal: str, opponents: list[Entry], limits: Limits) -> list[str]:
    """The same tuning, with one change to the player's last search."""
    changes: dict[str, dict[str, Any]] = {}
    if search := last_minimax(space.player):
        name = "parity" if all(game.gravity for game in space.boards) else "forks"
        utility = utility_of(search)
        is_lacking = not any(part.definition is UTILITIES[name] for part in utility.walk())
        if is_lacking and not any(part.definition.is_users_code for part in utility.walk()):
            changes[f"Try a utility that sees {name}"] = {"utility": with_defaults(name)}
        if depth := search.arguments.get("depth"):
            changes["Try the next depth"] = {"depth": depth + 1}
    against = [
        word for player in playing(opponents).values() for word in ("--against", str(player))
    ]
    advice = []
    for aim, change in changes.items():
        changed = replace(space, player=_with_change(space.player, search, change))
        advice.append(f"{aim}: {_command(changed, goal, limits, *against)}")
    return [*advice, "Or allow more --trials: the same command goes on from these."]


def _with_change(player: Player, search: Term | None, change: dict[str, Any]) -> Player:
    return player.mapped(lambda term: term.with_arguments(change) if term == search else term)


def other_goals(space: Space, winner: str | None, limits: Limits) -> list[str]:
    """For a goal that cannot be met, given who wins one board by force if that is known."""
    aims: dict[str, tuple[Space, str]] = {}
    can_be_proved = all(game.size <= SOLVABLE_CELLS for game in space.boards)
    if winner and can_be_proved and not is_random(space.player):
        winners = {perfect_winner(game.position()) for game in space.boards}
        if winners == {"draw"}:
            aims["Tune it to win as often as it safely can"] = space, "most-wins"
        elif winners == {winner}:
            with suppress(ArenaError):  # it has nothing to tune in that seat
                as_winner = Space.of(space.player, space.boards, [SEATS.index(winner)], {})
                aims[f"Tune {winner} to win every game"] = as_winner, "win"
        if winner != "draw":
            aims["Tune it to punish every mistake"] = space, "keep-value"
    aims["Tune for strength instead"] = space, "score"
    return [f"{aim}: {_command(*how, limits)}" for aim, how in aims.items()]


def after_a_score(
    contest: Contest, judged: Judgement, winner: Weights, trials: int, limits: Limits
) -> Iterator[str]:
    space, outsider = contest.space, judged.outsider
    if judged.is_improved and outsider["low"] <= 0:
        yield (
            f"No gain shows against {outsider['opponent']}, so the weights may fit the pool "
            "rather than the game: try more --trials, or other opponents with --against."
        )
    if not judged.is_improved:
        if winner != space.start:
            yield f"The weights that fell short: {space.player_at(winner)}"
        if judged.head_to_head["high"] < 0 < judged.pool["gain"]:
            start = "--against", str(space.player_at(space.start))
            tune = _command(space, "score", limits, *start)
            yield f"They fit the pool, but lose to the starting weights. Tune against those: {tune}"
        yield (
            f"To search for longer, give the same command with --trials {3 * trials}. If that "
            "finds nothing either, the weights are about as good as they can be: add a term for "
            "something that the utility does not see yet, or search deeper."
        )
    if ends := space.at_an_end(winner):
        yield f"A wider range may help {', '.join(ends)}, which ran up against an end."


def _command(space: Space, goal: str, limits: Limits, *more: str) -> str:
    boards = [word for game in space.boards for word in ("-b", common_name(game))]
    words = ["arena", "tune", *boards, "-p", str(space.player)]
    words += "--goal", goal, "--seat", _seat(space)
    if limits.move_timeout != DEFAULT_MOVE_TIMEOUT:
        words += "--move-timeout", f"{limits.move_timeout:g}"
    return join_command([*words, *more])


def _seat(space: Space) -> str:
    return SEATS[space.sides[0]] if len(space.sides) == 1 else "both"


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
