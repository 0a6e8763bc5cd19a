"""What `verify` finds, and how it is shown."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from arena.display import Block, Displayed, Table, Verbatim
from arena.errors import FAILS_TO_LOAD, counted
from arena.game.board import Game
from arena.game.marks import X_FIRST, Marks
from arena.game.naming import common_name
from arena.game.position import Position
from arena.proofs.goals import GOALS
from arena.solving.losses import Blunder, Slip
from arena.solving.oracle import Cause, Loss
from arena.solving.wording import describe_blunder, describe_game, describe_slip
from arena.support.escaping import one_line

Row = dict[str, Any]  # one player of a group

_FORFEITS = {
    "illegal": "gives an illegal answer",
    "error": "stops with an error",
    "timeout": "timed out",
    "crash": "crashes",
}


@dataclass
class Verification(Displayed):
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
    players: list[Row] = field(default_factory=list)  # for a folder or a pattern
    marks: Marks = field(default=X_FIRST, repr=False)  # those of `seats`, `seat` and the notes
    call: str | None = None  # of an ordinary function: one that was made, and its answer
    patch: str = field(default="", repr=False)  # the command that lists its holes, if one can
    name: str = field(default="", repr=False)  # for the headline
    only_mark: str | None = field(default=None, repr=False)  # if it plays that one in both seats

    def __post_init__(self) -> None:
        self.name = self.name or self.player

    def blocks(self) -> Iterator[Block]:
        return describe_group(self) if self.players else describe_verification(self)


def describe_verification(result: Verification) -> Iterator[Block]:
    start, holds, fails = result.start, GOALS[result.goal].holds, GOALS[result.goal].fails
    where = f"on {common_name(start.game)}"
    where += f" from {result.marks.cells(start)}" if start.ply else ""
    walked = counted(result.positions, "position")
    if result.verdict == "proved":
        yield f"proved: {result.name} {holds} {_seated(result, result.seats)} {where} ({walked})."
    elif result.verdict == "unknown":
        yield f"unknown: nothing refutes {result.name} {where} in the {walked} that were walked."
    else:
        fails = _how_it_forfeits(result.fault) if result.fault else fails
        yield f"refuted: {result.name} {fails} {_seated(result, [str(result.seat)])} {where}."
    if result.call:
        yield Verbatim(f"For example, {result.call}.")
    yield from describe_refutation(result)
    yield from result.notes
    if result.patch:
        yield from ("", "To find every such hole, and patch them all:", Verbatim(result.patch))


def _seated(result: Verification, seats: list[str]) -> str:
    if result.only_mark is None or seats == [result.only_mark]:
        return f"as {' or '.join(seats)}"
    turns = " or ".join(("first", "second")[result.marks.side(seat)] for seat in seats)
    return f"as {result.only_mark}, moving {turns},"


def describe_group(result: Verification) -> Iterator[Block]:
    game, rows = result.start.game, result.players
    counts = Counter(row["verdict"] for row in rows)
    tally = ", ".join(f"{count} {verdict}" for verdict, count in counts.most_common())
    yield f"{result.verdict}: of {counted(len(rows), 'player')} on {common_name(game)}, {tally}."
    yield Table(
        ["player", "verdict", "seat", "losing game", "fault"], [_cells(game, r) for r in rows]
    )
    for row in rows:
        if row["verdict"] != "proved" and (why := row["fault"] or row["note"]):
            yield f"{one_line(row['player'])}: {why}"
    for row in (row for row in rows if row["call"]):
        yield Verbatim(f"{one_line(row['player'])}: {row['call']}")


def _cells(game: Game, row: Row) -> list[str]:
    worst = row["blunder"].ply if row["blunder"] else None
    moves = enumerate(row["moves"] or (), 1)
    played = " ".join(game.cell_name(cell) + ("??" if ply == worst else "") for ply, cell in moves)
    reason = (row["fault"] or "").partition(":")[0]
    return [row["player"], row["verdict"], row["seat"] or "", played, reason]


def _how_it_forfeits(fault: str) -> str:
    reason, _, detail = fault.partition(": ")
    return FAILS_TO_LOAD if detail.startswith(FAILS_TO_LOAD) else _FORFEITS[reason]


def describe_refutation(result: Verification) -> Iterator[Block]:
    if result.moves is not None:
        cause = Cause.LATEST if isinstance(result.blunder, Slip) else Cause.BLUNDER
        loss = Loss(cause, result.blunder.ply) if result.blunder else None
        yield from describe_game(result.start, result.moves, loss, whole=False, marks=result.marks)
        if result.fault:
            yield f"Here {result.seat} forfeits ({result.fault})."
        if isinstance(result.blunder, Slip):
            yield from describe_slip(result.start, result.moves, result.blunder)
        elif result.blunder:
            yield from describe_blunder(result.start.game, result.blunder)
