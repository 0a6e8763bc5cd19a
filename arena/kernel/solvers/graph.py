"""The positions that a proof-number search has met, each stored once for all its images.

A node is a position in which neither side threatens, since forced blocks are played out first.
Its moves are stored as they lie in its lowest image.
"""

from typing import Any

import numpy as np

from arena.game.rules import NO_CELL
from arena.kernel.compiling.intrinsics import array_at
from arena.kernel.compiling.jit import compiled, inline
from arena.kernel.keys import cell_in, key_of, lowest_image, update_keys
from arena.kernel.lines import can_win_now, moves_to_win, sum_over_lines, winning_moves
from arena.kernel.move_lists import cell_of, pop_best, rank_of, ranked
from arena.kernel.position import last_to_move, make, to_move
from arena.kernel.records.position import TWO_CELLS
from arena.kernel.records.solvers import Edge, Graph, ProofNode
from arena.kernel.records.state import TOO_HARD, State
from arena.kernel.solvers.candidates import (
    drop_losing,
    drop_mirror_images,
    offer_open_cells,
    offer_playable_cells,
)
from arena.kernel.solvers.draws import cannot_win
from arena.kernel.solvers.sequences import has_sequence, threat_from

# The first nodes stand for an edge not yet followed, and for the success of X and of O.
UNKNOWN, SUCCESS, FIRST_NODE = 0, 1, 3
NEVER = 2**31 - 1  # the effort that it takes to show what is false
EFFORT_A_PLACE, MAX_EDGE_EFFORT = 8, 2**16 - 1
SEQUENCE_NODES = 2000


@inline
def node_at(graph: Graph, index: int) -> Any:
    return array_at(graph.nodes, graph.node_room, ProofNode)[index]


@inline
def edge_at(graph: Graph, node: ProofNode, place: int) -> Any:
    return array_at(graph.edges, graph.edge_room, Edge)[node.first_edge + place]


@inline
def _settle(node: ProofNode, side: int) -> None:
    """Note that `side` gets its way here."""
    node.effort[side], node.effort[1 - side] = 0, NEVER


@compiled
def forget(graph: Graph) -> None:
    graph.node_count, graph.edge_count, graph.is_full = FIRST_NODE, 0, False
    for side in range(2):
        node_at(graph, UNKNOWN).effort[side] = 1
        _settle(node_at(graph, SUCCESS + side), side)


@inline
def guess_against(graph: Graph, side: int) -> int:
    """The effort to refute a move of `side` that has not been tried."""
    return 2 if side == graph.attacker else 4


@inline
def _add_edges(s: State, graph: Graph, node: ProofNode, image: int) -> None:
    """Give a node an edge for each candidate, the most promising first.

    The further a move is behind that one, the more effort it is thought to need.
    """
    pos, side, count, best = s.position, to_move(s.position), 0, 0
    for cell in range(pos.size):
        if s.solver.is_candidate[cell]:
            s.stack[count] = ranked(sum_over_lines(pos, cell, graph.promise[side]), cell)
            count += 1
    node.first_edge, node.edge_count = graph.edge_count, count
    graph.edge_count += count
    for place in range(count):
        edge, move = edge_at(graph, node, place), pop_best(s.stack, place, count)
        if place == 0:
            best = rank_of(move)
        effort = EFFORT_A_PLACE * (place + 1)
        effort += 2 * (best - rank_of(move)) if side == graph.attacker else effort
        edge.child, edge.cell = UNKNOWN, cell_in(s, image, cell_of(move))
        edge.effort = min(effort, MAX_EDGE_EFFORT)
        if place == 0:
            node.effort[side] = effort
    node.effort[1 - side] = count * guess_against(graph, side)
    if count == 0:
        _settle(node, 1 - side)


@inline
def _expand(s: State, graph: Graph, node: ProofNode, image: int) -> None:
    """Settle a new node at once if that can be done, or else give it its edges."""
    pos, side = s.position, to_move(s.position)
    s.nodes += pos.left
    if not pos.marks_never_harm:  # which each of the shortcuts below rests on
        offer_playable_cells(s)
        drop_mirror_images(s)
    elif has_sequence(s, side, NO_CELL, SEQUENCE_NODES):
        node.best_move = cell_in(s, image, s.solver.best_move)
        _settle(node, side)
        return
    elif cannot_win(s, graph.attacker):
        _settle(node, 1 - graph.attacker)
        return
    else:
        offer_open_cells(s)
        drop_mirror_images(s)
        drop_losing(s, SEQUENCE_NODES)
    _add_edges(s, graph, node, image)
    if not pos.marks_never_harm and moves_to_win(pos, graph.attacker) > pos.left:
        _settle(node, 1 - graph.attacker)


@compiled
def find(s: State, graph: Graph) -> int:
    """The node of the position on the board, which is added if it is new and there is room."""
    image = lowest_image(s.keys, s.position.ply, s.keys.symmetry_count)
    key, code = key_of(s.keys, s.position.ply, image)
    key += graph.attacker
    buckets, mask = array_at(graph.buckets, graph.bucket_count, np.int32), graph.bucket_count - 1
    # Nothing clears the buckets, so one may point to a node that has since been forgotten.
    first: int = buckets[key & mask]
    if first >= graph.node_count or (node_at(graph, first).hash ^ key) & mask:
        first = UNKNOWN
    index = first
    while index and (node_at(graph, index).hash != key or node_at(graph, index).code != code):
        index = node_at(graph, index).next_in_bucket
    if index:
        return index
    if graph.node_count == graph.node_room or graph.edge_count + s.position.left > graph.edge_room:
        s.status, graph.is_full = TOO_HARD, True
        return UNKNOWN
    index = buckets[key & mask] = graph.node_count
    graph.node_count += 1
    node = node_at(graph, index)
    node.hash, node.code, node.next_in_bucket = key, code, first
    _expand(s, graph, node, image)
    return index


@compiled
def play_out(s: State, cell: int) -> int:
    """Make a move that wins nothing yet, and every block that it forces.

    Gives the node of a side's success if that decides the game, or else UNKNOWN.
    """
    pos = s.position
    while cell >= 0:
        update_keys(s, pos.ply, cell)
        make(pos, cell)
        s.nodes += 1
        if pos.marks_never_harm:
            cell = threat_from(pos, cell, last_to_move(pos))
        elif can_win_now(pos, to_move(pos)):
            return SUCCESS + to_move(pos)
        else:
            threats, cell = winning_moves(pos, last_to_move(pos))
            cell = TWO_CELLS if threats > 1 else cell if threats else NO_CELL
    return SUCCESS + last_to_move(pos) if cell == TWO_CELLS else UNKNOWN
