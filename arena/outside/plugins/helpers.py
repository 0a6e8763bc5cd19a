"""The files beside a plug-in that it imports. They count as its source, and travel with it."""

import ast
import re
import warnings
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
from importlib.util import resolve_name
from pathlib import Path

from arena.errors import ArenaError
from arena.outside.libraries import is_library
from arena.support.paths import is_file
from arena.support.reading import PYTHON_SUFFIXES, read_python

_PACKAGE_FILE = "__init__.py"


@dataclass(frozen=True)
class Helper:
    name: str
    path: Path
    text: str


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
    for path in (place / _PACKAGE_FILE, *map(place.with_suffix, PYTHON_SUFFIXES)):
        # A library comes first, so that one student's random.py is not imported by the others.
        if is_file(path) and not is_library(name):
            with suppress(ArenaError):
                return Helper(name, path, read_python(path))
    return None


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
    names += re.findall(r"""\bimport_module\(\s*["']([^"'./\\\n]+)["']\s*\)""", text)
    return frozenset(parent for name in names for parent in _lineage(name))


def _lineage(name: str) -> list[str]:
    """`a`, `a.b` and `a.b.c`, for the last of these."""
    parts = name.split(".")
    return [".".join(parts[:count]) for count in range(1, len(parts) + 1)]
