"""An outside program as a step: it reads `BOARD POSITION`, and writes a line of cell numbers."""

import atexit
import os
import re
import select
import shlex
import shutil
import subprocess
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

import psutil

from arena.engine.plan import PythonStep
from arena.engine.watch import Watch
from arena.errors import ArenaError, Fault, describe_exit, shorten
from arena.game.board import Game
from arena.players.answers import legal_cells
from arena.players.code import short_hash
from arena.players.parameters import Tunable

MAX_LINE_BYTES = 65_536
MAX_RUNNING = 8
START_SECONDS = 3  # on top of the move timeout, for a program's first answer

# Other files on a command line may be logs, which change from run to run.
_SOURCE_SUFFIXES = ".awk .go .jar .java .jl .js .lua .mjs .php .pl .py .r .rb .sh .tcl .ts".split()  # noqa: SIM905

_running: dict[tuple[str, ...], subprocess.Popen[bytes]] = {}


def command_line(arguments: Mapping[str, Any]) -> list[str]:
    """The command's words, with each {blank} filled in."""
    command = arguments["command"]
    values = {name: value for name, value in arguments.items() if name not in ("command", "cwd")}
    try:
        words = shlex.split(command)
    except ValueError as error:
        raise ArenaError(f"in the command {shorten(command)}: {str(error).lower()}") from None
    for name, value in values.items():
        if f"{{{name}}}" not in command:
            raise ArenaError(f"program was given {name}, but its command has no {{{name}}}")
        shown = str(value.default if isinstance(value, Tunable) else value)
        words = [word.replace(f"{{{name}}}", shown) for word in words]
    if "\0" in "".join(words) + arguments.get("cwd", "") or not any(words[:1]):
        raise ArenaError(f"{shorten(command)} is not a command")
    return words


def check_runnable(arguments: Mapping[str, Any]) -> None:
    name, cwd = command_line(arguments)[0], Path(arguments.get("cwd", ""))
    if not cwd.is_dir():
        raise ArenaError(f"the program's folder {cwd} does not exist")
    if not shutil.which(cwd.resolve() / name if "/" in name else name):
        raise ArenaError(f"cannot run {name}: it is not found, or not executable. No shell is used")


def source_hashes(arguments: Mapping[str, Any]) -> dict[str, str]:
    hashes = {}
    for index, word in enumerate(command_line(arguments)):
        path = Path(arguments.get("cwd", "")) / word
        if path.suffix.lower() in _SOURCE_SUFFIXES or (index == 0 and word.startswith(".")):
            with suppress(OSError):
                hashes[path.name] = short_hash(path.read_bytes())
    return hashes


def program_step(arguments: Mapping[str, Any], game: Game, watch: Watch) -> PythonStep:
    command = (arguments.get("cwd", "."), *command_line(arguments))

    def ask(cells: str) -> list[int]:
        try:
            with watch.extra_time(0 if command in _running else START_SECONDS):
                if command not in _running:
                    _start(command)
                line = _exchange(_running[command], f"{game} {cells}\n")
            words = line.replace(",", " ").split()
            if not all(re.fullmatch("-?[0-9]{1,9}", word) for word in words):
                raise Fault("illegal", f"answered {shorten(line)}: write only cell numbers")
            return legal_cells(game, cells, [int(word) for word in words])
        except Fault:
            _stop(command)  # whatever it still has to say must not spill into the next game
            raise

    return PythonStep(ask)


def _start(command: tuple[str, ...]) -> None:
    if len(_running) >= MAX_RUNNING:
        _stop(next(iter(_running)))
    try:
        _running[command] = subprocess.Popen(
            command[1:], cwd=command[0], stdin=subprocess.PIPE, stdout=subprocess.PIPE, bufsize=0
        )
    except OSError as error:
        raise Fault("crash", f"cannot run {command[1]}: {error.strerror}") from None


def _exchange(process: subprocess.Popen[bytes], question: str) -> str:
    assert process.stdin and process.stdout
    output, answer = process.stdout.fileno(), b""
    surplus = Fault("illegal", "wrote more than one line: send other output to standard error")
    if select.select([output], [], [], 0)[0] and os.read(output, MAX_LINE_BYTES):
        raise surplus
    with suppress(BrokenPipeError):
        process.stdin.write(question.encode())
    while b"\n" not in answer and len(answer) <= MAX_LINE_BYTES:
        if not (more := os.read(output, MAX_LINE_BYTES)):
            ending = "closed its output"
            with suppress(subprocess.TimeoutExpired):
                ending = describe_exit(process.wait(1))
            detail = f"the program {ending}; it must stay up, and answer every line"
            raise Fault("crash", detail, stalled=process.returncode is None)
        answer += more
    line, _, rest = answer.partition(b"\n")
    if len(line) > MAX_LINE_BYTES:
        raise Fault("illegal", f"wrote a line over the limit of {MAX_LINE_BYTES:,} bytes")
    if rest:
        raise surplus
    return line.decode("utf-8-sig", errors="replace").strip()


def _stop(command: tuple[str, ...]) -> None:
    if process := _running.pop(command, None):
        with process:
            with suppress(psutil.Error):
                for child in psutil.Process(process.pid).children(recursive=True):
                    child.kill()
            process.kill()


@atexit.register
def stop_programs() -> None:
    for command in list(_running):
        _stop(command)
