"""The `function` step: an ordinary function in a Python or JavaScript file, and its convention."""

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any

from arena.engine.plan import Session
from arena.engine.watch import Watch
from arena.errors import ArenaError, Unreadable, shorten, suggestion
from arena.game.board import Game
from arena.game.notation import has_numbered_columns
from arena.outside import chance
from arena.outside.bots import Bot, FileReference, Implied, TryOut, folder_of, is_called_by_name
from arena.outside.bots.functions import javascript
from arena.outside.bots.functions.candidates import DEPTH, Candidates
from arena.outside.bots.functions.convention import (
    ANSWERS,
    BOARDS,
    PYTHON_BOARDS,
    ROLES,
    Convention,
)
from arena.outside.bots.functions.detection import UnknownParameter, detect
from arena.outside.bots.functions.javascript import JavaScriptFunction, JavaScriptSubject
from arena.outside.bots.functions.python import PlainCode, PythonFunction, PythonSubject
from arena.outside.bots.functions.subject import Unclear
from arena.outside.plugins.code import Source
from arena.outside.plugins.decorators import load
from arena.outside.plugins.imports import IMPORTS
from arena.players.parameters import Setting, Tunable, text
from arena.players.player import Seat, Term
from arena.support.notices import notice
from arena.support.paths import is_file, locate

SUFFIXES = ".py", *javascript.SUFFIXES
CONVENTION = "board", "marks", "arguments", "me", "answer", "at"
NEEDED = "board", "marks", "arguments", "answer"
MOST_CELLS_SEARCHED_WHOLE = 12


@dataclass(frozen=True)
class FunctionSession:
    """Each move is one call, with the whole position."""

    called: PythonFunction | JavaScriptFunction
    convention: Convention
    game: Game

    def new_game(self) -> None:
        """The function is told of none."""

    def play(self, cells: str, moves: list[int]) -> list[int]:
        reply = self.called.ask(self.convention.question, cells)
        return self.convention.read(self.game, cells, reply)


class PlainFunction(Bot):
    """A Python file travels as `code`, as a plug-in does. A JavaScript one stays on the disk."""

    suffixes = SUFFIXES
    takes_any_keyword = True  # each goes to the parameter of that name
    may_draw = True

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

    def session(self, term: Term, seat: Seat) -> Session:
        game, convention = seat.game, Convention.from_keywords(term.arguments)
        called: PythonFunction | JavaScriptFunction
        if self.code:
            called = PythonFunction(load(term, seat.owner), game, _keywords(term))
        else:
            called = JavaScriptFunction(
                *_place(term), game, _keywords(term), seat.watch, seat.owner
            )

        return FunctionSession(called, convention, game)

    def recognise(self, reference: FileReference) -> Implied | None:
        file, name, source = reference
        if not name and not source:
            raise ArenaError(f"say which function of {file} plays, as in {file}:bestMove")
        return Implied([f"{file}:{name}"], {}) if name else None

    def completed(self, term: Term, try_out: TryOut) -> Term:
        file, name = target_of(term)
        if is_python(term):
            code = PlainCode(Source.read(locate(folder_of(term), file)), name)
            term = replace(term, definition=replace(self, code=code))
        settled = try_out(settle, term)
        if not is_settled(term):
            notice(f"{file}:{name} is read as {settled}")
        return settled

    def check(self, term: Term, games: Sequence[Game]) -> None:
        if not is_settled(term) or (is_python(term) and not self.code):
            raise ArenaError(f"give {term} as a spec, in quotes, so that its file is read")
        if not self.code and javascript.node() and not is_file(path := _place(term)[0]):
            raise ArenaError(f"there is no file {path}")

    def files(self, term: Term) -> Iterator[str]:
        yield target_of(term)[0]

    def sources(self, term: Term) -> dict[str, str]:
        name = Path(target_of(term)[0]).name
        return {name: self.code.fingerprint} if self.code else super().sources(term)

    def as_typed(self, term: Term) -> Term:
        return term if is_called_by_name(term) else replace(term, arguments=_keywords(term))


def _target(name: str, value: Any) -> str:
    file, _, function_name = text(name, value).strip().rpartition(":")
    if not file.lower().endswith(SUFFIXES) or not function_name.isidentifier():
        raise ArenaError(f"{name} is FILE.py:NAME or FILE.js:NAME, not {shorten(value)}")
    return f"{file}:{function_name}"


def _among(choices: Sequence[str], name: str, value: Any) -> str:
    if value not in choices:
        raise ArenaError(f"{name} cannot be {shorten(value)}: {suggestion(str(value), choices)}")
    return str(value)


