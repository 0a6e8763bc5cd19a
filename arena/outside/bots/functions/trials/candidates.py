"""The conventions that a function might have, with the likelier ones first.

What its file shows comes first. Its parameters' names narrow and order the rest.
"""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import islice, permutations, product
from typing import Any

from arena.outside.bots import DEPTH
from arena.outside.bots.functions.convention import (
    ANSWERS,
    BLANKS,
    BOARDS,
    GRAVITY_ANSWERS,
    GRAVITY_BOARDS,
    NUMBERED,
    PYTHON_BOARDS,
    Question,
)
from arena.outside.bots.functions.names import (
    LAST_MOVE,
    ROLES_BY_NAME,
    SIDES,
    is_for_a_mark,
    pattern_of,
)
from arena.outside.bots.functions.source.evidence import Evidence

USUAL_BOARDS = "rows", "flat", "string", "array"
USUAL_MARKS = (
    *((*pair, empty) for pair in ("XO", "xo") for empty in (*BLANKS, 0, *NUMBERED)),
    *((1, -1, 0), (1, 2, 0)),
)
COLOURS = ("black", "white"), ("b", "w"), ("B", "W"), ("red", "yellow"), ("r", "y"), ("R", "Y")
RARE_MARKS = (1, -1, None), (1, 2, None), (1, 0, None), (0, 1, None), (0, 1, -1), (1, 0, -1)
_KINDRED_BOARDS = ("flat", "string", "tuple"), ("rows", "tuple_rows")
MAX_ARGUMENT_LISTS, MAX_LISTS_LOOKED_AT = 48, 100_000
MAX_WORDS = 6  # of the source, that are tried as marks
MAX_WORD_LENGTH = 12
MAX_PARTS = 8  # of an answer
STRANGENESS_OF_ONE_SIDE = 6  # so that swapping the marks is the last resort

_IMPORT = re.compile(r"^import\b.*|require\(.*?\)|.use strict.", re.MULTILINE)
_LITERAL = re.compile(r""" "([^"\\\n]*)" | '([^'\\\n]*)' """, re.VERBOSE)


