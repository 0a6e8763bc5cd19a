"""The conventions that a function might have, with the likelier ones first.

Its parameters' names and its source only narrow and order them. Its answers decide.
"""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from itertools import islice, permutations, product
from typing import Any

from arena.bots.functions.convention import (
    ANSWERS,
    BOARDS,
    GRAVITY_ANSWERS,
    GRAVITY_BOARDS,
    NUMBERED,
    PYTHON_BOARDS,
    Question,
)

USUAL_BOARDS = "rows", "flat", "string", "array"
BLANKS = None, "", " ", "-", "_", "."
USUAL_MARKS = (
    *((*pair, empty) for pair in ("XO", "xo") for empty in (*BLANKS, 0, *NUMBERED)),
    *((1, -1, 0), (1, 2, 0)),
)
RARE_MARKS = (1, -1, None), (1, 2, None), (1, 0, None), (0, 1, None), (0, 1, -1), (1, 0, -1)
MAX_ARGUMENT_LISTS = 48
MAX_WORDS = 6  # of the source, that are tried as marks
MAX_WORD_LENGTH = 12
MAX_PARTS = 8  # of an answer

DEPTH = r"depth|^ply$|plies|^d$"
LAST_MOVE = r"(last|prev|opp|human|player).*(?<!to)(?<!to_)move"
PLAYER = r"player|mark|symbol|letter|side|colou?r|token|piece|^me$"
_SIDES = "mark", "is_x", "is_o", "sign"
_ROLES_BY_NAME: dict[str, tuple[Any, ...]] = {
    LAST_MOVE: _SIDES,
    r"board|state|grid|cells$|squares|field|position|^pos$|^game$": ("board",),
    r"alpha": ("-inf",),
    r"beta": ("inf",),
    r"max|mini": ("is_x", "is_o", True, False),
    DEPTH: (0, "empty_cells"),
    r"opp|enemy|rival|human|(other|last|prev).*(player|mark)": ("opponent",),
    PLAYER: (*_SIDES, "opponent"),
    r"size|^n$": ("size", "empty_cells"),
    r"^[ab]$": ("board", "-inf", "inf"),
    r"": ("board", *_SIDES, "opponent"),
}
_LITERAL = re.compile(r""" "([^"\\\n]*)" | '([^'\\\n]*)' """, re.VERBOSE)


