"""Open an engine for some players."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Protocol

from arena.engine.engine import Engine
from arena.engine.functions import PYTHON_STEP
from arena.engine.plan import Plan, PythonStep, StepPlan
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

    def plan(self, seat: Seat) -> Plan:
        def forfeit(cells: str) -> None:
            raise Fault(self.reason, self.detail)

        return Plan.of(StepPlan(PythonStep(forfeit)))


class StandIn(Protocol):
    """Takes a player's place, and runs none of a user's code in this process."""

    @property
    def has_users_code(self) -> bool: ...

    def plan(self, seat: Seat) -> Plan: ...


Contestant = Player | StandIn
Contestants = Sequence[Contestant]
Benched = Mapping[tuple[int, int], Forfeit]  # by player and side, for those that are not asked
UNNAMED = ("", "second")


def functions_for(players: Contestants) -> list[str]:
    """The functions of the kernel that these players' steps run."""
    terms = [term for player in players if isinstance(player, Player) for term in player.walk()]
    functions = [function for term in terms for function in term.definition.functions_of(term)]
    if any(player.has_users_code for player in players):
        functions.append(PYTHON_STEP)
    return functions


def plan_for(player: Contestant, seat: Seat) -> Plan:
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
    prelude: Callable[[Player], Sequence[StepPlan]] = lambda player: ()  # for users' code

    def open(
        self,
        game: Game,
        players: Contestants,
        before: Sequence[StepPlan] = (),
        benched: Benched | None = None,
        names: Sequence[str] = UNNAMED,
    ) -> Engine:
        """An engine for one or two players. The steps `before` start every chain.

        A player's plug-ins and programs keep their state from the last engine that had its name.
        """

        def plan(index: int, side: int) -> Plan:
            player = (benched or {}).get((index, side), players[index])
            seat = Seat(game, side, self.watch, self.book, names[index])
            if not (isinstance(player, Player) and player.has_users_code):
                return player.plan(seat).after(before)
            with self.watch.loading(index, side):
                own = plan_for(player, seat)
                is_watched = any(step.is_watched for step in own.steps)
                return own.after([*before, *(self.prelude(player) if is_watched else ())])

        return Engine(game, [[plan(i, 0), plan(i, 1)] for i in range(len(players))], self.watch)

    def without_book(self) -> "Engines":
        return replace(self, book=None)
