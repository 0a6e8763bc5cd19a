"""Compile a user's board utility into a function that the search calls by address."""

import warnings
from collections.abc import Callable
from contextvars import ContextVar
from functools import lru_cache
from types import FunctionType
from typing import Any

import numba
import numpy as np
from numba.core.registry import cpu_target
from numba.extending import intrinsic

from arena.kernel.compiling.intrinsics import array_at
from arena.kernel.compiling.jit import address_of
from arena.kernel.records.evaluation import MAX_SCORE, PLUG_IN_SCALE
from arena.kernel.records.state import OK, State
from arena.kernel.records.steps import Step
from arena.support.notices import notice

_NUMBERS = {bool: numba.int64, int: numba.int64, float: numba.float64}
_CELLS, _LINES = (numba.types.Array(numba.int64, axes, "C", readonly=True) for axes in (1, 2))
_NO_WRAPPERS = {"no_cpython_wrapper": True, "no_cfunc_wrapper": True}  # only the kernel calls them
_is_compiling = ContextVar("is_compiling", default=False)


def numba_type(chance: Callable[..., Any]) -> Any:
    """What Numba makes of a function of `random` or `numpy.random`.

    A utility that calls one stays in Python, where its draws are seeded and seen.
    """
    context = cpu_target.typing_context
    return None if _is_compiling.get() else context.resolve_value_type(chance)


def warm_up() -> None:
    """Import what Numba needs in order to compile, so that no child of this process has to."""
    cpu_target.target_context.refresh()


def compile_utility(utility: Callable[..., float], version: str, values: list[Any]) -> Any:
    """The compiled function's address, or else 0, and its arguments as it reads them.

    They stay data, so that a tuner can change them without compiling again.
    """
    built = _compile(utility, version, tuple(map(type, values)))
    if built is None:
        return 0, np.zeros(1)
    words = [np.float64(v).view(np.int64) if isinstance(v, float) else v for v in values]
    return address_of(built), np.array([*words, 0], np.int64)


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
    """The CompileResult of `f(state, step)`, which sets the score and the status if it can."""
    # Numba has no keyword-only parameters, so make them positional.
    code = function.__code__
    code = code.replace(co_argcount=code.co_argcount + code.co_kwonlyargcount, co_kwonlyargcount=0)
    positional = FunctionType(code, function.__globals__, closure=function.__closure__)
    score = numba.njit(numba.float64(_CELLS, _LINES, *kinds), boundscheck=True, **_NO_WRAPPERS)(
        positional
    )
    arguments_type = numba.types.Tuple(kinds)

    def load(context: Any, address: Any) -> Any:
        def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
            layout = context.get_value_type(arguments_type)
            return builder.load(builder.inttoptr(values[0], layout.as_pointer()))

        return arguments_type(numba.int64), generate

    arguments_at = intrinsic(load)

    def score_board(s: State, step: Step) -> Any:
        pos, board_utility = s.position, step.board_utility
        lines = array_at(board_utility.lines, (pos.line_count, pos.k), np.int64)
        return score(s.minimax.signs[: pos.size], lines, *arguments_at(board_utility.arguments))

    # A function of its own, because Numba cannot unpack arguments inside a `try`.
    attempt = numba.njit(forceinline=True, **_NO_WRAPPERS)(score_board)

    def utility(s: State, step: Step) -> None:
        try:
            scaled = PLUG_IN_SCALE * attempt(s, step)
        except Exception:
            return
        if abs(scaled) <= MAX_SCORE:
            s.minimax.score, s.status = np.rint(scaled), OK

    records = numba.from_dtype(State.dtype), numba.from_dtype(Step.dtype)
    return numba.njit(numba.void(*records), **_NO_WRAPPERS)(utility).overloads[records]
