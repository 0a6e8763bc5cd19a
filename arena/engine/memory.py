"""The solvers' large tables, which cost only the pages that come to be used."""

import mmap
from collections import deque
from threading import Lock
from typing import Any

import numpy as np
from numpy.typing import NDArray

from arena.game.board import Game
from arena.kernel.records.base import RecordType
from arena.kernel.records.solvers import Bucket, Edge, ProofNode
from arena.support import system

Array = NDArray[Any]

GRAPH_BYTES = 2**30
_EDGES_A_NODE = 32
_BYTES_A_NODE = ProofNode.dtype.itemsize + _EDGES_A_NODE * Edge.dtype.itemsize + 2


def untouched(count: int, item: Any) -> Array:
    """An array of zeros, for which the system finds memory only as it is written to."""
    memory = mmap.mmap(-1, count * np.dtype(item).itemsize, access=mmap.ACCESS_COPY)
    if item is Bucket:  # its entries are read at random, and it soon fills
        system.use_huge_pages(memory)
    return np.frombuffer(memory, np.dtype(item))


def graph_arrays(memory: int) -> tuple[Array, Array, Array]:
    """The nodes, edges and buckets of a proof-number search, in about so many bytes."""
    count = min(max(memory // _BYTES_A_NODE, 16), 2**31 // _EDGES_A_NODE - 1)
    buckets = untouched(1 << (count // 4).bit_length(), np.int32)
    return untouched(count, ProofNode), untouched(count * _EDGES_A_NODE, Edge), buckets


# What a solver learnt stays true, so a table outlives its engine and serves the next one.
spare: deque[tuple[Game, Array]] = deque(maxlen=6)
_spare_lock = Lock()


def borrow(game: Game, entry: RecordType, count: int) -> Array:
    with _spare_lock:
        for index, (solved_game, table) in enumerate(spare):
            if (solved_game, table.dtype) == (game, entry.dtype):
                del spare[index]
                return table
    return untouched(count, entry)


def give_back(game: Game, table: Array) -> None:
    with _spare_lock:
        spare.append((game, table))
