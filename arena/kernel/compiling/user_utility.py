"""Compile a user's board utility into a function that the search calls by address."""

import re
import warnings
from collections.abc import Callable, Iterable
from contextlib import suppress
from contextvars import ContextVar
from pathlib import Path
from typing import Any, NamedTuple

import numba
from numba.core.compiler_lock import global_compiler_lock
from numba.core.registry import cpu_target
from numba.extending import overload_method

from arena.kernel.compiling.cache import Cache
from arena.kernel.compiling.intrinsics import record_at
from arena.kernel.compiling.jit import address_of

_CELLS, _LINES = (numba.types.Array(numba.int64, axes, "C", readonly=True) for axes in (1, 2))
# Of `score(cells, lines, side, address of the weights)`.
_SIGNATURE = numba.float64(_CELLS, _LINES, numba.int64, numba.int64)
_is_compiling = ContextVar("is_compiling", default=False)


class MachineCode(NamedTuple):
    built: Any  # Numba's CompileResult
    address: int

    def score(self, cells: Any, lines: Any, side: int, weights: Any) -> float:
        """From Python. Both arrays are read-only ones of int64."""
        return float(self.built.entry_point(cells, lines, side, weights.ctypes.data))


def numba_type(chance: Callable[..., Any]) -> Any:
    """What Numba makes of a function of `random` or `numpy.random`.

    A utility that calls one stays in Python, where its draws are seeded and seen.
    """
    context = cpu_target.typing_context
    return None if _is_compiling.get() else context.resolve_value_type(chance)


@overload_method(numba.types.Array, "tolist", strict=False)  # type: ignore[untyped-decorator]
def _tolist(array: Any) -> Any:
    """Numba lacks it, and people who count the marks in a window of an array often call it."""
    if array.ndim == 1:
        return lambda array: list(array)
    return lambda array: [row.tolist() for row in array]


def warm_up() -> None:
    """Import what Numba needs in order to compile, so that no child of this process has to."""
    cpu_target.target_context.refresh()


def compile_utility(
    key: str, namespace: dict[str, Any], entry: str, helpers: Iterable[str]
) -> MachineCode | str:
    """The function `entry` of a namespace, or else the place that Numba cannot compile.

    `key` is a hash of all that is in the namespace. Either answer is kept on the disk by it.
    """
    cache, name = Cache(), f"utility-{key}"
    with global_compiler_lock:
        if (built := cache.load(name)) is None:
            built = _compile(key, namespace, entry, list(helpers))
            if isinstance(built, str) or not built.library.has_dynamic_globals:
                with suppress(OSError), cache.lock(name):
                    cache.save(name, built)
    return built if isinstance(built, str) else MachineCode(built, address_of(built))


def _compile(key: str, namespace: dict[str, Any], entry: str, helpers: list[str]) -> Any:
    files = {namespace[name].__code__.co_filename for name in helpers}
    namespace |= {"__name__": __name__, "_record_at": record_at}
    for name in (entry, *helpers):
        # Machine code is linked by name, and that from the cache was named in another process.
        namespace[name].__module__, namespace[name].__qualname__ = __name__, f"{name}_{key}"
    options = {"boundscheck": True, "no_cfunc_wrapper": True}
    for name in helpers:
        inlined = numba.njit(forceinline=True, no_cpython_wrapper=True, **options)
        namespace[name] = inlined(namespace[name])
    token = _is_compiling.set(True)
    try:
        with warnings.catch_warnings(action="ignore"):
            return numba.njit(_SIGNATURE, **options)(namespace[entry]).overloads[_SIGNATURE.args]
    except MemoryError:
        raise
    except Exception as error:
        return _place_of(error, files)
    finally:
        _is_compiling.reset(token)


def _place_of(error: Exception, files: set[str]) -> str:
    """Numba's message names the innermost place first."""
    names = {Path(file).name for file in files if not file.startswith("<arena")}
    for file, line in re.findall(r'File "([^"]*)", line (\d+)', str(error)):
        if Path(file).name in names:
            return f"line {line} of {Path(file).name}"
    return "it"
