"""A game for the report, where a reader steps through it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from arena.analysis.examples import FaultTally, Sample
from arena.errors import counted
from arena.game.board import Game
from arena.game.position import SEATS, Position, finished_cells, replay
from arena.solving.losses import Explanation
from arena.solving.oracle import Cause
from arena.solving.wording import cell_list, describe_loss

# Nobody chose a move of the opening, so none of those is marked.
_MARKED = {
    Cause.BLUNDER: "the losing move",
    Cause.LATEST: "after which the game is known to be lost",
    Cause.MISSED_BLOCK: "a missed block",
}
_MOST_NAMED = 12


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
    why: str = ""  # the game was lost

    @cached_property
    def end(self) -> Position:
        return replay(self.game.position(), self.moves)[-1]

    @property
    def data(self) -> dict[str, Any]:
        """For games.js. What is left out is nothing."""
        names = "moves", "ending", "opening", "blunder", "safe", "why"
        data = {name: getattr(self, name) for name in names}
        data |= {"verdict": self.blunder and self.verdict, "line": sorted(finished_cells(self.end))}
        return {name: value for name, value in data.items() if value}


def ends_in_a_line(sample: Sample) -> bool:
    """In a table from elsewhere, a game may have been resigned, or have no moves."""
    end = replay(Game(sample.board).position(), sample.moves)[-1]
    return sample.reason == "line" and end.winner in SEATS


def sample_viewer(game: Game, sample: Sample, explanation: Explanation | None) -> Viewer:
    title, players = f"{sample.caption} (game {sample.game})", (sample.x, sample.o)
    viewer = Viewer(title, players, game, sample.moves, _ending(sample), sample.opening)
    if not explanation:
        why = f"This game was not solved. For its losing move: arena replay RUN {sample.game}"
        return replace(viewer, why=why) if ends_in_a_line(sample) else viewer
    loss, blunder = explanation
    viewer = replace(viewer, why=describe_loss(game, sample.moves, loss))
    if loss.cause in _MARKED:
        viewer = replace(viewer, blunder=loss.ply, verdict=_MARKED[loss.cause])
    if loss.cause == Cause.BLUNDER and blunder and blunder.safe:
        viewer = replace(viewer, safe=blunder.safe, why=viewer.why + _instead(game, blunder.safe))
    return viewer


def _instead(game: Game, safe: Sequence[int]) -> str:
    if len(safe) > _MOST_NAMED:
        return f" Safe instead: {len(safe)} cells, which the board shows at that move."
    return f" Safe instead: {cell_list(game, safe)}." if safe else ""


def forfeit_viewer(fault: FaultTally) -> Viewer:
    caption = f"{fault.player}: {counted(fault.games, 'game')} like this one"
    return sample_viewer(Game(fault.example.board), replace(fault.example, caption=caption), None)


def _ending(sample: Sample) -> str:
    if sample.reason == "full":
        return "A draw."
    if sample.reason == "line":
        return f"{sample.winner} wins."
    who = {"X": "O forfeits", "O": "X forfeits"}.get(sample.winner, "Both forfeit")
    return f"{who} ({sample.reason})."


def refutation_viewer(refutation: Mapping[str, Any]) -> Viewer:
    game, seat, moves = Game(refutation["board"]), refutation["seat"], refutation["moves"]
    blunder = refutation["blunder"] or {}
    winner = replay(game.position(), moves)[-1].winner
    if blunder and blunder["played"] is None:
        ending, blunder = f"{seat} forfeits.", {}
    elif winner:
        ending = f"{winner} wins." if winner in SEATS else "A draw."
    else:
        ending = f"{seat} has gone wrong." if blunder else f"{seat} is lost by force."
    tuned, other = "the best player found", "an opponent who knows its weakness"
    players = (tuned, other) if seat == "X" else (other, tuned)
    viewer = Viewer(f"How it fails as {seat} on {game}", players, game, moves, ending)
    if not blunder:
        return viewer
    why = f"The blunder is move {blunder['ply']}, {cell_list(game, [blunder['played']])}."
    why += _instead(game, blunder["safe"])
    return replace(
        viewer, blunder=blunder["ply"], safe=blunder["safe"], verdict="the blunder", why=why
    )
