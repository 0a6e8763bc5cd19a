"""The supervisor's end of a child: start it, read what it prints, weigh it, and end it."""

import math
import mmap
import os
import sys
import tempfile
import time
from contextlib import suppress
from functools import partial
from multiprocessing import Pipe
from pathlib import Path
from typing import Any

import psutil

from arena.engine.watch import POLL_SECONDS, Watch
from arena.support import system
from arena.workers import child
from arena.workers.host import HOST, HostDied
from arena.workers.limits import Limits

FAMILY_SECONDS = 0.5  # between searches for what a child has started, which read every process


class Child:
    def __init__(self, limits: Limits, hash_seed: int) -> None:
        self.calls, their_calls = Pipe()
        output, their_output = system.output_pipe()
        self._output = os.fdopen(output, "rb", 0)
        with their_calls, os.fdopen(their_output, "wb"), _shared_file() as memory:
            memory.truncate(Watch.BYTES)
            self.watch = Watch(mmap.mmap(memory.fileno(), 0))
            self._start(their_calls.fileno(), their_output, memory.fileno(), hash_seed)
        self.is_fresh = True
        self._status: int | None = None
        self._family: list[psutil.Process] = []
        self._first_seen: dict[int, float] = {}  # by process id
        self._measured_at = self._counted_at = time.monotonic()
        with suppress(OSError, psutil.Error):  # its first call will find that it has died
            self._family.append(psutil.Process(self.pid))
            self.calls.send((str(Path.cwd()), os.environ | limits.for_runtimes(), sys.path))
            self.calls.send((limits.move_timeout, limits.bytes))

    def _start(self, calls: int, output: int, memory: int, hash_seed: int) -> None:
        if sys.platform == "win32":
            command = child.python_command(child.__name__, calls)
            env = child.python_environment(hash_seed)
            job = system.Job(command, env, calls, stdin=memory, stdout=output, stderr=output)
            self.pid, self._end = job.pid, job.end
        else:
            self.pid = HOST.fork([calls, output, memory], hash_seed)
            self._end = partial(HOST.end, self.pid)

    def wait(self) -> bool:
        """Wait a moment, and say whether its reply has come."""
        return system.wait_for(self.calls, self._output.fileno(), POLL_SECONDS)

    def printed(self) -> bytes:
        is_waiting = system.is_readable(self._output.fileno())
        return self._output.read(system.PIPE_BYTES) if is_waiting else b""

    def has_one_thread(self) -> bool:
        with suppress(psutil.Error):
            return psutil.Process(self.pid).num_threads() == 1
        return False

    def uses_over(self, limit: int, now: float) -> bool:
        """Do it and all that it started hold more bytes than these, besides arena's own?"""
        with suppress(psutil.Error):
            if now - self._counted_at > FAMILY_SECONDS:
                self._family, self._counted_at = self._find_family(now), now
            if now - self._measured_at > 2 * POLL_SECONDS:
                self._measured_at = now
                allowed = limit + self.watch.activity().own_memory
                # The first sum is quick, but counts shared pages once for each process.
                is_suspect = sum(member.memory_info().rss for member in self._family) > allowed
                return is_suspect and sum(map(_share_of_memory, self._family)) > allowed
            return False
        self._counted_at = -math.inf  # one of them has gone
        return False

    def _find_family(self, now: float) -> list[psutil.Process]:
        """Itself and what it has started, but for the processes that may still be starting.

        Those show another's memory: their parent's on Linux, and the supervisor's under Wine.
        """
        process = psutil.Process(self.pid)
        started = process.children(recursive=True)
        seen = self._first_seen = {p.pid: self._first_seen.get(p.pid, now) for p in started}
        return [process, *(p for p in started if now - seen[p.pid] > FAMILY_SECONDS)]

    def end(self) -> int:
        if self._status is None:
            self._status = self._end()
            self.calls.close()
            self._output.close()
        return self._status


def new_child(limits: Limits, hash_seed: int) -> Child:
    with suppress(HostDied):
        return Child(limits, hash_seed)
    return Child(limits, hash_seed)  # from a new host


def _share_of_memory(process: psutil.Process) -> int:
    """Only Linux divides the shared pages up, and only its forks share many."""
    return int(process.memory_full_info().pss if psutil.LINUX else process.memory_info().rss)


def _shared_file() -> Any:
    if hasattr(os, "memfd_create"):  # needs no room on a disk
        return os.fdopen(os.memfd_create("watch"), "r+b")
    return tempfile.TemporaryFile()
