"""A function of this process, such as a notebook's, and how it travels to a worker."""

import inspect
import io
import linecache
import pickle
import random
import sys
from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from types import CodeType, FunctionType
from typing import Any

import cloudpickle
import numpy as np

from arena.errors import ArenaError
from arena.outside.plugins.code import Source
from arena.outside.plugins.fingerprint import CACHED_FUNCTION, fingerprint_of, reachable
from arena.outside.plugins.imports import IMPORTS
from arena.support.paths import is_file

_GENERATORS: list[Any] = [random, np.random]


@dataclass(eq=False)
class LiveCode:
    function: Callable[..., Any]

    def load(self, owner: str = "") -> Any:
        return self.function

    @property
    def path(self) -> Path | None:
        function = self.function
        if not isinstance(function, FunctionType) or function.__qualname__ != function.__name__:
            return None
        file = Path(function.__code__.co_filename)
        return file.resolve() if file.is_file() else None

    @property
    def fingerprint(self) -> str:
        if self.path and not self.is_found_by_name:
            return Source.read(self.path).fingerprint
        # Not the whole script: asking it for more games must not make this another player.
        return fingerprint_of(self.function)

    @property
    def is_found_by_name(self) -> bool:
        return self.function.__module__ == "__main__"

    def __reduce__(self) -> tuple[Any, ...]:
        data, cells = _pickle(self.function), _cells(self.function)
        return PickledCode, (data, self.path, self.fingerprint, cells)


@dataclass(frozen=True)
class PickledCode:
    """Live code that has been sent. Unpickling may import anything, so it waits until needed."""

    data: bytes
    path: Path | None
    fingerprint: str
    cells: tuple[tuple[str, str], ...]  # the name and the text of those that it was defined in
    is_found_by_name: bool = False

    def load(self, owner: str = "") -> Any:
        for name, text in self.cells:
            linecache.cache[name] = len(text), None, text.splitlines(True), name
        return _unpickle(self.data, owner)


def _cells(function: Callable[..., Any]) -> tuple[tuple[str, str], ...]:
    """A notebook's source is in no file, and a worker needs it to compile or export a utility."""
    names = {each.co_filename for each in reachable(function) if isinstance(each, CodeType)}
    texts = ((name, "".join(linecache.getlines(name))) for name in sorted(names))
    return tuple((name, text) for name, text in texts if text and not is_file(Path(name)))


@lru_cache(maxsize=1024)
def _unpickle(data: bytes, owner: str) -> Any:
    with IMPORTS.only():  # it may import a module of the same name as a plug-in
        return pickle.loads(data)


class _Pickler(cloudpickle.Pickler):  # type: ignore[misc]
    def reducer_override(self, value: Any) -> Any:
        if isinstance(value, LiveCode):  # the function mentions a decorated one, perhaps itself
            return LiveCode, (None,), vars(value)
        if isinstance(value, CACHED_FUNCTION) and not _is_importable(value):
            return _cache_again, (value.__wrapped__, value.cache_parameters())
        # cloudpickle may drop the name of the file, by which the source is found.
        if isinstance(value, CodeType) and value.co_filename:
            return _in_file, (value.replace(co_filename=""), value.co_filename)
        # `from random import choice` must mean the worker's generator, not a copy of this one.
        owner = getattr(value, "__self__", None) if inspect.isroutine(value) else None
        for module in _GENERATORS:
            if owner is inspect.unwrap(module.random).__self__:
                return getattr, (module, value.__name__)
        return super().reducer_override(value)


def _pickle(function: Callable[..., Any]) -> bytes:
    try:
        _Pickler(data := io.BytesIO()).dump(function)
    except Exception as error:
        raise ArenaError(
            f"{function.__name__} cannot be sent to a worker ({error}): put it in a file, "
            "and name it as file.py:function"
        ) from None
    return data.getvalue()


def _is_importable(function: Any) -> bool:
    at_home = getattr(sys.modules.get(function.__module__), function.__qualname__, None) is function
    return at_home and function.__module__ != "__main__"


def _in_file(code: CodeType, name: str) -> CodeType:
    return code.replace(co_filename=name)


def _cache_again(function: Callable[..., Any], parameters: dict[str, Any]) -> Any:
    return lru_cache(**parameters)(function)