def _marks(name: str, value: Any) -> tuple[Any, ...]:
    marks = Setting().check(name, value)
    if not isinstance(marks, tuple) or len(set(marks)) != 3 or len(marks) != 3:
        example = '["X", "O", None]'
        raise ArenaError(f"{name} are for X, O and an empty cell, as in {example}: not {value}")
    return marks


def _arguments(name: str, value: Any) -> tuple[Any, ...]:
    arguments = Setting().check(name, value)
    if not isinstance(arguments, tuple) or arguments.count("board") != 1:
        raise ArenaError(f'{name} is a list that has "board" once, such as ["board", "mark"]')
    for argument in arguments:
        if isinstance(argument, Tunable):
            raise ArenaError(f"a tunable cannot be in {name}: give it by its parameter's name")
        if isinstance(argument, str):
            _among(ROLES, f"a role in {name}", argument)
    return arguments


function = PlainFunction(
    "function",
    "What an ordinary function in a Python or JavaScript file answers.",
    parameters={
        "target": Setting(_target, required=True, positional=True),
        "board": Setting(partial(_among, list(BOARDS))),
        "marks": Setting(_marks),
        "arguments": Setting(_arguments),
        "me": Setting(),
        "answer": Setting(partial(_among, ANSWERS)),
        "at": Setting(),
        "cwd": Setting(text),
    },
)


def target_of(term: Term) -> tuple[str, str]:
    """The file as it was written, and the function's name."""
    file, _, name = term.arguments["target"].rpartition(":")
    return file, name


def is_python(term: Term) -> bool:
    return target_of(term)[0].lower().endswith(".py")


def is_settled(term: Term) -> bool:
    return all(name in term.arguments for name in NEEDED)


def _place(term: Term) -> tuple[Path, str]:
    file, name = target_of(term)
    return locate(folder_of(term), file), name


def _keywords(term: Term) -> dict[str, Any]:
    own = {key: value for key, value in term.arguments.items() if key not in function.parameters}
    return {
        key: value.default if isinstance(value, Tunable) else value for key, value in own.items()
    }


def settle(watch: Watch, term: Term, game: Game) -> Term:
    """Load the function, and find as much of its convention as the term does not give."""
    with ExitStack() as stack:
        stack.enter_context(IMPORTS.only())
        stack.enter_context(chance.ignored())
        subject: PythonSubject | JavaScriptSubject
        if isinstance(code := term.definition.code, PlainCode):
            subject = PythonSubject(code, game, _keywords(term), watch)
        else:
            subject = JavaScriptSubject(*_place(term), game, _keywords(term), watch)
        stack.callback(subject.close)
        for key in _keywords(term).keys() - subject.names:
            advice = suggestion(key, [*subject.names, *CONVENTION])
            raise ArenaError(f"{target_of(term)[1]} has no parameter {key}: {advice}")
        return term if is_settled(term) else _detected(term, subject, game)


def _detected(term: Term, subject: PythonSubject | JavaScriptSubject, game: Game) -> Term:
    target = term.arguments["target"]
    if not subject.names and "arguments" not in term.arguments:
        raise Unreadable(f"{target} takes no arguments, so arena cannot show it a board: add one")
    facts = is_python(term), has_numbered_columns(game), term.arguments
    candidates = Candidates(subject.parameters, subject.source, *facts)
    _check_depths(term, game, candidates.depth_limits)
    try:
        convention = detect(subject, game, candidates)
    except UnknownParameter as what:
        advice = f"Give it a value, as in {target}({what}=...), or say what it is in `arguments`"
        raise Unreadable(f"arena cannot tell what {target} takes as {what}. {advice}") from None
    except Unclear as unclear:
        nearest = unclear.conventions or [Convention(candidates.likeliest, "cell")]
        specs = "".join(f"\n  {_with(term, each)}" for each in nearest)
        advice = "Give the one that is meant:" if nearest[1:] else "Spell it out, as in:"
        raise Unreadable(f"{target} cannot be played: {unclear.why}. {advice}{specs}") from None
    roles = zip(subject.parameters, convention.question.arguments, strict=False)
    counts = (name for name, role in roles if role == "empty_cells")
    _check_depths(term, game, [name for name in counts if re.search(DEPTH, name.lower())])
    return _with(term, convention)


def _check_depths(term: Term, game: Game, names: list[str]) -> None:
    if names and game.size > MOST_CELLS_SEARCHED_WHOLE and "arguments" not in term.arguments:
        example = f"{term.arguments['target']}({names[0]}=4)"
        raise Unreadable(f"on {game}, say how deep it searches, as in {example}")


def _with(term: Term, convention: Convention) -> Term:
    """The arguments are in one order, so that a player has one spec however it was given."""
    own = {key: value for key, value in term.arguments.items() if key not in CONVENTION}
    return replace(term, arguments={"target": own["target"]} | convention.keywords() | own)
