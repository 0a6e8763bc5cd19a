"""Prove a player against every line of play, or give the game that beats it."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from arena.engine.plan import PATIENT_BUDGET, Criterion, Ending, Moves
from arena.errors import ArenaError, one_of, whole_number
from arena.exact.oracle import Oracle, perfect_winner, published
from arena.exact.walking import (
    OUT_OF_TIME,
    SMALL_BOARD_CELLS,
    Finding,
    Question,
    examine,
    memory_bytes,
)
from arena.game.board import Game
from arena.game.position import SEATS, Position, replay, start_position
from arena.notices import Progress
from arena.players.book import BookUse, prepare_book
from arena.players.player import Player
from arena.specs.resolve import Spec
from arena.workers.loading import careful_resolver
from arena.workers.pool import Workers
from arena.workers.worker import DEFAULT_MOVE_TIMEOUT

GOALS = {
    "never-lose": Criterion(worst_ending=Ending.DRAW),
    "keep-value": Criterion(moves=Moves.KEEPING_VALUE),
    "fastest": Criterion(moves=Moves.PERFECT),
}
MAX_SEED = 2**62


class Blunder(dict[str, Any]):
    """`ply` counts the refutation's moves from 1. `played` is None for a fault."""

    ply: int
    played: int | None
    safe: list[int]

    def __init__(self, ply: int, played: int | None, safe: list[int]) -> None:
        super().__init__(ply=ply, played=played, safe=safe)
        vars(self).update(self)


@dataclass
class Verification:
    player: str
    start: Position
    goal: str
    seats: list[str]  # those that were examined
    verdict: str = "proved"
    positions: int = 0
    seat: str | None = None
    moves: list[int] | None = None  # from `start`
    blunder: Blunder | None = None
    fault: str | None = None
    notes: list[str] = field(default_factory=list)


def verify(
    player: Spec,
    board: Game | str | None = None,
    *,
    seat: str = "both",
    goal: str = "never-lose",
    position: Position | str | None = None,
    seed: int = 0,
    jobs: int | None = None,
    time_limit: float | None = None,
    memory_limit: float | None = None,
    move_timeout: float = DEFAULT_MOVE_TIMEOUT,
    book: str | Path | None = None,
) -> Verification:
    """Walk every opposing move against every move that `player` might make.

    `memory_limit` is in GB, and is half of the machine's memory by default.
    """
    start = start_position(board, position)
    goal, sides = one_of("goal", goal, GOALS), sides_of(seat)
    seed, memory = whole_number("seed", seed, 0, MAX_SEED), memory_bytes(memory_limit)
    workers = Workers(jobs, time_limit, move_timeout)
    with careful_resolver(move_timeout) as resolver:
        examined = resolver.player(player)
    examined.check([start.game])
    with workers:
        return prove(workers, examined, start, sides, goal, memory, seed, prepare_book(book))


def sides_of(seat: str) -> list[int]:
    """O comes first, for it is the likelier to lose."""
    return {"both": [1, 0], "X": [0], "O": [1]}[one_of("seat", seat, ["both", *SEATS])]


def prove(
    workers: Workers,
    player: Player,
    start: Position,
    sides: list[int],
    goal: str,
    memory: int,
    seed: int = 0,
    book: Path | None = None,
) -> Verification:
    if start.winner:
        raise ArenaError(f"the game {start.cells} is over: give a position with moves left")
    result = Verification(str(player), start, goal, [SEATS[side] for side in sorted(sides)])
    winner = perfect_winner(start) if goal == "never-lose" else None
    lost = [side for side in sides if winner == SEATS[1 - side]]
    share = memory // min(workers.jobs, len(lost or sides))
    questions = [
        Question(player, start, side, GOALS[goal], share, seed, book, bool(lost))
        for side in lost or sides
    ]
    findings = _examine_all(workers, questions)
    result.positions = sum(finding.positions for finding in findings)
    if lost:
        source = f" ({known.source})" if (known := published(start)) else ""
        result.verdict, result.seat = "refuted", SEATS[lost[0]]
        result.notes.append(
            f"{result.seat} loses here by force{source}, whoever plays it. To ask whether the "
            "player makes things worse, use --goal keep-value."
        )
    if refutations := [finding for finding in findings if finding.moves is not None]:
        shortest = min(refutations, key=lambda finding: (len(finding.moves or ()), -finding.seat))
        _explain(result, shortest, bool(lost))
    elif doubts := [finding.doubt for finding in findings if finding.doubt]:
        result.verdict = "refuted" if lost else "unknown"
        result.notes.append(f"{'No game is shown' if lost else 'No proof'}: {doubts[0]}.")
    elif player.has_users_code:
        result.notes.append("The proof assumes that the plug-in depends on the position alone.")
    return result


def _examine_all(workers: Workers, questions: list[Question]) -> list[Finding]:
    """One finding for each question, also for those that were cut short."""
    findings = {q.seat: Finding(q.seat, doubt=OUT_OF_TIME) for q in questions}
    use = BookUse()
    with Progress("Walking", "positions") as progress:
        for finding in workers.map(
            examine, questions, lambda: progress.show(workers.progress), here=True
        ):
            findings[finding.seat] = finding
            use.add(finding.book_use)
            if finding.moves is not None and questions[0].start.game.size > SMALL_BOARD_CELLS:
                workers.stop()  # the other seat's walk may have no end
    use.report(questions[0].book)
    return list(findings.values())


def _explain(result: Verification, finding: Finding, lost: bool) -> None:
    moves = finding.moves or []
    result.verdict, result.seat, result.moves = "refuted", SEATS[finding.seat], moves
    if finding.fault:
        result.fault = f"{finding.fault.reason}: {finding.fault.detail}"
    if not lost:
        result.blunder = find_blunder(result.start, moves, finding.seat, result.goal, finding.fault)
        if result.blunder is None:
            result.notes.append("The losing move lies too far back for the solver to name it.")


def find_blunder(
    start: Position, moves: list[int], side: int, goal: str, fault: Exception | None
) -> Blunder | None:
    def find(oracle: Oracle) -> Blunder | None:
        ply: int | None = len(moves) + bool(fault)
        if goal == "never-lose":
            ply = oracle.losing_ply(start, moves, side) or (ply if fault else None)
        if ply is None:
            return None
        before = replay(start, moves[: ply - 1])[-1]
        value = 0 if goal == "never-lose" else oracle.value(before, exact=goal == "fastest") or 0
        any_will_do = goal == "keep-value" and value < 0
        safe = before.moves if any_will_do else oracle.moves_reaching(before, value)
        return Blunder(ply, moves[ply - 1] if ply <= len(moves) else None, safe)

    budget = None if goal == "never-lose" else PATIENT_BUDGET
    return Oracle(start.game, budget).consult(find)
