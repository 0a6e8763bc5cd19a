"""The step that plays what the proof-number search can prove.

Its choice must depend on the position alone. So each search starts from an empty graph, and on the
position's lowest image. Its outcome is then always the same, and can be remembered.
"""

from arena.game.rules import NO_CELL
from arena.kernel.compiling.intrinsics import array_at
from arena.kernel.compiling.jit import compiled, inline
from arena.kernel.keys import canonical, cell_in, compute_keys, key_of, lowest_image
from arena.kernel.lines import can_win_now, completes
from arena.kernel.position import go_back_to, make, to_move, unmake
from arena.kernel.records.solvers import Graph, ProverChoice
from arena.kernel.records.state import OK, TOO_HARD, State
from arena.kernel.records.steps import Step
from arena.kernel.solvers.graph import forget
from arena.kernel.solvers.proof_numbers import graph_of, sign_within, winning_move

WORTH_REMEMBERING = 1000  # nodes
PART_FOR_LOSSES = 8  # one node in so many goes on finding the moves that lose
LOSES = -1


@compiled
def _replay(s: State, graph: Graph, image: int) -> None:
    """Put an image of the graph's `game` on the board."""
    plies = s.position.ply
    go_back_to(s.position, 0)
    for ply in range(plies):
        make(s.position, cell_in(s, image, graph.game[ply]))


@compiled
def _winning_move(s: State, nodes: int) -> int:
    """A winning move as it lies in the lowest image, or NO_CELL if so many nodes prove no win.

    The side to move must have no line to complete.
    """
    pos, graph, nodes_before = s.position, graph_of(s), s.nodes
    compute_keys(s)
    image = lowest_image(s.keys, pos.ply, s.keys.symmetry_count)
    key, code = key_of(s.keys, pos.ply, image)
    choices = array_at(graph.choices, graph.choice_count, ProverChoice)
    known: ProverChoice = choices[(key + nodes) % graph.choice_count]
    if known.hash == key and known.code == code and known.nodes_allowed == nodes:
        s.nodes += known.nodes_spent
        return known.move
    for ply in range(pos.ply):
        graph.game[ply] = pos.history[ply]
    _replay(s, graph, image)
    forget(graph)
    s.solver.budget = nodes
    move = winning_move(s, graph) if sign_within(s, 0, 1) else NO_CELL
    if s.status == TOO_HARD:
        s.status = OK
    _replay(s, graph, 0)
    if s.status == OK and s.nodes - nodes_before >= WORTH_REMEMBERING:
        known.hash, known.code, known.nodes_allowed = key, code, nodes
        known.move, known.nodes_spent = move, s.nodes - nodes_before
    return move


@inline
def _like_win(s: State, nodes: int) -> bool:
    """Like a winning move, and each that a symmetry makes the same. Is one among the options?"""
    pos, choice, found = s.position, s.choice, False
    if can_win_now(pos, to_move(pos)):
        for cell in choice.options[: choice.count]:
            choice.values[cell] = completes(pos, cell, to_move(pos))
    else:
        move = _winning_move(s, nodes)
        compute_keys(s)
        lowest = canonical(s.keys, pos.ply, s.keys.symmetry_count)
        for image in range(s.keys.symmetry_count):
            if key_of(s.keys, pos.ply, image) == lowest:
                for cell in choice.options[: choice.count]:
                    choice.values[cell] |= cell_in(s, image, cell) == move
    for cell in choice.options[: choice.count]:
        found |= choice.values[cell] == 1
    return found


@inline
def _dislike_losses(s: State, nodes: int) -> None:
    """The options share the nodes equally. What the quick losses leave goes to the rest."""
    pos, choice, last_node = s.position, s.choice, s.nodes + nodes
    open_before, still_open = choice.count + 1, choice.count
    while 1 < still_open < open_before and s.nodes < last_node:
        open_before, share = still_open, (last_node - s.nodes) // still_open
        for cell in choice.options[: choice.count]:
            if choice.values[cell] != LOSES and s.status == OK:
                make(pos, cell)
                if can_win_now(pos, to_move(pos)) or _winning_move(s, share) != NO_CELL:
                    choice.values[cell] = LOSES
                    still_open -= 1
                unmake(pos)


@compiled
def prover(s: State, step: Step) -> None:
    for_losses = step.nodes // PART_FOR_LOSSES
    if s.choice.count > 1 and not _like_win(s, step.nodes - for_losses):
        _dislike_losses(s, max(for_losses, 1))
