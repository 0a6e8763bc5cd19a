"""The step that plays what the proof-number search can prove.

Its choice must depend on the position alone. So each search starts from an empty graph, and on the
position's lowest image. Its outcome is then always the same, and can be remembered.
"""

from arena.kernel.board import completes, make, unmake, winning_cells
from arena.kernel.jit import array_at, by_address, compiled, inline
from arena.kernel.keys import add_history, canonical, cell_in, key_of, lowest_image
from arena.kernel.layout import CHOICE, NO_CELL, OK, TOO_HARD, State, Step
from arena.kernel.solvers.graph import forget
from arena.kernel.solvers.proof_numbers import graph_of, sign_within, winning_move

WORTH_REMEMBERING = 1000  # nodes
PART_FOR_LOSSES = 8  # one node in so many goes on finding the moves that lose


@inline
def _replay(s: State, image: int) -> None:
    """Put an image of the game in `path` on the board."""
    plies = s.ply
    while s.ply:
        unmake(s)
    for cell in s.path[:plies]:
        make(s, cell_in(s, image, cell))


@compiled
def _winning_move(s: State, nodes: int) -> int:
    """As it lies in the lowest image, or NO_CELL if so many nodes prove no win.

    The side to move must have no line to complete.
    """
    add_history(s)
    graph, image, before = graph_of(s), lowest_image(s, s.ply, s.symmetry_count), s.nodes
    key, code = key_of(s, s.ply, image)
    known = array_at(graph.choices, graph.choice_count, CHOICE)[(key + nodes) % graph.choice_count]
    if (known.hash, known.code, known.allowed) == (key, code, nodes):
        s.nodes += known.spent
        return int(known.move)
    for ply in range(s.ply):
        s.path[ply] = s.history[ply]
    _replay(s, image)
    forget(graph)
    s.budget = nodes
    move = winning_move(s, graph) if sign_within(s, 0, 1) else NO_CELL
    s.status = OK if s.status == TOO_HARD else s.status
    _replay(s, 0)
    if s.status == OK and s.nodes - before >= WORTH_REMEMBERING:
        known.hash, known.code, known.allowed = key, code, nodes
        known.move, known.spent = move, s.nodes - before
    return int(move)


@inline
def _like_win(s: State, nodes: int) -> bool:
    """Like a winning move, and each that a symmetry makes the same. Is one among the options?"""
    side, found = s.ply & 1, False
    if winning_cells(s, side)[0]:
        for cell in s.options[: s.option_count]:
            s.values[cell] = completes(s, cell, side)
    else:
        move = _winning_move(s, nodes)
        add_history(s)
        lowest = canonical(s, s.ply, s.symmetry_count)
        for image in range(s.symmetry_count):
            if key_of(s, s.ply, image) == lowest:
                for cell in s.options[: s.option_count]:
                    s.values[cell] |= cell_in(s, image, cell) == move
    for cell in s.options[: s.option_count]:
        found |= s.values[cell] == 1
    return found


@inline
def _dislike_losses(s: State, nodes: int) -> None:
    """The moves share the nodes equally. What the quick losses leave goes to the rest."""
    node_limit, before, left = s.nodes + nodes, s.option_count + 1, s.option_count
    while 1 < left < before and s.nodes < node_limit:
        before, share = left, (node_limit - s.nodes) // left
        for cell in s.options[: s.option_count]:
            if s.values[cell] == 0 and s.status == OK:
                make(s, cell)
                loses = winning_cells(s, s.ply & 1)[0] > 0 or _winning_move(s, share) != NO_CELL
                s.values[cell] = -int(loses)
                left += s.values[cell]
                unmake(s)


@by_address
def prover(s: State, step: Step) -> None:
    for_losses = step.nodes // PART_FOR_LOSSES
    if s.option_count > 1 and not _like_win(s, step.nodes - for_losses):
        _dislike_losses(s, max(for_losses, 1))
