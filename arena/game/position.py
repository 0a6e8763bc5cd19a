"""An immutable position, as users and their plug-ins see it."""

import random
from collections.abc import Iterable
from functools import cache
from itertools import compress
from typing import TYPE_CHECKING, Any

from arena.errors import ArenaError, one_of, shorten
from arena.game import drawing
from arena.game.board import MAX_CELLS, Game, Line
from arena.game.notation import SWAP_MARKS, read_cells, read_move, read_moves

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

SEATS = ("X", "O")
MOST_SAMPLE_PLIES = 80
_CELLS = tuple(range(MAX_CELLS))
_EMPTY = bytes.maketrans(b".XO", b"\1\0\0")


class Position:
    """The marks on a board. X moves first."""

    __slots__ = ("_cells", "_game", "_winner")

    def __init__(self, game: Game | str, cells: Any) -> None:
        self._game = game if isinstance(game, Game) else Game(game)
        if isinstance(cells, Position):
            if cells.game != self._game:
                raise ArenaError(f"that position is on {cells.game}, not on {self._game}")
            cells = cells.cells
        self._cells: str = read_cells(self._game, cells)
        finished = _finished_lines(self)
        self._check_reachable(finished)
        self._winner = _ending(self._cells, self._cells[finished[0][0]] if finished else None)

    @property
    def game(self) -> Game:
        return self._game

    @property
    def cells(self) -> str:
        """A row-major string of `X`, `O` and `.`."""
        return self._cells

    @property
    def ply(self) -> int:
        """How many marks are on the board."""
        return len(self._cells) - self._cells.count(".")

    @property
    def to_move(self) -> str:
        return SEATS[self.ply & 1]

    @property
    def winner(self) -> str | None:
        """`"X"`, `"O"` or `"draw"`, and None while the game goes on."""
        return self._winner

    @property
    def moves(self) -> list[int]:
        """The legal moves, of which a finished game has none."""
        if self._winner:
            return []
        if self._game.gravity:
            return self._game.rules.moves(self._cells)
        # A cheap strategy would lose a tenth of its speed to the call alone.
        return [*compress(_CELLS, self._cells.encode().translate(_EMPTY))]

    @property
    def wins(self) -> list[int]:
        """The moves that complete a line for the side to move."""
        return self._completing(SEATS[self.ply & 1])

    @property
    def blocks(self) -> list[int]:
        """The moves with which the opponent would complete a line."""
        return self._completing(SEATS[~self.ply & 1])

    def play(self, cell: int | str) -> "Position":
        """The position after the side to move marks `cell`, which is a number or a name.

        With gravity, a column's name will do too.
        """
        if type(cell) is not int or not 0 <= cell < len(self._cells):
            cell = read_move(self._game, cell, self._cells)
        if self._winner:
            raise ArenaError(f"cannot play cell {cell}: the game {self._cells} is over")
        game, mark = self._game, self.to_move
        if not game.rules.is_playable(self._cells, cell):
            problem = why_illegal(game, self._cells, cell)
            raise ArenaError(f"cannot play cell {cell}: it {problem} in {self._cells}")
        cells = self._cells[:cell] + mark + self._cells[cell + 1 :]
        won = mark * game.k in map(cells.__getitem__, game._slices_through[cell])
        return reached(game, cells, _ending(cells, mark if won else None))

    def move_order(self) -> list[int]:
        """One legal order of moves that reaches this position. It depends on nothing else."""
        last = _on_all(_finished_lines(self) if self._winner else [])
        return list(self._game.rules.move_order(self._cells, last) or ())

    def to_numpy(self) -> "NDArray[np.int64]":
        """An array of the board's shape: 1 for X, -1 for O and 0 for an empty cell."""
        import numpy as np

        signs = ["O.X".index(mark) - 1 for mark in self._cells]
        return np.array(signs, dtype=np.int64).reshape(self._game.shape)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Position):
            return NotImplemented
        return self._cells == other._cells and self._game == other._game

    def __hash__(self) -> int:
        return hash(self._cells)

    def __repr__(self) -> str:
        return f"{self._game!r}.position({self._cells!r})"

    def __str__(self) -> str:
        return drawing.as_text(self._game, self._cells)

    def _repr_html_(self) -> str:
        return drawing.as_html(self._game, self._cells, finished_cells(self))

    def _completing(self, mark: str) -> list[int]:
        game, gaps = self._game, _gaps(mark, self._game.k)
        if self._winner or self._cells.count(mark) < game.k - 1:
            return []
        read = game._read_lines(self._cells)
        if gaps.keys().isdisjoint(read):
            return []
        lines = zip(game.lines, read, strict=True)
        found = {line[gaps[marks]] for line, marks in lines if marks in gaps}
        return [cell for cell in sorted(found) if game.rules.is_playable(self._cells, cell)]

    def _check_reachable(self, finished: list[Line]) -> None:
        xs, os = self._cells.count("X"), self._cells.count("O")
        rules = self._game.rules
        if floating := rules.floating(self._cells):
            floor = "row" if len(self._game.shape) == 2 else "layer"
            problem = f"the mark on {self._game.cell_name(floating[0])} floats"
            problem += f". Marks fall to the last {floor}"
        elif xs - os not in (0, 1):
            problem = f"it has {xs} X and {os} O, but X moves first and the sides alternate"
            if os == xs + 1:
                problem += '. If O began, add --first O, or first="O" in Python'
        elif any(self._cells[line[0]] == self.to_move for line in finished):
            problem = f"play went on after {self.to_move} had finished a line"
        elif finished and not _on_all(finished):
            problem = "no single last move finishes all of its lines"
        elif rules.move_order(self._cells, _on_all(finished)) is None:
            problem = "the sides cannot have dropped its marks by turns"
        else:
            return
        raise ArenaError(f"no game reaches {shorten(self._cells)}: {problem}")


