"""Open an engine for some players."""

from collections.abc import Mapping, Sequence
from contextlib import nullcontext
from dataclasses import dataclass, field

from arena.engine.engine import Engine
from arena.engine.parts import FOR_GAMES
from arena.engine.plan import Chain, PythonStep, StepPlan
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
Players = Sequence[Contestant]
Benched = Mapping[tuple[int, int], Forfeit]  # by player and side, for those that are not asked
UNNAMED = ("", "second")


def parts_for(players: Players) -> list[str]:
    """The parts of the kernel that these players need for a game."""
    terms = (term for player in players if isinstance(player, Player) for term in player.walk())
    functions = (term.definition.function_of(term) for term in terms)
    return [*FOR_GAMES, *(function.rpartition(".")[0] for function in functions if function)]


def plans_for(player: Contestant, seat: Seat) -> list[StepPlan]:
    """A player that faults while it is loaded forfeits."""
    try:
        return player.plan(seat)
    except Fault as fault:
        return Forfeit(fault.reason, fault.detail).plan(seat)


@dataclass(frozen=True)
class Engines:
    """What a worker gives to a task: engines that share its watch and its book."""

    watch: Watch = field(default_factory=Watch)
    book: Book | None = None

    def open(
        self,
        game: Game,
        players: Players,
        before: Chain = (),
        benched: Benched | None = None,
        names: Sequence[str] = UNNAMED,
    ) -> Engine:
        """An engine for one or two players. The steps `before` start every chain.

        A player's plug-ins and programs keep their state from the last engine that had its name.
        """

        def chain(index: int, side: int) -> list[StepPlan]:
            player = (benched or {}).get((index, side), players[index])
            seat = Seat(game, side, self.watch, self.book, names[index])
            with self.watch.loading(index, side) if player.has_users_code else nullcontext():
                return [*before, *plans_for(player, seat)]

        return Engine(game, [[chain(i, 0), chain(i, 1)] for i in range(len(players))], self.watch)

    def without_book(self) -> "Engines":
        return Engines(self.watch)
