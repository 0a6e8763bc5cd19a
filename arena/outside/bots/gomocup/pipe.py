"""The lines that pass between arena and a running engine, which may talk at any time."""

import os
import re
import subprocess
import tempfile
import time
from collections.abc import Iterator
from contextlib import suppress

import psutil

from arena.errors import Fault, shorten
from arena.outside.bots.process import MAX_LINE_BYTES, Process, describe_end
from arena.support.system import wait_to_read

LOOK_SECONDS = 0.25  # between two looks at whether a silent engine is thinking
IDLE_SHARE = 0.05  # of one core, below which it is not
EXIT_SECONDS = 1.0
MOST_QUOTED = 200  # characters


class Pipe:
    def __init__(self, process: Process) -> None:
        self._process, self._errors = process, tempfile.TemporaryFile()  # noqa: SIM115
        self._running = process.start(self._errors)
        self._unread, self._last_line = b"", ""

    def send(self, *lines: str) -> None:
        """With LF alone, which every engine reads. Some hang on CRLF."""
        assert self._running.stdin
        with suppress(OSError):  # it has ended, which the next read will show
            self._running.stdin.write("".join(f"{line}\n" for line in lines).encode())

    def lines(self, seconds: float) -> Iterator[str | None]:
        """What it says from now on, and None whenever it has been both silent and idle a while.

        This ends only with a Fault: when the engine does, or after so many seconds.
        """
        assert self._running.stdout
        output, deadline = self._running.stdout.fileno(), time.monotonic() + seconds
        self._last_line, used = "", None
        while time.monotonic() < deadline:
            yield from self._whole_lines()
            if wait_to_read(output, LOOK_SECONDS):
                self._read(output)
                used = None
            else:
                before, used = used, self._processor_seconds()
                if before is not None and used - before < IDLE_SHARE * LOOK_SECONDS:
                    yield None
        raise Fault("timeout", f"gave no answer in {seconds:g} s{self._last_words()}", stalled=True)

    def close(self, farewell: str = "") -> None:
        if farewell and self._process.is_running:
            self.send(farewell)
            with suppress(subprocess.TimeoutExpired):
                self._running.wait(EXIT_SECONDS)
        self._process.stop()
        self._errors.close()

    def _read(self, output: int) -> None:
        if more := os.read(output, MAX_LINE_BYTES):
            self._unread += more
        elif self._unread:
            self._unread += b"\n"  # its last words had no end of line
        else:
            detail = f"the engine {describe_end(self._running)}{self._last_words()}"
            raise Fault("crash", detail, stalled=self._running.returncode is None)

    def _whole_lines(self) -> Iterator[str]:
        while end := re.search(rb"[\r\n]", self._unread):
            line, self._unread = self._unread[: end.start()], self._unread[end.end() :]
            if text := _text(line):
                self._last_line = text
                yield text
        if len(self._unread) > MAX_LINE_BYTES:
            raise Fault("illegal", f"wrote a line over the limit of {MAX_LINE_BYTES:,} bytes")

    def _processor_seconds(self) -> float:
        """With those of its children, since it may be a script that starts the real engine."""
        seconds = 0.0
        with suppress(psutil.Error):
            engine = psutil.Process(self._running.pid)
            for process in (engine, *engine.children(recursive=True)):
                times = process.cpu_times()
                seconds += times.user + times.system
        return seconds

    def _last_words(self) -> str:
        size = self._errors.seek(0, os.SEEK_END)
        self._errors.seek(max(0, size - MAX_LINE_BYTES))
        errors = _text(self._errors.read()).splitlines()
        output = _text(self._unread).splitlines() or [self._last_line]
        words = filter(None, (output[-1], *errors[-1:]))
        said = " and ".join(shorten(each, MOST_QUOTED) for each in words)
        return f". It last said {said}" if said else ""


def _text(data: bytes) -> str:
    return data.decode("utf-8-sig", errors="replace").strip()
