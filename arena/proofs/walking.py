"""The work of a proof: look for a quick loss, walk everything, and check determinism."""

import random
from contextlib import suppress
from dataclasses import dataclass, field

from arena.engine.functions import FOR_WALKS
from arena.engine.solver import SOLVABLE_CELLS, solver_functions
from arena.errors import FAILS_TO_LOAD, Fault, Stopped, TooHard
from arena.game.board import Game
from arena.game.marks import X_FIRST, Marks
from arena.game.position import Position
from arena.outside import chance
from arena.outside.chance.outcomes import open_for_walk
from arena.outside.chance.tracker import Tracker
from arena.outside.determinism.recheck import Doubt
from arena.outside.determinism.transcript import Transcript, every_question, transcript_of
from arena.players.engines import Engines, functions_for
from arena.players.player import Player
from arena.players.steps.chains import medium
from arena.players.steps.minimax import minimax
from arena.players.steps.searches import perfect, prover
from arena.proofs.calls import Moves, check_rivals, has_rivals
from arena.proofs.goals import Goal
from arena.proofs.repeatability import ADVICE, check_determinism, is_random, why_random
from arena.support.progress import Progress
from arena.workers.pool import Workers
from arena.workers.worker import Killed, Worker

# Up to here the walk is always quick, and its refutation is a shortest one. Beyond, a deep loss
# could lie behind more positions than fit in memory, so some games are played first.
QUICK_WALK_CELLS = 16
TEST_GAMES = 100  # against each opponent
DEEPER_OPPONENTS_CELLS = 64  # on a larger board, those would take too long

OUT_OF_TIME = "the time limit ran out"
OUT_OF_MEMORY = "the memory limit ran out"


@dataclass(frozen=True)
class Claim:
    """That a player meets a goal on one side, which is to be proved or refuted."""

    player: Player
    start: Position
    side: int
    goal: Goal
    memory: int
    seed: int = 0
    is_hopeless: bool = False  # whether no player at all could meet the goal from the start
    marks: Marks = X_FIRST


@dataclass
class Finding:
    """A refutation has `moves`. Without them, it is a proof unless there is a `doubt`."""

    side: int
    positions: int = 0
    moves: list[int] | None = None
    fault: Fault | None = None
    doubt: str = ""
    transcript: Transcript | None = None  # of users' code, which is asked again
    processes: int = 0  # in which it then said the same
    asked: list[Moves] = field(default_factory=list)  # every game so far, if a function has rivals


def functions_to_prove(game: Game) -> list[str]:
    """Those of the kernel that a proof needs, besides the player's own."""
    opponents = [minimax(), medium()] if game.size > QUICK_WALK_CELLS else []
    return [*FOR_WALKS, *solver_functions(game), *functions_for(opponents)]


def examine_all(workers: Workers, claims: list[Claim]) -> list[Finding]:
    """One finding for each claim, also for those that were cut short."""
    findings = {q.side: Finding(q.side, doubt=OUT_OF_TIME) for q in claims}
    with Progress("Walking", "positions") as bar:
        found = workers.map(examine, claims, lambda: bar.show(workers.progress), here=True)
        for finding in found:
            findings[finding.side] = finding
            if finding.moves is not None and claims[0].start.game.size > QUICK_WALK_CELLS:
                workers.stop()  # the other side's walk may have no end
    return list(findings.values())


def examine(worker: Worker, claim: Claim) -> Finding:
    """Have the claim tried, and a user's code asked again. A crash or a hang refutes it."""
    start, finding = claim.start, Finding(claim.side)
    try:
        finding = worker.call(start.game, [claim.player], _examine, claim)
        if finding.transcript:
            check_rivals(worker, claim.player, start, finding.asked)
            finding.processes = check_determinism(worker, finding.transcript)
    except Doubt as doubt:
        finding.doubt = f"{doubt}. {doubt.advice or ADVICE}"
    except Fault as fault:
        finding.fault, finding.moves = fault, fault.moves[start.ply :]
    except Killed as killed:
        finding.fault, finding.moves = killed.fault, killed.during.moves[start.ply :]
        if killed.during.is_loading:  # it then fails at its first turn, in any game
            finding.fault = Fault(killed.fault.reason, f"{FAILS_TO_LOAD}: it {killed.fault}")
            is_to_move = start.ply % 2 == claim.side
            finding.moves = [] if is_to_move else start.moves[:1]  # any that the opponent has
    except Stopped:
        finding.doubt = OUT_OF_TIME
    finally:
        worker.close()  # so that no other claim meets the state that this one left
    finding.positions = finding.positions or worker.watch.progress
    return finding


