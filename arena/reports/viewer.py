"""A game for the report, where a reader steps through it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from arena.analysis.examples import FaultTally, Sample
from arena.errors import counted
from arena.game.board import Game
from arena.game.naming import common_name
from arena.game.position import SEATS, Position, finished_cells, replay
from arena.solving.losses import Blunder, Explanation
from arena.solving.oracle import Cause
from arena.solving.wording import blocks_missed, cell_list, describe_loss, describe_unsolved

# Nobody chose a move of the opening, so none of those is marked.
_MARKED = {
    Cause.BLUNDER: "the losing move",
    Cause.LATEST: "after which the game is known to be lost",
    Cause.MISSED_BLOCK: "a missed block",
}
_MOST_NAMED = 12
_FOR_THE_SCRIPT = (
    *("moves", "ending", "opening", "why", "unsolved"),
    *("marked", "verdict", "unsure", "safe", "block"),
)


@dataclass(frozen=True)
class Viewer:
    title: str
    players: tuple[str, str]
    game: Game
    moves: Sequence[int]
    ending: str
    id: int | None = None  # in its run
    opening: int = 0
    why: str = ""  # the game was lost
    unsolved: bool = False  # whether `replay` may find a losing move that the page does not have
    marked: int = 0  # a ply, counted from 1
    verdict: str = ""  # on that move
    unsure: bool = False  # whether an earlier one may have lost the game
    safe: Sequence[int] = ()  # what could have been played instead
    block: Sequence[int] = ()  # what that move missed, which may not have been safe either

    @cached_property
    def end(self) -> Position:
        return replay(self.game.position(), self.moves)[-1]

    @property
    def data(self) -> dict[str, Any]:
        """For games.js. What is left out is nothing."""
        data = {name: getattr(self, name) for name in _FOR_THE_SCRIPT}
        data["line"] = sorted(finished_cells(self.end))
        data = {name: value for name, value in data.items() if value}
        return data if self.id is None else {"id": self.id, **data}  # an id may be 0


def ends_in_a_line(sample: Sample) -> bool:
    """In a table from elsewhere, a game may have been resigned, or have no moves."""
    end = replay(Game(sample.board).position(), sample.moves)[-1]
    return sample.reason == "line" and end.winner in SEATS


def sample_viewer(game: Game, sample: Sample, explanation: Explanation | None) -> Viewer:
    title, players = f"{sample.caption} (game {sample.game})", (sample.x, sample.o)
    moves, opening = sample.moves, sample.opening
    viewer = Viewer(title, players, game, moves, _ending(sample), sample.game, opening)
    if not explanation:
        return replace(viewer, unsolved=sample.reason == "line" and viewer.end.winner in SEATS)
    loss, blunder = explanation
    viewer = replace(viewer, why=describe_loss(game, moves, loss))
    if loss.cause not in _MARKED:
        return viewer
    viewer = replace(viewer, marked=loss.ply, verdict=_MARKED[loss.cause])
    if blunder:
        return replace(viewer, safe=blunder.safe, why=viewer.why + _instead(game, blunder))
    return replace(viewer, unsolved=True, unsure=True, block=blocks_missed(game, moves, loss))


def _instead(game: Game, blunder: Blunder) -> str:
    safe = cell_list(game, blunder.safe)
    if len(blunder.safe) > _MOST_NAMED:
        safe = f"{len(blunder.safe)} cells, which the board shows at that move"
    text = f" Safe instead: {safe}." if safe else ""
    return f"{text} {describe_unsolved(blunder)}" if blunder.unsolved else text


def forfeit_viewer(fault: FaultTally) -> Viewer:
    caption = f"{counted(fault.games, 'game')} like this one"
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
    viewer = Viewer(f"How it fails as {seat} on {common_name(game)}", players, game, moves, ending)
    if not blunder:
        return viewer
    found = Blunder(**blunder)
    found.unsolved = refutation.get("unsolved", 0)
    why = f"The blunder is move {found.ply}, {cell_list(game, [blunder['played']])}."
    why += _instead(game, found)
    return replace(viewer, marked=found.ply, safe=found.safe, verdict="the blunder", why=why)
