"""Run a chain: each step values the options, and only the best go on to the next.

The chain of a `mix` has branches. Each is a chain of its own, after a record with its chance.
"""

from typing import Annotated, Any

import numpy as np

from arena.kernel.board import clear, is_playable, make
from arena.kernel.chance import fraction
from arena.kernel.jit import array_at, call, compiled, inline, load_atomic
from arena.kernel.layout import FAULT, INFINITY, OK, STATE, STEP, STOPPED, WATCH, State, Step

Cells = Annotated[Any, np.dtype("i8"), 1]
States = Annotated[Any, STATE, 1]


@inline
def halted(s: State) -> bool:
    """Has a fault or a limit ended the work, or has someone asked it to stop?"""
    if load_atomic(s.watch):
        s.status = STOPPED
    return bool(s.status != OK)


@inline
def offer_every_move(s: State) -> None:
    count = 0
    for cell in range(s.size):
        s.options[count] = cell
        count += is_playable(s, cell)
    s.option_count = count


@inline
def _keep_best(s: State) -> None:
    best, kept = -INFINITY, 0
    for i in range(s.option_count):
        best = max(best, s.values[s.options[i]])
    for i in range(s.option_count):
        cell = s.options[kept] = s.options[i]
        kept += s.values[cell] == best
    s.option_count = kept


@inline
def _call_watched(s: State, step: Step, role: int) -> None:
    """Record who is thinking and where, in case the call never returns."""
    watch = array_at(s.watch, 1, WATCH)[0]
    for ply in range(s.ply):
        watch.history[ply] = s.history[ply]
    watch.role, watch.game, watch.ply, watch.key = role, s.game, s.ply, s.key
    watch.calls += 1
    watch.busy = True
    call(step.function, s, step)
    watch.busy = False


@inline
def _chance(s: State, index: int) -> Any:
    return array_at(s.steps, s.step_count, STEP)[index].chance


@compiled
def _narrow(s: State, role: int, first: int) -> None:
    """Run a role's steps from `first` to the end of their branch."""
    offer_every_move(s)
    steps = array_at(s.steps, s.step_count, STEP)
    for index in range(first, s.role_ends[role + 1]):
        step = steps[index]
        if step.chance:
            return
        if s.ply >= step.until:
            continue
        for i in range(s.option_count):
            s.values[s.options[i]] = 0
        if step.watched:
            _call_watched(s, step, role)
        else:
            call(step.function, s, step)
        if s.status != OK:
            return
        _keep_best(s)


@inline
def has_branches(s: State, role: int) -> bool:
    first = s.role_ends[role]
    return bool(first < s.role_ends[role + 1] and _chance(s, first))


@inline
def _pool_branches(s: State, role: int) -> None:
    """After a fault in one branch, `options` still has the moves of the others."""
    s.shares[: s.size], s.fault_share = 0, 0
    for index in range(s.role_ends[role], s.role_ends[role + 1]):
        if _chance(s, index):
            _narrow(s, role, index + 1)
            if s.status == FAULT:
                s.fault_share += _chance(s, index)
                s.status, s.option_count = OK, 0
            if s.status != OK:
                return
            for cell in s.options[: s.option_count]:
                s.shares[cell] += _chance(s, index) / s.option_count
    s.option_count = 0
    for cell in range(s.size):
        s.options[s.option_count] = cell
        s.option_count += s.shares[cell] > 0
    s.status = FAULT if s.fault_share else OK


@compiled
def choose(s: State, role: int) -> None:
    """Leave every move that a role might play in `options`, in order, or else set `status`."""
    if has_branches(s, role):
        _pool_branches(s, role)
    else:
        _narrow(s, role, s.role_ends[role])


@inline
def choose_in_game(s: State, role: int) -> None:
    """Likewise, but of one branch, which the game's key draws. Its moves are equally likely."""
    first = s.role_ends[role]
    if has_branches(s, role):
        luck = fraction(s.key, 2 * s.size + s.ply)  # lower counters draw moves and playouts
        for index in range(s.role_ends[role], s.role_ends[role + 1]):
            if _chance(s, index) and luck >= 0:
                first, luck = index + 1, luck - _chance(s, index)
    _narrow(s, role, first)


@compiled
def set_up(s: State, moves: Cells) -> None:
    clear(s)
    for cell in moves:
        make(s, cell)
    s.status = OK


@compiled
def choose_after(states: States, moves: Cells, role: int, in_game: int) -> None:
    """For Python, which passes an array of one state twenty times as fast as the state itself."""
    set_up(states[0], moves)
    if in_game:
        choose_in_game(states[0], role)
    else:
        choose(states[0], role)
