"""The worker's side of a proof: hunt for a quick loss, walk everything, and ask again."""

import random
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

import psutil

from arena.engine.engine import Engine
from arena.engine.plan import Criterion
from arena.engine.walk import Walk
from arena.engine.watch import Watch
from arena.errors import Fault, Stopped, TooHard, positive
from arena.exact.determinism.check import unsteadiness
from arena.exact.oracle import published
from arena.game.position import SEATS, Position
from arena.players.book import Book, BookUse
from arena.players.engines import engine_for
from arena.players.functions import tabulate
from arena.players.player import Player, Trait
from arena.specs.resolve import player as named
from arena.workers.worker import Killed, Worker

# Up to here the walk is always quick, and its refutation is a shortest one. Beyond, a deep loss
# could lie behind more positions than fit in memory, so some games are played first.
SMALL_BOARD_CELLS = 16
HUNTS = 100  # games against each hunter

OUT_OF_TIME = "the time limit ran out"
OUT_OF_MEMORY = "the memory limit ran out"


@dataclass(frozen=True)
class Question:
    player: Player
    start: Position
    seat: int
    goal: Criterion
    memory: int
    seed: int = 0
    book: Path | None = None
    lost: bool = False  # whether the start is lost by force
    shortcuts: bool = True  # merging symmetric positions, and stopping where no loss is left


@dataclass
class Finding:
    """A refutation has `moves`. Without them, it is a proof unless there is a `doubt`."""

    seat: int
    positions: int = 0
    moves: list[int] | None = None
    fault: Fault | None = None
    doubt: str = ""
    book_use: BookUse = field(default_factory=BookUse)


def memory_bytes(gigabytes: float | None) -> int:
    if gigabytes is None:
        return psutil.virtual_memory().total // 2
    return int(positive("memory_limit", gigabytes) * 2**30)


def examine(worker: Worker, question: Question) -> Finding:
    try:
        return worker.call(_examine, question, isolated=question.player.has_users_code)
    except Killed as killed:
        moves = killed.during.moves[question.start.ply :]
        if not moves and question.start.ply % 2 != question.seat:
            moves = question.start.moves[:1]  # it died while loading, so any first move shows it
        return Finding(question.seat, worker.watch.progress, moves, killed.fault)
    except Stopped:
        return Finding(question.seat, worker.watch.progress, doubt=OUT_OF_TIME)
    finally:
        worker.close()  # so that no other question meets the state that this one left


def _examine(watch: Watch, question: Question) -> Finding:
    finding = Finding(question.seat)
    tabulate.cache_clear()  # so that a utility's use of chance is seen
    with Book(question.book) as book:
        finding.book_use = book.use
        try:
            if not question.goal.needs_solver and question.start.game.size > SMALL_BOARD_CELLS:
                _hunt(watch, question, book, finding)
            is_beyond_reach = question.lost and question.start.game.size > SMALL_BOARD_CELLS
            if finding.moves is None and is_beyond_reach:
                finding.doubt = "none of the games that were tried shows the loss"
            elif finding.moves is None:
                _walk(watch, question, book, finding)
        except Fault as fault:
            finding.fault, finding.moves = fault, fault.moves[question.start.ply :]
        except Stopped:
            finding.doubt = OUT_OF_TIME
        except MemoryError:
            finding.doubt = OUT_OF_MEMORY
    return finding


def _hunt(watch: Watch, question: Question, book: Book, finding: Finding) -> None:
    start, dice = question.start, random.Random(question.seed)
    for hunter in _hunters(question):
        with engine_for(start.game, [question.player, named(hunter)], watch, book) as engine:
            for _ in range(HUNTS):
                engine.seed(dice.getrandbits(62) + 1)
                position = start
                moves: list[int] = []
                while not position.winner:
                    hunting = position.ply % 2 != question.seat
                    options = position.moves
                    if not hunting:
                        options = engine.choose(start, moves)
                    elif hunter == "perfect" or len(moves) > 1:  # a random start, for variety
                        with suppress(TooHard):
                            options = engine.choose(start, moves, player=1)
                    moves.append(dice.choice(options))
                    position = position.play(moves[-1])
                    finding.positions += 1
                    watch.raise_if_stopped()
                if position.winner == SEATS[1 - question.seat]:
                    finding.moves = moves
                    return


def _hunters(question: Question) -> list[str]:
    """Opponents that are likely to find a loss, and quick on a board of this size."""
    size = question.start.game.size
    solver = ["perfect"] if question.lost and not published(question.start) else []
    depths = [2] if size > 64 else [2, 3, 4, 5, 6] if question.lost else [2, 3, 4]
    return [*solver, *(f"minimax(depth={depth})" for depth in depths), "medium"]


def walk_for(
    engine: Engine,
    player: Player,
    start: Position,
    goal: Criterion,
    side: int,
    shortcuts: bool = True,
) -> Walk:
    """A walk of one seat, with the shortcuts that are sound for this player and this goal."""
    # Where the opponent has no line left, a player can still fault, or throw away a win.
    cut_off = goal.fails_only_by_losing and player.has(Trait.CANNOT_FAULT)
    symmetric = player.has(Trait.SYMMETRIC)
    return engine.walk(start, side, goal, shortcuts and symmetric, shortcuts and cut_off)


def _walk(watch: Watch, question: Question, book: Book, finding: Finding) -> None:
    player, start = question.player, question.start
    with engine_for(start.game, [player], watch, book) as engine:
        engine.seed(question.seed + 1)
        walk = walk_for(engine, player, start, question.goal, question.seat, question.shortcuts)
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
    else:
        finding.doubt = unsteadiness(watch, [player], walk)
