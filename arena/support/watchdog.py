"""Interrupt a call of Python that takes too long."""

import ctypes
import gc
import math
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

WATCHDOG_SECONDS = 0.02
AGAIN_SECONDS = 0.2  # in case a bare `except:` has caught the error


class TooSlow(BaseException):
    """A call took too long. It is no Exception, so the function's handlers let it through."""


class Watchdog:
    """Raises TooSlow in the thread that made it. A busy machine does not stretch processor time."""

    def __init__(self) -> None:
        self._watched, self._deadline = ctypes.c_ulong(threading.get_ident()), math.inf
        self._lock, self._is_over = threading.Lock(), threading.Event()
        self._thread = threading.Thread(target=self._watch, daemon=True)
        self._thread.start()

    def close(self) -> None:
        self._is_over.set()
        self._thread.join()

    @contextmanager
    def allowing(self, seconds: float) -> Iterator[None]:
        self._deadline, collects = time.process_time() + seconds, gc.isenabled()
        gc.disable()  # or the error might be raised in a finaliser, which would print it
        try:
            yield
        finally:
            with self._lock:
                self._deadline = math.inf
            if collects:
                gc.enable()

    def _watch(self) -> None:
        while not self._is_over.wait(WATCHDOG_SECONDS):
            with self._lock:
                if (now := time.process_time()) > self._deadline:
                    self._deadline, error = now + AGAIN_SECONDS, ctypes.py_object(TooSlow)
                    ctypes.pythonapi.PyThreadState_SetAsyncExc(self._watched, error)
