"""The generators behind `random` and `numpy.random` in code that a user has compiled with Numba.

They are not Python's, and each thread has its own.
"""

import ctypes
from typing import Any

import numba

_helperlib: Any = numba._helperlib
_FRESH = 624  # the index with which a generator's state starts, once it has been seeded


def _addresses() -> tuple[int, int]:
    return _helperlib.rnd_get_py_state_ptr(), _helperlib.rnd_get_np_state_ptr()


def seed(key: int) -> None:
    for number, address in enumerate(_addresses()):
        _helperlib.rnd_seed(address, (key + number) % 2**32)


def has_drawn() -> bool:
    """Since they were seeded."""
    return any(ctypes.c_int.from_address(address).value != _FRESH for address in _addresses())


def get_state() -> list[Any]:
    return list(map(_helperlib.rnd_get_state, _addresses()))


def set_state(states: list[Any]) -> None:
    for address, state in zip(_addresses(), states, strict=True):
        _helperlib.rnd_set_state(address, state)
