"""What each move is worth: exactly where the solver can tell, and else to the opposing player."""

from collections.abc import Iterator
from contextlib import closing, suppress
from dataclasses import dataclass

from arena.display import Block, Table
from arena.errors import ArenaError, Stopped
from arena.game.board import Game
from arena.game.position import Position
from arena.players.engines import Engines
from arena.players.player import Player
from arena.solving.solution import MoveValue, move_values
from arena.solving.solve import solve
from arena.solving.wording import cell_list
from arena.workers.asking import analyse
from arena.workers.limits import Limits
from arena.workers.worker import Killed, Worker

HINT_SECONDS = 3.0  # for the solver, and again for the player
_LETTERS = {"win": "W", "draw": "D", "loss": "L"}


@dataclass(frozen=True)
class Hint:
    game: Game
    exact: dict[int, MoveValue]
    guessed: dict[int, int]  # the player's values of the other moves

    @property
    def legend(self) -> str:
        others = (
            "1 is the bot's favourite of the rest" if self.guessed else "? is too hard to solve"
        )
        return f"W wins, D draws and L loses, in so many plies. {others}."

    def brief(self, cell: int) -> str:
        """W3 is a win in three plies. A value may not fit in a cell, so its rank stands for it."""
        if move := self.exact.get(cell):
            return f"{_LETTERS[move.value]}{move.plies or ''}"
        return str(self._ranked.index(self.guessed[cell]) + 1) if cell in self.guessed else "?"

    def blocks(self) -> Iterator[Block]:
        if self.exact:
            yield move_values(self.game, self.exact)
        if self.guessed:
            yield "These are too hard to solve, so the values are the bot's own:"
            cells = {v: [c for c in self.guessed if self.guessed[c] == v] for v in self._ranked}
            yield Table(
                ["value", "moves"], [(f"{v:,}", cell_list(self.game, cells[v])) for v in cells]
            )
        elif not self.exact:
            yield "No move could be solved, and the bot gave no values in time."

    @property
    def _ranked(self) -> list[int]:
        return sorted(set(self.guessed.values()), reverse=True)


def hint_for(position: Position, player: Player, limits: Limits) -> Hint:
    moves = solve(position, time_limit=HINT_SECONDS, detail="moves").moves
    exact = {cell: move for cell, move in moves.items() if move.value != "unknown"}
    values: dict[int, int] = {}
    if len(exact) < len(moves):
        # A worker of its own, so that the player in the game never hears of the question.
        with closing(Worker(limits)) as worker, suppress(ArenaError, Killed, Stopped):
            question = position.game, [player], _values, player, position
            values = worker.watch.run(lambda: worker.call(*question), HINT_SECONDS)
    return Hint(position.game, exact, {c: v for c, v in values.items() if c not in exact})


def _values(engines: Engines, player: Player, position: Position) -> dict[int, int]:
    return analyse(player, position, engines.watch).values
