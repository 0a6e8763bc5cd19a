"""The command that started this job, so that its report can say how to go on."""

import inspect
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from functools import wraps
from pathlib import Path
from typing import Any, ParamSpec, TypeVar

P = ParamSpec("P")
T = TypeVar("T")

_WORDS: ContextVar[Sequence[str]] = ContextVar("words", default=())
_FLAGS = {"players": "-p", "player": "-p", "boards": "-b", "board": "-b"}
_LARGEST = 2**64  # no setting takes more, and Python refuses to write out the longest numbers


def current() -> Sequence[str]:
    """The words after `arena`. There are none if no command would do the same."""
    return _WORDS.get()


@contextmanager
def invoked(words: Sequence[str]) -> Iterator[None]:
    """Make these the current words, unless there are some already: the user gave those."""
    token = _WORDS.set(current() or words)
    try:
        yield
    finally:
        _WORDS.reset(token)


def as_command(function: Callable[P, T]) -> Callable[P, T]:
    """For a function that has a command of the same name, whose flags are its keywords."""

    @wraps(function)
    def called(*arguments: P.args, **keywords: P.kwargs) -> T:
        given = inspect.signature(function).bind(*arguments, **keywords).arguments
        with invoked(_words(function.__name__, given)):
            return function(*arguments, **keywords)

    return called


def _words(command: str, given: Mapping[str, Any]) -> list[str]:
    """The command that does the same as a call, or none if an argument cannot be typed."""
    words = [command]
    for name, value in given.items():
        if name == "cluster" or value is None or value is True:
            continue
        if name in ("players", "against") and isinstance(value, Mapping):
            value = [f"{k}={spec}" if type(spec) is str else spec for k, spec in value.items()]
        for each in value if isinstance(value, list | tuple) else [value]:
            is_number = name != "moves" and type(each) in (int, float) and abs(each) <= _LARGEST
            if not (is_number or type(each) is str or isinstance(each, Path)):
                return []
            words += _FLAGS.get(name, f"--{name.replace('_', '-')}"), str(each)
    return words
