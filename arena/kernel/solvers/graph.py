"""The positions that a proof-number search has met, each stored once for all its images.

A node is a position in which neither side threatens, since forced blocks are played out first.
Its moves are stored as they lie in its lowest image.
"""

from typing import Any

import numpy as np

from arena.game.board import MAX_CELLS
from arena.kernel.board import make, pop_best, sum_over_lines, winning_cells
from arena.kernel.cut_offs import moves_to_win
from arena.kernel.jit import array_at, compiled, inline
from arena.kernel.keys import add_mark, cell_in, key_of, lowest_image
from arena.kernel.layout import EDGE, NO_CELL, PROOF_NODE, TOO_HARD, Graph, State
from arena.kernel.solvers.candidates import (
    drop_losing,
    drop_mirror_images,
    offer_open_cells,
    offer_playable_cells,
)
from arena.kernel.solvers.draws import cannot_win
from arena.kernel.solvers.sequences import TWO_CELLS, has_sequence, threat_from

# The first nodes stand for an edge not yet followed, and for the success of X and of O.
UNKNOWN, SUCCESS, FIRST_NODE = 0, 1, 3
NEVER = 2**31 - 1  # the effort that it takes to show what is false
EFFORT_A_RANK, MAX_EDGE_EFFORT = 8, 2**16 - 1
SEQUENCE_NODES = 2000


@inline
def node_at(graph: Graph, index: int) -> Any:
    return array_at(graph.nodes, graph.node_room, PROOF_NODE)[index]


@inline
def edge_at(graph: Graph, node: Any, rank: int) -> Any:
    return array_at(graph.edges, graph.edge_room, EDGE)[node.first_edge + rank]


@inline
def _settle(node: Any, side: int) -> None:
    node.effort[side], node.effort[1 - side] = 0, NEVER


@compiled
def forget(graph: Graph) -> None:
    graph.node_count, graph.edge_count, graph.is_full = FIRST_NODE, 0, False
    node_at(graph, UNKNOWN).effort[:] = 1
    for side in range(2):
        _settle(node_at(graph, SUCCESS + side), side)


@inline
def guess_against(graph: Graph, side: int) -> int:
    """The effort to refute a move of `side` that has not been tried."""
    return 2 if side == graph.attacker else 4


@inline
def _add_edges(s: State, graph: Graph, node: Any, image: int) -> None:
    """The further a move is behind the most promising, the more effort it is thought to need."""
    side, count, best = s.ply & 1, 0, 0
    for cell in range(s.size):
        if s.is_candidate[cell]:
            s.stack[count] = sum_over_lines(s, cell, graph.promise[side]) * MAX_CELLS + cell
            count += 1
    node.first_edge, node.edge_count = graph.edge_count, count
    graph.edge_count += count
    for rank in range(count):
        edge = edge_at(graph, node, rank)
        promise, cell = divmod(pop_best(s, rank, count), MAX_CELLS)
        best = best if rank else promise
        effort = EFFORT_A_RANK * (rank + 1)
        effort += 2 * (best - promise) if side == graph.attacker else effort
        edge.child, edge.cell = UNKNOWN, cell_in(s, image, cell)
        edge.effort = min(effort, MAX_EDGE_EFFORT)
        node.effort[side] = node.effort[side] if rank else effort
    node.effort[1 - side] = count * guess_against(graph, side)
    if count == 0:
        _settle(node, 1 - side)


@inline
def _expand(s: State, graph: Graph, node: Any, image: int) -> None:
    side = s.ply & 1
    s.nodes += s.left
    if not s.marks_never_harm:  # each of the other branches rests on that
        offer_playable_cells(s)
        drop_mirror_images(s)
        _add_edges(s, graph, node, image)
        if moves_to_win(s, graph.attacker) > s.left:
            _settle(node, 1 - graph.attacker)
    elif has_sequence(s, side, NO_CELL, SEQUENCE_NODES):
        node.best_move = cell_in(s, image, s.first_move)
        _settle(node, side)
    elif cannot_win(s, graph.attacker):
        _settle(node, 1 - graph.attacker)
    else:
        offer_open_cells(s)
        drop_mirror_images(s)
        drop_losing(s, SEQUENCE_NODES)
        _add_edges(s, graph, node, image)


@compiled
def find(s: State, graph: Graph) -> int:
    """The node of the position on the board, which is added if it is new and there is room."""
    image = lowest_image(s, s.ply, s.symmetry_count)
    key, code = key_of(s, s.ply, image)
    key += graph.attacker
    buckets, mask = array_at(graph.buckets, graph.bucket_count, np.int32), graph.bucket_count - 1
    # Nothing clears the buckets, so one may point to a node that has since been forgotten.
    first = buckets[key & mask]
    if first >= graph.node_count or (node_at(graph, first).hash ^ key) & mask:
        first = UNKNOWN
    index = first
    while index and (node_at(graph, index).hash != key or node_at(graph, index).code != code):
        index = node_at(graph, index).next_in_bucket
    if index:
        return int(index)
    if graph.node_count == graph.node_room or graph.edge_count + s.left > graph.edge_room:
        s.status, graph.is_full = TOO_HARD, True
        return UNKNOWN
    index = buckets[key & mask] = graph.node_count
    graph.node_count += 1
    node = node_at(graph, index)
    node.hash, node.code, node.next_in_bucket = key, code, first
    _expand(s, graph, node, image)
    return int(index)


@inline
def play_out(s: State, cell: int) -> int:
    """Make a move that wins nothing yet, and every block that it forces. Give any winner's node."""
    while cell >= 0:
        add_mark(s, s.ply, cell)
        make(s, cell)
        s.nodes += 1
        if s.marks_never_harm:
            cell = threat_from(s, cell, ~s.ply & 1)
        elif winning_cells(s, s.ply & 1)[0]:
            return int(SUCCESS + (s.ply & 1))
        else:
            threats, cell = winning_cells(s, ~s.ply & 1)
            cell = TWO_CELLS if threats > 1 else cell if threats else NO_CELL
    return SUCCESS + (~s.ply & 1) if cell == TWO_CELLS else UNKNOWN
