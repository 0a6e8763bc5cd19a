"""What a bot's file shows of how its own game calls it: its calls, constants and empty board.

This comes before how well the function plays, as a bot with a bug may play better when misread.
"""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np
from tree_sitter import Node

from arena.game.board import Game
from arena.outside.bots.functions.convention import BLANKS, BOARDS, FLAT_BOARDS, NUMBERED, Question
from arena.outside.bots.functions.names import is_for_a_mark
from arena.outside.bots.functions.source.outline import (
    UNKNOWN,
    Outline,
    calls_in,
    inside,
    is_within,
    text_of,
)

_BOARD = re.compile(r"board|grid|state|cells|squares|field|^b\b", re.IGNORECASE)
_MAKES_A_BOARD = re.compile(r"init|new|empty|create|make|blank", re.IGNORECASE)
_EMPTY = re.compile(r"(empty|blank|free|vacant)_?(cell|square|space|spot|mark)?", re.IGNORECASE)
_OWN = r"(ai|bot|comp|computer|cpu|machine)"
_OWN_MARK = re.compile(rf"(player_?)?{_OWN}_?(player|mark|marker|piece|symbol|letter|token)?", re.I)
_ANY_MARK = re.compile(rf"{_OWN_MARK.pattern}|(player|human|black|white|red|yellow)\w{{0,6}}", re.I)
_COUNTS_EMPTY_CELLS = re.compile(r"(len\(|\.length|\.count\(|sum\().*", re.DOTALL)
# An expression that calls only these does nothing but build a value, so it is safe to work out.
_BUILDERS = {
    *("list", "tuple", "dict", "range", "str", "enumerate", "fromkeys", "split", "join"),
    *("zeros", "full", "array", "Array", "String", "fill", "from", "map", "keys", "repeat"),
}
_SEARCHERS = {"count", "index", "indexOf", "includes"}
_COMPARISONS = {"comparison_operator", "binary_expression"}
_MOST_BOARDS, _LONGEST_BOARD = 20, 2000


class Argument(NamedTuple):
    """One that the file passes."""

    text: str
    value: Any  # or UNKNOWN

    @property
    def counts_empty_cells(self) -> bool:
        is_of_cells = re.search(r"empty|free|avail|count\(", self.text, re.IGNORECASE)
        is_plain = not re.search(r"min\(|[-+*/]|\bif\b|\?", self.text)
        return bool(is_of_cells and is_plain and _COUNTS_EMPTY_CELLS.search(self.text))


@dataclass(frozen=True)
class Evidence:
    boards: list[str] = field(default_factory=list)  # the forms that its empty board has
    empties: list[Any] = field(default_factory=list)  # what it puts in an empty cell, or seeks
    own_marks: list[Any] = field(default_factory=list)  # as in COMPUTER = "O"
    named_marks: list[Any] = field(default_factory=list)  # those, and as in HUMAN = 1
    passed: dict[str, list[Argument]] = field(default_factory=dict)  # by parameter
    has_rows: bool = False  # as in board[row][column]
    has_1_and_2: bool = False  # as its marks, for it writes an opponent as 3 - piece

    def conflicts(self, question: Question) -> int:
        """In how many of its parts a question is not what the file shows."""
        parts = (self.boards, question.board), (self.empties, question.empty)
        lacks_rows = self.has_rows and question.board in FLAT_BOARDS
        has_other_marks = self.has_1_and_2 and {*question.marks[:2]} != {1, 2}
        others = sum(bool(shown) and part not in shown for shown, part in parts)
        return lacks_rows + has_other_marks + others

    def always_passed(self, parameter: str) -> Any:
        """The constant that each call in the file gives it, or else UNKNOWN."""
        first, *rest = [each.value for each in self.passed.get(parameter, [])] or [UNKNOWN]
        return first if all(value == first for value in rest) else UNKNOWN

    def names_other_numbers(self, question: Question) -> bool:
        """Are its marks 1 and -1 where the file's constants name 1 and 2, or the reverse?"""
        named = [pair for pair in ((1, -1), (1, 2)) if all(m in self.named_marks for m in pair)]
        return bool(named) and question.marks[:2] in {(1, -1), (1, 2)}.difference(named)

    def denies_mark(self, question: Question) -> bool:
        """Does the file say that the computer's mark is not the question's `me`, but the other?"""
        marks = question.marks[:2]
        own = [m for m in marks if m in self.own_marks or re.fullmatch(_OWN, str(m).lower())]
        return len(own) == 1 and question.me not in (None, own[0])


