"""A walk that notes each hole, patches it with a safe move, and goes on."""

from typing import Any, NamedTuple

import numpy as np

from arena.engine.expanders import Expanders
from arena.engine.functions import PATCH
from arena.engine.solver import budget_for_perfect
from arena.engine.walk import Walk
from arena.kernel.records import walk as records
from arena.kernel.records.walk import FAILED, Block, Node


class Hole(NamedTuple):
    """A position in which a player might make a move that fails the criterion."""

    cells: str
    moves: list[int]  # that lead there
    played: list[int]  # the player's moves that fail
    safe: list[int]
    move: int  # the one that the patch plays
    signs: tuple[int, int]  # of the value before, and after the worst that it might play
    chance: float  # that a random opponent gets the patched player there
    is_mirrored: bool  # whether it stands for its mirror images too


class PatchingWalk(Walk):
    """Its criterion must judge moves, and finish each ply."""

    def __init__(self, *arguments: Any) -> None:
        super().__init__(*arguments)
        self.holes: list[Hole] = []

    def _settings(self) -> Any:
        walk = super()._settings()
        walk["patches"], walk["solver_budget"] = True, budget_for_perfect(self.start.game)
        return walk

    def _expand_ply(self, expanders: Expanders, memory: int) -> None:
        """The holes come last, so that a patch can lead to a position that is there already."""
        first, end = self._expanded, self.positions
        super()._expand_ply(expanders, memory)
        failed = self._failed_nodes(first).tolist()
        self._make_room(len(failed), end, memory)
        for node in failed:
            self.holes.append(self._patch(expanders.own_walk, node))
        self._chances[FAILED] = 0

    def _patch(self, walk: Any, node: int) -> Hole:
        workspace, size = self._workspace, self.start.game.size
        block, hole = np.zeros(1, Block)[0], np.zeros(1, records.Hole)[0]
        children = np.zeros(1, Node)
        block["depth"], block["cursor"] = self.depth, node
        workspace.call(PATCH, walk, self._nodes, self._slots, block, hole, children)
        workspace.check()
        self._merge(self.positions, children[: block["child_count"]])
        is_played, is_safe = hole["is_played"][:size] > 0, hole["is_safe"][:size] > 0
        return Hole(
            workspace.cells,
            workspace.moves,
            np.flatnonzero(is_played & ~is_safe).tolist(),
            np.flatnonzero(is_safe).tolist(),
            int(hole["move"]),
            (int(hole["sign_before"]), int(hole["sign_after"])),
            float(self._nodes["chance"][node]),
            bool(walk["images"] > 1),
        )
