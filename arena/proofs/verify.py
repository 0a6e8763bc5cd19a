"""Prove a player against every line of play, or give the game that beats it."""

from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

from arena.engine.solver import SOLVABLE_CELLS
from arena.errors import FAILS_TO_LOAD, ArenaError, Stopped, one_of, whole_number
from arena.game.board import Game
from arena.game.marks import X_FIRST, Marks
from arena.game.naming import common_name
from arena.game.position import SEATS, Position, replay, start_position
from arena.players.player import Player
from arena.proofs.calls import (
    as_asked,
    check_rivals,
    functions_in,
    notes_on_marks,
    only_letter,
    short_name,
    shown_call,
)
from arena.proofs.goals import GOALS, NEVER_LOSE, Goal
from arena.proofs.groups import examine_group
from arena.proofs.repeatability import is_random
from arena.proofs.verdicts import Verdicts, row_of, worst_verdict
from arena.proofs.verification import Verification
from arena.proofs.walking import Claim, Finding, examine_all, functions_to_prove
from arena.solving.losses import Blunder, last_slip
from arena.solving.oracle import perfect_winner, published
from arena.solving.wording import describe_loss
from arena.specs import saved
from arena.specs.groups import is_group
from arena.specs.resolve import Spec
from arena.support.memory import memory_bytes
from arena.support.system import join_command
from arena.workers.limits import DEFAULT_MOVE_TIMEOUT, beside_a_walk
from arena.workers.loading import load_player
from arena.workers.pool import Workers
from arena.workers.worker import Killed, Worker

MAX_SEED = 2**62


def verify(
    player: Spec,
    board: Game | str | None = None,
    *,
    seat: str | None = None,
    goal: str = "never-lose",
    position: Position | str | None = None,
    moves: Any = None,
    first: str = "X",
    seed: int = 0,
    jobs: int | None = None,
    time_limit: float | None = None,
    memory_limit: float | None = None,
    move_timeout: float = DEFAULT_MOVE_TIMEOUT,
    book: str | Path | None = None,
    out: str | Path | None = None,
) -> Verification:
    """Walk every opposing move against every move that `player` might make.

    It starts from `position`, after `moves`. `first` is the mark that began the game, and the
    answer is in those marks. `seat` is by default both, or for the goal `win` the one that began.
    `memory_limit` is in GB, and is by default half of the machine's or container's memory.
    One above 2 also lets a player's own code use that much.
    A folder or a pattern gives a row in `players` for each, and the worst verdict. The limits are
    then for each player. The rows are written to verdicts.csv in the folder `out`.
    """
    marks = Marks.begun_by(first)
    start = start_position(board, position, moves, marks.first)
    if start.winner:
        raise ArenaError(f"the game {marks.cells(start)} is over: give a position with moves left")
    aim = GOALS[one_of("goal", goal, GOALS)]
    sides = sides_of(aim.default_seat) if seat is None else sides_of(seat, marks)
    seed, memory = whole_number("seed", seed, 0, MAX_SEED), memory_bytes(memory_limit)
    allowed = beside_a_walk(memory_limit)
    new_workers = partial(Workers, jobs, time_limit, move_timeout, book=book, player_memory=allowed)
    new_workers()  # bad settings are refused before any file is loaded
    settings = [start.game.name, start.cells, marks.first, sides, aim.name, seed, move_timeout]
    table = Verdicts(out, [*settings, time_limit, memory_limit])

    def examine(examined: Player) -> Verification:
        examined = as_asked(examined, marks, named_seat(seat))
        with new_workers().started([examined], functions_to_prove(start.game)) as workers:
            result = prove(workers, examined, start, sides, aim, memory, seed, marks)
        workers.report_book()
        table.files_read |= workers.files_read
        return result

    if is_group(player):
        result = Verification(str(player), start, aim.name, _seats(sides, marks), marks=marks)
        result.players = examine_group(player, start.game, new_workers().limits, examine, table)
        result.verdict = worst_verdict(result.players)
        result.positions = sum(row["positions"] for row in result.players)
    else:
        loaded = load_player(player, [start.game], new_workers().limits)
        result = examine(loaded)
        if _can_be_patched(loaded, result):
            spec = str(player if isinstance(player, str | Path) else loaded)
            result.patch = patch_command(spec, start.game, seat, aim, move_timeout)
    table.finish(result.players or [row_of(result.name, result)])
    return result


def _can_be_patched(player: Player, result: Verification) -> bool:
    start = result.start
    is_plain_blunder = type(result.blunder) is Blunder and not result.fault
    if not is_plain_blunder or start.ply or result.marks.are_swapped:
        return False
    if is_random(player) or saved.obstacle(player) or start.game.size > SOLVABLE_CELLS:
        return False
    goal = GOALS[result.goal]
    winner = None if goal.criterion.needs_solver else perfect_winner(start)
    return not any(goal.is_failed_by(winner, SEATS.index(seat)) for seat in result.seats)


def patch_command(spec: str, game: Game, seat: str | None, goal: Goal, move_timeout: float) -> str:
    words = ["arena", "patch", spec, "-b", common_name(game)]
    if seat:
        words += "--seat", seat
    if goal is not NEVER_LOSE:
        words += "--goal", goal.name
    if move_timeout != DEFAULT_MOVE_TIMEOUT:
        words += "--move-timeout", f"{move_timeout:g}"
    return join_command(words)


def _seats(sides: list[int], marks: Marks) -> list[str]:
    return [marks.seat(side) for side in sorted(sides)]


