"""Open an engine for some players."""

from collections.abc import Mapping, Sequence
from contextlib import nullcontext
from dataclasses import dataclass

from arena.engine.engine import Engine
from arena.engine.plan import PythonStep, StepPlan
from arena.engine.watch import Watch
from arena.errors import Fault
from arena.game.board import Game
from arena.players.book import Book
from arena.players.player import Player, Seat


@dataclass(frozen=True)
class Forfeit:
    """Stands in for a player that cannot play, and loses each game at its first turn."""

    reason: str
    detail: str
    has_users_code = False

    def plan(self, seat: Seat) -> list[StepPlan]:
        def forfeit(cells: str) -> None:
            raise Fault(self.reason, self.detail)

        return [StepPlan(PythonStep(forfeit))]


Contestant = Player | Forfeit


def plans_for(player: Contestant, seat: Seat) -> list[StepPlan]:
    """A player that faults while it is loaded forfeits."""
    try:
        return player.plan(seat)
    except Fault as fault:
        return Forfeit(fault.reason, fault.detail).plan(seat)


def engine_for(
    game: Game,
    players: Sequence[Contestant],
    watch: Watch,
    book: Book | None = None,
    before: Sequence[StepPlan] = (),
    benched: Mapping[tuple[int, int], Forfeit] | None = None,
) -> Engine:
    """An engine for the players. A `benched` player and side forfeits instead."""

    def chain(index: int, side: int) -> list[StepPlan]:
        player = (benched or {}).get((index, side), players[index])
        with watch.loading(index, side) if player.has_users_code else nullcontext():
            return [*before, *plans_for(player, Seat(game, side, watch, book))]

    return Engine(game, [[chain(i, side) for side in (0, 1)] for i in range(len(players))], watch)
