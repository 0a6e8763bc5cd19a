"""Find every hole of a player: each position in which it might give its goal away."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from arena.engine.functions import PATCH
from arena.engine.holes import Hole
from arena.errors import ArenaError, Fault, Stopped, TooHard
from arena.game.board import Game
from arena.outside.chance.outcomes import open_for_walk
from arena.players.engines import Engines
from arena.players.player import Player
from arena.proofs.goals import Goal
from arena.proofs.repeatability import is_random, why_random
from arena.proofs.walking import OUT_OF_MEMORY, OUT_OF_TIME, functions_to_prove
from arena.support.progress import Progress
from arena.workers.pool import Workers
from arena.workers.worker import Killed, Worker


@dataclass
class Holes:
    """Those of one side. They are all that there are, unless a `fault` or a `doubt` came first."""

    side: int
    found: list[Hole] = field(default_factory=list)
    positions: int = 0
    plies: int = 0  # the holes with fewer marks than this are all known
    fault: Fault | None = None
    doubt: str = ""


@dataclass(frozen=True)
class HoleSearch:
    player: Player
    game: Game
    goal: Goal
    memory: int

    def in_seats(self, workers: Workers, sides: Sequence[int]) -> list[Holes]:
        """An answer for each side, also for one that was cut short."""
        answers = {side: Holes(side, doubt=OUT_OF_TIME) for side in sides}
        with Progress("Looking for holes", "positions") as bar:
            found = workers.map(self.in_seat, sides, lambda: bar.show(workers.progress), here=True)
            answers |= {holes.side: holes for holes in found}
        return list(answers.values())

    def in_seat(self, worker: Worker, side: int) -> Holes:
        try:
            return worker.call(self.game, [self.player], self._walk, side)
        except Killed as killed:
            killed.fault.moves = killed.during.moves
            return Holes(side, fault=killed.fault)

    def _walk(self, engines: Engines, side: int) -> Holes:
        fault, doubt = None, ""
        with open_for_walk(engines, self.game, self.player, key=1) as engine:
            walk = engine.patching_walk(side, self.goal.move_by_move)
            try:
                walk.run(self.memory)
            except Fault as forfeit:
                fault = forfeit
            except Stopped:
                doubt = OUT_OF_TIME
            except MemoryError:
                doubt = OUT_OF_MEMORY
            except TooHard:
                doubt = f"{self.game} is too big to solve, so a move cannot be told to be safe"
        return Holes(side, walk.holes, walk.positions, walk.depth, fault, doubt)


def functions_to_patch(game: Game) -> list[str]:
    """Those of the kernel that finding holes and proving the patch need."""
    return [*functions_to_prove(game), PATCH, "steps.exceptions"]


def refuse_unwalkable(player: Player) -> None:
    if is_random(player):
        raise ArenaError(f"{player} {why_random(player)}, so no list can hold all of its holes")
