"""Read a games table's moves into arrays, and make the positions that they pass through."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray
from pandas.api.types import infer_dtype, is_scalar

from arena.analysis.games import Codes, Games
from arena.errors import ArenaError
from arena.game.board import Game
from arena.game.notation import read_moves
from arena.game.position import SEATS
from arena.game.rules import NO_CELL

_AS_STORED = r"^([0-9]{1,3}( [0-9]{1,3})+)?$"  # one number alone could be a run of moves
_EMPTY = ord(".")

Marks = NDArray[np.uint8]  # the characters of a position in each row


@dataclass(frozen=True)
class GameMoves:
    """The games on one board. Game n is row `rows[n]`, and has `lengths[n]` of the `cells`."""

    games: Games
    game: Game
    rows: Codes
    lengths: Codes
    cells: Codes

    @cached_property
    def starts(self) -> Codes:
        return np.asarray(self.lengths.cumsum() - self.lengths)

    @cached_property
    def positions(self) -> tuple[Marks, Marks]:
        """Before each move, and at the end of each game. All the games advance together."""
        before = np.empty((len(self.cells), self.game.size), np.uint8)
        marks = np.full((len(self.rows), self.game.size), _EMPTY, np.uint8)
        rests_on = np.array(self.game.rules.rests_on)
        for ply in range(self.lengths.max(initial=0)):
            going = np.flatnonzero(self.lengths > ply)
            at = self.starts[going] + ply
            before[at], cells = marks[going], self.cells[at]
            self._refuse_any(going, ply, cells >= self.game.size, f"is not on {self.game}")
            self._refuse_any(going, ply, marks[going, cells] != _EMPTY, "is taken")
            floats = (rests_on[cells] != NO_CELL) & (marks[going, rests_on[cells]] == _EMPTY)
            self._refuse_any(going, ply, floats, "would float")
            marks[going, cells] = ord(SEATS[ply % 2])
        return before, marks

    def refusal(self, number: int, problem: object) -> ArenaError:
        return _refusal(self.games, self.rows[number], problem)

    def _refuse_any(self, going: Codes, ply: int, is_wrong: Any, why: str) -> None:
        for number in going[is_wrong][:1]:
            cell = self.cells[self.starts[number] + ply]
            raise self.refusal(number, f"move {ply + 1} is cell {cell}, which {why}")


def as_strings(marks: Marks) -> Any:
    """An Arrow array that shares their memory."""
    offsets = np.arange(len(marks) + 1) * marks.shape[1]
    return pa.LargeStringArray.from_buffers(len(marks), pa.py_buffer(offsets), pa.py_buffer(marks))


def stored_moves(games: Games, game: Game, rows: Codes) -> Any:
    """The moves of some games on one board, as a run stores them: an Arrow array of text."""
    written = games.table["moves"].iloc[rows]
    texts = written if infer_dtype(written) == "string" else [None] * len(rows)
    column = pa.table({"moves": pa.array(texts, pa.large_string(), from_pandas=True)})["moves"]
    column = column.combine_chunks()
    is_other = pc.invert(pc.match_substring_regex(column, _AS_STORED).fill_null(False))
    others = _respelled(games, game, rows[is_other.to_numpy(zero_copy_only=False)])
    return pc.replace_with_mask(column, is_other, pa.array(others, pa.large_string()))


def read_played(games: Games, game: Game, rows: Codes) -> GameMoves:
    column = stored_moves(games, game, rows)
    words = pc.split_pattern(pc.if_else(pc.equal(column, ""), None, column), " ")
    lengths = pc.list_value_length(words).fill_null(0).to_numpy()
    return GameMoves(games, game, rows, lengths, words.flatten().cast(pa.int16()).to_numpy())


def _respelled(games: Games, game: Game, rows: Codes) -> list[str]:
    """Moves in any other notation, as a run stores them."""
    known: dict[Any, str] = {}
    respelled, plies = [], games.numbers("plies")
    for row, written in zip(rows, games.table["moves"].iloc[rows], strict=True):
        if not is_scalar(written):
            written = tuple(move if is_scalar(move) else tuple(move) for move in written)
        elif pd.isna(written):
            written = ()
        elif plies[row] == 1 and game.gravity:
            written = (written,)  # a cell's digits, which would be read as columns
        if written not in known:
            try:
                known[written] = " ".join(map(str, read_moves(game, written)))
            except ValueError as error:
                raise _refusal(games, row, error) from None
        respelled.append(known[written])
    return respelled


def _refusal(games: Games, row: int, problem: object) -> ArenaError:
    return ArenaError(f"row {games.table.index[row]}, column moves: {problem}")
