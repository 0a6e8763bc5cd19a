"""The process in which users' code runs. It does one call after another for its supervisor."""

import io
import mmap
import os
import resource
import sys
import traceback
from contextlib import suppress
from importlib import import_module
from multiprocessing.connection import Connection

from arena.bots.process import hash_seeds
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


def prepare() -> None:
    """Do once in the host what every child would do again: a bot may crash in each game."""
    for module in _CALLERS:
        import_module(module)
    with Engines().open(Game("3x3"), [player("random")] * 2) as engine:
        engine.play([0, 0, 0], 0, range(2), 1)  # Numba's first call is its slowest
    SEEDING.install()
    watch_generators()
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))


def serve(calls_file: int, output_file: int, watch_file: int) -> None:
    os.set_inheritable(calls_file, False)
    calls, watch = Connection(calls_file), Watch(mmap.mmap(watch_file, 0))
    for standard in (1, 2):
        os.dup2(output_file, standard)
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
