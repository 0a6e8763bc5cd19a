"""Seed the module-level functions of `random` and `numpy.random` for each game, and see them used.

Seeding both costs more than a whole 3x3 game, so it waits for a game's first use of either.
"""

import random
from collections.abc import Callable
from functools import partial, update_wrapper
from typing import Any

import numpy as np

from arena.engine.functions import numba_type
from arena.engine.watch import Watch
from arena.outside.chance.generators import SteeredRandom, numpy_draw
from arena.outside.chance.tracker import TRACKER


class Seeding:
    def __init__(self) -> None:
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
                    setattr(module, name, Seeded(function, seed, module is random))


SEEDING = Seeding()


class Seeded:
    def __init__(self, function: Any, seed: Callable[[int], None], is_pythons: bool) -> None:
        update_wrapper(self, function)
        self._function, self._seed, name = function, seed, function.__name__
        self._use = "" if name == "seed" else f"it calls {name}"
        self._steered = partial(numpy_draw, function, self._use)
        if is_pythons and name in SteeredRandom.FINITE:
            self._steered = getattr(SteeredRandom(0), name)

    def __call__(self, *values: Any, **arguments: Any) -> Any:
        if SEEDING.seeded_for.get(self._seed) != (key := SEEDING.key[0]):
            SEEDING.seeded_for[self._seed] = key
            self._seed(key % 2**64)
        if self._use and TRACKER.is_steering:
            return self._steered(*values, **arguments)
        if self._use:
            TRACKER.note(self._use)
        elif any(seed is not None for seed in (*values, *arguments.values())):
            TRACKER.let_go()  # after a seed of its own, not every outcome can happen
        return self._function(*values, **arguments)

    @property
    def _numba_type_(self) -> Any:
        """Numba asks for this when a plug-in compiles code of its own that calls the function."""
        if self._use:
            TRACKER.note(self._use)
        return numba_type(self._function)
