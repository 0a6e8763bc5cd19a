"""Name a position by two words that all its symmetric images share.

The `hash` is a sum of random numbers, and picks the image. The `code` spells that image in base
three, so it is exact on up to 40 cells; beyond that the two make a 128-bit fingerprint. The
open-line key has a fourth kind of cell, and so is exact on up to 32.
"""

import numpy as np

from arena.kernel.jit import array_at, inline
from arena.kernel.layout import DEAD, EMPTY, LIVE_O, LIVE_X, X_MARK, State


@inline
def add_mark(s: State, ply: int, cell: int) -> None:
    """Derive the keys at `ply + 1` from those at `ply`."""
    marks = array_at(s.cell_keys, (2, s.size, 2 * s.symmetry_count), np.int64)
    for i in range(2 * s.symmetry_count):
        s.keys[ply + 1, i] = s.keys[ply, i] + marks[ply & 1, cell, i]


@inline
def add_history(s: State) -> None:
    for ply in range(s.ply):
        add_mark(s, ply, s.history[ply])


@inline
def add_open_lines(s: State) -> None:
    """Set keys that do not tell what is in a cell that lies on no open line.

    Positions of one ply with the same keys have the same open lines, with the same cells empty.
    """
    for cell in range(s.size):
        s.is_live[cell] = False
    for line in range(s.line_count):
        if s.lines[line] & 15 == 0 or s.lines[line] >> 4 == 0:
            for i in range(s.k):
                s.is_live[s.line_cells[line, i]] = True
    width, keys = 2 * s.symmetry_count, s.keys[s.ply]
    kinds = array_at(s.open_line_keys, (3, s.size, width), np.int64)
    for i in range(width):
        keys[i] = 0
    for cell in range(s.size):
        if s.marks[cell] != EMPTY or not s.is_live[cell]:
            kind = DEAD if not s.is_live[cell] else LIVE_X if s.marks[cell] == X_MARK else LIVE_O
            for i in range(width):
                keys[i] += kinds[kind, cell, i]


@inline
def lowest_image(s: State, ply: int, images: int) -> int:
    keys = s.keys[ply]
    lowest, image = keys[0], 0
    for i in range(1, images):
        if keys[i] < lowest:
            lowest, image = keys[i], i
    return image


@inline
def key_of(s: State, ply: int, image: int) -> tuple[int, int]:
    return s.keys[ply, image], s.keys[ply, s.symmetry_count + image]


@inline
def canonical(s: State, ply: int, images: int) -> tuple[int, int]:
    """The hash and code of the position at `ply`, merged over its first `images` images."""
    return key_of(s, ply, lowest_image(s, ply, images))


@inline
def cell_in(s: State, image: int, cell: int) -> int:
    """Where a cell of the board lies in one of its images."""
    return int(array_at(s.symmetries, (s.symmetry_count, s.size), np.intp)[image, cell])


@inline
def cell_from(s: State, image: int, cell: int) -> int:
    """Where a cell of an image lies on the board."""
    found = 0
    while cell_in(s, image, found) != cell:
        found += 1
    return found
