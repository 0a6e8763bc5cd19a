"""Name a position by two words that all its symmetric images share.

The `hash` is a sum of random numbers, and picks the image. The `code` spells that image in base
three, so it is exact on up to 40 cells; beyond that the two make a 128-bit fingerprint. The
open-line key has a fourth kind of cell, and so is exact on up to 32.
"""

import numpy as np

from arena.kernel.compiling.intrinsics import array_at
from arena.kernel.compiling.jit import compiled, inline
from arena.kernel.lines import is_live
from arena.kernel.records.position import DEAD, EMPTY, LIVE_O, LIVE_X, X_MARK, Keys
from arena.kernel.records.state import State


@inline
def update_keys(s: State, ply: int, cell: int) -> None:
    """Derive the keys at `ply + 1` from those at `ply`."""
    keys, width = s.keys, 2 * s.keys.symmetry_count
    marks = array_at(keys.mark_keys, (2, s.position.size, width), np.int64)
    for i in range(width):
        keys.by_ply[ply + 1, i] = keys.by_ply[ply, i] + marks[ply & 1, cell, i]


@compiled
def compute_keys(s: State) -> None:
    """Work out the keys of every position of the game on the board."""
    for ply in range(s.position.ply):
        update_keys(s, ply, s.position.history[ply])


@inline
def compute_open_line_keys(s: State) -> None:
    """Set keys that do not tell what is in a cell that lies on no open line.

    Positions of one ply with the same keys have the same open lines, with the same cells empty.
    """
    pos, is_on_live_line = s.position, s.keys.is_live
    for cell in range(pos.size):
        is_on_live_line[cell] = False
    for line in range(pos.line_count):
        if is_live(pos, line):
            for i in range(pos.k):
                is_on_live_line[pos.line_cells[line, i]] = True
    width, row = 2 * s.keys.symmetry_count, s.keys.by_ply[pos.ply]
    kinds = array_at(s.keys.open_line_keys, (3, pos.size, width), np.int64)
    for i in range(width):
        row[i] = 0
    for cell in range(pos.size):
        if not is_on_live_line[cell]:
            kind = DEAD
        elif pos.marks[cell] != EMPTY:
            kind = LIVE_X if pos.marks[cell] == X_MARK else LIVE_O
        else:
            continue
        for i in range(width):
            row[i] += kinds[kind, cell, i]


@inline
def lowest_image(keys: Keys, ply: int, images: int) -> int:
    """Which of the first so many images of the position at `ply` has the lowest hash."""
    hashes = keys.by_ply[ply]
    lowest, image = hashes[0], 0
    for i in range(1, images):
        if hashes[i] < lowest:
            lowest, image = hashes[i], i
    return image


@inline
def key_of(keys: Keys, ply: int, image: int) -> tuple[int, int]:
    """The hash and the code of one image of the position at `ply`."""
    return keys.by_ply[ply, image], keys.by_ply[ply, keys.symmetry_count + image]


@inline
def canonical(keys: Keys, ply: int, images: int) -> tuple[int, int]:
    """The hash and the code that the first so many images of the position at `ply` share."""
    return key_of(keys, ply, lowest_image(keys, ply, images))


@inline
def cell_in(s: State, image: int, cell: int) -> int:
    """Where a cell of the board lies in one of its images."""
    symmetries = array_at(s.keys.symmetries, (s.keys.symmetry_count, s.position.size), np.intp)
    moved: int = symmetries[image, cell]
    return moved


@inline
def cell_from(s: State, image: int, cell: int) -> int:
    """Where a cell of an image lies on the board."""
    found = 0
    while cell_in(s, image, found) != cell:
        found += 1
    return found
