"""Tables that are indexed by a line's byte, and the two by which walks and solvers rank moves."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]


def by_marks() -> Array:
    """A table of zeros, to be filled in by one side's marks on a line and then its opponent's."""
    return np.zeros((16, 16), np.int64)


def by_byte(table: Array, side: int) -> Array:
    """Such a table for `side`, as the kernel indexes it. O's marks are the byte's high half."""
    return (table if side else table.T).ravel()


def beam_promise(k: int, side: int) -> Array:
    """How much a line draws `side` to its cells: to win, to block, or to build."""
    promise, marks = by_marks(), np.arange(k)
    promise[0, marks] += 2**marks
    promise[marks, 0] += 2 * 2**marks
    promise[k - 1, 0], promise[0, k - 1] = 2**40, 2**30
    return by_byte(promise, side)


def solver_promise(k: int, side: int) -> Array:
    """The same for the proof-number search. It tries threats last, since they use a line up."""
    promise = by_marks()
    for missing in range(2, k + 1):
        promise[k - missing, 0] += {2: -30, 3: 10, 4: 5}.get(missing, 2)
        promise[0, k - missing] += {2: 14, 3: 8, 4: 3}.get(missing, 1)
    return by_byte(promise, side)
