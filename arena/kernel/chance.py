"""Counter-based randomness: a draw depends on its key and its counter, and on nothing else."""

from typing import Any

import numpy as np

from arena.kernel.compiling.jit import inline

FRACTION_BITS = 52


@inline
def split_mix(key: int, counter: int) -> Any:
    """Number `counter` of the SplitMix64 sequence that starts at `key`. It serves as a key too."""
    bits = np.uint64(key) + np.uint64(counter + 1) * np.uint64(0x9E3779B97F4A7C15)
    bits = (bits ^ bits >> np.uint64(30)) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ bits >> np.uint64(27)) * np.uint64(0x94D049BB133111EB)
    return np.int64(bits ^ bits >> np.uint64(31))


@inline
def _fraction_bits(key: int, counter: int) -> int:
    bits: int = split_mix(key, counter)
    return bits & (1 << FRACTION_BITS) - 1


@inline
def fraction(key: int, counter: int) -> float:
    """A uniform number from 0 up to 1."""
    return _fraction_bits(key, counter) / (1 << FRACTION_BITS)


@inline
def draw(key: int, counter: int, count: int) -> int:
    """A uniform number below `count`, which is at most 1,024."""
    # The mask changes nothing, but shows the compiler that this is no index from the end.
    return (_fraction_bits(key, counter) * count >> FRACTION_BITS) & 1023
