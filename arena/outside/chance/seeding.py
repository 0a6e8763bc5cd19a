"""Seed the global generators of Python, NumPy and Numba for each game, and see them used.

Seeding costs more than a whole 3x3 game, so it waits for a game's first use of each.
"""

import random
import sys
from collections.abc import Callable
from functools import partial, update_wrapper
from typing import Any, NamedTuple

import numpy as np

from arena.engine.functions import numba_generators, utility_compiler
from arena.engine.watch import Watch
from arena.outside.chance.generators import SteeredRandom, numpy_draw
from arena.outside.chance.tracker import TRACKER

_NUMPY: Any = np.random.mtrand._rand


class Generator(NamedTuple):
    seed: Callable[[int], None]
    get_state: Callable[[], Any]
    set_state: Callable[[Any], None]


_GENERATORS = {
    "python": Generator(random.seed, random.getstate, random.setstate),
    "numpy": Generator(
        lambda key: _NUMPY.seed(divmod(key, 2**32)), _NUMPY.get_state, _NUMPY.set_state
    ),
    "numba": Generator(
        lambda key: numba_generators().seed(key),
        lambda: numba_generators().get_state(),
        lambda state: numba_generators().set_state(state),
    ),
}
States = dict[str, tuple[int, Any]]  # by generator: the key that it was seeded for, and its state


class Seeding:
    def __init__(self) -> None:
        self.key: Any = [0]  # one number: the key of the game being played
        self._seeded_for: dict[str, int] = {}
        self._is_installed = False

    def follow(self, watch: Watch) -> None:
        """Start a task. The kernel notes each game's key in `watch`, and it is 0 until then."""
        self.key = watch.game_key
        self.restart()

    def restart(self) -> None:
        """Seed each again at its next use. Numba's gives no sign of that, so it is seeded now."""
        self._seeded_for = {}
        if self._is_installed and "numba" in sys.modules:
            self.prepare("numba")

    def prepare(self, generator: str) -> None:
        """Seed it, unless that has been done for this game."""
        if self._seeded_for.get(generator) != (key := self.key[0]):
            self._seeded_for[generator] = key
            _GENERATORS[generator].seed(key % 2**64)

    def prepare_numba(self, cells: str) -> list[int]:
        """A step that goes before code which may be compiled, and keeps every move."""
        if "numba" in self._seeded_for and numba_generators().has_drawn():
            TRACKER.note("its compiled code draws")
        self.prepare("numba")
        return []

    def states(self) -> States:
        """How far this game's draws have come."""
        used = (name for name, key in self._seeded_for.items() if key == self.key[0])
        return {name: (self.key[0], _GENERATORS[name].get_state()) for name in used}

    def restore(self, states: States) -> None:
        self._seeded_for = {name: key for name, (key, _) in states.items()}
        for name, (_, state) in states.items():
            _GENERATORS[name].set_state(state)

    def install(self) -> None:
        """Wrap the modules' functions. Only the host of the workers' children does this."""
        for module, generator in ((random, "python"), (np.random, "numpy")):
            for name in module.__all__:
                function = getattr(module, name)
                if callable(function) and not isinstance(function, type) and name != "default_rng":
                    setattr(module, name, Seeded(function, generator))
        np.random.mtrand._rand = _GlobalRandomState(0)
        self._is_installed = True


SEEDING = Seeding()


class _GlobalRandomState(np.random.RandomState):
    """SciPy and scikit-learn go past NumPy's functions, to the generator that those share."""

    def __getattribute__(self, name: str) -> Any:
        wrapped = getattr(np.random, name, None)
        if isinstance(wrapped, Seeded) and name != "seed":  # NumPy's `seed` comes here itself
            return wrapped
        return getattr(_NUMPY, name)


class Seeded:
    def __init__(self, function: Any, generator: str) -> None:
        update_wrapper(self, function)
        self._function, self._generator, name = function, generator, function.__name__
        self._use = "" if name == "seed" else f"it calls {name}"
        self._steered = partial(numpy_draw, function, self._use)
        if generator == "python" and name in SteeredRandom.FINITE:
            self._steered = getattr(SteeredRandom(0), name)

    def __call__(self, *values: Any, **arguments: Any) -> Any:
        SEEDING.prepare(self._generator)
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
        return utility_compiler().numba_type(self._function)
