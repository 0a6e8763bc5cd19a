"""A function in a plug-in file, in a form that can travel to a worker without being run."""

import sys
from contextvars import ContextVar
from dataclasses import dataclass
from functools import cached_property, lru_cache
from importlib.util import module_from_spec
from pathlib import Path
from types import ModuleType
from typing import Any

from arena.outside.chance.seeding import SEEDING
from arena.outside.libraries import is_library
from arena.outside.plugins.helpers import Helper, find_helpers
from arena.outside.plugins.imports import (
    IMPORTS,
    SPARE_PREFIX,
    Execute,
    Loader,
    Modules,
    execute_whole,
)
from arena.support.formats import short_hash
from arena.support.reading import read_python

STRATEGIES = Path("strategies")

# The files that are being run. One may name what another defines, and so start that one.
loading: ContextVar[tuple[ModuleType, ...]] = ContextVar("loading", default=())


@dataclass(frozen=True)
class Source:
    """A plug-in file as it was read. Workers run this text, and never look at the disk."""

    path: Path
    text: str
    helpers: tuple[Helper, ...] = ()

    @classmethod
    def read(cls, path: Path) -> "Source":
        text, path = read_python(path), path.resolve()
        return cls(path, text, find_helpers(text, path.parent))

    @cached_property
    def fingerprint(self) -> str:
        helpers = (f"\0{helper.name}\0{helper.text}" for helper in self.helpers)
        return short_hash(self.text + "".join(helpers))

    @property
    def with_helpers(self) -> str:
        return "\n".join([self.text, *(helper.text for helper in self.helpers)])

    @property
    def module_name(self) -> str:
        """The name that `import` would give it, unless that is taken or is no name."""
        name = self.path.stem
        is_taken = is_library(name) or any(helper.name == name for helper in self.helpers)
        is_odd = "." in name or name.startswith("__")
        return SPARE_PREFIX + short_hash(name) if is_taken or is_odd else name


@lru_cache(maxsize=1024)
def run_source(source: Source, owner: str) -> ModuleType:
    """Each owner has a copy of its own, so that two players never share a cache."""
    return run_afresh(source)


def run_afresh(source: Source, execute: Execute = execute_whole) -> ModuleType:
    itself = Helper(source.module_name, source.path, source.text)
    modules = Modules([itself, *source.helpers], str(source.path.parent), execute)
    module = module_from_spec(modules.spec(itself.name))
    SEEDING.restart()  # so that a random table does not depend on what was loaded before
    token = loading.set((*loading.get(), module))
    try:
        with IMPORTS.only(modules):
            sys.modules[itself.name] = module
            Loader(modules, itself.name).exec_module(module)
    finally:
        loading.reset(token)
    return module


@dataclass(frozen=True)
class FileCode:
    """A definition in a plug-in file, which is run only where the function is needed."""

    source: Source
    name: str

    def load(self, owner: str = "") -> Any:
        return getattr(run_source(self.source, owner), self.name).code.load(owner)

    @property
    def path(self) -> Path:
        return self.source.path

    @property
    def fingerprint(self) -> str:
        return self.source.fingerprint

    @property
    def is_found_by_name(self) -> bool:
        return self.path.parent == STRATEGIES.resolve()


@dataclass(frozen=True)
class ChainCode:
    """A function that a file has no name for, found by its place in one of the file's chains."""

    chain: FileCode
    place: int
    path = None
    is_found_by_name = False

    def load(self, owner: str = "") -> Any:
        terms = list(getattr(run_source(self.chain.source, owner), self.chain.name).walk())
        return terms[self.place].definition.code.load(owner)

    @property
    def fingerprint(self) -> str:
        return short_hash(f"{self.chain.fingerprint} {self.chain.name} {self.place}")
