"""What arena says on standard error while it works: notices and progress."""

import io
import os
import re
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from functools import cache
from html import escape
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self, TextIO

if TYPE_CHECKING:
    import rich.progress

# Escape sequences and direction overrides could rewrite what is already on the screen.
_CONTROLS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
_BAR_AFTER_SECONDS = 0.2
_LINE_EVERY_SECONDS = 5.0


def printable(text: str) -> str:
    """`text` with its control characters written out. Newlines and tabs stay."""
    return _CONTROLS.sub(lambda found: ascii(found[0])[1:-1], text)


def one_line(text: object) -> str:
    """A user's text, with nothing in it that could move the cursor or break a row."""
    return printable(str(text)).replace("\n", "\\n").replace("\t", "\\t")


def for_spreadsheet(text: object) -> str:
    """Text that a spreadsheet would run as a formula gets a leading '."""
    line = one_line(text)
    return f"'{line}" if line.startswith(tuple("=+-@")) else line


def notice(text: str) -> None:
    print(printable(text), file=sys.stderr, flush=True)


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


class _NoKeyboard(io.StringIO):
    def read(self, size: int | None = -1) -> str:
        raise EOFError("there is nobody to type an answer")

    readline = read  # type: ignore[assignment]


@contextmanager
def without_input() -> Iterator[None]:
    usual, sys.stdin = sys.stdin, _NoKeyboard()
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


def _notebook() -> Any:
    """The IPython package, if this is one of its kernels."""
    ipython = sys.modules.get("IPython")
    return ipython if ipython and hasattr(ipython.get_ipython(), "kernel") else None


class Progress:
    """A bar on a terminal or in a notebook, or now and then a line. Quick work shows none."""

    def __init__(self, label: str, unit: str, total: int | None = None) -> None:
        self._label, self._unit, self._total = label, unit, total
        self._started = self._logged = time.monotonic()
        self._bar: rich.progress.Progress | None = None
        self._cell_output: Any = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        if self._bar:
            self._bar.stop()
        if self._cell_output:
            self._cell_output.update({"text/plain": "", "text/html": ""}, raw=True)

    def show(self, done: int, remark: str = "") -> None:
        now = time.monotonic()
        if now - self._started < _BAR_AFTER_SECONDS:
            return
        out_of = "" if self._total is None else f"/{self._total:,}"
        status = f"{done:,}{out_of} {self._unit}" + (f", {remark}" if remark else "")
        if ipython := _notebook():
            if now - self._logged >= _BAR_AFTER_SECONDS:
                self._logged = now
                self._draw_in_cell(ipython, done, printable(f"{self._label}: {status}"))
        elif sys.stderr.isatty():
            self._bar = self._bar or self._start_bar()
            self._bar.update(self._bar.task_ids[0], completed=done, status=printable(status))
        elif now - self._logged >= _LINE_EVERY_SECONDS:
            self._logged = now
            notice(f"{self._label}: {status}")

    def _draw_in_cell(self, ipython: Any, done: int, text: str) -> None:
        """In plain HTML, which needs no widgets."""
        filled = f' value="{done}" max="{self._total}"' if self._total else ""
        bar = {"text/plain": text, "text/html": f"<progress{filled}></progress> {escape(text)}"}
        if self._cell_output:
            self._cell_output.update(bar, raw=True)
        else:
            self._cell_output = ipython.display.display(bar, raw=True, display_id=True)

    def _start_bar(self) -> "rich.progress.Progress":
        from rich import console, progress

        bar = progress.Progress(
            progress.TextColumn("{task.description}", markup=False),
            progress.BarColumn(bar_width=20),
            progress.TextColumn("{task.fields[status]}", markup=False),
            progress.TimeRemainingColumn() if self._total else progress.TimeElapsedColumn(),
            console=console.Console(file=sys.stderr),
            transient=True,
            redirect_stdout=False,
        )
        bar.add_task(printable(self._label), total=self._total, status="")
        bar.start()
        return bar
