"""An outside process that stays up between moves."""

import atexit
import os
import subprocess
from collections.abc import Callable
from contextlib import suppress
from contextvars import ContextVar
from dataclasses import dataclass
from typing import IO, Any, TypeVar

import psutil

from arena.engine.watch import Watch
from arena.errors import Fault, describe_exit
from arena.support.system import is_readable

T = TypeVar("T")

MAX_LINE_BYTES = 65_536
MAX_RUNNING = 8
START_SECONDS = 3  # on top of the move timeout, for the first answer

_running: dict["Process", subprocess.Popen[bytes]] = {}
hash_seed = ContextVar("hash_seed", default=0)


def hash_seeds() -> dict[str, str]:
    """The variables that give sets of strings one order, so that a bot plays alike in every run."""
    return dict.fromkeys(("PYTHONHASHSEED", "PERL_HASH_SEED"), str(hash_seed.get()))


@dataclass(frozen=True)
class Process:
    """It starts at its first question, and again after a fault. Equal ones are one process."""

    command: tuple[str, ...]
    folder: str
    owner: str

    @property
    def is_running(self) -> bool:
        return self in _running

    def ask(self, question: str, read: Callable[[str], T], watch: Watch) -> T:
        """What `read` makes of the one line that answers a line. That may raise a Fault too."""
        try:
            if self.is_running:
                return read(_exchange(_running[self], question))
            with watch.extra_time(START_SECONDS):
                return read(_exchange(self.start(), question))
        except Fault:
            self.stop()  # whatever it still has to say must not spill into the next game
            raise

    def stop(self) -> None:
        if process := _running.pop(self, None):
            with process:
                with suppress(psutil.Error):
                    for child in psutil.Process(process.pid).children(recursive=True):
                        child.kill()
                process.kill()

    def start(self, errors: IO[bytes] | None = None) -> subprocess.Popen[bytes]:
        if len(_running) >= MAX_RUNNING:
            next(iter(_running)).stop()
        pipes: dict[str, Any] = {
            "stdin": subprocess.PIPE,
            "stdout": subprocess.PIPE,
            "stderr": errors,
        }
        environment = os.environ | hash_seeds()
        try:
            process = subprocess.Popen(self.command, 0, cwd=self.folder, env=environment, **pipes)
        except OSError as error:
            raise Fault("crash", f"cannot run {self.command[0]}: {error.strerror}") from None
        return _running.setdefault(self, process)


def _exchange(process: subprocess.Popen[bytes], question: str) -> str:
    assert process.stdin and process.stdout
    output, answer = process.stdout.fileno(), b""
    surplus = Fault("illegal", "wrote more than one line: send other output to standard error")
    if is_readable(output) and os.read(output, MAX_LINE_BYTES):
        raise surplus
    with suppress(OSError):  # it has ended, which the read will show
        process.stdin.write(f"{question}\n".encode())
    while b"\n" not in answer and len(answer) <= MAX_LINE_BYTES:
        if not (more := os.read(output, MAX_LINE_BYTES)):
            detail = f"the program {describe_end(process)}; it must stay up, and answer every line"
            raise Fault("crash", detail, stalled=process.returncode is None)
        answer += more
    line, _, rest = answer.partition(b"\n")
    if len(line) > MAX_LINE_BYTES:
        raise Fault("illegal", f"wrote a line over the limit of {MAX_LINE_BYTES:,} bytes")
    if rest:
        raise surplus
    return line.decode("utf-8-sig", errors="replace").strip()


def describe_end(process: subprocess.Popen[bytes]) -> str:
    """Of one whose output has ended."""
    with suppress(subprocess.TimeoutExpired):
        return describe_exit(process.wait(1))
    return "closed its output"


@atexit.register
def _stop_all() -> None:
    for process in list(_running):
        process.stop()