@dataclass(frozen=True)
class Candidates:
    """What is known of a function before it is called, and the questions worth trying on it."""

    parameters: Sequence[str]  # those that need a value
    source: str
    is_python: bool
    has_columns: bool  # whether the board has two dimensions, and gravity
    given: Mapping[str, Any]  # what the spec says of the convention already
    evidence: Evidence
    fixed: Mapping[str, Any]  # by parameter, the role or the constant that its own game passes
    has_board: bool = False  # other than as an argument
    is_told_its_mark: bool = False  # likewise

    def usual(self) -> Iterator[Question]:
        """The questions with the boards and marks that its file shows, or that most bots use."""
        named = (pair for pair in COLOURS if all(map(self._mentions, pair)))
        colours = [either for pair in named for either in permutations(pair)]
        pairs = [*(marks[:2] for marks in USUAL_MARKS), *colours]
        shown = [(*pair, e) for pair in pairs for e in self.evidence.empties if e not in pair]
        shown += [(*pair, e) for pair in colours for e in (*BLANKS, 0) if self._mentions(e)]
        boards = dict.fromkeys([*self._usual_boards, *self._shown_boards])
        return self._questions(list(boards), list(dict.fromkeys([*USUAL_MARKS, *shown])))

    def variants(self, question: Question) -> Iterator[Question]:
        """Those that differ from it only in the empty cell and in the type that holds the cells.

        Play is no guide to these: a bot may tell them apart in one line, and that may be its bug.
        """
        pair = question.marks[:2]
        empties = [*BLANKS, 0, *NUMBERED] if isinstance(pair[0], str) else [0, None]
        kin = next((boards for boards in _KINDRED_BOARDS if question.board in boards), ())
        # JavaScript ignores a write to a string, where Python would raise an error.
        is_read_only = self.is_python or not re.search(r"\]\s*=[^=]", self.source)
        boards = dict.fromkeys([question.board, *(kin if is_read_only else ())])
        marks = dict.fromkeys([question.marks, *((*pair, e) for e in empties if e not in pair)])
        for other in (replace(question, board=b, marks=m) for b, m in product(boards, marks)):
            is_as_given = all(
                self.given.get(key, part) == part for key, part in vars(other).items()
            )
            is_possible = self._can_give(other.board) and _can_hold(other.board, other.marks)
            is_as_shown = self.evidence.conflicts(other) <= self.evidence.conflicts(question)
            if other != question and is_as_given and is_possible and is_as_shown:
                yield other

    def rare(self, empties: Iterable[Any], takes_lists: bool = False) -> Iterator[Question]:
        """The questions with other boards, or with other marks, such as the source's own strings.

        `empties` are the values that the function has been seen to take for an empty cell.
        """
        found = _LITERAL.findall(_IMPORT.sub("", self.source))
        literals = Counter(double or single for double, single in found)
        short = (word for word, _ in literals.most_common() if len(word) <= MAX_WORD_LENGTH)
        words = [word for word in short if word not in BLANKS][:MAX_WORDS]
        empties = list(dict.fromkeys(empties)) or [*filter(self._mentions, BLANKS), *words]
        pairs = [(x, o) for x, o in permutations(words, 2) if x.upper() != "O" and o.upper() != "X"]
        own = [(*pair, empty) for pair in pairs for empty in empties if empty not in pair]
        others = [board for board in BOARDS if board not in (*USUAL_BOARDS, *GRAVITY_BOARDS)]
        yield from self._questions(others, USUAL_MARKS)
        may_need_arrays = "numpy" in self.source or not takes_lists
        boards = [board for board in self._usual_boards if may_need_arrays or "array" not in board]
        yield from self._questions(boards, [*RARE_MARKS, *own])

    def as_passed(self, question: Question) -> Question:
        """With `me`, if its file always passes it one mark, and that belongs to neither seat."""
        roles = zip(self.parameters, question.arguments, strict=False)
        for mark in (self.evidence.always_passed(name) for name, role in roles if role == "mark"):
            if question.me is None and mark in question.marks[:2] and not question.has_letters:
                return replace(question, me=mark)
        return question

    def is_usual(self, board: str) -> bool:
        return board in (*self._usual_boards, *self._shown_boards)

    @property
    def _shown_boards(self) -> list[str]:
        return [b for b in self.evidence.boards if self.has_columns or b not in GRAVITY_BOARDS]

    @property
    def _usual_boards(self) -> Sequence[str]:
        return USUAL_BOARDS + GRAVITY_BOARDS if self.has_columns else USUAL_BOARDS

    @property
    def depth_limits(self) -> list[str]:
        """The parameters that surely say how deep to search."""
        unfixed = (name for name in self.parameters if name not in self.fixed)
        return [name for name in unfixed if self._roles(name) == ("empty_cells",)]

    @property
    def likeliest(self) -> Question:
        return next(self.usual(), Question("rows", ("X", "O", None), ("board",)))

    @property
    def may_have_one_side(self) -> bool:
        """Might it be written to play only one mark?

        Not if it is told its mark: to play for the other is then a bug, which must show.
        """
        is_told = any(is_for_a_mark(name) and name not in self.fixed for name in self.parameters)
        return not (is_told or self.is_told_its_mark) and "me" not in self.given

    @property
    def has_enum(self) -> bool:
        """Might its marks be objects of its own: a Python Enum's members, or JavaScript Symbols?"""
        return bool(re.search(r"\((enum\.)?Enum\):|\bSymbol\(", self.source))

    @property
    def seeks_unknown_marks(self) -> bool:
        """Does its source look for wins, and yet never name X?"""
        has_x = self._mentions("X") or self._mentions("x")
        return not has_x and bool(re.search("win(?!dow)|won", self.source, re.IGNORECASE))

    def vague_in(self, question: Question) -> Iterator[tuple[int, str]]:
        """The place and name of each parameter that is used, but is vaguely named."""
        pairs = zip(self.parameters, question.arguments, strict=False)
        for place, (name, role) in enumerate(() if "arguments" in self.given else pairs):
            is_used = len(re.findall(rf"\b{re.escape(name)}\b", self.source)) > 1
            is_vague = name not in self.fixed and pattern_of(name) in ("", LAST_MOVE)
            if role != "board" and is_used and is_vague:
                yield place, name

    def answers(self, samples: Iterable[Any], dimensions: int) -> Iterator[tuple[str, Any]]:
        """Each `answer` and `at` to try: for the whole answer, then for its parts in `samples`."""
        places: dict[Any, None] = {None: None}
        for keys in map(_keys, samples):
            runs = (tuple(keys[n : n + dimensions]) for n in range(len(keys) - dimensions + 1))
            places |= dict.fromkeys([*keys, *runs])
        forms = [form for form in ANSWERS if self.has_columns or form not in GRAVITY_ANSWERS]
        for at, form in product(self._or_given("at", places), self._or_given("answer", forms)):
            if at is None or form != "board_in_place":
                yield form, at

    def rank(self, question: Question) -> tuple[int, int]:
        """The likeliest questions have the lowest."""
        return self.evidence.conflicts(question), self.strangeness(question)

    def strangeness(self, question: Question) -> int:
        """How unlikely it is that the function was written for this question. 0 is the least.

        Of two conventions that play equally well, the stranger one is not what was meant.
        """
        roles = zip(map(self._roles, self.parameters), question.arguments, strict=False)
        oddities = [
            *(not self._mentions(mark) for mark in question.marks),
            question.marks not in USUAL_MARKS,
            question.marks in RARE_MARKS,  # again, as the source's own words are likelier
            isinstance(question.marks[0], int) and isinstance(question.empty, str),
            self.evidence.names_other_numbers(question),
            "array" in question.board and "numpy" not in self.source,
            # A parameter that is named like a mark is given a flag or a sign.
            any(likely[0] == "mark" and role in SIDES[1:] for likely, role in roles),
        ]
        return sum(oddities) + (0 if question.me is None else STRANGENESS_OF_ONE_SIDE)

    def _questions(self, boards: Sequence[str], marks: Sequence[Any]) -> Iterator[Question]:
        """Each of these boards with each of these marks and each argument list, likeliest first."""
        boards = [board for board in boards if self._can_give(board)]
        choices = product(self._or_given("marks", marks), self._or_given("board", boards))
        questions = [
            Question(board, marks, arguments, self.given.get("me"))
            for marks, board in choices
            if "board" in self.given or _can_hold(board, marks)
            for arguments in self._argument_lists
            if self.given.get("me") in (None, *marks[:2])
        ]
        possible = (each for each in questions if each.me is None or each.can_swap_marks)
        return iter(sorted(possible, key=self.rank))

    def _can_give(self, board: str) -> bool:
        return self.is_python or board not in PYTHON_BOARDS

    def _or_given(self, name: str, choices: Iterable[Any]) -> Iterable[Any]:
        """The choices for one part of the convention, unless the spec has given that part."""
        return [self.given[name]] if name in self.given else choices

    @cached_property
    def _argument_lists(self) -> list[tuple[Any, ...]]:
        """The sensible ways to give each parameter one of its roles."""
        options = [self._roles(name) for name in self.parameters]
        if self.has_board and ("board",) not in options:
            options = [tuple(role for role in roles if role != "board") for roles in options]
        elif not any("board" in roles for roles in options):
            options[:1] = [("board",)]
        elif options.count(("board",)) > 1:  # as in (board, board_width)
            first = options.index(("board",))
            for place in range(first + 1, len(options)):
                if options[place] == ("board",):
                    options[place] = "board", "size"
        lists = (
            each
            for each in islice(product(*options), MAX_LISTS_LOOKED_AT)
            if self._is_sensible(each)
        )
        return list(self._or_given("arguments", islice(lists, MAX_ARGUMENT_LISTS)))

    def _roles(self, name: str) -> tuple[Any, ...]:
        """What a parameter might be given, going by its name. The likeliest comes first."""
        if name in self.fixed:
            return (self.fixed[name],)
        if not re.search(DEPTH, name.lower()):
            return ROLES_BY_NAME[pattern_of(name)]
        # A depth that counts down is a limit, and one that counts up starts at zero.
        up, down = (re.search(rf"\b{re.escape(name)}\s*[{s}]\s*1\b", self.source) for s in "+-")
        if "max" in name.lower() or (down and not up):
            return ("empty_cells",)
        return (0,) if up and not down else (0, "empty_cells")

    def _is_sensible(self, arguments: tuple[Any, ...]) -> bool:
        """It must have one board and no role twice. The opponent's mark without its own needs a
        parameter whose name asks for just that."""
        roles = [argument for argument in arguments if isinstance(argument, str)]
        if not (self.has_board or "board" in roles) or len(set(roles)) < len(roles):
            return False
        if "opponent" in roles and "mark" not in roles:
            return ("opponent",) in map(self._roles, self.parameters)
        return True

    def _mentions(self, mark: Any) -> bool:
        """Does the source have this mark as a string? Of one that is no string, it is assumed."""
        is_text = isinstance(mark, str) and mark not in NUMBERED
        return not is_text or any(f"{quote}{mark}{quote}" in self.source for quote in "\"'`")


def _can_hold(board: str, marks: Sequence[Any]) -> bool:
    """Can a board of this form be made of these marks?"""
    if board == "string":  # in which "str(index)" would only repeat "index"
        return marks[2] in ("index", "index+1") or all(len(str(mark)) == 1 for mark in marks)
    return board != "position" or tuple(marks) == ("X", "O", None)


def _keys(answer: Any) -> list[Any]:
    """The indexes, keys or attributes by which the parts of an answer can be reached."""
    with suppress(TypeError):
        if isinstance(answer, list | tuple):
            return list(range(len(answer))) if len(answer) <= MAX_PARTS else []
        keys = answer if isinstance(answer, Mapping) else getattr(answer, "__slots__", None)
        return [key for key in keys or vars(answer) if isinstance(key, str)][:MAX_PARTS]
    return []