@dataclass(frozen=True)
class Candidates:
    parameters: Sequence[str]  # those that need a value
    source: str
    is_python: bool
    has_columns: bool  # whether the board is flat, with gravity
    given: Mapping[str, Any]  # what the spec says of the convention already

    def usual(self) -> Iterator[Question]:
        return self._questions(self._usual_boards, USUAL_MARKS)

    def rare(self, empties: Iterable[Any]) -> Iterator[Question]:
        """With other boards, or other marks. `empties` are known to be taken for empty cells."""
        literals = Counter(double or single for double, single in _LITERAL.findall(self.source))
        short = (word for word, _ in literals.most_common() if len(word) <= MAX_WORD_LENGTH)
        words = [word for word in short if word not in BLANKS][:MAX_WORDS]
        empties = list(dict.fromkeys(empties)) or [*filter(self._mentions, BLANKS), *words]
        own = [(*pair, e) for pair in permutations(words, 2) for e in empties if e not in pair]
        others = [board for board in BOARDS if board not in (*USUAL_BOARDS, *GRAVITY_BOARDS)]
        yield from self._questions(others, USUAL_MARKS)
        yield from self._questions(self._usual_boards, [*RARE_MARKS, *own])

    @property
    def _usual_boards(self) -> Sequence[str]:
        return USUAL_BOARDS + GRAVITY_BOARDS * self.has_columns

    @property
    def depth_limits(self) -> list[str]:
        """The parameters that surely say how deep to search."""
        return [name for name in self.parameters if self._roles(name) == ("empty_cells",)]

    @property
    def likeliest(self) -> Question:
        return next(self.usual(), Question("rows", ("X", "O", None), ("board",)))

    @property
    def may_have_one_side(self) -> bool:
        """One that is told its mark and still plays for the other has a bug, which must show."""
        is_told = any(_pattern(name) == PLAYER for name in self.parameters)
        return not is_told and "me" not in self.given

    @property
    def has_enum(self) -> bool:
        return bool(re.search(r"\((enum\.)?Enum\):|\bSymbol\(", self.source))

    @property
    def seeks_unknown_marks(self) -> bool:
        """It looks for wins, but does not speak of X."""
        has_x = self._mentions("X") or self._mentions("x")
        return not has_x and bool(re.search("win(?!dow)|won", self.source, re.IGNORECASE))

    def vague_in(self, question: Question) -> Iterator[tuple[int, str]]:
        """The parameters that the function uses, and whose names do not say what they are."""
        pairs = zip(self.parameters, question.arguments, strict=False)
        for place, (name, role) in enumerate(() if "arguments" in self.given else pairs):
            is_used = len(re.findall(rf"\b{re.escape(name)}\b", self.source)) > 1
            if role != "board" and is_used and _pattern(name) in ("", LAST_MOVE):
                yield place, name

    def answers(self, samples: Iterable[Any], dimensions: int) -> Iterator[tuple[str, Any]]:
        """Each form, of the whole answer and then of each part that some samples have."""
        places: dict[Any, None] = {None: None}
        for keys in map(_keys, samples):
            runs = (tuple(keys[n : n + dimensions]) for n in range(len(keys) - dimensions + 1))
            places |= dict.fromkeys([*keys, *runs])
        forms = [form for form in ANSWERS if self.has_columns or form not in GRAVITY_ANSWERS]
        for at, form in product(self._or_given("at", places), self._or_given("answer", forms)):
            if at is None or form != "board_in_place":
                yield form, at

    def strangeness(self, question: Question) -> int:
        """Of two conventions that play equally well, the stranger one is not what was meant."""
        roles = zip(map(self._roles, self.parameters), question.arguments, strict=False)
        oddities = [
            *(not self._mentions(mark) for mark in question.marks),
            question.marks not in USUAL_MARKS,
            "array" in question.board and "numpy" not in self.source,
            any(likely[0] == "mark" and role in _SIDES[1:] for likely, role in roles),
        ]
        return sum(oddities) + (question.marks in RARE_MARKS) + 6 * (question.me is not None)

    def _questions(self, boards: Sequence[str], marks: Sequence[Any]) -> Iterator[Question]:
        boards = [board for board in boards if self.is_python or board not in PYTHON_BOARDS]
        choices = product(self._or_given("marks", marks), self._or_given("board", boards))
        questions = [
            Question(board, marks, arguments, self.given.get("me"))
            for marks, board in choices
            if "board" in self.given or _can_hold(board, marks)
            for arguments in self._argument_lists
            if self.given.get("me") in (None, *marks[:2])
        ]
        return iter(sorted(questions, key=self.strangeness))

    def _or_given(self, name: str, choices: Iterable[Any]) -> Iterable[Any]:
        return [self.given[name]] if name in self.given else choices

    @cached_property
    def _argument_lists(self) -> list[tuple[Any, ...]]:
        options = [self._roles(name) for name in self.parameters]
        if not any("board" in roles for roles in options):
            options[:1] = [("board",)]
        elif options.count(("board",)) > 1:  # as in (board, board_size)
            first = options.index(("board",))
            options[first + 1 :] = [o + ("size",) * (o == ("board",)) for o in options[first + 1 :]]
        lists = (each for each in islice(product(*options), 10**5) if self._is_sensible(each))
        return list(self._or_given("arguments", islice(lists, MAX_ARGUMENT_LISTS)))

    def _roles(self, name: str) -> tuple[Any, ...]:
        if re.search(DEPTH, name.lower()):
            up, down = (re.search(rf"\b{re.escape(name)}\s*[{s}]\s*1\b", self.source) for s in "+-")
            is_limit = "max" in name.lower() or (down and not up)
            return ("empty_cells",) if is_limit else (0,) if up and not down else (0, "empty_cells")
        return _ROLES_BY_NAME[_pattern(name)]

    def _is_sensible(self, arguments: tuple[Any, ...]) -> bool:
        roles = [argument for argument in arguments if isinstance(argument, str)]
        if "opponent" in roles and "mark" not in roles:
            return roles.count("board") == 1 and ("opponent",) in map(self._roles, self.parameters)
        return roles.count("board") == 1 and len(set(roles)) == len(roles)

    def _mentions(self, mark: Any) -> bool:
        is_text = isinstance(mark, str) and mark not in NUMBERED
        return not is_text or any(f"{quote}{mark}{quote}" in self.source for quote in "\"'`")


def _pattern(name: str) -> str:
    return next(each for each in _ROLES_BY_NAME if re.search(each, name.lower()))


def _can_hold(board: str, marks: Sequence[Any]) -> bool:
    if board == "string":
        return marks[2] in ("index", "index+1") or all(len(str(mark)) == 1 for mark in marks)
    return board != "position" or tuple(marks) == ("X", "O", None)


def _keys(answer: Any) -> list[Any]:
    with suppress(TypeError):
        if isinstance(answer, list | tuple):
            return list(range(len(answer))) * (len(answer) <= MAX_PARTS)
        keys = answer if isinstance(answer, Mapping) else getattr(answer, "__slots__", None)
        return [key for key in keys or vars(answer) if isinstance(key, str)][:MAX_PARTS]
    return []
