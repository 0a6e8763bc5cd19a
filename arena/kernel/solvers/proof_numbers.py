"""Who wins, by depth-first proof-number search. It does not say how soon.

One search asks whether one side, the attacker, can force a line. It always works where the least
effort seems to be left, so it suits boards on which a few good moves hide among many. A position
is a draw when the searches for both sides have failed.
"""

from typing import Any

from arena.kernel.clock import is_halted
from arena.kernel.compiling.intrinsics import record_at
from arena.kernel.compiling.jit import compiled, inline
from arena.kernel.keys import cell_from, compute_keys, lowest_image
from arena.kernel.lines import can_win_now, winning_moves
from arena.kernel.position import go_back_to, last_to_move, to_move
from arena.kernel.records.solvers import Edge, Graph, ProofNode
from arena.kernel.records.state import TOO_HARD, State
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
FAVOUR = 4  # times as long a turn, for the search that seems nearer to its win


@inline
def graph_of(s: State) -> Any:
    return record_at(s.solver.graph, Graph)


@inline
def _efforts(graph: Graph, edge: Edge, side: int) -> tuple[int, int]:
    """The effort that is left along an edge for `side`, which moves, and for its opponent."""
    if edge.child == UNKNOWN:
        return int(edge.effort), guess_against(graph, side)
    effort = node_at(graph, edge.child).effort
    return int(effort[side]), int(effort[1 - side])


@inline
def _update(graph: Graph, node: ProofNode, side: int) -> tuple[int, int]:
    """Work a node's efforts out again: the mover needs one move to work, its opponent all to fail.

    Gives the place of the move that needs the least effort, and the effort of the next best.
    """
    best, least, second, total = 0, NEVER, NEVER, 0
    for place in range(node.edge_count):
        mine, theirs = _efforts(graph, edge_at(graph, node, place), side)
        best = place if mine < least else best
        least, second, total = min(least, mine), min(second, max(least, mine)), total + theirs
    node.effort[side], node.effort[1 - side] = least, min(total, NEVER - 1) if least else NEVER
    node.best_move = edge_at(graph, node, best).cell
    return best, second


@compiled
def _search(s: State, graph: Graph, index: int, my_limit: int, their_limit: int) -> None:
    """Work below an unsettled node, until either side's effort there reaches its limit."""
    pos, node = s.position, node_at(graph, index)
    ply, side = pos.ply, to_move(pos)
    image = lowest_image(s.keys, ply, s.keys.symmetry_count)
    while True:
        best, second = _update(graph, node, side)
        edge = edge_at(graph, node, best)
        if node.effort[side] >= my_limit or node.effort[1 - side] >= their_limit:
            return
        if s.nodes > graph.last_node or is_halted(s):
            return
        success = play_out(s, cell_from(s, image, edge.cell))
        if edge.child == UNKNOWN:
            edge.child = success or find(s, graph)
        else:
            # Staying a quarter longer than it need saves much going to and fro.
            mine = min(my_limit, second + second // 4 + 1)
            theirs = their_limit - node.effort[1 - side] + _efforts(graph, edge, side)[1]
            if to_move(pos) == side:  # after a forced block
                _search(s, graph, edge.child, mine, theirs)
            else:
                _search(s, graph, edge.child, theirs, mine)
        go_back_to(pos, ply)


@inline
def _root(s: State, graph: Graph) -> int:
    """Play out the blocks that the position forces, and give the node that they lead to."""
    side = to_move(s.position)
    threats, block = winning_moves(s.position, 1 - side)
    if can_win_now(s.position, side):
        return SUCCESS + side
    if threats > 1:
        return SUCCESS + 1 - side
    success = play_out(s, block) if threats else UNKNOWN
    return success or find(s, graph)


@compiled
def _attack(s: State, graph: Graph, attacker: int, nodes: int) -> int:
    """Search for about so many nodes, and give the effort that the attacker's win still needs."""
    graph.attacker, graph.last_node, ply = attacker, s.nodes + nodes, s.position.ply
    index = _root(s, graph)
    node: ProofNode = node_at(graph, index)
    if node.effort[0] and node.effort[1] and index != UNKNOWN:
        _search(s, graph, index, NEVER, NEVER)
    go_back_to(s.position, ply)
    return node.effort[attacker]


@compiled
def sign_within(s: State, low: int, high: int) -> int:
    """The sign of the position's value, or the nearest number to it from `low` to `high`.

    The two sides' searches take turns. If they need more nodes than the budget, `status` says so.
    """
    pos, graph = s.position, graph_of(s)
    side, last_node, turn = to_move(pos), s.nodes + s.solver.budget, FIRST_TURN
    compute_keys(s)
    # If O could win the empty board, X could steal that strategy, unless a mark can harm.
    to_win, to_lose = 1, NEVER if pos.ply == 0 and pos.marks_never_harm else 1
    while not is_halted(s):
        if to_win != NEVER:
            nodes = turn * (FAVOUR if to_win <= to_lose else 1)
            to_win = _attack(s, graph, side, min(nodes, last_node - s.nodes))
        if to_win == 0 or (to_win == NEVER and (low == 0 or to_lose == NEVER)):
            return high if to_win == 0 else 0
        if to_lose != NEVER:
            nodes = turn * (FAVOUR if to_lose < to_win else 1)
            to_lose = _attack(s, graph, 1 - side, min(nodes, last_node - s.nodes))
        if to_lose == 0 or (to_lose == NEVER and (high == 0 or to_win == NEVER)):
            return low if to_lose == 0 else 0
        if s.nodes >= last_node:
            s.status = TOO_HARD
        turn += turn // 4
    return 0


@inline
def winning_move(s: State, graph: Graph) -> int:
    """A move that wins a position just proved to be won, though not by completing a line now."""
    pos = s.position
    threats, block = winning_moves(pos, last_to_move(pos))
    if threats:
        return block
    graph.attacker = to_move(pos)
    image = lowest_image(s.keys, pos.ply, s.keys.symmetry_count)
    return cell_from(s, image, node_at(graph, find(s, graph)).best_move)
