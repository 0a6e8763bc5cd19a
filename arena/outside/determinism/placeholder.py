"""A stand-in with no value, which tells a statistic from a variable that decides a move."""

import ast
import linecache
import sys
import traceback
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from typing import Any, NoReturn, Self

from arena.outside.chance.tracker import Tracker
from arena.outside.libraries import is_library

_PRINTERS = {"print", "pprint", "debug", "info", "warning"}


def _for_printing(value: Callable[[], Any]) -> Any:
    """A method that makes a value up, but only for a statement that does nothing but print."""
    return lambda placeholder: value() if _is_printing() else placeholder.refuse()


class Placeholder:
    """Arithmetic on it gives itself. Any use that could decide a move raises an error."""

    is_needed = False

    def absorb(self, *others: object) -> Self:
        return self

    def refuse(self, *others: object) -> NoReturn:
        self.is_needed = True  # in case the player catches the error
        raise TypeError("a placeholder has no value")

    def __format__(self, form: str) -> str:
        return "?"

    def __getattr__(self, name: str) -> NoReturn:
        if name.startswith("__") or _is_printing():  # NumPy asks whether it is an array
            raise AttributeError(name)
        self.refuse()

    __add__ = __radd__ = __sub__ = __rsub__ = __mul__ = __rmul__ = __mod__ = __and__ = absorb
    __truediv__ = __rtruediv__ = __floordiv__ = __round__ = __getitem__ = append = absorb
    __eq__ = __ne__ = __lt__ = __le__ = __gt__ = __ge__ = absorb  # type: ignore[assignment]
    __hash__ = __next__ = __call__ = refuse
    __bool__, __float__ = _for_printing(lambda: True), _for_printing(lambda: 1.0)
    __index__ = __len__ = _for_printing(lambda: 1)
    __iter__ = _for_printing(lambda: iter([1.0]))


class Comparable(Placeholder):
    """For a player that times itself, and may keep its slowest move. Both results are followed."""

    def __init__(self, tracker: Tracker) -> None:
        self._tracker = tracker

    def __bool__(self) -> bool:
        return bool(self._tracker.pick(2)) if self._tracker.is_steering else self.refuse()


def _is_printing() -> bool:
    for frame, line in traceback.walk_stack(sys._getframe()):
        if not is_library(frame.f_globals.get("__name__")):
            return _only_prints(frame.f_code.co_filename, line)
    return False


@cache
def _only_prints(file: str, line: int) -> bool:
    """Does all that a line of a function works out end up in print(), or in a log?"""

    def holds(node: Any) -> bool:
        return bool(node.lineno <= line <= node.end_lineno)

    with suppress(SyntaxError, ValueError):  # its source is lost or changed
        tree = ast.parse("".join(linecache.getlines(file)))
        functions = (n for n in ast.walk(tree) if isinstance(n, ast.FunctionDef) and holds(n))
        function = max(functions, key=lambda node: node.lineno)
        printing = _printing(function)
        here = [node for node in ast.walk(function) if isinstance(node, ast.expr) and holds(node)]
        return bool(here) and printing.issuperset(here)
    return False


def _printing(function: ast.FunctionDef) -> set[ast.AST]:
    """The nodes of its prints, and of the statements that serve only them."""
    nodes, found = list(ast.walk(function)), set[ast.AST]()
    outer = {name for n in nodes if isinstance(n, ast.Global | ast.Nonlocal) for name in n.names}
    reads = [n for n in nodes if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Load)]
    statements = [node for node in nodes if isinstance(node, ast.stmt)]
    for statement in sorted(statements, key=lambda s: (s.lineno, s.col_offset), reverse=True):
        match statement:
            case ast.Expr(ast.Call(ast.Name(name) | ast.Attribute(attr=name))):
                serves = name in _PRINTERS
            case ast.If(body=body, orelse=orelse):
                serves = found.issuperset(body + orelse)
            case ast.Assign([ast.Name(name)]):
                uses = [read for read in reads if read.id == name]
                serves = name not in outer and bool(uses) and found.issuperset(uses)
            case _:
                serves = False
        if serves:
            found.update(ast.walk(statement))
    return found
