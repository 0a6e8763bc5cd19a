"""What `solve` finds, and how it is shown."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field

from arena.display import Block, Diagram, Diagrams, Displayed, Table
from arena.errors import counted
from arena.game.board import Game
from arena.game.marks import X_FIRST, Marks
from arena.game.position import Position
from arena.solving.wording import cell_list


@dataclass(frozen=True)
class MoveValue:
    """For the side that makes the move. `plies` run to the end, and count the move itself."""

    value: str = "unknown"
    plies: int | None = None


@dataclass
class Solution(Displayed):
    """`best` and `fastest` may lack some moves, unless every move was asked for and found."""

    position: Position
    value: str = "unknown"
    plies: int | None = None
    best: list[int] = field(default_factory=list)
    fastest: list[int] = field(default_factory=list)
    moves: dict[int, MoveValue] = field(default_factory=dict)
    complete: bool = False  # whether all that was asked for was found
    source: str | None = None  # the publication that the value is taken from, if it is
    notes: list[str] = field(default_factory=list)
    marks: Marks = field(default=X_FIRST, repr=False)  # in which it is shown

    def blocks(self) -> Iterator[Block]:
        return describe_solution(self)


def value_in_words(move: MoveValue | Solution) -> str:
    length = f" in {move.plies} {'ply' if move.plies == 1 else 'plies'}"
    return move.value + (length if move.plies else "")


def describe_solution(solution: Solution) -> Iterator[Block]:
    position, marks = solution.position, solution.marks
    yield Diagrams([Diagram(position, marks=marks)])
    if position.winner:
        ending = "a draw" if position.winner == "draw" else f"{marks.mark(position.winner)} has won"
        yield f"The game is over: {ending}."
        return
    yield f"{marks.mark(position.to_move)} to move: {value_in_words(solution)}."
    if solution.source:
        yield f"This is a published result ({solution.source})."
    known = {cell: move for cell, move in solution.moves.items() if move.value != "unknown"}
    if known:
        yield move_values(position.game, known)
    if known and len(known) < len(solution.moves):
        yield f"Not solved: the other {counted(len(solution.moves) - len(known), 'move')}."
    yield from solution.notes


def move_values(game: Game, moves: Mapping[int, MoveValue]) -> Table:
    by_value: dict[MoveValue, list[int]] = {}
    for cell, move in sorted(moves.items(), key=lambda item: _rank(item[1])):
        by_value.setdefault(move, []).append(cell)
    rows = [(value_in_words(move), cell_list(game, cells)) for move, cells in by_value.items()]
    return Table(["value", "moves"], rows)


def _rank(move: MoveValue) -> tuple[int, int]:
    order = ["win", "draw", "loss", "unknown"].index(move.value)
    return order, (move.plies or 0) * (-1 if move.value == "loss" else 1)
