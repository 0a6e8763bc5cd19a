"""Compile a user's board utility into a function that the search calls by address."""

import warnings
from collections.abc import Callable
from contextvars import ContextVar
from functools import lru_cache
from types import FunctionType
from typing import Any

import numba
import numpy as np
from numba.extending import intrinsic

from arena.kernel.jit import array_at
from arena.kernel.layout import MAX_SCORE, OK, PLUG_IN_SCALE, STATE, STEP, State, Step
from arena.notices import notice

_NUMBERS = {bool: numba.int64, int: numba.int64, float: numba.float64}
_CELLS, _LINES = (numba.types.Array(numba.int64, axes, "C", readonly=True) for axes in (1, 2))
_is_compiling = ContextVar("is_compiling", default=False)


def numba_type(chance: Callable[..., Any]) -> Any:
    """What Numba makes of a function of `random` or `numpy.random`.

    A utility that calls one stays in Python, because Numba's generators are not seeded by game.
    """
    context = numba.core.registry.cpu_target.typing_context
    return None if _is_compiling.get() else context.resolve_value_type(chance)


def compile_utility(utility: Callable[..., float], version: str, values: list[Any]) -> Any:
    """The compiled function's address, or else 0, and its arguments as it reads them.

    They stay data, so that a tuner can change them without compiling again.
    """
    function = _compile(utility, version, tuple(map(type, values)))
    if function is None:
        return 0, np.zeros(1)
    words = [np.float64(v).view(np.int64) if isinstance(v, float) else v for v in values]
    return function.address, np.array([*words, 0], np.int64)


@lru_cache(maxsize=256)
def _compile(function: Callable[..., float], version: str, kinds: tuple[type, ...]) -> Any:
    token = _is_compiling.set(True)
    try:
        with warnings.catch_warnings(action="ignore"):
            return _wrap(function, tuple(_NUMBERS[kind] for kind in kinds))
    except Exception:
        notice(
            f"{function.__name__} runs as Python, which is slower. To be compiled, it may use only "
            "numbers, loops and NumPy, and call no other function of yours."
        )
        return None
    finally:
        _is_compiling.reset(token)


def _wrap(function: Any, kinds: tuple[Any, ...]) -> Any:
    # Numba has no keyword-only parameters, so make them positional.
    code = function.__code__
    code = code.replace(co_argcount=code.co_argcount + code.co_kwonlyargcount, co_kwonlyargcount=0)
    positional = FunctionType(code, function.__globals__, closure=function.__closure__)
    score = numba.njit(numba.float64(_CELLS, _LINES, *kinds), boundscheck=True)(positional)
    arguments_type = numba.types.Tuple(kinds)

    def load(context: Any, address: Any) -> Any:
        def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
            layout = context.get_value_type(arguments_type)
            return builder.load(builder.inttoptr(values[0], layout.as_pointer()))

        return arguments_type(numba.int64), generate

    arguments_at = intrinsic(load)

    def score_board(s: State, step: Step) -> Any:
        lines = array_at(s.line_array, (s.line_count, s.k), np.int64)
        return score(s.signs[: s.size], lines, *arguments_at(step.arguments))

    # A function of its own, because Numba cannot unpack arguments inside a `try`.
    attempt = numba.njit(forceinline=True)(score_board)

    def utility(s: State, step: Step) -> None:
        try:
            scaled = PLUG_IN_SCALE * attempt(s, step)
        except Exception:
            return
        if abs(scaled) <= MAX_SCORE:
            s.score, s.status = np.rint(scaled), OK

    return numba.cfunc(numba.void(numba.from_dtype(STATE), numba.from_dtype(STEP)))(utility)
