"""The bitboard solver's table: for each position, bounds on its value.

A position is two words. An entry holds the first, and a hash of both from which the second could
be worked back, so no two positions are ever confused. The hash's low bits are implied by the
bucket, which leaves them free for the bounds. A bucket is one line of the processor's cache.
"""

from typing import Any

import numpy as np

from arena.kernel.compiling.intrinsics import array_at, bit_length, prefetch
from arena.kernel.compiling.jit import inline
from arena.kernel.records.base import Word
from arena.kernel.records.solvers import BUCKET_BITS, WAYS, Bitboards, BitPosition, Bucket

# In those low bits: the lower bound, the upper, and the logarithm of the work that they took.
# Each bound is stored as its distance from the extreme, so that zero says nothing.
FIELD_BITS, FIELD, EXTREME = 7, 127, 64
DATA = Word((1 << BUCKET_BITS) - 1)


@inline
def _bucket(b: Bitboards, board: BitPosition) -> Any:
    return array_at(b.buckets, 1 << BUCKET_BITS, Bucket)[board.hash & DATA]


@inline
def locate(b: Bitboards, board: BitPosition, first: Word, second: Word) -> None:
    """Name a position, and start to fetch its bucket."""
    bits = first * Word(0x9E3779B97F4A7C15)
    bits = (bits ^ bits >> 32 ^ second) * Word(0xBF58476D1CE4E5B9)
    board.key, board.hash = first, bits ^ bits >> 32
    prefetch(_bucket(b, board))


@inline
def _holds(bucket: Any, way: int, board: BitPosition) -> bool:
    return not (bucket.keys[way] ^ board.key) | (bucket.hashes[way] ^ board.hash) & ~DATA


@inline
def _data(bucket: Any, way: int) -> int:
    return int(np.int64(bucket.hashes[way] & DATA))


@inline
def known_bounds(b: Bitboards, board: BitPosition) -> tuple[int, int]:
    bucket, data = _bucket(b, board), 0
    for way in range(WAYS):
        data = _data(bucket, way) if _holds(bucket, way, board) else data
    return (data & FIELD) - EXTREME, EXTREME - (data >> FIELD_BITS & FIELD)


@inline
def remember(b: Bitboards, board: BitPosition, low: int, high: int, nodes: int) -> None:
    """A new position takes the place of the one that was the least work."""
    bucket, place, least = _bucket(b, board), 0, EXTREME
    for way in range(WAYS):
        worth = -1 if _holds(bucket, way, board) else _data(bucket, way) >> 2 * FIELD_BITS
        if worth < least:
            place, least = way, worth
    old = _data(bucket, place) if least < 0 else 0
    data = max(bit_length(nodes), old >> 2 * FIELD_BITS)
    data = data << FIELD_BITS | max(EXTREME - high, old >> FIELD_BITS & FIELD)
    data = data << FIELD_BITS | max(EXTREME + low, old & FIELD)
    bucket.keys[place], bucket.hashes[place] = board.key, board.hash & ~DATA | Word(data)
