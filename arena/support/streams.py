"""Keep users' code away from arena's own input and output."""

import io
import os
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from functools import cache
from pathlib import Path
from typing import TextIO


class _Diversion:
    """Sends `print` to standard error. Unlike `redirect_stdout`, it may overlap in threads."""

    def __init__(self) -> None:
        self._lock, self._users, self._usual = threading.Lock(), 0, sys.stdout

    def __enter__(self) -> None:
        with self._lock:
            if not self._users:
                self._usual, sys.stdout = sys.stdout, sys.stderr
            self._users += 1

    def __exit__(self, *exception: object) -> None:
        with self._lock:
            self._users -= 1
            if not self._users:
                sys.stdout = self._usual


prints_diverted = _Diversion()


class NoKeyboard(io.StringIO):
    """A standard input that raises EOFError with this message."""

    def __init__(self, message: str) -> None:
        super().__init__()
        self._message = message

    def read(self, size: int | None = -1) -> str:
        raise EOFError(self._message)

    readline = read  # type: ignore[assignment]

    def close(self) -> None:
        """`exit()` calls this."""


@contextmanager
def without_input() -> Iterator[None]:
    usual, sys.stdin = sys.stdin, NoKeyboard("there is nobody to type an answer")
    try:
        yield
    finally:
        sys.stdin = usual


@contextmanager
def silenced() -> Iterator[None]:
    """For code that was written to talk to a person: nobody reads it, and nobody answers."""
    with redirect_stdout(_nowhere()), redirect_stderr(_nowhere()), without_input():
        yield


@cache
def _nowhere() -> TextIO:
    return Path(os.devnull).open("w", encoding="utf-8", errors="replace")
