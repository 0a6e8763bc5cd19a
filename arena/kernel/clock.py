"""The time, in ticks, and the request to stop. To read the time takes longer than a random move."""

from arena.kernel.compiling.intrinsics import call_c, load_atomic, start_of
from arena.kernel.compiling.jit import inline
from arena.kernel.records.state import OK, STOPPED, Clock, State


@inline
def last_reading(clock: Clock) -> int:
    return clock.reading[0] * 10**9 + clock.reading[1]


@inline
def read_clock(clock: Clock) -> int:
    call_c(clock.function, clock.argument, start_of(clock.reading))
    return last_reading(clock)


@inline
def is_halted(s: State) -> bool:
    """Has a fault or a limit ended the work, or has someone asked it to stop?"""
    if load_atomic(s.watch):
        s.status = STOPPED
    return s.status != OK
