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
    """A standard input that raises an error with this message."""

    def __init__(self, message: str, error: type[BaseException] = EOFError) -> None:
        super().__init__()
        self._message, self._error = message, error

    def read(self, size: int | None = -1) -> str:
        raise self._error(self._message)

    readline = read  # type: ignore[assignment]

    def close(self) -> None:
        """`exit()` calls this."""


@contextmanager
def without_input(error: type[BaseException] = EOFError) -> Iterator[None]:
    usual, sys.stdin = sys.stdin, NoKeyboard("there is nobody to type an answer", error)
    try:
        yield
    finally:
        sys.stdin = usual


@contextmanager
def silenced(error: type[BaseException] = EOFError) -> Iterator[None]:
    """For code that was written to talk to a person: nobody reads it, and nobody answers."""
    with redirect_stdout(_nowhere()), redirect_stderr(_nowhere()), without_input(error):
        yield


@cache
def _nowhere() -> TextIO:
    return Path(os.devnull).open("w", encoding="utf-8", errors="replace")
