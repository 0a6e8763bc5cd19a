"""Expand a walk's nodes, on the cores that no other worker is using."""

from concurrent.futures import wait
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from arena.engine.parts import part
from arena.engine.plan import Trait
from arena.engine.shortcuts import all_have
from arena.engine.watch import in_background
from arena.engine.workspace import Workspace, history
from arena.game.position import Position
from arena.kernel.layout import BLOCK, NODE, OK, Moves

BLOCK_NODES = 512
BLOCKS_AT_ONCE = 32  # for each thread
MAX_HELPERS = 7  # beyond this, merging the children takes most of the time


@dataclass
class Expansion:
    end: int  # of the nodes that were expanded
    children: Any
    chances: Any
    halted: Workspace | None  # it knows why


class Expanders:
    """The engine's own workspace, and a copy of it for each further thread."""

    def __init__(self, workspace: Workspace, start: Position, walk: Any) -> None:
        self._own, self._start, self._walk = workspace, start, walk
        self._threads = [self._ready(workspace)]
        # Python steps would only queue for the interpreter, and a book serves one thread.
        has_book = any(plan.memory for chain in workspace.chains for plan in chain)
        self._is_compiled = all_have(workspace.chains, Trait.CANNOT_FAULT) and not has_book

    def close(self) -> None:
        for workspace, _ in self._threads[1:]:
            workspace.close()

    def expand(self, nodes: Any, depth: int, first: int, end: int) -> list[Expansion]:
        """The first blocks of nodes[first:end], in order. Any after a halt may be missing."""
        spare = self._own.watch.spare_cores if self._is_compiled else 0
        helpers = min(spare, MAX_HELPERS, (end - first) // (2 * BLOCK_NODES))
        while len(self._threads) <= helpers:
            copy = Workspace(self._own.game, self._own.chains, self._own.watch)
            copy.state["key"] = self._own.state["key"]
            self._threads.append(self._ready(copy))
        starts = range(first, end, BLOCK_NODES)[: 1 + helpers * BLOCKS_AT_ONCE]
        waiting, done = iter(starts), {}

        def work(workspace: Workspace, walk: Any) -> None:
            for start in waiting:
                span = start, min(start + BLOCK_NODES, end)
                done[start] = self._expand(workspace, walk, nodes, depth, *span)
                if done[start].halted:
                    return

        others = [in_background(partial(work, *each)) for each in self._threads[1 : 1 + helpers]]
        try:
            work(*self._threads[0])
        finally:
            wait(others)  # they read the nodes, which may be moved next
        for other in others:
            other.result()
        return [done[start] for start in sorted(done)]

    def _ready(self, workspace: Workspace) -> tuple[Workspace, Any]:
        if self._walk[0]["moves"] != Moves.ANY:
            workspace.prepare_solver()
        part("chain").set_up(workspace.state, history(self._start))
        return workspace, self._walk.copy()

    def _expand(
        self, workspace: Workspace, walk: Any, nodes: Any, depth: int, first: int, end: int
    ) -> Expansion:
        blocks = np.array([(depth, first, end, 0, 0)], BLOCK)
        most = min(self._start.game.size - depth, len(self._start.game.rules.stacks))
        children = np.empty((end - first) * most, NODE)
        part("walk").expand(workspace.states, walk, nodes, blocks, children)
        _, reached, _, count, chances = blocks[0].tolist()
        halted = workspace if workspace.state["status"] != OK else None
        return Expansion(reached, children[:count], chances, halted)
