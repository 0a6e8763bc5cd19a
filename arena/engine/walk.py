"""Drive the kernel's walk one ply at a time, and find it room as it grows."""

from collections.abc import Sequence
from contextlib import closing
from typing import Any, NamedTuple, cast

import numpy as np

from arena.engine.expanders import Expanders
from arena.engine.functions import MERGE, kernel
from arena.engine.line_tables import beam_promise
from arena.engine.plan import PATIENT_BUDGET, Criterion, Plan
from arena.engine.shortcuts import Shortcut, lines_to_lose
from arena.engine.workspace import Workspace
from arena.game.position import Position
from arena.game.rules import NO_CELL
from arena.kernel.records import walk as records
from arena.kernel.records.walk import BOTH_SIDES, FAILED, FAULTED, Node

MAX_NODES = 2**31 - 1
FIRST_ROOM, GROWTH = 4096, 1.25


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
        plans: Sequence[Plan],
        start: Position,
        side: int | None,
        criterion: Criterion,
        shortcuts: Shortcut,
        beam: int,
    ) -> None:
        self.start, self.side, self.shortcuts = start, side, shortcuts
        self.positions = 1
        self.depth = 0  # how many plies have been expanded
        self._workspace, self._plans = workspace, plans
        self._criterion, self._beam = criterion, beam
        self._nodes, self._slots = np.zeros(FIRST_ROOM, Node), np.zeros(FIRST_ROOM, np.int32)
        self._nodes[0]["chance"], self._nodes[0]["failure"] = 1, NO_CELL
        self._expanded, self._chances = 0, np.zeros(FAILED + 1)

    def run(self, memory: int) -> None:
        """Walk to the end, or to the first ply with a failure.

        Raises a player's Fault, Stopped, or MemoryError if it would need over `memory` bytes.
        """
        expanders = Expanders(self._workspace, self._plans, self.start, self._settings())
        with closing(expanders):
            while self._expanded < self.positions and not self.chance_of_failure:
                self._expand_ply(expanders, memory)
                self.depth += 1

    @property
    def chance_of_failure(self) -> float:
        return float(self._chances[FAILED])

    def chances_of_endings(self) -> list[float]:
        """That X finishes a line, that O does, of a draw, that X forfeits, and that O does.

        They leave out the games that a cut-off has ended.
        """
        return cast(list[float], self._chances[:FAILED].tolist())

    def failures(self, most: int) -> list[list[int]]:
        """A game from each position that has a move that fails, the likeliest position first."""
        failed = self._failed_nodes(0)[:most].tolist()
        return [[*self.moves_to(node), int(self._nodes["failure"][node])] for node in failed]

    def asked(self) -> tuple[Any, Any]:
        """The nodes at which a player was asked, and the chance that a game passes through each."""
        asked = np.flatnonzero(self._nodes["answer"][: self._expanded])
        return asked, self._nodes["chance"][asked]

    def answer_at(self, node: int) -> Answer:
        """What was said at a node at which a player was asked."""
        moves, digest = self.moves_to(node), int(self._nodes["answer"][node])
        player = (self.start.ply + len(moves)) % 2 if self.side is None else 0
        return Answer(moves, player, None if digest == FAULTED else digest)

    def asked_on_the_way(self, node: int) -> list[int]:
        """The nodes at which a player was asked, in a game from the start to this one."""
        return [each for each in [0, *self._path_to(node)] if self._nodes["answer"][each]]

    def moves_to(self, node: int) -> list[int]:
        return cast(list[int], self._nodes["cell"][self._path_to(node)].tolist())

    def _failed_nodes(self, first: int) -> Any:
        """The expanded nodes from `first` on that have a move which fails, the likeliest first."""
        nodes = self._nodes[first : self._expanded]
        failed = np.flatnonzero(nodes["failure"] != NO_CELL)
        return first + failed[np.argsort(-nodes["chance"][failed], kind="stable")]

    def _path_to(self, node: int) -> list[int]:
        """The nodes after the start that lead to this one, itself included."""
        parents, path = self._nodes["parent"], []
        while node:
            path.append(node)
            node = int(parents[node])
        return path[::-1]

    def _settings(self) -> Any:
        """The kernel's record of this walk."""
        walk, keys = np.zeros(1, records.Walk)[0], self._workspace.state["keys"]
        walk["side"] = BOTH_SIDES if self.side is None else self.side
        walk["root_ply"] = self.start.ply
        walk["worst_ending"] = self._criterion.worst_ending
        walk["allowed_moves"] = self._criterion.moves
        walk["finishes_ply"] = self._criterion.finishes_ply
        walk["solver_budget"] = PATIENT_BUDGET
        walk["has_open_line_key"] = Shortcut.OPEN_LINES in self.shortcuts
        # A player that cannot tell a corner from a centre has more symmetries.
        images = keys["symmetry_count" if walk["has_open_line_key"] else "rigid_count"]
        walk["images"] = images if Shortcut.SYMMETRY in self.shortcuts else 1
        walk["stops_at_win"] = Shortcut.FORCED_MOVES in self.shortcuts
        walk["lines_to_lose"] = lines_to_lose(self.shortcuts)
        if self._beam:
            walk["beam"] = self._beam
            walk["promise"] = beam_promise(self.start.game.k, 1 - walk["side"])
        return walk

    def _expand_ply(self, expanders: Expanders, memory: int) -> None:
        """Expand the nodes that are waiting, which are those of one ply, and add their children."""
        end = self.positions
        self._slots[:] = 0
        while self._expanded < end:
            for block in expanders.expand(self._nodes, self.depth, self._expanded, end):
                self._make_room(len(block.children), end, memory)
                self._merge(self.positions, block.children)
                self._expanded = self._workspace.watch.progress = block.end
                self._chances += block.chances
                if block.halted:
                    block.halted.check()
                if self.chance_of_failure and not self._criterion.finishes_ply:
                    return

    def _merge(self, count: int, children: Any) -> None:
        self.positions = kernel(MERGE)(self._nodes, count, self._slots, children)

    def _make_room(self, children: int, first_child: int, memory: int) -> None:
        """Grow the nodes, and the hash table of those from `first_child` on, for so many more."""
        needed = self.positions + children
        node_count, slot_count = len(self._nodes), len(self._slots)
        if needed > node_count:
            node_count = int(GROWTH * needed)
        while 2 * (needed - first_child) > slot_count:
            slot_count *= 2
        size = node_count * self._nodes.itemsize + slot_count * self._slots.itemsize
        if size > memory or node_count > MAX_NODES:
            raise MemoryError
        self._workspace.watch.record["memory"] = size
        self._nodes.resize(node_count, refcheck=False)  # in place, so never two copies
        if slot_count > len(self._slots):
            self._slots = np.zeros(slot_count, np.int32)
            # To fill the new table, merge the ply's nodes again. Each lands where it already is.
            self._merge(first_child, self._nodes[first_child : self.positions])
