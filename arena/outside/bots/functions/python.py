"""Call an ordinary Python function."""

import inspect
import random
import re
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from typing import Any

import numpy as np

from arena.engine.watch import Watch
from arena.errors import ArenaError, Fault, Unreadable, suggestion
from arena.game.board import Game
from arena.outside.bots.functions.convention import Question, Reply
from arena.outside.bots.functions.subject import GRACE_SECONDS
from arena.outside.plugins.answers import (
    MAX_DETAIL,
    describe_answer,
    describe_error,
    describe_load_error,
)
from arena.outside.plugins.code import FileCode, run_afresh, run_source
from arena.outside.plugins.imports import IMPORTS, modules_of
from arena.players.parameters import has_tunable
from arena.players.tables import as_tuples
from arena.support.streams import silenced
from arena.support.watchdog import TooSlow, Watchdog


@dataclass(frozen=True)
class PlainCode(FileCode):
    """A function in a file, with no decorator."""

    def load(self, owner: str = "") -> Any:
        with silenced():
            return getattr(run_source(self.source, owner), self.name)

    def function_afresh(self) -> Any:
        """From a new copy of the file. It raises an ArenaError if there is no such function."""
        name, file = self.name, self.path.name
        try:
            with silenced():
                module = run_afresh(self.source)
        except BaseException as error:
            raise ArenaError(f"{file} fails to load: {describe_load_error(error)}") from None
        if not callable(function := getattr(module, name, None)) or isinstance(function, type):
            names = [key for key, value in vars(module).items() if inspect.isfunction(value)]
            raise Unreadable(f"{file} has no function {name}: {suggestion(name, names)}")
        return function


class PythonFunction:
    def __init__(
        self, function: Callable[..., Any], game: Game, keywords: Mapping[str, Any]
    ) -> None:
        self._function, self._game, self._modules = function, game, modules_of(function)
        signature = inspect.signature(function).parameters.values()
        positional = [p for p in signature if p.kind <= p.POSITIONAL_OR_KEYWORD]
        required = [p.name for p in positional if p.default is p.empty]
        takes_any = any(p.kind == p.VAR_KEYWORD for p in signature)
        self.names = [*(p.name for p in signature), *(keywords if takes_any else ())]
        self.parameters = [name for name in required if name not in keywords]
        self.tunables = {p.name: as_tuples(p.default) for p in signature if has_tunable(p.default)}
        # One that comes before a parameter that arena fills cannot be passed by its name.
        self._placed = {n: keywords[name] for n, name in enumerate(required) if name in keywords}
        self._keywords = {name: value for name, value in keywords.items() if name not in required}

    def ask(self, question: Question, cells: str) -> Reply:
        arguments = question.arguments_for(self._game, cells)
        board, arguments = arguments[question.arguments.index("board")], self._among(arguments)
        IMPORTS.show(self._modules)
        try:
            with silenced():
                return Reply(self._function(*arguments, **self._keywords), board)
        except TooSlow:
            raise
        except BaseException as error:
            raise Fault("error", describe_error(error)) from None

    def written(self, question: Question, cells: str) -> list[str]:
        """The arguments of that call, as Python would write them."""
        arguments = map(repr, self._among(question.arguments_for(self._game, cells)))
        keywords = (f"{name}={value!r}" for name, value in self._keywords.items())
        return [re.sub(r"\n\s*", " ", text) for text in (*arguments, *keywords)]

    def written_answer(self, answer: Any) -> str:
        return describe_answer(answer, MAX_DETAIL)

    def _among(self, arguments: list[Any]) -> list[Any]:
        """With the keywords that have to go by their places."""
        for place, value in self._placed.items():
            arguments.insert(place, value)
        return arguments


class PythonSubject:
    def __init__(
        self, code: PlainCode, game: Game, keywords: Mapping[str, Any], watch: Watch
    ) -> None:
        self._code, self._game, self._keywords, self._watch = code, game, keywords, watch
        self.source = "\n".join([code.source.text, *(each.text for each in code.source.helpers)])
        self.reload()
        self.names, self.parameters = self._function.names, self._function.parameters
        self.tunables = self._function.tunables
        self._watchdog = Watchdog()

    def close(self) -> None:
        self._watchdog.close()

    def reload(self) -> None:
        with self._watch.loading():
            function = self._code.function_afresh()
        self._function = PythonFunction(function, self._game, self._keywords)
        self._variables = getattr(inspect.unwrap(function), "__globals__", {})

    def evaluate(self, expression: str) -> Any:
        with self._watch.calling(GRACE_SECONDS), suppress(Exception):
            return eval(f"({expression})", dict(self._variables))
        return None

    def probe(self, question: Question, cells: str, seed: int, seconds: float) -> Reply:
        with self._watch.calling(GRACE_SECONDS), _seeded(seed), self._watchdog.allowing(seconds):
            return self._function.ask(question, cells)


@contextmanager
def _seeded(seed: int) -> Iterator[None]:
    """So that two conventions meet the same draws. This may be the user's own process."""
    python, numpy = random.getstate(), np.random.get_state()
    random.seed(seed)
    np.random.seed(seed)
    try:
        yield
    finally:
        random.setstate(python)
        np.random.set_state(numpy)
