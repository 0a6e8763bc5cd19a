"""Put questions to the compiled code: what a player chooses, and how its games end."""

from collections.abc import Sequence
from copy import deepcopy
from typing import Self, cast

import numpy as np

from arena.engine.parts import part
from arena.engine.plan import Chain, Criterion
from arena.engine.played import Played
from arena.engine.shortcuts import EVERY_SHORTCUT, Shortcut, cut_offs_for, merges_for
from arena.engine.walk import Walk
from arena.engine.watch import Watch
from arena.engine.workspace import Workspace, history
from arena.errors import ArenaError
from arena.game.board import Game
from arena.game.position import Position
from arena.kernel import layout


class Engine:
    """One board and up to two players, each with a chain to play as X and one to play as O.

    Nothing is shared between engines, so a plug-in may start one while another waits for it.
    """

    def __init__(
        self, game: Game, players: Sequence[Sequence[Chain]] = (), watch: Watch | None = None
    ) -> None:
        self.game, self.watch = game, watch or Watch()
        chains = [chain for player in players for chain in player]
        self.has_solving_player = any(plan.budget for chain in chains for plan in chain)
        self._workspace = Workspace(game, chains, self.watch)
        self._state, self._chain = self._workspace.state, part("chain")

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self._workspace.close()

    @property
    def nodes(self) -> int:
        """How many positions have been searched."""
        return int(self._state["nodes"])

    @property
    def moves(self) -> list[int]:
        """Those that lead from the empty board to the position that a step is asked about."""
        return cast(list[int], self._state["history"][: self._state["ply"]].tolist())

    def seed(self, key: int) -> None:
        """Set the random key that steps draw on. `play` gives each game its own."""
        self._state["key"] = key

    def choose(
        self, start: Position, moves: Sequence[int] = (), player: int = 0, in_game: bool = False
    ) -> list[int]:
        """The moves that a player might make after `moves` from `start`.

        `in_game`, they are equally likely: a mix gives those of the branch that the key draws.
        """
        played = history(start, moves)
        role = 2 * player + len(played) % 2
        self._chain.choose_after(self._workspace.states, played, role, int(in_game))
        self._workspace.check()
        return self._workspace.options

    def values(self, position: Position) -> list[int]:
        """By cell, the exact value that the last step gives to each move that it is handed."""
        self._state["exact"] = True
        self.choose(position)
        self._state["exact"] = False
        return cast(list[int], self._state["values"][: self.game.size].tolist())

    def play(self, keys: list[int], openings: int, games: range, seconds: float) -> Played:
        """Play the games, until the `seconds` are over or the engine is told to stop."""
        count, loop = len(games), part("games")
        columns = (
            np.empty(count, np.int8),
            np.empty(count, np.int16),
            np.zeros((2, count), np.int64),
            np.zeros((2, count), np.float64),
            np.empty(count * self.game.size * loop.LABEL_BYTES, np.uint8),
            np.empty(count + 1, np.int64),
        )
        ticks = int(seconds * self._state["ticks_per_second"])
        settings = np.array(keys, np.int64), openings, games.start, ticks
        done = loop.play_games(self._state, *settings, *columns)
        if self._state["status"] == layout.NO_OPENING:
            raise ArenaError(
                f"random games on {self.game} hardly ever last {openings} plies: "
                "use fewer opening plies"
            )
        self._workspace.check(allow_stop=True)
        played = Played(games.start, *columns, self._workspace.faults).head(done)
        if not self._state["step_count"]:  # no cost to record, so let nobody page those zeros in
            played.nodes, played.seconds = (np.broadcast_to(zero, (2, done)) for zero in (0, 0.0))
        return played if done == count else deepcopy(played)  # lets go of the unused room

    def walk(
        self,
        start: Position,
        side: int | None,
        criterion: Criterion,
        shortcuts: Shortcut = EVERY_SHORTCUT,
        beam: int = 0,
    ) -> Walk:
        """A walk of player 0 on `side`, against every move. With no side, player 1 is O.

        It takes those of the `shortcuts` that are sound. With a `beam`, the opponent tries only
        that many of its moves, so the walk can refute but not prove.
        """
        chains = self._workspace.chains
        if side is None:
            sound = merges_for(self.game, [chains[0], chains[-1]])
        else:
            sound = merges_for(self.game, [chains[side]])
            sound |= cut_offs_for(self.game, chains[side], criterion)
        return Walk(self._workspace, start, side, criterion, shortcuts & sound, beam)

    def digest(self, cells: Sequence[int]) -> int:
        """What a walk keeps of an answer with these cells, in order."""
        self._state["options"][: len(cells)], self._state["option_count"] = cells, len(cells)
        return int(part("walk").digest(self._state))
