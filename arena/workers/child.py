"""The process in which users' code runs. It does one call after another for its supervisor.

It starts with the memory of its `Watch` as standard input, and a pipe as standard output and error.
"""

import mmap
import os
import sys
import traceback
from contextlib import suppress
from importlib import import_module
from typing import Any, NoReturn

from arena.engine.functions import load_functions, loaded
from arena.engine.watch import Watch
from arena.outside import chance, reads
from arena.outside.bots.process import hash_seeds
from arena.outside.plugins.imports import IMPORTS
from arena.support import system
from arena.support.streams import NoKeyboard

# Unpickling a call imports its module, unless the host already has.
_CALLERS = ("arena.tournament.chunks", "arena.proofs.odds")


def python_command(module: str, connection: int) -> list[str]:
    """Starts a new Python that calls the module's `main`, with the kernel's functions in use."""
    return system.python_command(module, connection, list(loaded))


def python_environment(hash_seed: int = 0) -> dict[str, str]:
    one_thread = {"OPENBLAS_NUM_THREADS": "1"}  # as a fork must have
    return os.environ | one_thread | {"PYTHONHASHSEED": str(hash_seed)}


def main(calls: int, functions: list[str]) -> NoReturn:
    """The start of a child that is not a fork of the host."""
    prepare()
    load_functions(functions)
    serve(calls)


def import_callers() -> None:
    """Do once in the host what every child would do again: a bot may crash in each game."""
    for module in _CALLERS:
        import_module(module)


def prepare() -> None:
    chance.install()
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
    watch.move_timeout, watch.memory_limit = calls.recv()
    IMPORTS.watch_chdir()
    reads.install()
    while True:
        function, arguments = calls.recv()
        chance.start_task(watch)
        # New streams, because the last call's plug-ins may have closed or replaced them.
        sys.stdout = sys.stderr = os.fdopen(2, "w", 1, "utf-8", "backslashreplace", closefd=False)
        sys.stdin = NoKeyboard("a plug-in has no keyboard, so remove its input()")
        try:
            with IMPORTS.only():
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
