"""Run a script for its definitions, and without its game.

A statement at the top of a file that waits for a person, or exits, has started the game. It is left
out, and the script is run again from the beginning. So is each that fails for want of that one.
"""

import ast
import re
import time
import traceback
import warnings
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from functools import lru_cache, partial
from itertools import chain
from pathlib import Path
from types import CodeType
from typing import Any

from arena.outside.chance.tracker import TRACKER
from arena.outside.plugins.code import Source, run_afresh
from arena.outside.plugins.helpers import Helper
from arena.outside.scripts.window import IMPORT, BlankImports, NeedsPerson, Window
from arena.support.streams import silenced

Variables = dict[str, Any]
_RUNS_IN_PARALLEL = re.compile(r"thread|multiprocessing|concurrent|subprocess", re.IGNORECASE)


class _RunAgain(BaseException):
    """A statement has been left out."""


class Script:
    """A file and its helpers, with what has been found out about their statements."""

    def __init__(self, source: Source) -> None:
        self.source, self._window = source, Window()
        self._left_out: dict[Path, list[range]] = {}  # the lines of each such statement
        self._not_reached: dict[Path, set[int]] = {}  # of constructors that start the game
        # A pause is for show, unless another thread may be thinking during it.
        self._skips_pauses = not _RUNS_IN_PARALLEL.search(source.with_helpers)

    def run(self) -> list[Variables]:
        """A new copy: the variables of the file itself, and then of each helper that it loaded."""
        while True:
            modules: list[Variables] = []
            with suppress(_RunAgain), TRACKER.undone_by(_RunAgain), self.unattended():
                run_afresh(self.source, partial(self._execute, modules))
                return modules

    @contextmanager
    def unattended(self) -> Iterator[None]:
        """For any call of its code. Nobody reads what it prints, and nobody is kept waiting."""
        self._window.uses, sleep = 0, time.sleep
        if self._skips_pauses:
            time.sleep = _no_pause
        try:
            with silenced(NeedsPerson):
                yield
        finally:
            time.sleep = sleep

    @property
    def lines_left_out(self) -> set[int]:
        """Counted from 0, in `source.with_helpers`."""
        found, start = set[int](), 0
        itself = Helper("", self.source.path, self.source.text)
        for file in (itself, *self.source.helpers):
            lines = chain(*self._left_out.get(file.path, []), self._not_reached.get(file.path, ()))
            found |= {start + line - 1 for line in lines}
            start += file.text.count("\n") + 1
        return found

    def instance_of(self, kind: Any, keywords: Mapping[str, Any]) -> Any:
        """A constructor that goes on to start its game gives what it had set up by then."""
        if kind.__new__ is not object.__new__:
            return kind(**keywords)
        instance = object.__new__(kind)
        try:
            instance.__init__(**keywords)
        except NeedsPerson as error:
            for frame, line in traceback.walk_tb(error.__traceback__):
                if (code := frame.f_code).co_name == "__init__":
                    last = max(number or 0 for _, _, number in code.co_lines())
                    lines = self._not_reached.setdefault(Path(code.co_filename), set())
                    lines.update(range(line, last + 1))
        return instance

    def _execute(self, modules: list[Variables], file: Helper, variables: Variables) -> None:
        modules.append(variables)
        variables[IMPORT] = self._window.part
        code, statements = _compiled(file, tuple(self._left_out.get(file.path, ())))
        try:
            exec(code, variables)
        except (NeedsPerson, SystemExit, Exception) as error:
            is_in_its_wake = self._left_out and not isinstance(error, ImportError)
            if isinstance(error, Exception) and not is_in_its_wake:
                raise
            frames = traceback.walk_tb(error.__traceback__)
            line = next(line for frame, line in frames if frame.f_code is code)
            if not (failed := [lines for lines in statements if line in lines]):
                raise
            self._left_out.setdefault(file.path, []).append(failed[0])
            raise _RunAgain from None


@lru_cache(maxsize=256)
def script_of(source: Source) -> Script:
    return Script(source)


@lru_cache(maxsize=1024)
def copy_of(source: Source, owner: str) -> list[Variables]:
    """Each owner has one of its own, so that two players never share a cache."""
    return script_of(source).run()


@lru_cache(maxsize=256)
def _compiled(file: Helper, left_out: tuple[range, ...]) -> tuple[CodeType, list[range]]:
    """With the lines of the statements that it has. A definition is never left out."""
    with warnings.catch_warnings(action="ignore"):
        module = ast.parse(file.text, file.path)
        module.body = [each for each in module.body if _lines_of(each) not in left_out]
        statements = [_lines_of(each) for each in module.body]
        for node in ast.walk(module):
            # A bare `except:` around a prompt would catch NeedsPerson, and ask for ever.
            if isinstance(node, ast.ExceptHandler) and _catches_all(node):
                node.type = ast.copy_location(ast.Name("Exception", ast.Load()), node)
        module = BlankImports(module).visit(module)
        return compile(module, file.path, "exec", dont_inherit=True), statements


def _catches_all(handler: ast.ExceptHandler) -> bool:
    return not handler.type or ast.unparse(handler.type) == "BaseException"


def _lines_of(statement: ast.stmt) -> range:
    if isinstance(statement, ast.FunctionDef | ast.ClassDef):
        return range(0)
    return range(statement.lineno, (statement.end_lineno or 0) + 1)


def _no_pause(seconds: object) -> None:
    pass
