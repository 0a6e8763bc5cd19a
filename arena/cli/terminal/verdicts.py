"""Exact answers and verdicts, as sentences and boards for a terminal."""

import textwrap
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from arena.analysis.notes import counted
from arena.cli.terminal.tables import print_table
from arena.errors import FAILS_TO_LOAD
from arena.exact.goals import GOALS, Blunder
from arena.exact.odds import Odds
from arena.exact.solve import MoveValue, Solution
from arena.exact.verify import Verification
from arena.game import drawing
from arena.game.board import Game
from arena.game.position import Position, finished_cells, replay
from arena.notices import printable

if TYPE_CHECKING:  # optuna is slow to import
    from arena.tuning.goals.base import Tuning

_MOST_BOARDS = 12
_MOST_CELLS_DRAWN = 400
_FORFEITS = {
    "illegal": "gives an illegal answer",
    "error": "stops with an error",
    "timeout": "timed out",
    "crash": "crashes",
}


def say(*paragraphs: str) -> None:
    """Print wrapped text. A command is left on one line, so that it can be copied."""
    for text in map(printable, paragraphs):
        is_command = "arena " in text and " -b " in text
        lines = textwrap.wrap(text, drawing.WIDTH, break_long_words=False, break_on_hyphens=False)
        print(text if is_command else "\n".join(lines))


def cell_list(game: Game, cells: Iterable[int]) -> str:
    return ", ".join(f"{game.cell_name(cell)} ({cell})" for cell in cells)


def print_game(start: Position, moves: Sequence[int], blunder: int | None, whole: bool) -> None:
    """The board after each move. Unless `whole`, a long game shows its blunder and its end."""
    game, positions = start.game, replay(start, moves)
    most = max(2, min(_MOST_BOARDS, _MOST_CELLS_DRAWN // game.size))
    plies = list(range(1, len(moves) + 1))
    if not whole and len(plies) > most:
        say("Moves: " + " ".join(map(game.cell_name, moves)), "")
        plies = sorted({*plies[1 - most :], blunder or plies[-most]})
    blocks = [f"Start\n{start}"] if start.ply or not moves else []
    for ply in plies:
        cell, position = moves[ply - 1], positions[ply]
        marked = {cell, *finished_cells(position)}
        title = f"{ply}. {position.cells[cell]} {game.cell_name(cell)}"
        title += " ??" if ply == blunder else ""
        blocks.append(f"{title}\n{drawing.as_text(game, position.cells, marked)}")
    print(drawing.side_by_side(blocks))


def print_verification(result: Verification) -> None:
    start, holds, fails = result.start, GOALS[result.goal].holds, GOALS[result.goal].fails
    where = f"on {start.game}" + (f" from {start.cells}" if start.ply else "")
    walked = counted(result.positions, "position")
    if result.verdict == "proved":
        say(f"proved: {result.player} {holds} as {' or '.join(result.seats)} {where} ({walked}).")
    elif result.verdict == "unknown":
        say(f"unknown: nothing refutes {result.player} {where} in the {walked} that were walked.")
    else:
        fails = _how_it_forfeits(result.fault) if result.fault else fails
        say(f"refuted: {result.player} {fails} as {result.seat} {where}.")
    print_refutation(result)
    say(*result.notes)


def _how_it_forfeits(fault: str) -> str:
    reason, _, detail = fault.partition(": ")
    return FAILS_TO_LOAD if detail.startswith(FAILS_TO_LOAD) else _FORFEITS[reason]


def print_refutation(result: Verification) -> None:
    if result.moves is None:
        return
    blunder, game = result.blunder, result.start.game
    print()
    print_game(result.start, result.moves, blunder.ply if blunder else None, whole=False)
    print()
    if result.fault:
        say(f"Here {result.seat} forfeits ({result.fault}).")
    if blunder:
        print_blunder(game, blunder)


def print_blunder(game: Game, blunder: Blunder) -> None:
    if blunder.played is not None:  # a forfeit is not for lack of a safe move
        say(f"The blunder (??) is move {blunder.ply}, {cell_list(game, [blunder.played])}.")
        if blunder.safe:
            say(f"Safe instead: {cell_list(game, blunder.safe)}.")


def value_in_words(move: MoveValue) -> str:
    length = f" in {move.plies} {'ply' if move.plies == 1 else 'plies'}"
    return move.value + (length if move.plies else "")


def print_solution(solution: Solution) -> None:
    position, game = solution.position, solution.position.game
    print(position, end="\n\n")
    if position.winner:
        ending = "a draw" if position.winner == "draw" else f"{position.winner} has won"
        say(f"The game is over: {ending}.")
        return
    value = value_in_words(MoveValue(solution.value, solution.plies))
    say(f"{position.to_move} to move: {value}.")
    if solution.source:
        say(f"This is a published result ({solution.source}). It is beyond arena's own solver.")
        return
    print()
    print_move_values(game, solution.moves)
    if not solution.complete:
        say("", "The time ran out before every move was solved: --time-limit allows more.")


def print_move_values(game: Game, moves: Mapping[int, MoveValue]) -> None:
    by_value: dict[MoveValue, list[int]] = {}
    for cell, move in sorted(moves.items(), key=lambda item: _rank(item[1])):
        by_value.setdefault(move, []).append(cell)
    rows = [(value_in_words(move), cell_list(game, cells)) for move, cells in by_value.items()]
    print_table("", ["value", "moves"], rows)


def _rank(move: MoveValue) -> tuple[int, int]:
    order = ["win", "draw", "loss", "unknown"].index(move.value)
    return order, (move.plies or 0) * (-1 if move.value == "loss" else 1)


def print_tuning(result: "Tuning") -> None:
    say(f"{result.verdict}: {result.summary[0]}", *result.summary[1:])
    print(printable(f"\n  {result.player}"))
    if result.verification:
        print_refutation(result.verification)
    if result.gains:
        rows = [
            (
                gain["opponent"] + " (held out)" * gain["held_out"],
                *(f"{gain[score]:.3f}" for score in ("default", "tuned")),
                "{gain:+.3f} ({low:+.3f} to {high:+.3f})".format(**gain),
            )
            for gain in result.gains
        ]
        print()
        print_table("", ["against", "default", "tuned", "gain (95%)"], rows)
    if result.advice:
        say("", *result.advice)
    say("", f"Saved as {result.out}/best.toml, which goes wherever a spec does.")


def print_odds(odds: Odds) -> None:
    if odds.x is not None:
        chances = {"X wins": odds.x, "O wins": odds.o, "draw": odds.draw}
        for result, chance in chances.items():
            print(f"{result:<8}{chance:.10g}")
    say(*odds.notes)


def print_location(folder: Path) -> None:
    print(printable(f"\nThe results are in {folder}: open its report.html, or in Python:"))
    print(printable(f"  games = pandas.read_parquet({str(folder / 'games')!r})"))
