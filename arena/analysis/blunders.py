"""Find the moves that gave away value, by the exact solver."""

import warnings
from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from pandas.api.types import is_scalar

from arena.analysis.games import Games
from arena.errors import ArenaError
from arena.exact.oracle import Oracle
from arena.game.board import Game
from arena.game.notation import read_moves
from arena.game.position import replay
from arena.notices import Progress

COLUMNS = ("game", "board", "player", "ply", "position", "played", "safe", "kind")
_KINDS = {(1, 0): "win-to-draw", (1, -1): "win-to-loss", (0, -1): "draw-to-loss"}

_Blunder = tuple[int, str, int, list[int], str]  # the last five columns


def blunders(games: pd.DataFrame) -> pd.DataFrame:
    """A row for each chosen move that worsened the position's exact value.

    `ply` counts from 1, `position` is the one before the move, and `safe` lists the moves that
    keep its value. A warning says how many moves were made in positions too hard to solve.
    """
    checked = Games(games)
    if "moves" not in checked.table:
        raise ArenaError("blunders needs the games' moves, and this table has no such column")
    found: list[tuple[int, _Blunder]] = []
    unjudged: list[int] = []
    with Progress("Judging", "games", len(checked)) as progress:
        for code in np.unique(checked.board):
            Oracle(Game(checked.boards[code])).consult(
                partial(_judge_board, checked, code, found, unjudged),
                report=lambda: progress.show(len(unjudged)),
            )
    if sum(unjudged):
        message = f"{sum(unjudged):,} moves are not judged: their positions are too hard to solve"
        warnings.warn(message, stacklevel=2)
    ids = checked.table["game"].to_numpy() if "game" in checked.table else checked.table.index
    rows = [
        (
            ids[row],
            checked.boards[checked.board[row]],
            checked.players[(checked.x if blunder[0] % 2 else checked.o)[row]],
            *blunder,
        )
        for row, blunder in sorted(found)
    ]
    text = dict.fromkeys(("board", "player", "position", "kind"), "str")
    return pd.DataFrame(rows, columns=list(COLUMNS)).astype(text | {"ply": int, "played": int})


def _judge_board(
    games: Games, board: int, found: list[tuple[int, _Blunder]], unjudged: list[int], oracle: Oracle
) -> None:
    rows = np.flatnonzero(games.board == board).tolist()
    openings = np.nan_to_num(games.numbers("opening")[rows]).astype(int).tolist()
    judged: dict[tuple[Any, int], tuple[list[_Blunder], int]] = {}  # small boards repeat games
    for row, moves, opening in zip(rows, games.table["moves"].iloc[rows], openings, strict=True):
        moves = moves if is_scalar(moves) else tuple(map(_hashable, moves))
        if (moves, opening) not in judged:
            try:
                cells = [] if pd.isna(moves) else read_moves(oracle.game, moves)
                verdicts = list(_judge_game(oracle, cells, opening))
            except ValueError as error:
                raise ArenaError(f"row {games.table.index[row]}, column moves: {error}") from None
            judged[moves, opening] = list(filter(None, verdicts)), verdicts.count(None)
        in_game, unknown = judged[moves, opening]
        found += [(row, blunder) for blunder in in_game]
        unjudged.append(unknown)


def _hashable(move: Any) -> Any:
    return move if is_scalar(move) else tuple(move)


def _judge_game(oracle: Oracle, moves: list[int], opening: int) -> Iterator[_Blunder | None]:
    """Each blunder, and a None for each move that cannot be judged."""
    positions = replay(oracle.game.position(), moves)
    signs = oracle.trace(positions[0], moves, opening)
    for ply in range(opening, len(moves)):
        before, after = signs[ply], signs[ply + 1]
        if before == -1:
            continue
        if before is None or after is None:
            yield None
        elif kind := _KINDS.get((before, -after)):
            safe = oracle.moves_reaching(positions[ply], before)
            yield ply + 1, positions[ply].cells, moves[ply], safe, kind
