"""The time, in ticks. Reading it takes longer than a random move does."""

from arena.kernel.jit import call, inline
from arena.kernel.layout import State


@inline
def last_reading(s: State) -> int:
    return int(s.time[0] * 10**9 + s.time[1])


@inline
def read_clock(s: State) -> int:
    call(s.clock, s.clock_argument, s.time.ctypes.data)
    return last_reading(s)
