"""What differs between Linux, macOS and Windows."""

import ctypes
import mmap
import os
import re
import shlex
import subprocess
import sys
import time
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from multiprocessing import connection
from pathlib import Path
from typing import Any

import psutil

IS_WINDOWS = sys.platform == "win32"
CAN_FORK = sys.platform == "linux"  # Apple's libraries may crash in a fork without an exec
PIPE_BYTES = 2**20


def python_command(module: str, *arguments: object) -> list[str]:
    """Starts a new Python, which calls the `main` of one of arena's modules with these literals."""
    code = (
        f"import sys; sys.path.append({str(Path(__file__).parents[2])!r}); "
        f"from {module} import main; main({', '.join(map(repr, arguments))})"
    )
    return [sys.executable, "-P", "-c", code]  # -P, or a user's random.py would shadow Python's


def split_command(command: str) -> list[str]:
    """A command's words. On Windows a backslash belongs to a path, and escapes nothing."""
    words = shlex.shlex(command, posix=True)
    words.whitespace_split, words.commenters, words.escape = True, "", "" if IS_WINDOWS else "\\"
    return list(words)


def join_command(words: Iterable[str]) -> str:
    """A line for the user's shell. That of Windows knows no single quotes."""
    if not IS_WINDOWS:
        return shlex.join(words)
    escaped = (word.replace('"', '\\"') for word in words)
    return " ".join(word if re.fullmatch(r"[\w./\\:-]+", word) else f'"{word}"' for word in escaped)


if sys.platform == "win32":
    import _winapi
    import msvcrt
    import struct

    def inherited(calls: int) -> Any:
        os.set_handle_inheritable(calls, False)
        return connection.PipeConnection(calls)

    def output_pipe() -> tuple[int, int]:
        """Windows cannot wait on it, so it has room for what is printed between two looks."""
        reader, writer = (msvcrt.open_osfhandle(h, 0) for h in _winapi.CreatePipe(None, PIPE_BYTES))
        return reader, writer

    def wait_for(calls: Any, output: int, seconds: float) -> bool:
        return bool(calls.poll(seconds))

    def is_readable(pipe: int) -> bool:
        with suppress(BrokenPipeError):
            return _winapi.PeekNamedPipe(msvcrt.get_osfhandle(pipe))[0] > 0
        return False

    def wait_to_read(pipe: int, seconds: float) -> bool:
        deadline = time.monotonic() + seconds
        with suppress(BrokenPipeError):
            while not _winapi.PeekNamedPipe(msvcrt.get_osfhandle(pipe))[0]:
                if time.monotonic() > deadline:
                    return False
                time.sleep(0.0005)
        return True

    def clock(reading: int) -> tuple[Any, int, int]:
        windows, ticks = ctypes.windll.kernel32, ctypes.c_int64()
        windows.QueryPerformanceFrequency(ctypes.byref(ticks))
        return windows.QueryPerformanceCounter, reading + 8, ticks.value

    def crash_quietly() -> None:
        msvcrt.SetErrorMode(msvcrt.SEM_FAILCRITICALERRORS | msvcrt.SEM_NOGPFAULTERRORBOX)

    def allow_open_files(wanted: int) -> int:
        return wanted

    class Job:
        """A process and all that it starts. Windows ends them if their owner is killed."""

        _SUSPENDED, _EXTENDED_LIMITS, _KILL_ON_CLOSE = 0x4, 9, 0x2000

        def __init__(
            self, command: Sequence[str], env: Mapping[str, str], calls: int, **streams: Any
        ) -> None:
            os.set_handle_inheritable(calls, True)
            inherited = subprocess.STARTUPINFO(lpAttributeList={"handle_list": [calls]})
            # With a console of its own it gets no Ctrl-C, and it must start nothing too soon.
            flags = subprocess.CREATE_NO_WINDOW | self._SUSPENDED
            self._process: Any = subprocess.Popen(
                command, env=env, startupinfo=inherited, creationflags=flags, **streams
            )
            self.pid, windows = self._process.pid, ctypes.windll.kernel32
            self._job = windows.CreateJobObjectW(None, None)
            limits = struct.pack("16xI124x", self._KILL_ON_CLOSE)
            if not (
                windows.SetInformationJobObject(
                    self._job, self._EXTENDED_LIMITS, limits, len(limits)
                )
                and windows.AssignProcessToJobObject(self._job, self._process._handle)
            ):
                error = ctypes.WinError()
                self._process.kill()
                raise error
            psutil.Process(self.pid).resume()

        def end(self) -> int:
            _winapi.CloseHandle(self._job)
            return int(self._process.wait())

else:
    import resource
    import select

    _C_LIBRARY = ctypes.CDLL(None)
    output_pipe = os.pipe

    def inherited(calls: int) -> Any:
        """A child's end of a connection, which the processes that it starts will not have."""
        os.set_inheritable(calls, False)
        return connection.Connection(calls)

    def wait_for(calls: Any, output: int, seconds: float) -> bool:
        """Wait until there is something to read, and say whether `calls` has it."""
        return calls in connection.wait([calls, output], seconds)

    def is_readable(pipe: int) -> bool:
        """Would a read come back at once?"""
        return wait_to_read(pipe, 0)

    def wait_to_read(pipe: int, seconds: float) -> bool:
        """Wait so long at most for data or for the pipe's end, and say whether either came."""
        (waiting := select.poll()).register(pipe)
        return bool(waiting.poll(1000 * seconds))

    def clock(reading: int) -> tuple[Any, int, int]:
        """A C function, its first argument, and the clock's ticks in a second.

        Called with that and `reading`, it stores two int64s there: billions of ticks, and ticks.
        """
        return _C_LIBRARY.clock_gettime, time.CLOCK_MONOTONIC, 10**9

    def crash_quietly() -> None:
        """Leave no core file, and open no dialog."""
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))

    def allow_open_files(wanted: int) -> int:
        """Raise this process's limit to that if it may, and give the limit."""
        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        allowed = wanted if hard == resource.RLIM_INFINITY else min(wanted, hard)
        with suppress(ValueError, OSError):  # macOS has a limit below the one that it reports
            if soft != resource.RLIM_INFINITY and soft < allowed:
                resource.setrlimit(resource.RLIMIT_NOFILE, (allowed, hard))
            return allowed
        return soft


def after_fork(function: Any) -> None:
    """Have each forked copy of this process call the function."""
    if sys.platform != "win32":
        os.register_at_fork(after_in_child=function)


def use_huge_pages(memory: mmap.mmap) -> None:
    """Where the system has them. They spare a large table many address look-ups."""
    with suppress(AttributeError, OSError):
        memory.madvise(getattr(mmap, "MADV_HUGEPAGE"))  # noqa: B009, as only Linux has it
