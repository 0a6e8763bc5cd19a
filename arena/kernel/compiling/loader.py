"""Make compiled functions ready to call: from the cache, or else by compiling on every core.

Numba compiles on one thread, so other cores need helper processes. Each process goes down the same
list, and takes the functions whose locks are free.
"""

import subprocess
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pkgutil import resolve_name

import numba
from filelock import Timeout
from numba.core.compiler_lock import global_compiler_lock

from arena.errors import RunFailed
from arena.kernel.compiling.cache import Cache
from arena.kernel.compiling.jit import Compiled, Inline, KernelFunction
from arena.support.notices import notice_once
from arena.support.progress import Progress
from arena.support.system import python_command

MAX_HELPERS = 7
FUNCTIONS_A_PROCESS = 2  # at least, as a helper takes about as long to start as one to compile


def find(name: str) -> Compiled:
    """By a name such as `walk.expand`."""
    module, _, function = name.rpartition(".")
    found: Compiled = resolve_name(f"arena.kernel.{module}:{function}")
    return found


def load(wanted: Iterable[Compiled]) -> None:
    """Load these functions, and all that they may call."""
    if numba.config.DISABLE_JIT:
        raise RunFailed("NUMBA_DISABLE_JIT is set, but the engine must be compiled: unset it")
    with global_compiler_lock:
        cache, reached = Cache(), _reached(wanted, KernelFunction)
        needed = [each for each in reached if isinstance(each, Compiled) and not each.address]
        if missing := [each for each in needed if not cache.has(each.name)]:
            _compile(cache, sorted(missing, key=_size, reverse=True))
        for function in needed:
            if not function.address:
                function.install(cache.load(function.name) or function.compile())


def _reached(starts: Iterable[KernelFunction], kind: type[KernelFunction]) -> list[KernelFunction]:
    """These, and the functions of one kind that they call, and so on."""
    found = list(dict.fromkeys(starts))
    for function in found:  # which grows meanwhile
        found += [
            each for each in function.callees() if isinstance(each, kind) and each not in found
        ]
    return found


def _size(function: Compiled) -> int:
    """A guess at the time that it takes. With the largest first, the cores finish together."""
    return sum(len(each.source.__code__.co_code) for each in _reached([function], Inline))


def _compile(cache: Cache, functions: Sequence[Compiled]) -> None:
    """Have each of them installed here, or else in the cache."""
    notice_once("Compiling the engine. Each part is compiled once, on first use.")
    with Progress("Compiling", "functions", len(functions), is_slow=True) as progress:

        def announce(function: Compiled) -> None:
            done = sum(bool(each.address) or cache.has(each.name) for each in functions)
            progress.show(done, f"now {function.name}")

        try:
            with _helpers(functions):
                _take_turns(cache, functions, announce, waits=False)
                _take_turns(cache, functions, announce, waits=True)
        except OSError as error:
            notice_once(
                f"Cannot keep the compiled engine in {cache.folder.parent} ({error.strerror}), so "
                "each start compiles it again. Set NUMBA_CACHE_DIR to a folder that you can write."
            )
            for function in functions:
                if not function.address:
                    announce(function)
                    function.install(function.compile())


def _take_turns(
    cache: Cache, functions: Sequence[Compiled], announce: Callable[[Compiled], None], waits: bool
) -> None:
    """Compile those that nobody else is compiling. To wait for those finds any that were left."""
    for function in functions:
        if function.address or cache.has(function.name):
            continue
        if waits:
            announce(function)
        with suppress(Timeout), cache.lock(function.name).acquire(blocking=waits):
            if not cache.has(function.name):
                announce(function)
                function.install(built := function.compile())
                cache.save(function.name, built)


@contextmanager
def _helpers(functions: Sequence[Compiled]) -> Iterator[None]:
    import joblib  # only here, as it takes a while to import

    count = min(joblib.cpu_count() - 1, len(functions) // FUNCTIONS_A_PROCESS - 1, MAX_HELPERS)
    command = python_command(__name__, [function.name for function in functions])
    nowhere, started = subprocess.DEVNULL, []
    try:
        with suppress(OSError):  # they only save time
            for _ in range(count):
                started.append(
                    subprocess.Popen(command, stdin=nowhere, stdout=nowhere, stderr=nowhere)
                )
        yield
    finally:
        for helper in started:
            helper.kill()
            helper.wait()


def main(names: list[str]) -> None:
    """The work of a helper."""
    with global_compiler_lock:
        _take_turns(Cache(), list(map(find, names)), lambda function: None, waits=False)
