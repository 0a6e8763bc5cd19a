"""A clock for users' code that runs as strangely as it might in a tournament.

It starts on any day, and up to an hour passes between moves. Within a move, all the time that the
move is allowed passes at once. Libraries, and arena itself, keep the real time.
"""

import ctypes
import gc
import random
import sys
import time
import timeit
from collections.abc import Callable
from datetime import datetime, timedelta
from typing import Any

from arena.outside.libraries import is_library

HOUR, YEAR = 3600, 365 * 86_400
_CLOCKS = "time", "monotonic", "perf_counter", "process_time", "thread_time", "clock_gettime"


class Clock:
    def __init__(self, rng: random.Random, move_timeout: float, steady_readings: int) -> None:
        """Each move's time runs out after its first `steady_readings`."""
        self.was_read = False
        self._rng, self._steady_readings = rng, steady_readings
        self._jump = 0.99 * min(move_timeout, HOUR)
        self._ahead, self._readings = rng.uniform(0, YEAR), 0

    def start_move(self) -> None:
        self._ahead += self._rng.uniform(0, HOUR)
        self._readings = 0

    def install(self) -> None:
        """For the rest of this process's life."""
        now = time.time
        for name in (name for name in _CLOCKS if hasattr(time, name)):
            setattr(time, name, self._moved(getattr(time, name), float))
            setattr(time, f"{name}_ns", self._moved(getattr(time, f"{name}_ns"), _nanoseconds))
        timeit.default_timer = time.perf_counter
        localtime, strftime = time.localtime, time.strftime
        for name in ("localtime", "gmtime", "ctime"):
            setattr(time, name, self._of_now(getattr(time, name), now))
        time.strftime = lambda form, at=None: strftime(form, at or localtime(now() + self._lead()))
        # A built-in class cannot be assigned to, and a subclass would break compiled libraries.
        methods = gc.get_referents(vars(datetime))[0]
        for name in ("now", "utcnow"):
            methods[name] = staticmethod(self._moved(getattr(datetime, name), _duration))
        ctypes.pythonapi.PyType_Modified(ctypes.py_object(datetime))

    def _moved(self, read: Callable[..., Any], unit: Callable[[float], Any]) -> Any:
        return lambda *values, **arguments: read(*values, **arguments) + unit(self._lead())

    def _of_now(self, convert: Callable[[float], Any], now: Callable[[], float]) -> Any:
        return lambda at=None: convert(now() + self._lead() if at is None else at)

    def _lead(self) -> float:
        """In seconds, for whoever called the function that calls this."""
        if is_library(sys._getframe(2).f_globals.get("__name__")):
            return 0
        if self._readings == self._steady_readings:
            self._ahead += self._jump
        self._readings, self.was_read = self._readings + 1, True
        return self._ahead


def _nanoseconds(seconds: float) -> int:
    return int(seconds * 1e9)


def _duration(seconds: float) -> timedelta:
    return timedelta(seconds=seconds)