def sides_of(seat: str, marks: Marks = X_FIRST) -> list[int]:
    """The side that moves second comes first, because it is more likely to lose."""
    seat = one_of("seat", seat, ["both", *SEATS])
    return [1, 0] if seat == "both" else [marks.side(seat)]


def named_seat(seat: str | None) -> str | None:
    """The one mark that the user has asked about, if any."""
    asked = None if seat is None else one_of("seat", seat, ["both", *SEATS])
    return None if asked == "both" else asked


def prove(
    workers: Workers,
    player: Player,
    start: Position,
    sides: list[int],
    goal: Goal,
    memory: int,
    seed: int = 0,
    marks: Marks = X_FIRST,
) -> Verification:
    result = Verification(str(player), start, goal.name, _seats(sides, marks), marks=marks)
    result.name, result.only_mark = short_name(player), only_letter(player)
    winner = None if goal.criterion.needs_solver else perfect_winner(start)
    lost = [side for side in sides if goal.is_failed_by(winner, side)]
    share = memory // min(workers.jobs, len(lost or sides))
    claims = [
        Claim(player, start, side, goal, share, seed, bool(lost), marks) for side in lost or sides
    ]
    findings = examine_all(workers, claims)
    result.positions = sum(finding.positions for finding in findings)
    if lost:
        result.verdict, result.seat = "refuted", marks.seat(lost[0])
        result.notes.append(why_hopeless(start, str(winner), lost[0], marks))
    if refutations := [finding for finding in findings if finding.moves is not None]:
        shortest = min(refutations, key=lambda finding: (len(finding.moves or ()), -finding.side))
        _explain(result, shortest, bool(lost))
    elif doubts := [finding.doubt for finding in findings if finding.doubt]:
        result.verdict = "refuted" if lost else "unknown"
        result.notes.append(f"{'No game is shown' if lost else 'No proof'}: {doubts[0]}.")
    elif player.has_users_code:
        result.notes += _assumptions(findings)
    if functions_in(player):
        with workers.overtime(use_book=False) as late, suppress(Stopped):
            result.call = next(late.map(partial(_call, player), [result], here=True), None)
        result.notes += notes_on_marks(player, result.seats)
    return result


def _call(player: Player, worker: Worker, result: Verification) -> str | None:
    """The call in which a function goes wrong, or else an early one.

    A lost game counts only if each rival of its convention would have played it too.
    """
    start, moves = result.start, result.moves
    side = result.marks.side(result.seat or result.seats[-1])
    first_turn = (start.ply + side) % 2
    if moves is None:
        position = replay(start, start.moves[:first_turn])[-1]
        return None if position.winner else shown_call(worker, player, position, None, False)
    turns = range(first_turn, len(moves), 2)
    with suppress(Killed):
        is_quick = (result.fault or "").startswith(("illegal", "error"))
        games = [moves[:ply] for ply in turns] + ([moves] if is_quick else [])
        check_rivals(worker, player, start, list(games))
    if result.fault or not turns:
        return shown_call(worker, player, replay(start, moves)[-1], None, bool(result.fault))
    ply = result.blunder.ply - 1 if result.blunder else turns[-1]
    return shown_call(worker, player, replay(start, moves[:ply])[-1], moves[ply], False)


def why_hopeless(start: Position, winner: str, side: int, marks: Marks = X_FIRST) -> str:
    """For a goal that no player of this side can meet, given who wins with perfect play."""
    source = f" ({known.source})" if (known := published(start)) else ""
    fate = f"{'is held to a draw' if winner == 'draw' else 'loses'} here by force{source}"
    advice = _other_goals(marks.mark(winner), marks.seat(side), start.game)
    return f"{marks.seat(side)} {fate}, whoever plays it. {advice}"


def _other_goals(winner: str, seat: str, game: Game) -> str:
    """Only those that can be examined on this board."""
    if winner == "draw":
        return f"To ask whether the player holds that draw, use --goal never-lose --seat {seat}."
    advice = f"To ask whether the player always wins as {winner}, use --goal win --seat {winner}."
    if game.size <= SOLVABLE_CELLS:
        advice += f" To ask whether it makes things worse, use --goal keep-value --seat {seat}."
    return advice


def _assumptions(findings: list[Finding]) -> Iterator[str]:
    if any(finding.transcript and finding.transcript.has_draws for finding in findings):
        yield "Every outcome of the player's random draws was followed."
    yield (
        "The proof assumes that the plug-in depends on the position alone. It gave the same "
        f"answers in {sum(finding.processes for finding in findings)} new processes."
    )


def _explain(result: Verification, finding: Finding, lost: bool) -> None:
    moves = finding.moves or []
    result.verdict, result.seat, result.moves = "refuted", result.marks.seat(finding.side), moves
    if finding.fault:
        result.fault = f"{finding.fault.reason}: {finding.fault.detail}"
        if finding.fault.reason == "timeout":
            result.notes.append("If it is only slow, allow it more time with --move-timeout.")
        elif finding.fault.detail.startswith(FAILS_TO_LOAD):
            result.notes.append("Each process loads the file afresh, so it must load every time.")
    start, goal = result.start, GOALS[result.goal]
    if lost and not finding.fault:  # a plain mistake says more than any that only a solver sees
        result.blunder = last_slip(start, moves, finding.side)
    if result.blunder is None and not (lost and finding.fault):
        loss, result.blunder = goal.explain(start, moves, finding.side, bool(finding.fault))
        if result.blunder is None and not lost:
            result.notes.append(describe_loss(start.game, moves, loss))
            result.blunder = last_slip(start, moves, finding.side)
