"""Hash a function that has no file of its own. Stored runs hold these hashes, so they must stay."""

import pickle
import random
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import lru_cache, partial
from types import CellType, CodeType, FunctionType, MethodType, ModuleType
from typing import Any

import numpy as np

from arena.support.formats import short_hash

CACHED_FUNCTION: Any = type(lru_cache(len))
GENERATOR_TYPES = random.Random, np.random.RandomState, np.random.Generator
# What pickling leaves on a class, and what Python 3.13 notes of its source.
_INCIDENTAL = "__slotnames__", "__firstlineno__", "__static_attributes__"


def fingerprint_of(function: Callable[..., Any]) -> str:
    """A hash that changes with a function's code, and with the functions and data that it uses."""
    seen: dict[int, object] = {}

    def text(value: Any) -> str:
        if value is None or isinstance(value, int | float | str | bytes | range | np.generic):
            return repr(value)
        if id(value) in seen and not isinstance(value, tuple):
            return "again"
        seen[id(value)] = value
        if isinstance(value, dict | set | frozenset):
            parts = sorted(map(text, value.items() if isinstance(value, dict) else value))
        elif type(value).__module__.startswith("arena.") and hasattr(value, "code"):  # decorated
            parts = ["Definition", text(value.code and value.code.load())]
        else:
            parts = [type(value).__name__, *map(text, _parts(value, function.__module__))]
        return short_hash(str(parts))

    return text(function)


def reachable(function: Callable[..., Any]) -> Iterator[Any]:
    """The function, and all the code and the data that its fingerprint covers."""
    waiting, seen = [function], dict[int, object]()
    while waiting:
        value: Any = waiting.pop()
        if value is None or isinstance(value, int | float | str | bytes) or id(value) in seen:
            continue
        seen[id(value)] = value
        yield value
        if isinstance(value, dict):
            waiting += value.values()
        elif type(value).__module__.startswith("arena.") and hasattr(value, "code"):  # decorated
            waiting.append(value.code and value.code.load())
        elif not isinstance(value, np.ndarray | ModuleType):
            waiting += _parts(value, function.__module__)


def _parts(value: Any, home: str) -> list[Any]:
    if isinstance(value, CACHED_FUNCTION):
        return [value.__wrapped__]
    if isinstance(value, FunctionType) and value.__module__ == home:
        used = [value.__globals__.get(name) for name in names_used(value.__code__)]
        closure = [_contents(cell) for cell in value.__closure__ or ()]
        return [value.__code__, value.__defaults__, value.__kwdefaults__, *used, *closure]
    if isinstance(value, type) and value.__module__ == home:
        return [value.__bases__, {k: v for k, v in vars(value).items() if k not in _INCIDENTAL}]
    if type(value).__module__ == home:
        return [type(value), getattr(value, "__dict__", None)]
    if isinstance(value, MethodType | staticmethod | classmethod):
        return [value.__func__, getattr(value, "__self__", None)]
    if isinstance(value, partial):
        return [value.func, value.args, value.keywords]
    if isinstance(value, CodeType):
        return [value.co_code, value.co_consts, value.co_names]
    if isinstance(value, np.ndarray):
        return [value.tolist()]
    if type(value).__module__.startswith("arena.") and hasattr(value, "__dataclass_fields__"):
        return [str(value)]
    if isinstance(value, tuple | list):
        return list(value)
    # Data of a library's type, such as a namespace or a DataFrame. A generator's state is no data.
    if not callable(value) and not isinstance(value, GENERATOR_TYPES):
        with suppress(Exception):
            return [pickle.dumps(value)]
    return []


def _contents(cell: CellType) -> Any:
    with suppress(ValueError):  # its variable has no value yet
        return cell.cell_contents


def names_used(code: CodeType) -> list[str]:
    inner = (constant for constant in code.co_consts if isinstance(constant, CodeType))
    return [*code.co_names, *(name for constant in inner for name in names_used(constant))]
