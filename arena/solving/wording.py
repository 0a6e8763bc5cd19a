"""A game, and where it was lost, as boards and sentences."""

from collections.abc import Iterable, Iterator, Sequence

from arena.display import Block, Diagram, Diagrams
from arena.errors import counted
from arena.game.board import Game
from arena.game.marks import X_FIRST, Marks
from arena.game.position import Position, finished_cells, replay
from arena.solving.losses import Blunder, Slip
from arena.solving.oracle import Cause, Loss

_MOST_BOARDS = 12
_MOST_CELLS_DRAWN = 400


def cell_list(game: Game, cells: Iterable[int]) -> str:
    return ", ".join(f"{game.cell_name(cell)} ({cell})" for cell in cells)


def describe_game(
    start: Position, moves: Sequence[int], loss: Loss | None, whole: bool, marks: Marks = X_FIRST
) -> Iterator[Block]:
    """The board after each move. Unless `whole`, a long game shows its blunder and its end."""
    game, positions, worst = start.game, replay(start, moves), loss.ply if loss else None
    most = max(2, min(_MOST_BOARDS, _MOST_CELLS_DRAWN // game.size))
    plies = list(range(1, len(moves) + 1))
    if not whole and len(plies) > most:
        yield from ("", "Moves: " + " ".join(map(game.cell_name, moves)))
        plies = sorted({*plies[1 - most :], worst or plies[-most]})
    diagrams = [Diagram(start, "Start", marks=marks)] if start.ply or not moves else []
    for ply in plies:
        cell, position = moves[ply - 1], positions[ply]
        title = f"{ply}. {marks.cells(position)[cell]} {game.cell_name(cell)}"
        if ply == worst:
            title += " ??" if loss and loss.is_exact else " ?"
        diagrams.append(Diagram(position, title, {cell, *finished_cells(position)}, marks))
    yield Diagrams(diagrams)


def describe_blunder(game: Game, blunder: Blunder) -> Iterator[str]:
    if blunder.played is not None:  # a forfeit is not for lack of a safe move
        yield f"The blunder (??) is move {blunder.ply}, {cell_list(game, [blunder.played])}."
        if blunder.safe:
            yield f"Safe instead: {cell_list(game, blunder.safe)}."
        if blunder.unsolved:
            yield describe_unsolved(blunder)


def describe_unsolved(blunder: Blunder) -> str:
    others = counted(blunder.unsolved, "other move")
    if not blunder.safe:
        return f"A safe move is among the {others} that proved too hard to solve one by one."
    return f"That list is partial: {others} proved too hard to solve, and may be safe too."


def blocks_missed(game: Game, moves: Sequence[int], loss: Loss) -> list[int]:
    if loss.cause != Cause.MISSED_BLOCK:
        return []
    return replay(game.position(), moves[: loss.ply - 1])[-1].blocks


def describe_slip(start: Position, moves: Sequence[int], slip: Slip) -> Iterator[str]:
    game, before = start.game, replay(start, moves[: slip.ply - 1])[-1]
    mistake = f"Its mistake (?) is move {slip.ply}, {cell_list(game, [moves[slip.ply - 1]])}"
    if before.wins:
        yield f"{mistake}, which misses the win at {cell_list(game, before.wins)}."
    elif before.blocks == slip.safe:
        yield f"{mistake}, which misses the block at {cell_list(game, before.blocks)}."
    else:
        yield f"{mistake}. It could have held out longer with {cell_list(game, slip.safe)}."


def describe_loss(game: Game, moves: Sequence[int], loss: Loss) -> str:
    move = f"move {loss.ply}, {cell_list(game, [moves[loss.ply - 1]])}" if loss.ply else ""
    too_hard = "The position before that is too hard to solve, so it may have been lost already."
    block = cell_list(game, blocks_missed(game, moves, loss))
    return {
        Cause.BLUNDER: f"The losing move is {move}.",
        Cause.START: "No move lost it: it was lost from the start.",
        Cause.OPENING: f"The opening had decided it{f', with {move}' if move else ''}.",
        Cause.LATEST: f"It was lost at the latest by {move}. {too_hard}",
        Cause.MISSED_BLOCK: f"It was lost by {move}, a missed block at {block}. {too_hard}",
    }[loss.cause]