def evidence_in(
    outline: Outline,
    name: str,
    names: Sequence[str],
    game: Game,
    evaluate: Callable[[str], Any],
    board_in: str = "",
) -> Evidence:
    """For the function or the class `name`, whose parameters have these `names`.

    `evaluate` works out an expression among the file's variables, and gives None if it fails.
    `board_in` is one for its board, if a variable holds that.
    """
    reach, last = outline.reach(name), name.rpartition(".")[2]
    calls = [c for c in outline.calls if c.name == last and not is_within(c.node, reach)]
    passed: dict[str, list[Node]] = {}
    for call in calls:
        for parameter, node in [*zip(names, call.arguments, strict=False), *call.keywords.items()]:
            passed.setdefault(parameter, []).append(outline.meaning(node))
    arguments = [node for nodes in passed.values() for node in nodes]
    built = filter(_only_builds, [*arguments, *_possible_boards(outline, reach, board_in)])
    texts = list(dict.fromkeys(map(text_of, built)))[:_MOST_BOARDS]
    forms = list(_forms_of(evaluate(board_in), game)) if board_in else []
    forms = forms or [form for text in texts for form in _forms_of(evaluate(text), game)]
    empties = [
        *(empty for _, empty in forms),
        *_constants(outline, _EMPTY),
        *_sought(outline, reach),
    ]
    return Evidence(
        boards=list(dict.fromkeys(board for board, _ in forms)),
        empties=list(dict.fromkeys(empties)),
        own_marks=_constants(outline, _OWN_MARK),
        named_marks=_constants(outline, _ANY_MARK),
        passed={
            parameter: [Argument(text_of(node), outline.constant(node)) for node in nodes]
            for parameter, nodes in passed.items()
        },
        has_rows=_indexes_twice(outline.named(name), filter(_BOARD.search, names)),
        has_1_and_2=any(_takes_mark_from_3(node) for each in reach for node in inside(each)),
    )


def is_named_like_a_board(variable: str) -> bool:
    """And not like a blank one that is kept to be copied."""
    return bool(_BOARD.search(variable) and not _MAKES_A_BOARD.search(variable))


def is_an_empty_board(value: Any, game: Game) -> bool:
    return any(_forms_of(value, game))


def _takes_mark_from_3(node: Node) -> bool:
    found = "binary" in node.type and re.fullmatch(r"3\s*-\s*([\w.]+)", text_of(node))
    return bool(found and is_for_a_mark(found[1]))


def _indexes_twice(functions: list[Node], names: Iterable[str]) -> bool:
    patterns = [re.compile(rf"{re.escape(name)}\[[^][]+\]\[[^][]+\]") for name in names]
    nodes = (node for each in functions for node in inside(each) if "subscript" in node.type)
    return any(pattern.fullmatch(text_of(node)) for node in nodes for pattern in patterns)


def _constants(outline: Outline, pattern: re.Pattern[str]) -> list[Any]:
    """The values of those whose names match. A switch is no mark."""
    named = (each for name, each in outline.assignments.items() if pattern.fullmatch(name))
    values = (outline.constant(each[0].target) for each in named)
    return [value for value in values if value is not UNKNOWN and not isinstance(value, bool)]


def _possible_boards(outline: Outline, reach: list[Node], board_in: str) -> Iterator[Node]:
    """What is given to a name such as `board`, or returned by a function such as `new_game`."""
    for name, assignments in outline.assignments.items():
        is_board = _BOARD.search(name) or (name and name == board_in.rpartition(".")[2])
        for _, value in assignments if is_board else ():
            if value and not is_within(value, reach):
                yield value
    for name, functions in outline.functions.items():
        for function in functions if _MAKES_A_BOARD.search(name) else ():
            returns = (node for node in inside(function) if node.type == "return_statement")
            yield from (outline.meaning(each) for node in returns for each in node.named_children)


def _only_builds(node: Node) -> bool:
    is_short = node.end_byte - node.start_byte <= _LONGEST_BOARD
    return is_short and all(call.name in _BUILDERS for call in calls_in(node))


def _forms_of(found: Any, game: Game) -> Iterator[tuple[str, Any]]:
    """Each `board`, with what is in an empty cell, that would show the empty board like this."""
    last = _plain(found)
    while isinstance(last, list) and last:
        last = last[-1]
    for board in (board for board in BOARDS if board != "position"):
        for empty in [last, *NUMBERED] if isinstance(last, int | float | str | None) else ():
            shown = BOARDS[board](
                Question(board, ("X", "O", empty), ()).values("." * game.size), game
            )
            start = 1 if board == "flat_from_1" else 0
            if type(shown) is type(found) and _plain(shown)[start:] == _plain(found)[start:]:
                yield board, 0 if empty == 0 else empty  # np.zeros holds floats


def _plain(board: Any) -> Any:
    """As nested lists, however it is held."""
    if isinstance(board, np.ndarray):
        return board.tolist()
    if isinstance(board, Mapping):
        board = list(board.values())
    if isinstance(board, str):
        return list(board)
    is_nested = isinstance(board, list | tuple)
    return (
        [each if isinstance(each, str) else _plain(each) for each in board] if is_nested else board
    )


def _sought(outline: Outline, reach: list[Node]) -> Iterator[Any]:
    """The blanks that the function compares with a cell, counts or looks for.

    None and 0 have many other uses, so they count only beside the board's name.
    """
    pairs: list[tuple[Node, Node]] = []  # of a constant, perhaps, and what it is held against
    for function in reach:
        searches = (call for call in calls_in(function) if call.name in _SEARCHERS)
        pairs += [(argument, call.node) for call in searches for argument in call.arguments[:1]]
        for node in inside(function):
            if node.type in _COMPARISONS and re.search(r"=|\b(is|in)\b", text_of(node.children[1])):
                left, right = node.named_children[0], node.named_children[-1]
                pairs += [pair for pair in ((left, right), (right, left)) if not calls_in(pair[1])]
    for one, other in pairs:
        value, is_board = outline.constant(one), _BOARD.search(text_of(other).partition("[")[0])
        is_in_board = is_board and re.search(r"[\[(]", text_of(other))
        is_blank = type(value) in (str, int, type(None)) and value in (*BLANKS, 0)
        if is_blank and (isinstance(value, str) or is_in_board):
            yield value
