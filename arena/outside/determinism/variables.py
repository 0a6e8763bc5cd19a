"""Find the variables that users' functions can reach, and which of them have changed.

A counter may alter an answer once in a million calls, which asking again would not find. So the
counter is replaced by a placeholder with no value. If the player still answers, it was a statistic.
"""

import io
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from types import FunctionType, MemberDescriptorType, MethodType, ModuleType, SimpleNamespace
from typing import Any

import numpy as np

from arena.outside.chance.generators import STEERED_TYPES
from arena.outside.chance.seeding import Seeded
from arena.outside.libraries import is_library
from arena.outside.plugins.fingerprint import GENERATOR_TYPES, names_used
from arena.outside.plugins.live import LiveCode
from arena.players.engines import UNNAMED
from arena.players.player import Definition, Player

# A larger collection is taken for a table or a cache, whose answers are checked by asking again.
MAX_ITEMS = 64
MAX_DEPTH = 50
_STREAMS = Iterator, *GENERATOR_TYPES

Setter = Callable[[Any], None]
Part = tuple[Any, Any, Setter | None]  # its key in the whole, its value, and how to replace it


@dataclass(frozen=True)
class Variable:
    name: str
    state: object  # unequal to the earlier one if the variable may have changed
    replace: Setter  # itself, or else the nearest thing that holds it


Variables = dict[tuple[Any, ...], Variable]  # by the keys that lead to each


def variables(players: Iterable[Player]) -> Variables:
    """Every number, text, small collection and generator that the players' code can reach."""
    found: Variables = {}
    seen: dict[int, object] = {}

    def visit(path: tuple[Any, ...], name: str, value: Any, replace: Setter) -> None:
        found[path] = Variable(name, _state(value), replace)
        if id(value) not in seen and len(path) < MAX_DEPTH:
            seen[id(value)] = value
            is_scope = isinstance(value, FunctionType | ModuleType)
            for key, part, setter in _parts(value):
                named = key if is_scope and isinstance(key, str) else name
                visit((*path, key), named, part, setter or replace)

    for owner, player in zip(UNNAMED, players, strict=False):
        for place, definition in enumerate(term.definition for term in player.walk()):
            if definition.is_users_code and definition.code:
                visit((owner, place), definition.name, definition.code.load(owner), _irreplaceable)
    return found


def changes(earlier: Variables, later: Variables) -> Variables:
    states = {path: variable.state for path, variable in earlier.items()}
    return {path: each for path, each in later.items() if each.state != states.get(path)}


def _irreplaceable(value: Any) -> None:
    raise AttributeError


def _state(value: Any) -> object:
    if isinstance(value, float | np.generic):
        return repr(value)  # so that NaN equals itself
    if isinstance(value, int | str):
        return value
    if isinstance(value, np.ndarray) and value.size <= MAX_ITEMS:
        return repr(value.tolist())
    if isinstance(value, list | deque) or (isinstance(value, set) and len(value) <= MAX_ITEMS):
        return len(value)
    if isinstance(value, _STREAMS) and not isinstance(value, (io.IOBase, *STEERED_TYPES)):
        return object()  # it changes with each use
    return None


def _parts(value: Any) -> Iterable[Part]:
    if isinstance(value, dict):
        return _items(value, list(value)) if len(value) <= MAX_ITEMS else ()
    if isinstance(value, list | deque):
        return _items(value, range(len(value))) if len(value) <= MAX_ITEMS else ()
    if isinstance(value, tuple):
        return _fixed(*value) if len(value) <= MAX_ITEMS else ()
    if isinstance(value, MethodType):
        return _fixed(value.__func__, value.__self__)
    if isinstance(value, partial):
        return _fixed(value.func, value.args, value.keywords)
    if isinstance(value, property):
        return _fixed(value.fget)
    if isinstance(value, FunctionType) and not is_library(value.__module__):
        return _scope(value)
    if isinstance(value, ModuleType):
        return () if is_library(value.__name__) else _attributes(value)
    if isinstance(value, type):
        return (
            () if is_library(value.__module__) else [*_attributes(value), *_fixed(value.__bases__)]
        )
    if isinstance(value, Definition | LiveCode | SimpleNamespace):
        return _attributes(value)
    if not is_library(type(value).__module__):
        return [*_attributes(value), *_fixed(type(value))]
    if isinstance(value, Seeded) or not (callable(value) or isinstance(value, classmethod)):
        return ()
    return _fixed(getattr(value, "__wrapped__", None))


def _fixed(*values: Any) -> list[Part]:
    return [(place, value, None) for place, value in enumerate(values)]


def _items(holder: Any, keys: Iterable[Any]) -> list[Part]:
    return [(key, holder[key], partial(holder.__setitem__, key)) for key in keys]


def _attributes(holder: Any) -> Iterator[Part]:
    held = dict(getattr(holder, "__dict__", {}))
    if not isinstance(holder, type | ModuleType | FunctionType):
        for name, slot in (item for kind in type(holder).__mro__ for item in vars(kind).items()):
            if isinstance(slot, MemberDescriptorType) and hasattr(holder, name):
                held[name] = getattr(holder, name)
    for name, value in held.items():
        if not name.startswith("__") or isinstance(value, FunctionType):
            yield name, value, partial(setattr, holder, name)


def _scope(function: FunctionType) -> Iterator[Part]:
    code, outer = function.__code__, function.__globals__
    yield from _items(outer, [name for name in names_used(code) if name in outer])
    for name, cell in zip(code.co_freevars, function.__closure__ or (), strict=True):
        with suppress(ValueError):  # it has no value yet
            yield name, cell.cell_contents, partial(setattr, cell, "cell_contents")
    yield from _fixed(function.__defaults__, function.__kwdefaults__, vars(function))
