"""The files beside a plug-in that it imports. They count as its source, and travel with it."""

import ast
import linecache
import sys
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import lru_cache
from importlib.abc import MetaPathFinder
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from importlib.util import resolve_name, spec_from_file_location
from pathlib import Path
from types import ModuleType

from arena.errors import ArenaError
from arena.files import is_file, read_python

_PACKAGE_FILE = "__init__.py"


@dataclass(frozen=True)
class Helper:
    name: str
    path: Path
    text: str


def execute(text: str, path: Path, module: ModuleType) -> None:
    """Run a file's text, which its tracebacks then quote, whatever is on the disk."""
    module.__file__ = filename = str(path)
    linecache.cache[filename] = len(text), None, text.splitlines(True), filename
    exec(compile(text, filename, "exec", dont_inherit=True), vars(module))


def find_helpers(text: str, folder: Path) -> tuple[Helper, ...]:
    """Follow the import statements from file to file, without running any."""
    found: dict[str, Helper] = {}
    waiting = list(_imports(text, ""))
    while waiting:
        name = waiting.pop()
        if name not in found and (helper := _read(name, folder)):
            found[name] = helper
            is_package = helper.path.name == _PACKAGE_FILE
            waiting += _imports(helper.text, name if is_package else name.rpartition(".")[0])
    packages = {package for module in found for package in _lineage(module)}
    for name in packages - found.keys():  # a folder with no __init__.py
        found[name] = Helper(name, folder.joinpath(*name.split("."), _PACKAGE_FILE), "")
    return tuple(found[name] for name in sorted(found))


def _read(name: str, folder: Path) -> Helper | None:
    place = folder.joinpath(*name.split("."))
    for path in (place / _PACKAGE_FILE, place.with_suffix(".py")):
        # A library comes first, so that one student's random.py is not imported by the others.
        if is_file(path) and not is_library(name):
            with suppress(ArenaError):
                return Helper(name, path, read_python(path))
    return None


@lru_cache(maxsize=1024)
def is_library(module: str | None) -> bool:
    """Is a module part of Python, of arena or of an installed package, and so not the user's?"""
    name = str(module).partition(".")[0]
    installed = [entry for entry in sys.path if entry.endswith("-packages")]
    is_known = name == "arena" or name in sys.stdlib_module_names
    return is_known or PathFinder.find_spec(name, installed) is not None


@lru_cache(maxsize=256)
def _imports(text: str, package: str) -> frozenset[str]:
    """Every module that a file's statements might import. A broken file imports none."""
    names: list[str] = []
    with suppress(Exception), warnings.catch_warnings(action="ignore"):
        for node in ast.walk(ast.parse(text)):
            if isinstance(node, ast.Import):
                names += [alias.name for alias in node.names]
            elif isinstance(node, ast.ImportFrom):
                with suppress(ImportError):
                    module = resolve_name("." * node.level + (node.module or ""), package)
                    names += [f"{module}.{alias.name}" for alias in node.names]
    return frozenset(parent for name in names for parent in _lineage(name))


def _lineage(name: str) -> list[str]:
    """`a`, `a.b` and `a.b.c`, for the last of these."""
    parts = name.split(".")
    return [".".join(parts[:count]) for count in range(1, len(parts) + 1)]


class _Loader(SourceFileLoader):
    """Runs a helper's text. A package's data files still come from the disk."""

    def __init__(self, helper: Helper) -> None:
        super().__init__(helper.name, str(helper.path))
        self._helper = helper

    def exec_module(self, module: ModuleType) -> None:
        execute(self._helper.text, self._helper.path, module)


class _Finder(MetaPathFinder):
    def __init__(self) -> None:
        self.helpers: dict[str, Helper] = {}
        self.stays = False  # in a worker's child, for imports that are made during a move

    def find_spec(self, name: str, path: object, target: object = None) -> ModuleSpec | None:
        helper = self.helpers.get(name)
        return (
            spec_from_file_location(name, helper.path, loader=_Loader(helper)) if helper else None
        )


FINDER = _Finder()


@contextmanager
def offered(helpers: tuple[Helper, ...], folder: Path) -> Iterator[None]:
    """Have imports run these again, because other modules may have the same names.

    The user's own process then gets its own modules back.
    """
    names = [helper.name for helper in helpers]
    hidden = {name: sys.modules.pop(name) for name in names if name in sys.modules}
    FINDER.helpers |= zip(names, helpers, strict=True)
    if helpers and FINDER not in sys.meta_path:
        sys.meta_path.insert(0, FINDER)
    if str(folder) not in sys.path:  # for what no statement names, or is not Python source
        sys.path.append(str(folder))
    try:
        yield
    finally:
        if not FINDER.stays:
            for name in names:
                FINDER.helpers.pop(name, None)
                sys.modules.pop(name, None)
            sys.modules.update(hidden)
