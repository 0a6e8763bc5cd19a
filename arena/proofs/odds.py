"""Exact probabilities of each result between two players, with no sampling."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from arena.engine.functions import FOR_WALKS
from arena.engine.plan import Criterion, PythonStep, StepPlan
from arena.engine.walk import Walk
from arena.errors import ArenaError, Fault
from arena.game.board import Game
from arena.game.marks import X_FIRST, Marks
from arena.game.position import SEATS, Position, replay, start_position
from arena.outside import chance
from arena.outside.determinism.recheck import Doubt
from arena.outside.determinism.transcript import Transcript, transcript_of
from arena.players.engines import Engines
from arena.players.player import Player
from arena.proofs.calls import as_asked, check_rivals
from arena.proofs.repeatability import check_determinism, is_random, why_random
from arena.proofs.walking import OUT_OF_MEMORY, OUT_OF_TIME
from arena.specs.resolve import Spec
from arena.support.memory import memory_bytes
from arena.support.progress import Progress
from arena.workers.limits import DEFAULT_MOVE_TIMEOUT, beside_a_walk
from arena.workers.loading import load_player
from arena.workers.pool import Workers
from arena.workers.worker import Killed, Worker

# Each of these starts the walk again, so only so many are worth waiting for.
MAX_STALLS = 10
MAX_KILLS = 100
ADVICE = "Have it return the whole set of moves that it would choose from, or use arena run"


class Matchup(NamedTuple):
    players: list[Player]  # by side
    start: Position
    memory: int  # bytes, for the walk
    marks: Marks = X_FIRST


@dataclass
class Odds:
    """The probabilities are None if a limit ran out, and `notes` then says which."""

    x: float | None = None
    o: float | None = None
    draw: float | None = None
    positions: int = 0
    notes: list[str] = field(default_factory=list)


def odds(
    x: Spec,
    o: Spec,
    board: Game | str | None = None,
    *,
    position: Position | str | None = None,
    moves: Any = None,
    first: str = "X",
    time_limit: float | None = None,
    memory_limit: float | None = None,
    move_timeout: float = DEFAULT_MOVE_TIMEOUT,
    book: str | Path | None = None,
) -> Odds:
    """The chances that X wins, that O wins, and of a draw. A fault loses, as in a game.

    They start from `position`, after `moves`. `first` is the mark that began the game.
    """
    marks, memory = Marks.begun_by(first), memory_bytes(memory_limit)
    start = start_position(board, position, moves, marks.first)
    allowed = beside_a_walk(memory_limit)
    workers = Workers(1, time_limit, move_timeout, book=book, player_memory=allowed)
    players = [as_asked(load_player(spec, [start.game], workers.limits), marks) for spec in (x, o)]
    if marks.are_swapped:
        players.reverse()
    for player in players:
        refuse_random(player)
    if start.winner:
        winner = marks.mark(start.winner)
        x_wins, o_wins, draw = (float(winner == result) for result in (*SEATS, "draw"))
        return Odds(x_wins, o_wins, draw, positions=1)
    with workers.started(players, FOR_WALKS), Progress("Walking", "positions") as bar:
        tasks = [Matchup(players, start, memory, marks)]
        results = list(workers.map(match_odds, tasks, lambda: bar.show(workers.progress)))
    workers.report_book()
    return results[0] if results else _unknown(OUT_OF_TIME)


def refuse_random(player: Player) -> None:
    if is_random(player):
        raise ArenaError(f"{player} {why_random(player)}, so it has no exact odds: use arena run")


def _unknown(why: str) -> Odds:
    return Odds(notes=[f"No exact odds: {why}. arena run can estimate them."])


def match_odds(worker: Worker, match: Matchup, recheck: bool = True) -> Odds:
    """With `recheck`, users' code is asked again in new processes."""
    try:
        result, transcript = _walk_until_done(worker, match)
        if transcript and recheck:
            for side, player in enumerate(match.players):
                games = [answer.moves for answer in transcript.sample if answer.player == side]
                check_rivals(worker, player, match.start, list(games))
            check_determinism(worker, transcript)
    except Doubt as doubt:
        raise ArenaError(f"no exact odds: {doubt}. {doubt.advice or ADVICE}") from None
    except (Fault, Killed) as fault:
        why = f"the player is random or keeps state: it failed where it had answered ({fault})"
        raise ArenaError(f"no exact odds: {why}. {ADVICE}") from None
    return result


def _walk_until_done(worker: Worker, match: Matchup) -> tuple[Odds, Transcript | None]:
    """Walk until the child survives it. A position that killed it is a forfeit from then on."""
    players, start = match.players, match.start
    deadly: set[str] = set()
    stalls = 0
    for kills in range(1, MAX_KILLS + 1):
        try:
            return worker.call(start.game, players, _walk, match, deadly)
        except Killed as killed:
            cells = replay(start, killed.during.moves[start.ply :])[-1].cells
            stalls += killed.fault.stalled
            why = f"{match.marks.seat(killed.during.player)} was asked no more after {kills} faults"
            why += f" ({killed.fault})"
            if stalls >= MAX_STALLS or cells in deadly:  # the latter while it is being loaded
                break
            if any(player.is_mixed for player in players):  # only one branch would forfeit there
                break
            deadly.add(cells)
    return _unknown(why), None


def _walk(engines: Engines, match: Matchup, deadly: set[str]) -> tuple[Odds, Transcript | None]:
    players, start, memory, marks = match

    def avoid(cells: str) -> list[int]:
        if cells in deadly:
            raise Fault("crash", "it crashed or hung in this position")
        return []

    before = [StepPlan(PythonStep(avoid))] if deadly else []
    tracker = chance.observe(players)
    try:
        with engines.open(start.game, players, before) as engine:
            walk = engine.walk(start, None, Criterion())
            walk.run(memory)
    except MemoryError:
        return _unknown(OUT_OF_MEMORY), None
    if tracker.missing_input:
        raise Doubt(f"the player {tracker.missing_input}", "Have it take that as an argument")
    if tracker.use:
        raise Doubt(f"the player is random ({tracker.use})")
    transcript = None
    if any(player.has_users_code for player in players):
        transcript = transcript_of(walk, players, tracker, marks, with_faults=not deadly)
    return _odds_of(walk, marks), transcript


def _odds_of(walk: Walk, marks: Marks) -> Odds:
    first_wins, second_wins, draw, *forfeits = walk.chances_of_endings()
    wins = first_wins + forfeits[1], second_wins + forfeits[0]
    notes = [
        f"{marks.seat(side)} loses by a fault with probability {share:.4g}: arena verify shows one."
        for side, share in enumerate(forfeits)
        if share
    ]
    # Rounding can carry a long sum past 1.
    x, o = (min(wins[marks.side(seat)], 1.0) for seat in SEATS)
    return Odds(x, o, min(draw, 1.0), walk.positions, notes)
