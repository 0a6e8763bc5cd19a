"""Who wins, by depth-first proof-number search. It does not say how soon.

One search asks whether one side, the attacker, can force a line. It always works where the least
effort seems to be left, so it suits boards on which a few good moves hide among many. A position
is a draw when the searches for both sides have failed.
"""

from typing import Any

import numpy as np

from arena.kernel.board import unmake, winning_cells
from arena.kernel.chain import halted
from arena.kernel.jit import array_at, compiled, inline
from arena.kernel.keys import add_history, cell_from, lowest_image
from arena.kernel.layout import GRAPH, TOO_HARD, Graph, State
from arena.kernel.solvers.graph import (
    NEVER,
    SUCCESS,
    UNKNOWN,
    edge_at,
    find,
    guess_against,
    node_at,
    play_out,
)

FIRST_TURN = 2000  # nodes, before the other side's search has its turn
FAVOUR = 4


@inline
def graph_of(s: State) -> Any:
    return array_at(s.graph, 1, GRAPH)[0]


@inline
def _efforts(graph: Graph, edge: Any, side: int) -> tuple[int, int]:
    """Those of the side that makes the move, and of its opponent."""
    if edge.child == UNKNOWN:
        return int(edge.effort), guess_against(graph, side)
    effort = node_at(graph, edge.child).effort
    return int(effort[side]), int(effort[1 - side])


@inline
def _update(graph: Graph, node: Any, side: int) -> tuple[int, int]:
    """The mover needs one move to work, and its opponent needs all to fail.

    Gives the move that needs the least effort, and the effort of the next best.
    """
    best, least, second, total = 0, NEVER, NEVER, 0
    for i in range(node.edge_count):
        mine, theirs = _efforts(graph, edge_at(graph, node, i), side)
        best = i if mine < least else best
        least, second, total = min(least, mine), min(second, max(least, mine)), total + theirs
    node.effort[side], node.effort[1 - side] = least, min(total, NEVER - 1) if least else NEVER
    node.best_move = edge_at(graph, node, best).cell
    return best, second


@inline
def _back_to(s: State, ply: int) -> None:
    while s.ply > ply:
        unmake(s)


@compiled
def _search(s: State, graph: Graph, index: int, my_limit: int, their_limit: int) -> None:
    """Work below an unsettled node, until either side's effort there reaches its limit."""
    node, ply, side = node_at(graph, index), s.ply, s.ply & 1
    image = lowest_image(s, ply, s.symmetry_count)
    while True:
        best, second = _update(graph, node, side)
        edge = edge_at(graph, node, best)
        if node.effort[side] >= my_limit or node.effort[1 - side] >= their_limit:
            return
        if s.nodes > graph.node_limit or halted(s):
            return
        winner = play_out(s, cell_from(s, image, edge.cell))
        if edge.child == UNKNOWN:
            edge.child = winner or find(s, graph)
        else:
            # Staying a quarter longer than it need saves much going to and fro.
            mine = min(my_limit, second + second // 4 + 1)
            theirs = their_limit - node.effort[1 - side] + _efforts(graph, edge, side)[1]
            limits = (mine, theirs) if s.ply & 1 == side else (theirs, mine)
            # A recursive call must have the very types of the signature.
            _search(s, graph, np.int64(edge.child), limits[0], limits[1])  # type: ignore[arg-type]
        _back_to(s, ply)


@inline
def _root(s: State, graph: Graph) -> int:
    """Play out the blocks that the position forces, and give the node that they lead to."""
    side = int(s.ply & 1)
    threats, block = winning_cells(s, 1 - side)
    if winning_cells(s, side)[0]:
        return SUCCESS + side
    if threats > 1:
        return SUCCESS + 1 - side
    return (play_out(s, block) if threats else UNKNOWN) or find(s, graph)


@compiled
def _attack(s: State, graph: Graph, attacker: int, nodes: int) -> int:
    """Search for about so many nodes, and give the effort that the attacker's win still needs."""
    graph.attacker, graph.node_limit, ply = attacker, s.nodes + nodes, s.ply
    index = _root(s, graph)
    effort = node_at(graph, index).effort
    if effort[0] and effort[1] and index != UNKNOWN:
        _search(s, graph, index, NEVER, NEVER)
    _back_to(s, ply)
    return int(effort[attacker])


@compiled
def sign_within(s: State, low: int, high: int) -> int:
    """The sign of the position's value, or the nearest number to it from `low` to `high`.

    If that takes more nodes than the `budget`, `status` says so.
    """
    graph, side, node_limit, turn = graph_of(s), s.ply & 1, s.nodes + s.budget, FIRST_TURN
    add_history(s)
    # If O could win the empty board, X could steal that strategy, unless a mark can harm.
    to_win, to_lose = 1, NEVER if s.ply == 0 and s.marks_never_harm else 1
    while not halted(s):
        # The search that seems nearer to its win gets the longer turn.
        if to_win != NEVER:
            nodes = turn * (FAVOUR if to_win <= to_lose else 1)
            to_win = _attack(s, graph, side, min(nodes, node_limit - s.nodes))
        if to_win == 0 or (to_win == NEVER and (low == 0 or to_lose == NEVER)):
            return high if to_win == 0 else 0
        if to_lose != NEVER:
            nodes = turn * (FAVOUR if to_lose < to_win else 1)
            to_lose = _attack(s, graph, 1 - side, min(nodes, node_limit - s.nodes))
        if to_lose == 0 or (to_lose == NEVER and (high == 0 or to_win == NEVER)):
            return low if to_lose == 0 else 0
        if s.nodes >= node_limit:
            s.status = TOO_HARD
        turn += turn // 4
    return 0


@inline
def winning_move(s: State, graph: Graph) -> int:
    """In a position that has just been proved to be won, but not by completing a line now."""
    threats, block = winning_cells(s, ~s.ply & 1)
    if threats:
        return block
    graph.attacker = s.ply & 1
    image = lowest_image(s, s.ply, s.symmetry_count)
    return cell_from(s, image, node_at(graph, find(s, graph)).best_move)
