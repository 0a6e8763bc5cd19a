"""Run a chain: each step values the options, and only the best go on to the next."""

from typing import Annotated, Any

import numpy as np

from arena.kernel.board import clear, make
from arena.kernel.jit import array_at, call, compiled, inline, load_atomic
from arena.kernel.layout import EMPTY, INFINITY, OK, STATE, STEP, STOPPED, WATCH, State, Step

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
        count += s.marks[cell] == EMPTY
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


@compiled
def choose(s: State, role: int) -> None:
    """Leave the moves that a role would play in `options`, in order, or else set `status`."""
    offer_every_move(s)
    steps = array_at(s.steps, s.step_count, STEP)
    for index in range(s.role_ends[role], s.role_ends[role + 1]):
        step = steps[index]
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


@compiled
def set_up(s: State, moves: Cells) -> None:
    clear(s)
    for cell in moves:
        make(s, cell)
    s.status = OK


@compiled
def choose_after(states: States, moves: Cells, role: int) -> None:
    """For Python, which passes an array of one state twenty times as fast as the state itself."""
    set_up(states[0], moves)
    choose(states[0], role)
