"""Read the openings that a user chose, from --moves and from --opening-file."""

import numbers
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from arena.errors import ArenaError, shorten, whole_number
from arena.game.board import Game
from arena.game.notation import read_moves
from arena.game.openings import Moves, Openings
from arena.game.position import replay
from arena.support.paths import as_path
from arena.support.reading import read_text

MAX_OPENINGS = 50_000
MAX_FILE_BYTES = 10_000_000

ChosenMoves = str | Sequence[Any]  # one opening as text or as cell numbers, or a list of those


class _Written(NamedTuple):
    moves: Any
    place: str  # for a message


def read_openings(
    boards: Sequence[Game],
    plies: int,
    moves: ChosenMoves | None = None,
    file: str | Path | None = None,
) -> dict[Game, Openings]:
    """By board: those that are chosen, if any, each followed by so many random plies."""
    written = [*_from_moves(moves), *_from_file(file)]
    if len(written) > MAX_OPENINGS:
        raise ArenaError(f"{len(written):,} openings are over the limit of {MAX_OPENINGS:,}")
    found = {}
    for game in sorted(boards, key=lambda game: game.size):
        listed = tuple(_checked(game, each) for each in written)
        room = game.size - 1 - max(map(len, listed), default=0)
        plies = whole_number(f"openings on {game}", plies, 0, room)
        found[game] = Openings(plies, is_central=bool(listed), listed=listed)
    return {game: found[game] for game in boards}


def _from_moves(moves: Any) -> Iterator[_Written]:
    if moves is None:
        return
    moves = moves.tolist() if hasattr(moves, "tolist") else moves
    is_list = isinstance(moves, list | tuple)
    if is_list and not moves:
        raise ArenaError("moves is an empty list: leave it out, or give an opening")
    is_several = is_list and not all(isinstance(move, numbers.Integral) for move in moves)
    for each in moves if is_several else [moves]:
        yield _Written(each, f"the opening {shorten(each)}")


def _from_file(file: str | Path | None) -> Iterator[_Written]:
    if file is None:
        return
    path = as_path("opening_file", file)
    lines = [line.partition("#")[0] for line in read_text(path, MAX_FILE_BYTES).split("\n")]
    filled = {number: line for number, line in enumerate(lines, 1) if line.strip(" \t,;\u00a0")}
    if not filled:
        raise ArenaError(f"{path} has no openings: write one a line, such as b2 a1")
    for number, line in filled.items():
        yield _Written(line, f"{path}, line {number}, which is {shorten(line.strip())}")


def _checked(game: Game, written: _Written) -> Moves:
    try:
        moves = read_moves(game, written.moves)
        if replay(game.position(), moves)[-1].winner:
            raise ArenaError(f"it ends the game on {game}, and leaves the players nothing to do")
    except ArenaError as error:
        raise ArenaError(f"{written.place}: {error}") from None
    return tuple(moves)
