"""The work of a proof: look for a quick loss, walk everything, and check determinism."""

import random
import sys
from contextlib import suppress
from dataclasses import dataclass

from arena.engine.parts import FOR_WALKS
from arena.engine.solver import SMALL_CELLS
from arena.errors import FAILS_TO_LOAD, Fault, Stopped, TooHard, positive
from arena.exact.determinism.check import ADVICE, check_determinism, is_random, why_random
from arena.exact.determinism.outcomes import open_for_walk
from arena.exact.determinism.recheck import Doubt
from arena.exact.determinism.record import Record, record_of
from arena.exact.goals import Goal
from arena.game.position import SEATS, Position
from arena.notices import Progress
from arena.players.engines import Engines
from arena.players.player import Player
from arena.players.steps.minimax import minimax
from arena.players.steps.searches import perfect, prover
from arena.plugins.chance import CHANCE
from arena.specs.resolve import player as named
from arena.workers.pool import Workers
from arena.workers.worker import Killed, Worker, default_memory

# Up to here the walk is always quick, and its refutation is a shortest one. Beyond, a deep loss
# could lie behind more positions than fit in memory, so some games are played first.
SMALL_BOARD_CELLS = 16
TEST_GAMES = 100  # against each opponent
FOR_PROOFS = (*FOR_WALKS, "steps", "search")  # the parts of the kernel, with those opponents'

OUT_OF_TIME = "the time limit ran out"
OUT_OF_MEMORY = "the memory limit ran out"


@dataclass(frozen=True)
class Question:
    player: Player
    start: Position
    side: int
    goal: Goal
    memory: int
    seed: int = 0
    lost: bool = False  # whether the start is lost by force


@dataclass
class Finding:
    """A refutation has `moves`. Without them, it is a proof unless there is a `doubt`."""

    side: int
    positions: int = 0
    moves: list[int] | None = None
    fault: Fault | None = None
    doubt: str = ""
    record: Record | None = None  # of users' code, which is asked again
    processes: int = 0  # in which it then said the same


def memory_bytes(gigabytes: float | None) -> int:
    if gigabytes is None:
        return default_memory()
    return int(min(positive("memory_limit", gigabytes) * 2**30, sys.maxsize))


def examine_all(workers: Workers, questions: list[Question]) -> list[Finding]:
    """One finding for each question, also for those that were cut short."""
    findings = {q.side: Finding(q.side, doubt=OUT_OF_TIME) for q in questions}
    with Progress("Walking", "positions") as bar:
        for finding in workers.map(examine, questions, lambda: bar.show(workers.progress), True):
            findings[finding.side] = finding
            if finding.moves is not None and questions[0].start.game.size > SMALL_BOARD_CELLS:
                workers.stop()  # the other side's walk may have no end
    return list(findings.values())


def examine(worker: Worker, question: Question) -> Finding:
    start, finding = question.start, Finding(question.side)
    try:
        finding = worker.call(start.game, [question.player], _examine, question)
        if finding.record:
            finding.processes = check_determinism(worker, finding.record)
    except Doubt as doubt:
        finding.doubt = f"{doubt}. {ADVICE}"
    except Fault as fault:
        finding.fault, finding.moves = fault, fault.moves[start.ply :]
    except Killed as killed:
        finding.fault, finding.moves = killed.fault, killed.during.moves[start.ply :]
        if killed.during.is_loading:  # any first move shows that
            finding.fault = Fault(killed.fault.reason, f"{FAILS_TO_LOAD}: it {killed.fault}")
            finding.moves = start.moves[: start.ply % 2 != question.side]
    except Stopped:
        finding.doubt = OUT_OF_TIME
    finally:
        worker.close()  # so that no other question meets the state that this one left
    finding.positions = finding.positions or worker.watch.progress
    return finding


def _examine(engines: Engines, question: Question) -> Finding:
    finding, is_large = Finding(question.side), question.start.game.size > SMALL_BOARD_CELLS
    CHANCE.seeds = {} if question.player.has_users_code else None
    try:
        if is_large and not question.goal.criterion.needs_solver:
            _play_test_games(engines, question, finding)
        if finding.moves is None and is_large and question.lost:
            finding.doubt = "none of the games that were tried shows the loss"
        elif finding.moves is None:
            _walk(engines, question, finding)
    except Fault as fault:
        finding.fault, finding.moves = fault, fault.moves[question.start.ply :]
    except Stopped:
        finding.doubt = OUT_OF_TIME
    except MemoryError:
        finding.doubt = OUT_OF_MEMORY
    return finding


def _play_test_games(engines: Engines, question: Question, finding: Finding) -> None:
    start, rng = question.start, random.Random(question.seed)
    for opponent, random_plies in _opponents(question):
        players = [question.player, opponent]
        with engines.open(start.game, players) as engine, CHANCE.ignored():  # the walk meets it too
            for _ in range(TEST_GAMES):
                engine.seed(rng.getrandbits(62) + 1)
                position, moves = start, list[int]()
                while not position.winner:
                    options = position.moves
                    if position.ply % 2 == question.side:
                        options = engine.choose(start, moves)
                    elif len(moves) >= random_plies:
                        with suppress(TooHard):
                            options = engine.choose(start, moves, player=1)
                    moves.append(rng.choice(options))
                    position = position.play(moves[-1])
                    finding.positions += 1
                    engines.watch.raise_if_stopped()
                if question.goal.is_failed_by(position.winner, question.side):
                    finding.moves = moves
                    return


def _opponents(question: Question) -> list[tuple[Player, int]]:
    """Quick players that are likely to find a loss, and how many plies each leaves to chance."""
    size = question.start.game.size
    searches = [(minimax(depth), 2) for depth in ([2] if size > 64 else [2, 3, 4])]
    if question.lost and size <= SMALL_CELLS:
        searches.insert(0, (perfect(), 0))
    elif question.lost:  # its first move may take seconds
        searches.insert(1, (prover + minimax(depth=2), 0))
    return [*searches, (named("medium"), 2)]


def _walk(engines: Engines, question: Question, finding: Finding) -> None:
    player, start = question.player, question.start
    with open_for_walk(engines, start.game, player, question.seed + 1) as engine:
        walk = engine.walk(start, question.side, question.goal.criterion)
        try:
            walk.run(question.memory)
        except TooHard:
            if engine.has_solving_player:
                raise
            finding.doubt = f"{start.game} is too big to solve, which this goal needs"
            return
        finally:
            finding.positions = walk.positions
    if failures := walk.failures(1):
        finding.moves = failures[0]
    elif is_random(player) or CHANCE.use:
        why = f"is random ({CHANCE.use})" if CHANCE.use else why_random(player)
        tried = CHANCE.answers or len(walk.asked()[0])
        finding.doubt = (
            f"the player {why}. As {SEATS[question.side]}, {tried:,} of its answers were "
            f"tried, and all were safe. {ADVICE}"
        )
    elif player.has_users_code:
        finding.record = record_of(walk, [player])
