"""Stand-ins for the sources of chance. Each reports its use, or lets a proof steer its draws."""

import os
import pickle
import random
import sys
import uuid
from collections.abc import Callable
from functools import partial, wraps
from pathlib import Path
from typing import Any

import numpy as np

from arena.outside.chance.tracker import TRACKER
from arena.outside.libraries import is_library

_GO_BETWEENS = ("random", "secrets", "uuid")
_RandomState, _default_rng = np.random.RandomState, np.random.default_rng
_PLAIN = random.Random(0)


class SteeredRandom(random.Random):
    """What a `Random` with no seed becomes. All its finite draws go through `_randbelow`."""

    FINITE = ("choice", "choices", "randint", "randrange", "sample", "shuffle")
    use = "it calls random"

    def _randbelow(self, count: int) -> Any:
        return TRACKER.pick(count) if TRACKER.is_steering else super()._randbelow(count)  # type: ignore[misc]

    def choices(self, population: Any, weights: Any = None, *, k: int = 1, **more: Any) -> Any:
        if more or not TRACKER.is_steering:
            return super().choices(population, weights, k=k, **more)
        weights = [1] * len(population) if weights is None else list(weights)
        _PLAIN.choices(population, weights, k=k)  # which refuses bad arguments
        possible = [item for item, weight in zip(population, weights, strict=True) if weight]
        return [self.choice(possible) for _ in range(k)]

    def random(self) -> float:
        TRACKER.note(self.use)
        return super().random()

    def getrandbits(self, bits: int, /) -> int:
        TRACKER.note(self.use)
        return super().getrandbits(bits)


class SteeredGenerator(np.random.Generator):
    """What `default_rng` gives with no seed."""

    def __init__(self, use: str) -> None:
        plain = _default_rng()
        super().__init__(plain.bit_generator)
        self.inside = plain, use

    def __getattribute__(self, name: str) -> Any:
        if name == "__class__":
            return SteeredGenerator
        plain, use = super().__getattribute__("inside")
        if name in _NUMPY_FINITE:
            return partial(numpy_draw, getattr(plain, name), use)
        TRACKER.note(use)
        return getattr(plain, name)


STEERED_TYPES = SteeredRandom, SteeredGenerator, random.SystemRandom


def numpy_draw(draw: Callable[..., Any], use: str, /, *values: Any, **arguments: Any) -> Any:
    """To keep the type of NumPy's answer, a steered draw asks it again with only one option."""
    drawn = draw(*values, **arguments)
    steer = _NUMPY_FINITE.get(draw.__name__) if TRACKER.is_steering else None
    if steer and (forced := steer(*values, **arguments)):
        return draw(**forced)
    TRACKER.note(use)
    return drawn


def _choice(
    a: Any, size: Any = None, replace: bool = True, p: Any = None, *axis: Any, **more: Any
) -> Any:
    if axis or more or not _is_single(size):
        return None
    count = len(a) if np.ndim(a) else int(a)
    possible: Any = range(count) if p is None else np.flatnonzero(p)
    picked = possible[TRACKER.pick(len(possible))]
    return TRACKER.is_steering and {"a": a, "size": size, "p": np.arange(count) == picked}


def _integer(low: Any, high: Any = None, size: Any = None, *dtype: Any, **more: Any) -> Any:
    if dtype or np.ndim(low) or np.ndim(high) or not _is_single(size):
        return None
    low, high = (0, int(low)) if high is None else (int(low), int(high))
    picked = low + TRACKER.pick(high - low + more.pop("endpoint", False))
    return {"low": picked, "high": picked + 1, "size": size, **more}


def _is_single(size: Any) -> bool:
    return size is None or bool(np.prod(size) == 1)


_NUMPY_FINITE: dict[str, Any] = {"choice": _choice, "randint": _integer, "integers": _integer}


def watch_generators() -> None:
    """Put the stand-ins in place. Libraries may use these sources, as for a temporary file."""
    random.Random.seed = _seeding(random.Random.seed)  # type: ignore[method-assign]
    system: Any = random.SystemRandom
    system._randbelow = _system_draw(system._randbelow)
    np.random.default_rng = _generator
    np.random.RandomState = np.random.mtrand.RandomState = RandomState  # type: ignore[misc]
    sources = [(random, "_urandom"), (uuid, "uuid1")]
    sources += [(m, name) for m in (os, sys.modules[os.name]) for name in ("urandom", "getrandom")]
    for module, name in sources:
        if hasattr(module, name):
            setattr(module, name, _entropy(getattr(module, name)))


def _users_line() -> str:
    """Where the user's code called the stand-in that calls this, or nothing if a library did."""
    frame = sys._getframe(2)
    while frame.f_globals.get("__name__") in _GO_BETWEENS and frame.f_back:
        frame = frame.f_back
    if is_library(frame.f_globals.get("__name__")):
        return ""
    return f"{Path(frame.f_code.co_filename).name}, line {frame.f_lineno}"


def _unseeded(line: str) -> str:
    return f"it draws on a source with no seed in {line}"


def _note_seed(seed: Any, line: str) -> None:
    """A seed that comes from the clock shows itself by differing in another process."""
    if line and seed is None:
        TRACKER.note(_unseeded(line))
    elif line and TRACKER.seeds is not None:
        TRACKER.seeds[hash(pickle.dumps(seed))] = line


def _entropy(read: Callable[..., Any]) -> Any:
    @wraps(read)
    def watched(*values: Any, **arguments: Any) -> Any:
        _note_seed(None, _users_line())
        return read(*values, **arguments)

    return watched


def _system_draw(below: Callable[[Any, int], int]) -> Any:
    def watched(generator: random.SystemRandom, count: int) -> int:
        if (line := _users_line()) and TRACKER.is_steering:
            return TRACKER.pick(count)
        _note_seed(None, line)
        return below(generator, count)

    return watched


def _seeding(seed: Callable[..., None]) -> Any:
    @wraps(seed)
    def watched(generator: Any, a: Any = None, version: int = 2) -> None:
        seed(generator, a, version)
        if line := _users_line():
            if type(generator) in (random.Random, SteeredRandom):
                generator.__class__ = SteeredRandom if a is None else random.Random
            if type(generator) is SteeredRandom:
                generator.use = _unseeded(line)
            else:
                _note_seed(a, line)

    return watched


@wraps(_default_rng)
def _generator(seed: Any = None) -> Any:
    if (line := _users_line()) and seed is None:
        return SteeredGenerator(_unseeded(line))
    _note_seed(seed, line)
    return _default_rng(seed)


class _AnyRandomState(type):
    def __instancecheck__(cls, value: object) -> bool:
        return issubclass(type(value), _RandomState if cls is RandomState else cls)


class RandomState(_RandomState, metaclass=_AnyRandomState):  # type: ignore[misc,valid-type]
    """NumPy's own reads the system's entropy even with a seed, which would count as chance."""

    def __init__(self, seed: Any = None) -> None:
        _note_seed(seed, _users_line())
        super().__init__(seed)
