"""Monte Carlo tree search: UCT, with one new node and one random playout a simulation."""

import math
from typing import Any

import numpy as np

from arena.kernel.chance import draw, split_mix
from arena.kernel.clock import is_halted
from arena.kernel.compiling.intrinsics import array_at
from arena.kernel.compiling.jit import compiled, inline
from arena.kernel.position import go_back_to, last_to_move, make
from arena.kernel.records.position import NO_WINNER, Position
from arena.kernel.records.searches import TreeNode
from arena.kernel.records.state import State
from arena.kernel.records.steps import Step

EXPLORATION = 0.7  # for results from 0 to 1; the same as 1.4 for results from -1 to 1
ROOT = NO_NODE = 0  # the root is no node's child or sibling


@inline
def _most_promising(tree: Any, parent: int) -> int:
    """The child with the highest upper confidence bound."""
    exploration = np.float32(EXPLORATION * math.sqrt(math.log(tree[parent].visits)))
    best, highest, child = NO_NODE, np.float32(-1), tree[parent].child
    while child != NO_NODE:
        bound = tree[child].mean + exploration * tree[child].uncertainty
        if bound > highest:
            best, highest = child, bound
        child = tree[child].sibling
    return best


@inline
def _grow(s: State, tree: Any, parent: int, child: int, key: int) -> None:
    """Give `parent` a child for its next untried move, and make that move."""
    pos, above, node = s.position, tree[parent], tree[child]
    if parent == ROOT:
        cell = s.choice.options[(above.first_try + above.tried) % s.choice.count]
    else:  # the same path always leaves the moves in the same order
        cell = pos.moves[(above.first_try + above.tried) % pos.move_count]
    node.cell, node.sibling, node.is_won = cell, above.child, make(pos, cell)
    node.visits = node.points = node.tried = node.child = 0
    node.first_try = draw(key, pos.size, pos.move_count)
    above.child, above.tried = child, above.tried + 1


@inline
def _play_out(pos: Position, key: int) -> int:
    """Play random moves to the end, and give the winner."""
    while pos.left:
        if make(pos, pos.moves[draw(key, pos.ply, pos.move_count)]):
            return last_to_move(pos)
    return NO_WINNER


@inline
def _count_result(node: TreeNode, side: int, winner: int) -> None:
    """For a node to which `side` moved."""
    node.visits += 1
    node.points += 1 if winner == NO_WINNER else 2 if winner == side else 0
    node.mean = node.points / (2 * node.visits)
    node.uncertainty = 1 / math.sqrt(node.visits)


@compiled
def mcts(s: State, step: Step) -> None:
    """Value each option by its visits."""
    pos, tree = s.position, array_at(s.tree.nodes, s.tree.size, TreeNode)
    root, root_ply, seed = tree[ROOT], pos.ply, split_mix(s.game.key, pos.size + pos.ply)
    root.visits = root.tried = root.child = root.is_won = 0
    root.first_try = draw(seed, -1, s.choice.count)
    for simulation in range(step.simulations):
        if is_halted(s):
            return

        # Step 1. Go down the tree, to a new node or to the end of the game.
        key, node, depth = split_mix(seed, simulation), ROOT, 0
        while pos.left and not tree[node].is_won and (node == ROOT or tree[node].visits):
            if tree[node].tried < (pos.move_count if depth else s.choice.count):
                _grow(s, tree, node, simulation + 1, key)
                node = simulation + 1
            else:
                node = _most_promising(tree, node)
                make(pos, tree[node].cell)
            s.tree.path[depth] = node
            depth += 1

        # Step 2. Play the game out.
        winner = last_to_move(pos) if tree[node].is_won else _play_out(pos, key)
        go_back_to(pos, root_ply)

        # Step 3. Count the result in each node on the way.
        root.visits += 1
        for level in range(depth):
            _count_result(tree[s.tree.path[level]], (root_ply + level) & 1, winner)

    s.nodes += step.simulations
    child = root.child
    while child != NO_NODE:
        s.choice.values[tree[child].cell] = tree[child].visits
        child = tree[child].sibling
