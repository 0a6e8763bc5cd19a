"""Put questions to the compiled code: what a player chooses, and how its games end."""

from collections.abc import Sequence
from copy import deepcopy
from typing import Self, cast

import numpy as np

from arena.engine.functions import CHOOSE, DIGEST, PLAY
from arena.engine.holes import PatchingWalk
from arena.engine.plan import Criterion, Plan
from arena.engine.played import Played
from arena.engine.roles import lay_out_roles
from arena.engine.shortcuts import EVERY_SHORTCUT, Shortcut, cut_offs_for, merges_for
from arena.engine.walk import Walk
from arena.engine.watch import Watch
from arena.engine.workspace import Workspace, history
from arena.errors import ArenaError
from arena.game.board import Game
from arena.game.openings import Openings
from arena.game.position import Position
from arena.kernel.records.position import LABEL_BYTES
from arena.kernel.records.state import NO_OPENING


class Engine:
    """One board and up to two players, each with a plan to play as X and one to play as O.

    It starts in a new game. Nothing is shared between engines, so a plug-in may start one while
    another waits for it.
    """

    def __init__(
        self, game: Game, players: Sequence[Sequence[Plan]] = (), watch: Watch | None = None
    ) -> None:
        self.game, self.watch = game, watch or Watch()
        self._plans = [plan for player in players for plan in player]  # by role
        steps = (step for plan in self._plans for step in plan.steps)
        self.has_solving_player = any(step.solver_budget for step in steps)
        self._workspace = Workspace(game, self.watch)
        self._state = self._workspace.state
        lay_out_roles(self._workspace, self._plans)
        self.new_game(key=0)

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
        return self._workspace.moves

    def new_game(self, key: int) -> None:
        """Tell the bots of one, and set the key of its random draws. `play` does this by itself.

        The key 0 seeds the draws of files as they load, so no game that is played should have it.
        """
        self._state["game"]["key"] = key
        self._state["game"]["begun"] += 1

    def go_on_with_game(self, key: int) -> None:
        """For an engine that has just been opened: its bots are in the middle of a game."""
        self._state["game"]["key"], self._state["game"]["begun"] = key, 0

    def choose(
        self, start: Position, moves: Sequence[int] = (), player: int = 0, in_game: bool = False
    ) -> list[int]:
        """The moves that a player might make after `moves` from `start`.

        `in_game`, they are equally likely: a mix gives those of the branch that the key draws.
        """
        played = history(start, moves)
        self._workspace.call(CHOOSE, played, 2 * player + len(played) % 2, in_game)
        self._workspace.check()
        return self._workspace.options

    def values(self, position: Position) -> list[int]:
        """By cell, the exact value that the last step gives to each move that it is handed."""
        choice = self._state["choice"]
        choice["wants_every_value"] = True
        self.choose(position)
        choice["wants_every_value"] = False
        return cast(list[int], choice["values"][: self.game.size].tolist())

    def play(self, keys: list[int], openings: Openings, games: range, seconds: float) -> Played:
        """Play the games, until the `seconds` are over or the engine is told to stop."""
        count = len(games)
        columns = (
            np.empty(count, np.int8),
            np.empty(count, np.int16),
            np.zeros((2, count), np.int64),
            np.zeros((2, count), np.float64),
            np.empty(count * self.game.size * LABEL_BYTES, np.uint8),
            np.empty(count + 1, np.int64),
        )
        ticks = int(seconds * self._state["clock"]["ticks_per_second"])
        listed = openings.rows_for(range(games.start // 2, (games.stop + 1) // 2))
        starts = openings.plies, openings.cells(self.game).view(np.uint8), listed
        settings = np.array(keys, np.int64), *starts, games.start, ticks
        done = self._workspace.call(PLAY, *settings, *columns)
        if self._state["status"] == NO_OPENING:
            raise ArenaError(
                f"random games on {self.game} hardly ever last {openings.plies} plies"
                f"{' after a chosen opening' if openings.listed else ''}: "
                "use fewer opening plies"
            )
        self._workspace.check(allow_stop=True)
        played = Played(games.start, *columns, self._workspace.faults).head(done)
        if all(plan.is_random for plan in self._plans):  # no cost, so let nobody page its zeros in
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
        shortcuts &= self._sound_shortcuts(side, criterion)
        return Walk(self._workspace, self._plans, start, side, criterion, shortcuts, beam)

    def patching_walk(self, side: int, criterion: Criterion) -> PatchingWalk:
        """A walk from the empty board that finds every hole of player 0 on `side`."""
        # A patch is for one position, and would not serve the others that have its open lines.
        shortcuts = self._sound_shortcuts(side, criterion) & ~Shortcut.OPEN_LINES
        start = self.game.position()
        return PatchingWalk(self._workspace, self._plans, start, side, criterion, shortcuts, 0)

    def _sound_shortcuts(self, side: int | None, criterion: Criterion) -> Shortcut:
        if side is None:
            return merges_for(self.game, [self._plans[0], self._plans[-1]])
        plan = self._plans[side]
        return merges_for(self.game, [plan]) | cut_offs_for(self.game, plan, criterion)

    def digest(self, cells: Sequence[int]) -> int:
        """What a walk keeps of an answer with these cells, in order."""
        choice = self._state["choice"]
        choice["options"][: len(cells)], choice["count"] = cells, len(cells)
        return int(self._workspace.call(DIGEST))
