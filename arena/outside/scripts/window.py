"""A blank window, for a script that imports a library of windows. Nothing is ever opened.

Each part of it takes any call and any change. But it has no value, so code that would read one,
as an event loop does, gets NeedsPerson.
"""

import ast
import builtins
from typing import Any, NoReturn

LIBRARIES = {
    *("tkinter", "Tkinter", "customtkinter", "ttkbootstrap", "turtle", "curses", "wx", "kivy"),
    *("pygame", "pygame_gui", "pygame_menu", "pyglet", "arcade", "PySimpleGUI", "OpenGL"),
    *("PyQt5", "PyQt6", "PySide2", "PySide6", "IPython", "ipywidgets", "matplotlib"),
}
MOST_USES = 1_000_000  # in one go. Only a loop that waits for a person makes so many.
IMPORT = "__blank_window__"  # the variable through which a script gets its parts


class NeedsPerson(BaseException):
    """Code waits for the keyboard, or reads its window. Its own handlers let this through."""


class Window:
    def __init__(self) -> None:
        self.uses = 0

    def part(self, path: str) -> "Part":
        self.uses += 1
        if self.uses > MOST_USES:
            raise NeedsPerson("it waits in the loop of its window")
        return Part(self, path[-200:])


class Part:
    """`path` is how it was reached, such as tkinter.Entry().get()."""

    def __init__(self, window: Window, path: str) -> None:
        vars(self).update(_window=window, _path=path)

    def __getattr__(self, name: str) -> Any:
        if name.startswith("__"):
            raise AttributeError(name)
        return self._window.part(f"{self._path}.{name}")

    def __call__(self, *arguments: Any, **keywords: Any) -> Any:
        return self._window.part(f"{self._path}()")

    def __mro_entries__(self, bases: tuple[Any, ...]) -> tuple[type]:
        """As in `class Game(tkinter.Tk)`."""
        methods = {"__init__": self._change, "__getattr__": self.__getattr__}
        return (type("Widget", (), methods | {"__setitem__": self._change}),)

    def __repr__(self) -> str:
        return str(self._path)

    def _change(self, *arguments: Any, **keywords: Any) -> None:
        self._window.part(self._path)

    def _combine(self, *others: Any) -> Any:
        return self._window.part(self._path)

    def _read(self, *others: Any) -> NoReturn:
        raise NeedsPerson(f"it reads {self._path} from its window")

    __setattr__ = __setitem__ = __exit__ = _change
    __getitem__ = __enter__ = __neg__ = __or__ = __ror__ = __and__ = __rand__ = _combine
    __add__ = __sub__ = __mul__ = __truediv__ = __floordiv__ = _combine
    __radd__ = __rsub__ = __rmul__ = __rtruediv__ = __rfloordiv__ = _combine
    __bool__ = __index__ = __float__ = __str__ = __format__ = __iter__ = __len__ = _read
    __eq__ = __lt__ = __le__ = __gt__ = __ge__ = __hash__ = _read


class BlankImports(ast.NodeTransformer):
    """Turns each import of one of the LIBRARIES into assignments of blank parts."""

    def __init__(self, module: ast.Module) -> None:
        self._module = module

    def visit_Import(self, node: ast.Import) -> list[ast.stmt]:
        statements: list[ast.stmt] = []
        for alias in node.names:
            library = alias.name.partition(".")[0]
            if library in LIBRARIES:
                statements.append(_assignment(alias.asname or library, library, node))
            else:
                statements.append(ast.copy_location(ast.Import([alias]), node))
        return statements

    def visit_ImportFrom(self, node: ast.ImportFrom) -> list[ast.stmt]:
        if node.level or str(node.module).partition(".")[0] not in LIBRARIES:
            return [node]
        if node.names[0].name != "*":
            names = [alias.asname or alias.name for alias in node.names]
            return [_assignment(name, f"{node.module}.{name}", node) for name in names]
        # The library might have any name that the file uses, and does not have already.
        used = {each.id for each in ast.walk(self._module) if isinstance(each, ast.Name)}
        names = sorted(used - vars(builtins).keys())
        return [
            _statement(f"for _ in {names}: globals().setdefault(_, {IMPORT}(_))", node),
        ]


def _assignment(name: str, path: str, place: ast.stmt) -> ast.stmt:
    return _statement(f"{name} = {IMPORT}({path!r})", place)


def _statement(text: str, place: ast.stmt) -> ast.stmt:
    [statement] = ast.parse(text).body
    for node in ast.walk(statement):
        ast.copy_location(node, place)
    return statement