def reached(game: Game, cells: str, winner: str | None = None) -> Position:
    """A position that play has reached, and that so needs no checking."""
    position = object.__new__(Position)
    position._game, position._cells, position._winner = game, cells, winner
    return position


def why_illegal(game: Game, cells: str, cell: int) -> str:
    """What keeps a mark from a cell that is not playable, to follow the cell's name."""
    landing = game.rules.landing(cells, cell)
    if cells[cell] == ".":
        return f"would float above {game.cell_name(landing)} (cell {landing})"
    return "is taken" if cells[landing] == "." or not game.gravity else "is in a full column"


def _on_all(lines: list[Line]) -> frozenset[int]:
    return frozenset(lines[0]).intersection(*lines) if lines else frozenset()


def _ending(cells: str, winner: str | None) -> str | None:
    return winner or (None if "." in cells else "draw")


@cache
def _gaps(mark: str, k: int) -> dict[str, int]:
    """The lines that lack one mark, such as `X.X`, each with the place of its gap."""
    return {mark * gap + "." + mark * (k - 1 - gap): gap for gap in range(k)}


def read_position(game: Game, cells: Any, moves: Any, first: str) -> Position:
    cells = "." * game.size if cells is None else cells
    if first != "X" and one_of("first", first, SEATS) == "O":
        cells = read_cells(game, cells.cells if isinstance(cells, Position) else cells)
        try:
            cells = Position(game, cells.translate(SWAP_MARKS))
        except ArenaError:
            if game.rules.floating(cells):
                raise
            counts = f"{cells.count('X')} X and {cells.count('O')} O"
            raise ArenaError(f"no game that O began reaches {shorten(cells)} ({counts})") from None
    position = Position(game, cells)
    played = [] if moves is None else read_moves(game, moves, position.cells)
    for number, cell in enumerate(played, 1):
        if position.winner or not game.rules.is_playable(position.cells, cell):
            problem = f"it {why_illegal(game, position.cells, cell)}"
            problem = "the game is over" if position.winner else problem
            raise ArenaError(f"move {number} is {game.cell_name(cell)} ({cell}), but {problem}")
        position = position.play(cell)
    return position


def start_position(
    board: Game | str | None, position: Any, moves: Any = None, first: str = "X"
) -> Position:
    """Where a job starts. A Position has had its marks swapped already, if O began its game."""
    if isinstance(position, Position):
        return Game(board or position.game).position(position, moves=moves)
    return Game("3x3" if board is None else board).position(position, moves=moves, first=first)


def replay(start: Position, moves: Iterable[int]) -> list[Position]:
    """`start`, and the position after each move."""
    positions = [start]
    for cell in moves:
        positions.append(positions[-1].play(cell))
    return positions


def finished_cells(position: Position) -> set[int]:
    """The cells of the lines that won the game."""
    return {cell for line in _finished_lines(position) for cell in line}


def _finished_lines(position: Position) -> list[Line]:
    game = position.game
    lines = zip(game.lines, game._read_lines(position.cells), strict=True)
    return [line for line, marks in lines if marks in ("X" * game.k, "O" * game.k)]


def sample_positions(game: Game, count: int) -> list[Position]:
    """Unfinished ones from every stage of some random games. They are always the same."""
    rng, met = random.Random(0), list[Position]()
    while len(met) < 4 * count:
        position = game.position()
        for _ in range(min(game.size - 1, MOST_SAMPLE_PLIES)):
            if not (quiet := sorted(set(position.moves) - set(position.wins))):
                break
            met.append(position := position.play(rng.choice(quiet)))
    return rng.sample(met, count)
