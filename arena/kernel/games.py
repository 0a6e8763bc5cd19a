"""The game loop. It writes its results as columns that Arrow can use as they are."""

from typing import Annotated, Any

import numpy as np

from arena.game.board import MAX_CELLS
from arena.kernel.board import clear, completes, make
from arena.kernel.chain import choose_in_game, halted
from arena.kernel.chance import draw, mix
from arena.kernel.clock import last_reading, read_clock
from arena.kernel.jit import array_at, compiled, inline
from arena.kernel.layout import FAULT, NO_OPENING, NO_WINNER, OK, State

OPENING_ATTEMPTS = 10_000
LABEL_BYTES = 4

# Each cell's number and a space, padded so that writing one takes no branch.
_LABEL = np.dtype([("bytes", "u4")])  # a record that is not aligned
_LABELS = np.frombuffer("".join(f"{cell:<4}" for cell in range(MAX_CELLS)).encode(), np.uint32)
_LABEL_LENGTHS = np.array([len(f"{cell} ") for cell in range(MAX_CELLS)], np.uint8)

Bytes = Annotated[Any, np.dtype("u1"), 1]
Codes = Annotated[Any, np.dtype("i1"), 1]
Shorts = Annotated[Any, np.dtype("i2"), 1]
Longs = Annotated[Any, np.dtype("i8"), 1]
LongsBySide = Annotated[Any, np.dtype("i8"), 2]
FloatsBySide = Annotated[Any, np.dtype("f8"), 2]


@inline
def _play_opening(s: State, key: int, plies: int) -> None:
    """Play random moves that do not end the game, and start again from a dead end."""
    for attempt in range(OPENING_ATTEMPTS):
        while s.ply < plies:
            count = 0
            for cell in s.free[: s.move_count]:
                s.options[count] = cell
                count += s.ply < 2 * s.k - 2 or not completes(s, cell, s.ply & 1)
            if count == 0:
                break
            make(s, s.options[draw(key, attempt * s.size + s.ply, count)])
        if s.ply == plies:
            return
        clear(s)
    s.status = NO_OPENING


@inline
def _play(s: State, swapped: int, nodes: Any, seconds: Any, row: int) -> int:
    """Play on to the end, and give the winner."""
    is_timed = False  # whether the move before was, so that its end can be this one's start
    while s.left:
        side = s.ply & 1
        role = 2 * (side ^ swapped & 1) + side
        if s.role_ends[role] == s.role_ends[role + 1]:
            cell, is_timed = s.free[draw(s.key, s.ply, s.move_count)], False
        else:
            started = last_reading(s) if is_timed else read_clock(s)
            s.nodes, is_timed = 0, True
            choose_in_game(s, role)
            seconds[side, row] += (read_clock(s) - started) / s.ticks_per_second
            nodes[side, row] += s.nodes
            if s.status != OK:
                return int(1 - side)
            cell = s.options[draw(s.key, s.ply, s.option_count)]
        if make(s, cell):
            return int(side)
    return NO_WINNER


@inline
def _write_moves(s: State, text: Any, start: int) -> int:
    end = start
    for cell in s.history[: s.ply]:
        array_at(text.ctypes.data + np.uint64(end), 1, _LABEL)[0]["bytes"] = _LABELS[cell]
        end += _LABEL_LENGTHS[cell]
    return max(start, end - 1)


@compiled
def play_games(
    s: State,
    keys: Longs,
    opening: int,
    first: int,
    time_slice: int,
    winners: Codes,
    plies: Shorts,
    nodes: LongsBySide,
    seconds: FloatsBySide,
    text: Bytes,
    offsets: Longs,
) -> int:
    """Fill the columns with a pairing's games from `first` on. Say how many were finished.

    In game 2n the first player is X, and in game 2n + 1 it is O; both have opening n. `keys` are
    those of the two matchups and of the openings. No pair starts after `time_slice` clock ticks.
    """
    offsets[0], started = 0, read_clock(s)
    for row in range(len(winners)):
        s.game = first + row
        number, swapped = s.game >> 1, s.game & 1
        if row and not swapped and last_reading(s) - started > time_slice:
            return row
        s.key = mix(keys[swapped], number)
        clear(s)
        if opening:
            _play_opening(s, mix(keys[2], number), opening)
        if halted(s):
            return row
        winners[row] = _play(s, swapped, nodes, seconds, row)
        if s.status == FAULT:
            s.status = OK
        if s.status != OK:
            return row
        plies[row] = s.ply
        offsets[row + 1] = _write_moves(s, text, offsets[row])
    return len(winners)
