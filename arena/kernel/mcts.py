"""Monte Carlo tree search: UCT, with one new node and one random playout a simulation."""

import math
from typing import Any

import numpy as np

from arena.kernel.board import make, unmake
from arena.kernel.chain import halted
from arena.kernel.chance import draw, mix
from arena.kernel.jit import array_at, by_address, inline
from arena.kernel.layout import NO_WINNER, TREE_NODE, State, Step

EXPLORATION = 0.7  # for results from 0 to 1; the same as 1.4 for results from -1 to 1
NONE = 0  # the root's index, which is no node's child


@inline
def _most_promising(tree: Any, parent: int) -> int:
    exploration = np.float32(EXPLORATION * math.sqrt(math.log(tree[parent].visits)))
    best, highest, child = NONE, np.float32(-1), tree[parent].child
    while child != NONE:
        bound = tree[child].mean + exploration * tree[child].uncertainty
        if bound > highest:
            best, highest = child, bound
        child = tree[child].sibling
    return best


@inline
def _grow(s: State, tree: Any, parent: int, child: int, key: int) -> None:
    """Give `parent` a child for its next untried move, and make that move."""
    above, node = tree[parent], tree[child]
    if parent == NONE:
        cell = s.options[(above.offset + above.tried) % s.option_count]
    else:  # the same path always leaves the free cells in the same order
        cell = s.free[(above.offset + above.tried) % s.move_count]
    node.cell, node.sibling, node.won = cell, above.child, make(s, cell)
    node.visits = node.points = node.tried = node.child = 0
    node.offset = draw(key, s.size, s.move_count)
    above.child, above.tried = child, above.tried + 1


@inline
def _play_out(s: State, key: int) -> int:
    while s.left:
        if make(s, s.free[draw(key, s.ply, s.move_count)]):
            return int(~s.ply & 1)
    return NO_WINNER


@by_address
def mcts(s: State, step: Step) -> None:
    """Value each option by its visits."""
    tree = array_at(s.tree, s.tree_size, TREE_NODE)
    root, root_ply, seed = tree[NONE], s.ply, mix(s.key, s.size + s.ply)
    root.visits = root.tried = root.child = root.won = 0
    root.offset = draw(seed, -1, s.option_count)
    for simulation in range(step.simulations):
        if halted(s):
            return
        key, node, depth = mix(seed, simulation), NONE, 0
        while s.left and not tree[node].won and (node == NONE or tree[node].visits):
            if tree[node].tried < (s.move_count if depth else s.option_count):
                _grow(s, tree, node, simulation + 1, key)
                node = simulation + 1
            else:
                node = _most_promising(tree, node)
                make(s, tree[node].cell)
            s.path[depth] = node
            depth += 1
        winner = ~s.ply & 1 if tree[node].won else _play_out(s, key)
        while s.ply > root_ply:
            unmake(s)
        root.visits += 1
        for level in range(depth):
            visited = tree[s.path[level]]
            visited.visits += 1
            visited.points += 1 if winner == NO_WINNER else 2 * (winner == (root_ply + level) & 1)
            visited.mean = visited.points / (2 * visited.visits)
            visited.uncertainty = 1 / math.sqrt(visited.visits)
    s.nodes += step.simulations
    child = root.child
    while child != NONE:
        s.values[tree[child].cell] = tree[child].visits
        child = tree[child].sibling
