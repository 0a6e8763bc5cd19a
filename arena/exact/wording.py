"""Exact answers and verdicts, as sentences and boards."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import TYPE_CHECKING

from arena.display import Block, Boards, Diagram, Table
from arena.errors import FAILS_TO_LOAD, counted
from arena.exact.goals import GOALS, Blunder
from arena.exact.oracle import Cause, Loss
from arena.game.board import Game
from arena.game.position import Position, finished_cells, replay
from arena.notices import one_line

if TYPE_CHECKING:
    from arena.exact.groups import Row
    from arena.exact.solve import MoveValue, Solution
    from arena.exact.verify import Verification

_MOST_BOARDS = 12
_MOST_CELLS_DRAWN = 400
_FORFEITS = {
    "illegal": "gives an illegal answer",
    "error": "stops with an error",
    "timeout": "timed out",
    "crash": "crashes",
}


def cell_list(game: Game, cells: Iterable[int]) -> str:
    return ", ".join(f"{game.cell_name(cell)} ({cell})" for cell in cells)


def describe_game(
    start: Position, moves: Sequence[int], loss: Loss | None, whole: bool
) -> Iterator[Block]:
    """The board after each move. Unless `whole`, a long game shows its blunder and its end."""
    game, positions, worst = start.game, replay(start, moves), loss.ply if loss else None
    mark = " ??" if loss and loss.is_exact else " ?"
    most = max(2, min(_MOST_BOARDS, _MOST_CELLS_DRAWN // game.size))
    plies = list(range(1, len(moves) + 1))
    if not whole and len(plies) > most:
        yield from ("", "Moves: " + " ".join(map(game.cell_name, moves)))
        plies = sorted({*plies[1 - most :], worst or plies[-most]})
    diagrams = [Diagram(start, "Start")] if start.ply or not moves else []
    for ply in plies:
        cell, position = moves[ply - 1], positions[ply]
        title = f"{ply}. {position.cells[cell]} {game.cell_name(cell)}" + mark * (ply == worst)
        diagrams.append(Diagram(position, title, {cell, *finished_cells(position)}))
    yield Boards(diagrams)


def describe_verification(result: "Verification") -> Iterator[Block]:
    start, holds, fails = result.start, GOALS[result.goal].holds, GOALS[result.goal].fails
    where = f"on {start.game}" + (f" from {start.cells}" if start.ply else "")
    walked = counted(result.positions, "position")
    if result.verdict == "proved":
        yield f"proved: {result.player} {holds} as {' or '.join(result.seats)} {where} ({walked})."
    elif result.verdict == "unknown":
        yield f"unknown: nothing refutes {result.player} {where} in the {walked} that were walked."
    else:
        fails = _how_it_forfeits(result.fault) if result.fault else fails
        yield f"refuted: {result.player} {fails} as {result.seat} {where}."
    yield from describe_refutation(result)
    yield from result.notes


def describe_group(result: "Verification") -> Iterator[Block]:
    game, rows = result.start.game, result.players
    counts = Counter(row["verdict"] for row in rows)
    tally = ", ".join(f"{count} {verdict}" for verdict, count in counts.most_common())
    yield f"{result.verdict}: of {counted(len(rows), 'player')} on {game}, {tally}."
    yield Table(
        ["player", "verdict", "seat", "losing game", "fault"], [_cells(game, r) for r in rows]
    )
    for row in rows:
        if row["verdict"] != "proved" and (why := row["fault"] or row["note"]):
            yield f"{one_line(row['player'])}: {why}"


def _cells(game: Game, row: "Row") -> list[str]:
    worst = row["blunder"].ply if row["blunder"] else None
    moves = enumerate(row["moves"] or (), 1)
    played = " ".join(game.cell_name(cell) + "??" * (ply == worst) for ply, cell in moves)
    reason = (row["fault"] or "").partition(":")[0]
    return [row["player"], row["verdict"], row["seat"] or "", played, reason]


def _how_it_forfeits(fault: str) -> str:
    reason, _, detail = fault.partition(": ")
    return FAILS_TO_LOAD if detail.startswith(FAILS_TO_LOAD) else _FORFEITS[reason]


def describe_refutation(result: "Verification") -> Iterator[Block]:
    if result.moves is not None:
        loss = Loss(Cause.BLUNDER, result.blunder.ply) if result.blunder else None
        yield from describe_game(result.start, result.moves, loss, whole=False)
        if result.fault:
            yield f"Here {result.seat} forfeits ({result.fault})."
        if result.blunder:
            yield from describe_blunder(result.start.game, result.blunder)


def describe_blunder(game: Game, blunder: Blunder) -> Iterator[str]:
    if blunder.played is not None:  # a forfeit is not for lack of a safe move
        yield f"The blunder (??) is move {blunder.ply}, {cell_list(game, [blunder.played])}."
        if blunder.safe:
            yield f"Safe instead: {cell_list(game, blunder.safe)}."


def describe_loss(game: Game, moves: Sequence[int], loss: Loss) -> str:
    move = f"move {loss.ply}, {cell_list(game, [moves[loss.ply - 1]])}" if loss.ply else ""
    too_hard = "The position before that is too hard to solve, so it may have been lost already."
    return {
        Cause.BLUNDER: f"The losing move is {move}.",
        Cause.START: "No move lost it: it was lost from the start.",
        Cause.OPENING: f"The random opening had decided it{f', with {move}' * bool(move)}.",
        Cause.LATEST: f"It was lost at the latest by {move}. {too_hard}",
        Cause.MISSED_BLOCK: f"It was lost by a missed block at {move}. {too_hard}",
    }[loss.cause]


def value_in_words(move: "MoveValue | Solution") -> str:
    length = f" in {move.plies} {'ply' if move.plies == 1 else 'plies'}"
    return move.value + (length if move.plies else "")


def describe_solution(solution: "Solution") -> Iterator[Block]:
    position = solution.position
    yield Boards([Diagram(position)])
    if position.winner:
        ending = "a draw" if position.winner == "draw" else f"{position.winner} has won"
        yield f"The game is over: {ending}."
        return
    yield f"{position.to_move} to move: {value_in_words(solution)}."
    if solution.source:
        yield f"This is a published result ({solution.source})."
    known = {cell: move for cell, move in solution.moves.items() if move.value != "unknown"}
    if known:
        yield move_values(position.game, known)
    if known and len(known) < len(solution.moves):
        yield f"Not solved: the other {counted(len(solution.moves) - len(known), 'move')}."
    yield from solution.notes


def move_values(game: Game, moves: Mapping[int, "MoveValue"]) -> Table:
    by_value: dict[MoveValue, list[int]] = {}
    for cell, move in sorted(moves.items(), key=lambda item: _rank(item[1])):
        by_value.setdefault(move, []).append(cell)
    rows = [(value_in_words(move), cell_list(game, cells)) for move, cells in by_value.items()]
    return Table(["value", "moves"], rows)


def _rank(move: "MoveValue") -> tuple[int, int]:
    order = ["win", "draw", "loss", "unknown"].index(move.value)
    return order, (move.plies or 0) * (-1 if move.value == "loss" else 1)
