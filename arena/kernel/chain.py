"""Run a player's chain: each step values the options, and only the best go on to the next."""

from typing import Annotated, Any

from arena.kernel.chance import fraction
from arena.kernel.compiling.intrinsics import array_at, call, record_at
from arena.kernel.compiling.jit import compiled, inline
from arena.kernel.position import clear, is_playable, make
from arena.kernel.records.evaluation import INFINITY
from arena.kernel.records.position import Position
from arena.kernel.records.state import FAULT, OK, State, Watched
from arena.kernel.records.steps import Branch, Choice, Step

Cells = Annotated[Any, "i8", 1]


@inline
def offer_every_move(pos: Position, choice: Choice) -> None:
    count = 0
    for cell in range(pos.size):
        choice.options[count] = cell
        count += is_playable(pos, cell)  # which keeps it, with no branch
    choice.count = count


@inline
def _keep_best(choice: Choice) -> None:
    best, kept = -INFINITY, 0
    for i in range(choice.count):
        best = max(best, choice.values[choice.options[i]])
    for i in range(choice.count):
        cell = choice.options[kept] = choice.options[i]
        kept += choice.values[cell] == best
    choice.count = kept


@inline
def _call_watched(s: State, step: Step, role: int) -> None:
    """Record who is thinking and where, in case the call never returns."""
    pos, watched = s.position, record_at(s.watch, Watched)
    for ply in range(pos.ply):
        watched.history[ply] = pos.history[ply]
    watched.role, watched.ply = role, pos.ply
    watched.game, watched.key = s.game.number, s.game.key
    watched.calls += 1
    watched.is_busy = True
    call(step.function, s, step)
    watched.is_busy = False


@inline
def _branch(s: State, index: int) -> Any:
    return array_at(s.chains.branches, s.chains.branch_count, Branch)[index]


@compiled
def _narrow(s: State, role: int, branch: Branch) -> None:
    """Leave those of the options that the branch's steps keep."""
    choice, steps = s.choice, array_at(s.chains.steps, s.chains.step_count, Step)
    for index in range(branch.first_step, branch.end_step):
        step = steps[index]
        if s.position.ply >= step.until:
            continue
        for i in range(choice.count):
            choice.values[choice.options[i]] = 0
        if step.is_watched:
            _call_watched(s, step, role)
        else:
            call(step.function, s, step)
        if s.status != OK:
            return
        _keep_best(choice)


@inline
def _run_branch(s: State, role: int, branch: Branch) -> None:
    offer_every_move(s.position, s.choice)
    _narrow(s, role, branch)


@inline
def choose_among_options(s: State, role: int) -> None:
    """Leave those that a role likes best, or else set `status`. A mix asks its first branch."""
    _narrow(s, role, _branch(s, s.chains.roles[role].first_branch))


@inline
def _pool_branches(s: State, role: int) -> None:
    """Leave the options of all a mix's branches, and the share of each move.

    After a fault in one branch, the options are still those of the others.
    """
    choice, size = s.choice, s.position.size
    choice.fault_share = 0
    for cell in range(size):
        choice.shares[cell] = 0
    for index in range(s.chains.roles[role].first_branch, s.chains.roles[role].end_branch):
        branch = _branch(s, index)
        _run_branch(s, role, branch)
        if s.status == FAULT:
            choice.fault_share += branch.chance
            s.status, choice.count = OK, 0
        if s.status != OK:
            return
        for i in range(choice.count):
            choice.shares[choice.options[i]] += branch.chance / choice.count
    choice.count = 0
    for cell in range(size):
        choice.options[choice.count] = cell
        choice.count += choice.shares[cell] > 0
    s.status = FAULT if choice.fault_share else OK


@compiled
def choose(s: State, role: int) -> None:
    """Leave as the options every move that a role might play, or else set `status`."""
    if s.chains.roles[role].is_mixed:
        _pool_branches(s, role)
    else:
        _run_branch(s, role, _branch(s, s.chains.roles[role].first_branch))


@inline
def choose_in_game(s: State, role: int) -> None:
    """Leave as the options some moves that are equally likely in this game, or else set `status`.

    For a mix, they are those of the one branch that the game's key draws.
    """
    pos, own = s.position, s.chains.roles[role]
    index = own.first_branch
    if own.is_mixed:
        # The counters below these are taken by the draws of moves and of playouts.
        luck = fraction(s.game.key, 2 * pos.size + pos.ply)
        while index + 1 < own.end_branch and luck >= _branch(s, index).chance:
            index, luck = index + 1, luck - _branch(s, index).chance
    _run_branch(s, role, _branch(s, index))


@compiled
def set_up(s: State, moves: Cells) -> None:
    """Put on the board the position that these moves lead to."""
    clear(s.position)
    for cell in moves:
        make(s.position, cell)
    s.status = OK


@compiled
def choose_after(s: State, moves: Cells, role: int, in_game: bool) -> None:
    set_up(s, moves)
    if in_game:
        choose_in_game(s, role)
    else:
        choose(s, role)
