"""Show how far long work has come, on standard error."""

import math
import shutil
import sys
import threading
import time
from functools import cache
from typing import Any, Self

from arena.support.escaping import printable
from arena.support.notices import notice

_BAR_SECONDS = 0.2  # before the first drawing, and between two
_LOG_SECONDS = 5.0


class Progress:
    """One line, redrawn in a terminal or a notebook, and now and then repeated in a log.

    Quick work shows none, so the first drawing waits a moment, unless the work `is_slow` for sure.
    """

    def __init__(
        self, label: str, unit: str, total: int | None = None, is_slow: bool = False
    ) -> None:
        self._label, self._unit, self._total = label, unit, total
        self._is_redrawn = sys.stderr.isatty() or _is_notebook()
        self._shown_at = -math.inf if is_slow and self._is_redrawn else time.monotonic()
        self._bar: Any = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        if self._bar is not None:
            self._bar.close()

    def show(self, done: int, remark: str = "") -> None:
        now = time.monotonic()
        if now - self._shown_at < (_BAR_SECONDS if self._is_redrawn else _LOG_SECONDS):
            return
        self._shown_at = now
        out_of = "" if self._total is None else f"/{self._total:,}"
        line = f"{self._label}: {done:,}{out_of} {self._unit}" + (f", {remark}" if remark else "")
        if self._is_redrawn:
            self._redraw(done, printable(line))
        else:
            notice(line)

    def _redraw(self, done: int, line: str) -> None:
        if self._bar is None:
            form = "{bar:20} {desc}, {remaining} left" if self._total else "{desc}, {elapsed}"
            # tqdm's own measure would draw nothing on a terminal that does not know its size.
            columns, rows = shutil.get_terminal_size()
            looks = {"bar_format": form, "ncols": columns - 1, "nrows": rows, "leave": False}
            self._bar = _bar_class()(desc=line, total=self._total, initial=done, **looks)
        self._bar.n = min(done, self._total or done)
        self._bar.set_description_str(line)


@cache
def _bar_class() -> Any:
    """tqdm's, without the thread and the lock between processes that it would start."""
    from tqdm import tqdm

    class Bar(tqdm):  # type: ignore[misc]
        monitor_interval = 0

    Bar.set_lock(threading.RLock())
    return Bar


def _is_notebook() -> bool:
    ipython = sys.modules.get("IPython")
    return bool(ipython and hasattr(ipython.get_ipython(), "kernel"))
