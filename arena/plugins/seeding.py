"""Seed the module-level functions of `random` and `numpy.random` for each game, and see them used.

Seeding both costs more than a whole 3x3 game, so it waits for a game's first use of either.
"""

import random
import sys
from collections.abc import Callable
from functools import update_wrapper, wraps
from pathlib import Path
from typing import Any

import numpy as np

from arena.engine.parts import numba_type
from arena.engine.watch import Watch
from arena.plugins.helpers import is_library


class Randomness:
    def __init__(self) -> None:
        self.use = ""  # how this process has used chance, if it has, loading included
        self.key: Any = [0]  # one number: the key of the game being played
        self.seeded_for: dict[Callable[[int], None], int] = {}

    def follow(self, watch: Watch) -> None:
        """Start a task. The kernel notes each game's key in `watch`, and it is 0 until then."""
        self.key = watch.game_key
        self.restart()

    def restart(self) -> None:
        """Seed both again at their next use."""
        self.seeded_for = {}

    def install(self) -> None:
        """Wrap those functions. Only the host of the workers' children does this."""
        numpy_seed = np.random.seed
        seeds = {random: random.seed, np.random: lambda key: numpy_seed(divmod(key, 2**32))}
        for module, seed in seeds.items():
            for name in module.__all__:
                function = getattr(module, name)
                if callable(function) and not isinstance(function, type) and name != "default_rng":
                    setattr(module, name, _Seeded(function, seed))
        np.random.default_rng = _watch_seed(np.random.default_rng, 0)
        random.Random.__init__ = _watch_seed(random.Random.__init__, 1)  # type: ignore[method-assign]


RANDOMNESS = Randomness()


class _Seeded:
    def __init__(self, function: Callable[..., Any], seed: Callable[[int], None]) -> None:
        update_wrapper(self, function)
        self._function, self._seed = function, seed
        self._use = "" if function.__name__ == "seed" else f"it calls {function.__name__}"

    def __call__(self, *values: Any, **arguments: Any) -> Any:
        RANDOMNESS.use = RANDOMNESS.use or self._use
        if RANDOMNESS.seeded_for.get(self._seed) != (key := RANDOMNESS.key[0]):
            RANDOMNESS.seeded_for[self._seed] = key
            self._seed(key % 2**64)
        return self._function(*values, **arguments)

    @property
    def _numba_type_(self) -> Any:
        """Numba asks for this when a plug-in compiles code of its own that calls the function."""
        RANDOMNESS.use = RANDOMNESS.use or self._use
        return numba_type(self._function)


def _watch_seed(make: Callable[..., Any], place: int) -> Any:
    """A user's generator with no seed differs in each process, so making one counts as chance."""

    @wraps(make)
    def watched(*values: Any, **arguments: Any) -> Any:
        caller, seeds = sys._getframe(1), (*values[place:], *arguments.values())
        if all(seed is None for seed in seeds) and not is_library(caller.f_globals.get("__name__")):
            where = f"{Path(caller.f_code.co_filename).name}, line {caller.f_lineno}"
            RANDOMNESS.use = f"it makes a generator with no seed in {where}"
        return make(*values, **arguments)

    return watched
