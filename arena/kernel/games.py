"""The game loop. It writes its results as columns that Arrow can use as they are."""

from typing import Annotated, Any

import numpy as np

from arena.game.board import MAX_CELLS
from arena.game.rules import NO_CELL
from arena.kernel.chain import choose_in_game
from arena.kernel.chance import draw, split_mix
from arena.kernel.clock import is_halted, last_reading, read_clock
from arena.kernel.compiling.intrinsics import record_at, start_of
from arena.kernel.compiling.jit import compiled, inline
from arena.kernel.lines import completes
from arena.kernel.position import clear, make, to_move
from arena.kernel.records.position import LABEL_BYTES, NO_WINNER, Position
from arena.kernel.records.state import FAULT, NO_OPENING, OK, State

OPENING_ATTEMPTS = 10_000

# Each cell's number and a space, padded so that writing one takes no branch.
_LABEL = np.dtype([("bytes", "u4")])  # a record that need not be aligned
_LABELS = np.array([f"{cell:<{LABEL_BYTES}}" for cell in range(MAX_CELLS)], "S").view("u4")
_LABEL_LENGTHS = np.array([len(f"{cell} ") for cell in range(MAX_CELLS)], np.uint8)

Bytes = Annotated[Any, "u1", 1]
Codes = Annotated[Any, "i1", 1]
Shorts = Annotated[Any, "i2", 1]
ShortsByRow = Annotated[Any, "i2", 2]
Longs = Annotated[Any, "i8", 1]
LongsBySide = Annotated[Any, "i8", 2]
FloatsBySide = Annotated[Any, "f8", 2]


@inline
def _start_from(pos: Position, listed: ShortsByRow, row: int) -> None:
    clear(pos)
    if len(listed):
        for cell in listed[row % len(listed)]:
            if cell != NO_CELL:
                make(pos, cell)


@compiled
def add_random_moves(
    s: State, key: int, plies: int, allowed: Bytes, listed: ShortsByRow, row: int
) -> None:
    """None of them ends the game. From a dead end, it starts again."""
    pos, quiet_moves = s.position, s.choice.options
    last_ply = pos.ply + plies
    for attempt in range(OPENING_ATTEMPTS):
        while pos.ply < last_ply:
            count, is_too_soon_to_win = 0, pos.ply < 2 * pos.k - 2
            for i in range(pos.move_count):
                cell = quiet_moves[count] = pos.moves[i]
                is_quiet = is_too_soon_to_win or not completes(pos, cell, to_move(pos))
                count += is_quiet and allowed[cell] != 0
            if count == 0:
                break
            make(pos, quiet_moves[draw(key, attempt * pos.size + pos.ply, count)])
        if pos.ply == last_ply:
            return
        _start_from(pos, listed, row)
    s.status = NO_OPENING


@inline
def _play(s: State, is_swapped: int, nodes: Any, seconds: Any, row: int) -> int:
    """Play on to the end, and give the winner. The player that faults is the loser."""
    pos, choice, clock = s.position, s.choice, s.clock
    was_timed = False  # whether the move before was, so that its end can be this one's start
    while pos.left:
        side = to_move(pos)
        role = 2 * ((side ^ is_swapped) & 1) + side
        if s.chains.roles[role].is_random:
            cell, was_timed = pos.moves[draw(s.game.key, pos.ply, pos.move_count)], False
        else:
            started = last_reading(clock) if was_timed else read_clock(clock)
            s.nodes, was_timed = 0, True
            choose_in_game(s, role)
            seconds[side, row] += (read_clock(clock) - started) / clock.ticks_per_second
            nodes[side, row] += s.nodes
            if s.status != OK:
                return 1 - side
            cell = choice.options[draw(s.game.key, pos.ply, choice.count)]
        if make(pos, cell):
            return side
    return NO_WINNER


@inline
def _write_moves(pos: Position, text: Any, start: int) -> int:
    """Write the game's cells, with spaces between them, and give the end of that text."""
    end = start
    for ply in range(pos.ply):
        cell = pos.history[ply]
        record_at(start_of(text) + end, _LABEL)["bytes"] = _LABELS[cell]
        end += _LABEL_LENGTHS[cell]
    return max(start, end - 1)


@compiled
def play_games(
    s: State,
    keys: Longs,
    random_plies: int,
    allowed: Bytes,
    listed: ShortsByRow,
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

    In game 2n the first player is X, and in game 2n + 1 it is O; both have opening n. That is the
    next row of `listed`, if there are any, and then `random_plies` moves in `allowed` cells.
    `keys` are those of the two matchups and of the openings. No pair starts after `time_slice`
    clock ticks.
    """
    game, started = s.game, read_clock(s.clock)
    offsets[0] = 0
    for row in range(len(winners)):
        game.number = first + row
        pair, is_swapped = game.number >> 1, game.number & 1
        if row and not is_swapped and last_reading(s.clock) - started > time_slice:
            return row
        game.key = split_mix(keys[is_swapped], pair)
        game.begun += 1
        turn = pair - (first >> 1)
        _start_from(s.position, listed, turn)
        if random_plies:
            add_random_moves(s, split_mix(keys[2], pair), random_plies, allowed, listed, turn)
        if is_halted(s):
            return row
        winners[row] = _play(s, is_swapped, nodes, seconds, row)
        if s.status == FAULT:
            s.status = OK
        if s.status != OK:
            return row
        plies[row] = s.position.ply
        offsets[row + 1] = _write_moves(s.position, text, offsets[row])
    return len(winners)
