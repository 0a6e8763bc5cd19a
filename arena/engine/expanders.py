"""Expand a walk's nodes, on the cores that no other worker is using."""

from collections.abc import Sequence
from concurrent.futures import wait
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from arena.engine.functions import EXPAND
from arena.engine.plan import Plan, Trait
from arena.engine.roles import lay_out_roles
from arena.engine.shortcuts import all_have
from arena.engine.workspace import Workspace
from arena.game.position import Position
from arena.kernel.records.state import OK
from arena.kernel.records.walk import Block, Moves, Node
from arena.support.threads import in_background

BLOCK_NODES = 512
BLOCKS_AT_ONCE = 32  # for each helper
MAX_HELPERS = 7  # beyond this, merging the children takes most of the time


@dataclass
class Expansion:
    """What came of one block."""

    end: int  # of the nodes that were expanded
    children: Any
    chances: Any
    halted: Workspace | None  # if the kernel gave up: the workspace, which knows why


class Expanders:
    """The engine's own workspace, and a copy of it for each further thread."""

    def __init__(
        self, workspace: Workspace, plans: Sequence[Plan], start: Position, walk: Any
    ) -> None:
        self._own, self._plans, self._start, self._walk = workspace, plans, start, walk
        self._workspaces = [self._ready(workspace)]
        # Python steps would only queue for the interpreter, and a book serves one thread.
        has_book = any(step.memory for plan in plans for step in plan.steps)
        self._may_have_helpers = all_have(plans, Trait.CANNOT_FAULT) and not has_book

    @property
    def own_walk(self) -> Any:
        """The record of the walk that goes with the engine's own workspace."""
        return self._workspaces[0][1]

    def close(self) -> None:
        for workspace, _ in self._workspaces[1:]:
            workspace.close()

    def expand(self, nodes: Any, depth: int, first: int, end: int) -> list[Expansion]:
        """The first blocks of nodes[first:end], in order. Any after a halt may be missing."""
        spare = self._own.watch.spare_cores if self._may_have_helpers else 0
        helpers = min(spare, MAX_HELPERS, (end - first) // (2 * BLOCK_NODES))
        while len(self._workspaces) <= helpers:
            copy = Workspace(self._own.game, self._own.watch)
            lay_out_roles(copy, self._plans)
            copy.state["game"] = self._own.state["game"]
            self._workspaces.append(self._ready(copy))
        starts = range(first, end, BLOCK_NODES)[: 1 + helpers * BLOCKS_AT_ONCE]
        waiting, done = iter(starts), {}

        def work(workspace: Workspace, walk: Any) -> None:
            for start in waiting:
                span = start, min(start + BLOCK_NODES, end)
                done[start] = self._expand(workspace, walk, nodes, depth, *span)
                if done[start].halted:
                    return

        others = [in_background(partial(work, *each)) for each in self._workspaces[1 : 1 + helpers]]
        try:
            work(*self._workspaces[0])
        finally:
            wait(others)  # they read the nodes, which may be moved next
        for other in others:
            other.result()
        return [done[start] for start in sorted(done)]

    def _ready(self, workspace: Workspace) -> tuple[Workspace, Any]:
        """A workspace at the start of the walk, with its own copy of the walk's record."""
        if self._walk["allowed_moves"] != Moves.ANY:
            workspace.prepare_solver()
        workspace.set_up(self._start)
        return workspace, self._walk.copy()

    def _expand(
        self, workspace: Workspace, walk: Any, nodes: Any, depth: int, first: int, end: int
    ) -> Expansion:
        block = np.zeros(1, Block)[0]
        block["depth"], block["cursor"], block["end"] = depth, first, end
        most_moves = min(self._start.game.size - depth, len(self._start.game.rules.stacks))
        children = np.empty((end - first) * most_moves, Node)
        workspace.call(EXPAND, walk, nodes, block, children)
        halted = workspace if workspace.state["status"] != OK else None
        return Expansion(
            int(block["cursor"]), children[: block["child_count"]], block["chances"], halted
        )
