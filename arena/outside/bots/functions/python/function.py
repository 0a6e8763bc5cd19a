"""Call an ordinary Python function, or a method."""

import inspect
import random
import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import numpy as np

from arena.engine.watch import Watch
from arena.errors import ArenaError, Fault
from arena.game.board import Game
from arena.outside.bots.functions.convention import Interruption, Question, Reply
from arena.outside.bots.functions.python.copy import Copy
from arena.outside.bots.functions.subject import GRACE_SECONDS
from arena.outside.bots.functions.wiring import BOARD, Inputs, Wiring
from arena.outside.plugins.answers import MAX_DETAIL, describe_answer, describe_error
from arena.outside.plugins.code import FileCode, Source
from arena.outside.plugins.imports import IMPORTS, modules_of
from arena.outside.scripts.running import copy_of, script_of
from arena.outside.scripts.window import NeedsPerson
from arena.players.parameters import has_tunable
from arena.players.tables import as_tuples
from arena.support.watchdog import TooSlow, Watchdog


@dataclass(frozen=True)
class PlainCode(FileCode):
    """A function or a method in a file, with no decorator."""

    def load(self, owner: str = "") -> Any:
        """The function, or for a method all that it can reach."""
        copy = self.copy(owner)
        return copy.reach if "." in self.name else copy.function

    def copy(self, owner: str) -> Copy:
        return _kept_copy(self.source, self.name, owner)

    def copy_afresh(self) -> Copy:
        """It raises an ArenaError if the file fails, or has no such function."""
        try:
            modules = script_of(self.source).run()
        except BaseException as error:
            raise ArenaError(f"{self.path.name} fails to load: {describe_error(error)}") from None
        return Copy(script_of(self.source), modules, self.name)


@lru_cache(maxsize=1024)
def _kept_copy(source: Source, name: str, owner: str) -> Copy:
    return Copy(script_of(source), copy_of(source, owner), name)


class PythonFunction:
    def __init__(self, code: PlainCode, copy: Copy, game: Game, wiring: Wiring) -> None:
        self._script, self._copy, self._game = script_of(code.source), copy, game
        self._wiring, self._modules = wiring, modules_of(copy.function)
        self.signatures = copy.signatures(wiring)

    def new_game(self) -> None:
        self._copy.instances.clear()

    def ask(self, question: Question, cells: str) -> Reply:
        inputs = self._wiring.inputs(self.signatures, question, self._game, cells)
        IMPORTS.show(self._modules)
        try:
            with self._script.unattended():
                return self._call(inputs)
        except TooSlow:
            raise
        except BaseException as error:
            raise Fault("error", describe_error(error)) from None

    def _call(self, inputs: Inputs) -> Reply:
        stage, move_in = self._copy.stage(self._wiring, inputs), self._wiring.move_in
        arguments, keywords = self._in_their_places(inputs)
        arguments = [stage.passed if each is BOARD else each for each in arguments]
        answer, interruption = None, None
        try:
            answer = stage.function(*arguments, **keywords)
        except (NeedsPerson, SystemExit) as error:
            interruption = Interruption(describe_error(error), isinstance(error, NeedsPerson))
        return Reply(stage.get(move_in) if move_in else answer, stage.board(), interruption)

    def written(self, question: Question, cells: str) -> str:
        """The call for a position, as Python would write it."""
        inputs = self._wiring.inputs(self.signatures, question, self._game, cells)
        arguments, keywords = self._in_their_places(inputs)
        named = ", ".join(f"{name}={value!r}" for name, value in keywords.items())
        return re.sub(
            r"\n\s*", " ", self._wiring.written(self.signatures, inputs, arguments, repr, named)
        )

    def written_answer(self, answer: Any) -> str:
        return describe_answer(answer, MAX_DETAIL)

    def _in_their_places(self, inputs: Inputs) -> tuple[list[Any], dict[str, Any]]:
        """A keyword that comes before a parameter that arena fills cannot go by its name."""
        arguments, keywords = list(inputs.arguments), dict(inputs.keywords)
        for place, name in enumerate(self.signatures.function.required):
            if name in keywords:
                arguments.insert(place, keywords.pop(name))
        return arguments, keywords


class PythonSubject:
    def __init__(self, code: PlainCode, game: Game, wiring: Wiring, watch: Watch) -> None:
        self._code, self._game, self._wiring, self._watch = code, game, wiring, watch
        self.reload()
        self.source, self.signatures = code.source.with_helpers, self._function.signatures
        self._script = script_of(code.source)
        defaults = inspect.signature(self._copy.function).parameters.values()
        self.tunables = {p.name: as_tuples(p.default) for p in defaults if has_tunable(p.default)}
        self._watchdog = Watchdog()

    @property
    def lines_left_out(self) -> set[int]:
        return self._script.lines_left_out

    def close(self) -> None:
        self._watchdog.close()

    def reload(self) -> None:
        with self._watch.loading():
            self._copy = self._code.copy_afresh()
        self._function = PythonFunction(self._code, self._copy, self._game, self._wiring)

    def evaluate(self, expression: str) -> Any:
        failures = suppress(Exception, NeedsPerson, SystemExit)
        with self._watch.calling(GRACE_SECONDS), failures, self._script.unattended():
            return eval(f"({expression})", dict(self._copy.variables))
        return None

    def probe(self, question: Question, cells: str, seed: int, seconds: float) -> Reply:
        with self._watch.calling(GRACE_SECONDS), _seeded(seed), self._watchdog.allowing(seconds):
            reply = self._function.ask(question, cells)
            # It is read after later calls, which may fill the same lists again.
            return reply._replace(answer=_copied(reply.answer), board=_copied(reply.board))


def _copied(value: Any) -> Any:
    if type(value) in (list, tuple):
        return type(value)(map(_copied, value))
    return value.copy() if isinstance(value, dict | np.ndarray) else value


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
