"""The process in which users' code runs. It does one call after another for its supervisor.

It starts with the memory of its `Watch` as standard input, and a pipe as standard output and error.
"""

import io
import mmap
import os
import sys
import traceback
from contextlib import suppress
from importlib import import_module
from pathlib import Path
from typing import Any, NoReturn

from arena import system
from arena.bots.process import hash_seeds
from arena.engine.parts import load_parts, loaded
from arena.engine.watch import Watch
from arena.game.board import Game
from arena.players.engines import Engines
from arena.plugins.chance import CHANCE
from arena.plugins.generators import watch_generators
from arena.plugins.seeding import SEEDING
from arena.specs.resolve import player

# Unpickling a call imports its module, unless the host already has.
_CALLERS = ("arena.tournament.chunks", "arena.exact.odds")


class _NoKeyboard(io.StringIO):
    def readline(self, size: int = -1, /) -> str:  # type: ignore[override]
        raise EOFError("a plug-in has no keyboard, so remove its input()")

    def close(self) -> None:
        """`exit()` calls this."""


def python_command(module: str, connection: int) -> list[str]:
    """Starts a new Python that calls the module's `main`, with the parts of the kernel in use."""
    code = (
        f"import sys; sys.path.append({str(Path(__file__).parents[2])!r}); "
        f"from {module} import main; main({connection}, {list(loaded)})"
    )
    return [sys.executable, "-P", "-c", code]  # -P, or a user's random.py would shadow Python's


def python_environment() -> dict[str, str]:
    return os.environ | {"OPENBLAS_NUM_THREADS": "1"} | hash_seeds()  # a fork must have one thread


def main(calls: int, parts: list[str]) -> NoReturn:
    """The start of a child that is not a fork of the host."""
    prepare()
    load_parts(parts)
    serve(calls)


def prepare() -> None:
    """Do once in the host what every child would do again: a bot may crash in each game."""
    for module in _CALLERS:
        import_module(module)
    with Engines().open(Game("3x3"), [player("random")] * 2) as engine:
        engine.play([0, 0, 0], 0, range(2), 1)  # Numba's first call is its slowest
    SEEDING.install()
    watch_generators()
    system.crash_quietly()


def serve(calls: int) -> NoReturn:
    try:
        watch = Watch(mmap.mmap(os.dup(0), 0))  # on Windows, file 0 would mean no file
        os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
        _answer_calls(system.inherited(calls), watch)
    except Exception as error:
        if not isinstance(error, EOFError | ConnectionError):  # those mean that arena has gone
            traceback.print_exc()
    finally:
        os._exit(1)


def _answer_calls(calls: Any, watch: Watch) -> None:
    _follow_parent(*calls.recv())
    while True:
        function, arguments = calls.recv()
        SEEDING.follow(watch)
        CHANCE.restart()
        # New streams, because the last call's plug-ins may have closed or replaced them.
        sys.stdout = sys.stderr = os.fdopen(2, "w", 1, "utf-8", "backslashreplace", closefd=False)
        sys.stdin = _NoKeyboard()
        try:
            reply: tuple[object, BaseException | None] = function(watch, *arguments), None
        except BaseException as error:
            error.add_note(traceback.format_exc())
            reply = None, error
        with suppress(Exception):  # a plug-in may have closed it
            sys.stderr.flush()
        calls.send(reply)


def _follow_parent(cwd: str, environment: dict[str, str], path: list[str]) -> None:
    """The host may have started long before this job did."""
    os.chdir(cwd)
    os.environ.clear()
    os.environ.update(environment | hash_seeds())  # for the processes that a plug-in starts
    sys.path += [folder for folder in path if folder not in sys.path]
