"""A process that holds the loaded kernel, forks children from it, and kills them at the end.

A fork takes milliseconds where a new interpreter takes a second, so every job can have clean
children, and a crash costs little. The host never runs users' code, so it is always free to see
that its parent has gone, even after `kill -9`. On macOS each fork goes on to exec a new Python.
Windows has no host, because a `system.Job` ends with its parent.
"""

import gc
import os
import signal
import socket
import subprocess
import threading
from contextlib import suppress
from multiprocessing.connection import wait

from arena.engine.functions import load_functions, loaded
from arena.errors import RunFailed
from arena.support import system
from arena.workers import child

_MESSAGE_BYTES = 4096


class HostDied(RunFailed):
    pass


class _Host:
    """The parent's end."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._process: subprocess.Popen[bytes] | None = None

    def fork(self, files: list[int], hash_seed: int) -> int:
        """Start a child with these file descriptors, and give its process id.

        Only asking shows whether the host is alive. If it is not, the next call starts another.
        """
        with self._lock:
            if not self._process:
                self._start()
            can_fork = system.CAN_FORK and not hash_seed  # only a new Python takes another seed
            return self._ask(["fork" if can_fork else "exec", str(hash_seed), *loaded], files)

    def end(self, pid: int) -> int:
        """Kill a child and all that it started, and give its exit status."""
        _kill_group(pid)  # here too, because the host that started it may have died
        with self._lock, suppress(HostDied):
            return self._ask(["end", str(pid)], [])
        return -signal.SIGKILL

    def _start(self) -> None:
        self._socket, theirs = socket.socketpair()
        with theirs:
            self._process = subprocess.Popen(
                child.python_command(__name__, theirs.fileno()),
                env=child.python_environment(),
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                pass_fds=[theirs.fileno()],
                start_new_session=True,  # Ctrl-C is for the parent alone
            )

    def _ask(self, request: list[str], files: list[int]) -> int:
        answer = b""
        try:
            with suppress(OSError):
                socket.send_fds(self._socket, [" ".join(request).encode()], files)
                answer = self._socket.recv(_MESSAGE_BYTES)
        finally:
            if not answer:  # also after Ctrl-C, when a late one would be taken for the next one's
                self._socket.close()
                self._process = None
        if not answer:
            raise HostDied("the process that runs plug-ins has died, or could not start")
        return int(answer)


HOST = _Host()
system.after_fork(HOST.__init__)  # type: ignore[misc]


def main(file: int, functions: list[str]) -> None:
    parent, children = os.getppid(), set()
    child.import_callers()
    child.prepare()
    load_functions(functions)
    with socket.socket(fileno=file) as requests, suppress(OSError):
        while os.getppid() == parent:
            if not wait([requests], 0.25):
                continue
            request, files, _, _ = socket.recv_fds(requests, _MESSAGE_BYTES, 3)
            if not request:
                break
            verb, *words = request.decode().split()
            if verb == "end":
                answer = _reap(pid) if (pid := int(words[0])) in children else 0
                children.discard(pid)
            else:
                hash_seed, *functions = words
                load_functions(functions)  # the parent's, or each child would load them again
                gc.freeze()
                children.add(answer := _fork(requests, files, verb == "exec", int(hash_seed)))
            requests.sendall(str(answer).encode())
    for pid in children:
        _reap(pid)
    os._exit(0)


def _fork(requests: socket.socket, files: list[int], execs: bool, hash_seed: int) -> int:
    calls, output, memory = files
    if (pid := os.fork()) == 0:
        try:
            os.setpgid(0, 0)
            requests.close()
            for standard, file in enumerate([memory, output, output]):
                os.dup2(file, standard)
            if execs:  # a file that came through a socket is inherited
                command = child.python_command(child.__name__, calls)
                os.execve(command[0], command, child.python_environment(hash_seed))
            child.serve(calls)
        finally:
            os._exit(1)
    with suppress(OSError):
        os.setpgid(pid, pid)  # on both sides, because either may run first
    for file in files:
        os.close(file)
    return pid


def _reap(pid: int) -> int:
    _kill_group(pid)
    return os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1])


def _kill_group(pid: int) -> None:
    for kill in (os.killpg, os.kill):
        with suppress(OSError):
            kill(pid, signal.SIGKILL)
