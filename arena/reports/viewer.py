"""A game laid out for the report, where a reader steps through it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from arena.analysis.examples import Sample
from arena.exact.oracle import Cause, Loss
from arena.exact.wording import describe_loss
from arena.game import drawing
from arena.game.board import Game, column_name
from arena.game.position import SEATS, finished_cells, replay

# Nobody chose a move of the random opening, so none of those is marked.
_MARKED = {
    Cause.BLUNDER: "the losing move",
    Cause.LATEST: "after which the game is known to be lost",
    Cause.MISSED_BLOCK: "a missed block",
}


@dataclass(frozen=True)
class Viewer:
    title: str
    players: tuple[str, str]
    game: Game
    moves: Sequence[int]
    ending: str
    opening: int = 0
    blunder: int | None = None  # a ply, counted from 1
    safe: Sequence[int] = ()  # what could have been played instead
    verdict: str = _MARKED[Cause.BLUNDER]  # on that move

    @property
    def layers(self) -> list[tuple[str, list[range]]]:
        return list(drawing.layers(self.game))

    @property
    def columns(self) -> list[str]:
        return [column_name(column) for column in range(self.game.shape[-1])]

    @property
    def ply_of(self) -> dict[int, int]:
        return {cell: ply for ply, cell in enumerate(self.moves, 1)}

    @property
    def winning(self) -> set[int]:
        return finished_cells(replay(self.game.position(), self.moves)[-1])

    def seat(self, ply: int) -> str:
        return SEATS[(ply - 1) % 2]

    def commentary(self, ply: int) -> str:
        text = f"{ply}. {self.seat(ply)} plays {self.game.cell_name(self.moves[ply - 1])}"
        if ply <= self.opening:
            text += " in the random opening"
        if ply == self.blunder:
            safe = ", ".join(map(self.game.cell_name, self.safe))
            text += f", the blunder. Safe: {safe}" if safe else f", {self.verdict}"
        return f"{text}. {self.ending}" if ply == len(self.moves) else f"{text}."


def sample_viewer(sample: Sample, loss: Loss | None) -> Viewer:
    if sample.reason == "full":
        ending = "A draw."
    elif sample.reason == "line":
        ending = f"{sample.winner} wins."
    else:
        ending = f"{'O' if sample.winner == 'X' else 'X'} forfeits ({sample.reason})."
    title, players = f"{sample.caption} (game {sample.game})", (sample.x, sample.o)
    viewer = Viewer(title, players, Game(sample.board), sample.moves, ending, sample.opening)
    if loss and loss.cause != Cause.BLUNDER:
        viewer = replace(
            viewer, ending=f"{ending} {describe_loss(viewer.game, sample.moves, loss)}"
        )
    if loss and loss.cause in _MARKED:
        viewer = replace(viewer, blunder=loss.ply, verdict=_MARKED[loss.cause])
    return viewer


def refutation_viewer(refutation: Mapping[str, Any]) -> Viewer:
    game, seat, moves = Game(refutation["board"]), refutation["seat"], refutation["moves"]
    blunder = refutation["blunder"] or {}
    winner = replay(game.position(), moves)[-1].winner
    if blunder and blunder["played"] is None:
        ending = f"{seat} forfeits."
    else:
        ending = f"{winner} wins." if winner in SEATS else f"{seat} is lost by force."
    tuned, other = "the best player found", "an opponent who knows its weakness"
    players = (tuned, other) if seat == "X" else (other, tuned)
    title, safe = f"How it loses as {seat} on {game}", blunder.get("safe") or ()
    return Viewer(title, players, game, moves, ending, blunder=blunder.get("ply"), safe=safe)
