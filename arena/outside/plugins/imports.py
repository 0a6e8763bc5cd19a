"""Run plug-ins and their helpers as modules, under the names that Python would give them.

Pickle and Numba's cache find a function by its module's name. Two students may both have a bot.py,
so each plug-in keeps its own modules, and shows them in `sys.modules` while it is running.
One that changes the working folder likewise has that to itself.
"""

import inspect
import linecache
import os
import sys
import threading
import traceback
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from functools import wraps
from importlib.abc import MetaPathFinder
from importlib.machinery import ModuleSpec, SourceFileLoader
from importlib.util import spec_from_file_location
from pathlib import Path
from types import ModuleType
from typing import Any

from arena.outside.plugins.helpers import Helper

SPARE_PREFIX = "arena_plug_in_"  # for a file that cannot have its own name
_chdir = os.chdir


Execute = Callable[[Helper, dict[str, Any]], None]  # a file, among its module's variables


def execute_whole(file: Helper, variables: dict[str, Any]) -> None:
    exec(compile(file.text, file.path, "exec", dont_inherit=True), variables)


class Modules:
    """One copy of a plug-in: its files, and the modules that have been made of them."""

    def __init__(
        self, files: Iterable[Helper] = (), folder: str = "", execute: Execute = execute_whole
    ) -> None:
        self.files, self.folder, self.execute = {file.name: file for file in files}, folder, execute
        self.names = frozenset(self.files)
        # While they are shown, this holds the process's own modules of those names instead.
        self.put_away: dict[str, ModuleType | None] = dict.fromkeys(self.files)
        self.is_hidden = True
        self.cwd = ""  # if it has changed its working folder

    def spec(self, name: str) -> Any:
        return spec_from_file_location(name, self.files[name].path, loader=Loader(self, name))


class Loader(SourceFileLoader):
    """Runs the text that was read. A package's data files still come from the disk."""

    def __init__(self, modules: Modules, name: str) -> None:
        super().__init__(name, str(modules.files[name].path))
        self.modules = modules

    def exec_module(self, module: ModuleType) -> None:
        file = self.modules.files[self.name]
        linecache.cache[self.path] = len(file.text), None, file.text.splitlines(True), self.path
        self.modules.execute(file, vars(module))


NO_FILES = Modules()  # for the functions of a notebook or a script


def modules_of(function: Any) -> Modules:
    """Those of the plug-in that defined a function."""
    return _modules_in(getattr(inspect.unwrap(function), "__globals__", {})) or NO_FILES


def _modules_in(variables: dict[str, Any]) -> Modules | None:
    loader = variables.get("__loader__")
    return loader.modules if isinstance(loader, Loader) else None


class _Imports(MetaPathFinder):
    def __init__(self) -> None:
        self._lock = threading.RLock()
        self._shown: tuple[Modules, ...] = ()  # they are from one folder, and share no name
        self._folder, self._is_on_path = "", False
        self._cwd = self._home = ""  # a plug-in's working folder, if it is in one; and arena's

    def watch_chdir(self) -> None:
        """For the rest of this process's life."""

        @wraps(_chdir)
        def chdir(path: Any) -> None:
            frames = (frame.f_globals for frame, _ in traceback.walk_stack(sys._getframe()))
            modules = next(filter(None, map(_modules_in, frames)), NO_FILES)
            with self._lock:
                self._home = self._home if self._cwd else str(Path.cwd())
                _chdir(path)
                modules.cwd = self._cwd = "" if str(Path.cwd()) == self._home else str(Path.cwd())
                for other in self._shown:
                    if other is not modules:
                        self._hide(other)

        os.chdir = chdir

    def find_spec(self, name: str, path: object, target: object = None) -> Any:
        for modules in self._shown:
            if name in modules.files:
                return modules.spec(name)
        # Numba's cache may hold a spare name that is no longer used. Any module will do for it.
        return ModuleSpec(name, None, is_package=True) if name.startswith(SPARE_PREFIX) else None

    def show(self, modules: Modules) -> None:
        """Have imports find these, and hide only what is in their way. Each move may call this."""
        with self._lock:
            if not modules.is_hidden:
                return
            for other in self._shown:
                if _are_at_odds(modules, other):
                    self._hide(other)
            self._shown = (*self._shown, modules)
            _swap(modules)
            if modules.files and modules.folder != self._folder:
                self._search(modules.folder)
            if modules.cwd != self._cwd:
                self._enter(modules.cwd)

    @contextmanager
    def only(self, *modules: Modules) -> Iterator[None]:
        """Have imports find no other plug-in's, and afterwards what they found before."""
        before = self._shown
        self._start_again(modules)
        try:
            yield
        finally:
            self._start_again(before)

    def _start_again(self, wanted: Iterable[Modules]) -> None:
        with self._lock:
            if self not in sys.meta_path:
                sys.meta_path.insert(0, self)
            for modules in self._shown:
                self._hide(modules)
            self._search("")
            if self._cwd:
                self._enter("")
            for modules in wanted:
                self.show(modules)

    def _hide(self, modules: Modules) -> None:
        place = self._shown.index(modules)
        self._shown = self._shown[:place] + self._shown[place + 1 :]
        _swap(modules)

    def _enter(self, cwd: str) -> None:
        with suppress(OSError):  # the plug-in has removed it, and will find that out
            _chdir(cwd or self._home)
        self._cwd = cwd

    def _search(self, folder: str) -> None:
        """Put a folder on the path, for a spawned process and for what no statement names."""
        if self._is_on_path and self._folder in sys.path:
            sys.path.remove(self._folder)
        # After the libraries, so that one student's random.py is not imported by the others.
        place = len(sys.path)
        while place and not sys.path[place - 1].endswith("-packages"):
            place -= 1
        place = place or len(sys.path)
        self._folder, self._is_on_path = folder, folder not in ("", *sys.path[:place])
        if self._is_on_path:
            sys.path.insert(place, folder)


def _are_at_odds(one: Modules, other: Modules) -> bool:
    """Can they not be shown at once?"""
    are_apart = bool(one.files and other.files) and one.folder != other.folder
    return are_apart or one.cwd != other.cwd or not one.names.isdisjoint(other.names)


def _swap(modules: Modules) -> None:
    """Trade what `sys.modules` has under these names for what was put away."""
    modules.is_hidden = not modules.is_hidden
    for name, module in modules.put_away.items():
        modules.put_away[name] = sys.modules.pop(name, None)
        if module is not None:
            sys.modules[name] = module


IMPORTS = _Imports()