def _examine(engines: Engines, claim: Claim) -> Finding:
    """The part of that work that runs the player, in a child if it has users' code."""
    finding, is_large = Finding(claim.side), claim.start.game.size > QUICK_WALK_CELLS
    tracker = chance.observe([claim.player])
    try:
        if is_large and not claim.goal.criterion.needs_solver:
            _play_test_games(engines, claim, finding)
        if finding.moves is None and is_large and claim.is_hopeless:
            finding.doubt = "none of the games that were tried shows it"
        elif finding.moves is None:
            _walk(engines, claim, finding, tracker)
    except Fault as fault:
        finding.fault, finding.moves = fault, fault.moves[claim.start.ply :]
    except Stopped:
        finding.doubt = OUT_OF_TIME
    except MemoryError:
        finding.doubt = OUT_OF_MEMORY
    if tracker.missing_input:  # so neither a proof nor a lost game would be of the real player
        doubt = f"the player {tracker.missing_input}, which arena cannot supply"
        advice = "Have it take that as an argument, and give a value in the spec"
        return Finding(claim.side, finding.positions, doubt=f"{doubt}. {advice}")
    return finding


def _play_test_games(engines: Engines, claim: Claim, finding: Finding) -> None:
    """Play some games, and put the first that refutes the claim in the finding.

    The player's use of chance is not noted here, as the walk will note it.
    """
    start, rng = claim.start, random.Random(claim.seed)
    for opponent, random_plies in _opponents(claim):
        players = [claim.player, opponent]
        with engines.open(start.game, players) as engine, chance.ignored():
            for _ in range(TEST_GAMES):
                engine.new_game(rng.getrandbits(62) + 1)  # the key 0 is for loading
                position, moves = start, list[int]()
                while not position.winner:
                    options = position.moves
                    if position.ply % 2 == claim.side:
                        options = engine.choose(start, moves)
                    elif len(moves) >= random_plies:
                        with suppress(TooHard):
                            options = engine.choose(start, moves, player=1)
                    moves.append(rng.choice(options))
                    position = position.play(moves[-1])
                    finding.positions += 1
                    engines.watch.raise_if_stopped()
                if claim.goal.is_failed_by(position.winner, claim.side):
                    finding.moves = moves
                    return


def _opponents(claim: Claim) -> list[tuple[Player, int]]:
    """Quick players that are likely to find a loss, and how many plies each leaves to chance."""
    size = claim.start.game.size
    searches = [
        (minimax(depth), 2) for depth in ([2] if size > DEEPER_OPPONENTS_CELLS else [2, 3, 4])
    ]
    if claim.is_hopeless and size <= SOLVABLE_CELLS:
        searches.insert(0, (perfect(), 0))
    elif claim.is_hopeless:  # second, as its first move may take seconds
        searches.insert(1, (prover + minimax(depth=2), 0))
    return [*searches, (medium(), 2)]


def _walk(engines: Engines, claim: Claim, finding: Finding, tracker: Tracker) -> None:
    """Walk every line of play, and put in the finding a refutation, a doubt or a transcript."""
    player, start = claim.player, claim.start
    with open_for_walk(engines, start.game, player, key=claim.seed + 1) as engine:
        walk = engine.walk(start, claim.side, claim.goal.criterion)
        try:
            walk.run(claim.memory)
        except TooHard:
            if engine.has_solving_player:
                raise
            finding.doubt = f"{start.game} is too big to solve, which this goal needs"
            return
        finally:
            finding.positions = walk.positions
    if failures := walk.failures(1):
        finding.moves = failures[0]
    elif is_random(player) or tracker.use:
        why = f"is random ({tracker.use})" if tracker.use else why_random(player)
        tried = tracker.answers or len(walk.asked()[0])
        finding.doubt = (
            f"the player {why}. As {claim.marks.seat(claim.side)}, {tried:,} of its answers were "
            f"tried, and all were safe. {ADVICE}"
        )
    elif player.has_users_code:
        finding.transcript = transcript_of(walk, [player], tracker, claim.marks)
        finding.asked = every_question(walk) if has_rivals(player) else []
