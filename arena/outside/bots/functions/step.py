"""The `function` step: an ordinary function in a Python or JavaScript file, and its convention."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any, cast

import numpy as np

from arena.errors import ArenaError, Fault, Unreadable, shorten, suggestion
from arena.game.board import Game
from arena.outside import chance
from arena.outside.bots import Bot, FileReference, Implied, TryOut, folder_of, is_called_by_name
from arena.outside.bots.functions.convention import (
    ANSWERS,
    BOARDS,
    PYTHON_BOARDS,
    ROLES,
    Convention,
)
from arena.outside.bots.functions.javascript import scripts
from arena.outside.bots.functions.javascript.function import JavaScriptFunction, node
from arena.outside.bots.functions.python.function import PlainCode, PythonFunction
from arena.outside.bots.functions.settling import settle
from arena.outside.bots.functions.source.outline import Outline
from arena.outside.bots.functions.source.players import possible_players
from arena.outside.bots.functions.terms import (
    briefly,
    is_python,
    is_settled,
    path_of,
    target_of,
    wiring_of,
)
from arena.outside.plugins.code import Source
from arena.outside.plugins.decorators import load
from arena.players.literals import literal
from arena.players.parameters import Setting, Tunable, text
from arena.players.player import Seat, Term
from arena.support.notices import notice
from arena.support.paths import is_file, locate
from arena.support.reading import PYTHON_SUFFIXES

SUFFIXES = *PYTHON_SUFFIXES, *scripts.SUFFIXES
MOST_LISTED = 20


@dataclass(frozen=True)
class FunctionSession:
    """Each move is one call, with the whole position."""

    called: PythonFunction | JavaScriptFunction
    convention: Convention
    game: Game

    def new_game(self) -> None:
        self.called.new_game()

    def play(self, cells: str, moves: list[int]) -> list[int]:
        reply = self.called.ask(self.convention.question, cells)
        try:
            return self.convention.read(self.game, cells, reply)
        except Fault:
            if reply.interruption and reply.interruption.needs_person:
                chance.note_missing_input(f"needs a person ({reply.interruption.detail})")
            raise


@dataclass(eq=False, repr=False)
class PlainFunction(Bot):
    """A Python file travels as `code`, as a plug-in does. A JavaScript one stays on the disk."""

    suffixes = SUFFIXES
    takes_any_keyword = True  # each goes to the parameter or the variable of that name
    may_draw = True

    # What a spec does not say of one function.
    rivals: tuple[Convention, ...] = ()  # other conventions that its file does not rule out
    found_mark: Any = None  # the only one that it plays, if arena and not the user said so
    o_begins: bool = False

    def bind(self, values: tuple[Any, ...], arguments: Mapping[str, Any]) -> Term:
        term = super().bind(values, arguments)
        given = term.arguments
        if "marks" in given and given.get("me") not in (None, *given["marks"][:2]):
            raise ArenaError(f"function's me must be one of its two marks, not {given['me']!r}")
        if given.get("board") == "position" and given.get("me") is not None:
            raise ArenaError("a function that takes a position plays for either mark: leave out me")
        if given.get("board") in PYTHON_BOARDS and not is_python(term):
            raise ArenaError(f"a JavaScript function cannot take its board as {given['board']}")
        return term

    def session(self, term: Term, seat: Seat) -> FunctionSession:
        game, convention = seat.game, Convention.from_keywords(term.arguments, self.o_begins)
        called: PythonFunction | JavaScriptFunction
        if isinstance(self.code, PlainCode):
            load(term, seat.owner)  # which turns a failure into a fault
            called = PythonFunction(self.code, self.code.copy(seat.owner), game, wiring_of(term))
        else:
            called = JavaScriptFunction(
                path_of(term), game, wiring_of(term), seat.watch, seat.owner
            )
        return FunctionSession(called, convention, game)

    def recognise(self, reference: FileReference) -> Implied | None:
        return Implied([f"{reference.file}:{reference.name or _only_player(reference)}"], {})

    def completed(self, term: Term, try_out: TryOut) -> Term:
        file, name = target_of(term)
        if is_python(term):
            code = PlainCode(Source.read(locate(folder_of(term), file)), name)
            term = replace(term, definition=replace(self, code=code))
        arguments, rivals = try_out(settle, term)
        found_mark = None if "me" in term.arguments else arguments.get("me")
        definition = replace(
            cast(PlainFunction, term.definition), rivals=rivals, found_mark=found_mark
        )
        settled = Term(definition, arguments, term.label)
        if not is_settled(term):
            notice(f"{file}:{name} is read as {settled}")
        return settled

    def check(self, term: Term, games: Sequence[Game]) -> None:
        if not is_settled(term) or (is_python(term) and not self.code):
            raise ArenaError(f"give {term} as a spec, in quotes, so that its file is read")
        if not self.code and node() and not is_file(path := path_of(term)):
            raise ArenaError(f"there is no file {path}")

    def files(self, term: Term) -> Iterator[str]:
        yield target_of(term)[0]

    def sources(self, term: Term) -> dict[str, str]:
        name = Path(target_of(term)[0]).name
        return {name: self.code.fingerprint} if self.code else super().sources(term)

    def assignments(self, term: Term, names: Sequence[str]) -> list[str]:
        values = {name: np.array(term.arguments[name], object).tolist() for name in names}
        equals = "=" if is_python(term) else " = "
        return [f"{name}{equals}{literal(value, len(name))}," for name, value in values.items()]

    def as_typed(self, term: Term) -> Term:
        return term if is_called_by_name(term) else replace(briefly(term), label=term.label)


def _only_player(reference: FileReference) -> str:
    file, source = reference.file, reference.source
    text = (
        source.text if source else "\n".join(s.text for s in scripts.scripts_of(reference.path)[0])
    )
    firsts, rest = possible_players(Outline(text, is_python=bool(source)))
    if len(firsts) == 1:
        return firsts[0]
    if not (firsts or rest):
        raise Unreadable(f"{file} has no function that seems to play. Name one, as in {file}:NAME")
    specs = "".join(f"\n  {file}:{name}" for name in (*firsts, *rest)[:MOST_LISTED])
    raise Unreadable(f"say which function of {file} plays. It may be one of these:{specs}")


def _is_dotted_name(text: str) -> bool:
    return all(part.replace("$", "_").isidentifier() for part in text.split("."))


def _variable(name: str, value: Any) -> str:
    if not _is_dotted_name(variable := text(name, value).strip()):
        raise ArenaError(
            f'{name} is a name, such as "squares" or "game.board": not {shorten(value)}'
        )
    return variable


def _target(name: str, value: Any) -> str:
    file, _, function_name = text(name, value).strip().rpartition(":")
    if not file.lower().endswith(SUFFIXES) or not _is_dotted_name(function_name):
        raise ArenaError(f"{name} is FILE.py:NAME or FILE.js:NAME, not {shorten(value)}")
    return f"{file}:{function_name}"


def among(choices: Sequence[str], name: str, value: Any) -> str:
    if value not in choices:
        raise ArenaError(f"{name} cannot be {shorten(value)}: {suggestion(str(value), choices)}")
    return str(value)


def takes_marks(name: str, value: Any) -> tuple[Any, ...]:
    marks = Setting().check(name, value)
    if not isinstance(marks, tuple) or len(set(marks)) != 3 or len(marks) != 3:
        example = '["X", "O", None]'
        raise ArenaError(f"{name} are for X, O and an empty cell, as in {example}: not {value}")
    return marks


def _arguments(name: str, value: Any) -> tuple[Any, ...]:
    arguments = Setting().check(name, value)
    if not isinstance(arguments, tuple) or arguments.count("board") > 1:
        raise ArenaError(f'{name} is a list with at most one "board", such as ["board", "mark"]')
    for argument in arguments:
        if isinstance(argument, Tunable):
            raise ArenaError(f"a tunable cannot be in {name}: give it by its parameter's name")
        if isinstance(argument, str):
            among(ROLES, f"a role in {name}", argument)
    return arguments


function = PlainFunction(
    "function",
    "What an ordinary function in a Python or JavaScript file answers.",
    parameters={
        "target": Setting(_target, required=True, positional=True),
        "board": Setting(partial(among, list(BOARDS))),
        "marks": Setting(takes_marks),
        "arguments": Setting(_arguments),
        "me": Setting(),
        "answer": Setting(partial(among, ANSWERS)),
        "at": Setting(),
        "board_in": Setting(_variable),
        "move_in": Setting(_variable),
        "cwd": Setting(text),
    },
)
