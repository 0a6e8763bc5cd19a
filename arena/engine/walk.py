"""Drive the kernel's walk one ply at a time, and find it room as it grows."""

from typing import Any, NamedTuple, cast

import numpy as np

from arena.engine.parts import part
from arena.engine.plan import Criterion
from arena.engine.workspace import Workspace
from arena.game.position import Position
from arena.kernel.layout import BOTH_SIDES, FAULTED, NEEDS_ROOM, NO_CELL, NODE, OK, WALK

MAX_NODES = 2**31 - 1
GROWTH = 1.25


class Answer(NamedTuple):
    """What a player said in a walk."""

    moves: list[int]  # from the start to the position
    player: int
    digest: int | None  # None for a fault


class Walk:
    """Every position that can arise, as numbered nodes. Node 0 is the start."""

    def __init__(
        self,
        workspace: Workspace,
        start: Position,
        side: int | None,
        criterion: Criterion,
        symmetric: bool,
        cut_off: bool,
    ) -> None:
        self.start, self.side, self._workspace = start, side, workspace
        if criterion.needs_solver:
            workspace.prepare_solver()
        walk = self._walk = np.zeros(1, WALK)[0]
        for name, value in vars(criterion).items():
            walk[name] = value
        walk["side"], walk["cut_off"] = BOTH_SIDES if side is None else side, cut_off
        walk["images"] = workspace.state["rigid_count"] if symmetric else 1
        walk["root_ply"], walk["layer_end"], walk["count"] = start.ply, 1, 1
        self._nodes = np.zeros(4096, NODE)
        self._nodes[0]["chance"], self._nodes[0]["failure"] = 1, NO_CELL

    def run(self, memory: int) -> None:
        """Walk to the end, or to the first ply with a failure.

        Raises a player's Fault, Stopped, or MemoryError if it would need over `memory` bytes.
        """
        walk, state, expand_layer = self._walk, self._workspace.state, part("walk").expand_layer
        slots = np.empty(4096, np.int32)
        while walk["cursor"] < walk["count"] and not walk["failed"]:
            if walk["cursor"] == walk["layer_end"]:
                walk["layer_end"], walk["depth"] = walk["count"], walk["depth"] + 1
            expand_layer(state, walk, self._nodes, slots)
            while state["status"] == NEEDS_ROOM:
                slots = self._make_room(slots, memory)
                state["status"] = OK
                expand_layer(state, walk, self._nodes, slots)
            self._workspace.check()

    @property
    def positions(self) -> int:
        return int(self._walk["count"])

    @property
    def chance_of_failure(self) -> float:
        return float(self._walk["failed"])

    def chances_of_endings(self) -> list[float]:
        """That X finishes a line, that O does, of a draw, that X forfeits, and that O does."""
        return [*self._walk["endings"].tolist(), *self._walk["forfeited"].tolist()]

    def failures(self, most: int) -> list[list[int]]:
        """Games that end in a move that fails the criterion, the likeliest first."""
        nodes = self._nodes[: self.positions]
        failed = np.flatnonzero(nodes["failure"] != NO_CELL)
        failed = failed[np.argsort(-nodes["chance"][failed], kind="stable")[:most]]
        return [[*self.moves_to(index), int(nodes["failure"][index])] for index in failed.tolist()]

    def asked(self) -> tuple[Any, Any]:
        """The nodes at which a player was asked, and the chance that a game passes through each."""
        asked = np.flatnonzero(self._nodes["answer"][: self.positions])
        return asked, self._nodes["chance"][asked]

    def answer_at(self, node: int) -> Answer:
        moves, digest = self.moves_to(node), int(self._nodes["answer"][node])
        player = (self.start.ply + len(moves)) % 2 if self.side is None else 0
        return Answer(moves, player, None if digest == FAULTED else digest)

    def asked_on_the_way(self, node: int) -> list[int]:
        """The nodes at which a player was asked, in a game from the start to this one."""
        return [each for each in [0, *self._path_to(node)] if self._nodes["answer"][each]]

    def moves_to(self, node: int) -> list[int]:
        return cast(list[int], self._nodes["cell"][self._path_to(node)].tolist())

    def _path_to(self, node: int) -> list[int]:
        parents, path = self._nodes["parent"], []
        while node:
            path.append(node)
            node = int(parents[node])
        return path[::-1]

    def _make_room(self, slots: Any, memory: int) -> Any:
        needed = self.positions + self.start.game.size
        node_count = len(self._nodes) if needed <= len(self._nodes) else int(GROWTH * needed)
        crowded = 2 * (needed - self._walk["layer_end"]) > len(slots)
        slot_count = len(slots) * (2 if crowded else 1)
        size = node_count * NODE.itemsize + slot_count * slots.itemsize
        if size > memory or node_count > MAX_NODES:
            raise MemoryError
        self._workspace.watch.record["memory"] = size
        self._nodes.resize(node_count, refcheck=False)  # in place, so never two copies
        return np.empty(slot_count, np.int32) if crowded else slots
