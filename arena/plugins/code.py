"""A function in a plug-in file, in a form that can travel to a worker without being run."""

import sys
from contextvars import ContextVar
from dataclasses import dataclass
from functools import cached_property, lru_cache
from pathlib import Path
from types import ModuleType
from typing import Any

from arena.files import read_python, short_hash
from arena.plugins.helpers import Helper, execute, find_helpers, offered
from arena.plugins.seeding import RANDOMNESS

MODULE_PREFIX = "arena_plug_in_"
STRATEGIES = Path("strategies")

loading: ContextVar[ModuleType | None] = ContextVar("loading", default=None)  # the file being run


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


@lru_cache(maxsize=1024)
def run_source(source: Source) -> ModuleType:
    module = ModuleType(MODULE_PREFIX + short_hash(f"{source.path} {source.fingerprint}"))
    sys.modules[module.__name__] = module  # dataclasses look a class's module up by name
    RANDOMNESS.restart()  # so that a random table does not depend on what was loaded before
    token = loading.set(module)
    try:
        with offered(source.helpers, source.path.parent):
            execute(source.text, source.path, module)
    finally:
        loading.reset(token)
    return module


@dataclass(frozen=True)
class FileCode:
    """A definition in a plug-in file, which is run only where the function is needed."""

    source: Source
    name: str

    @property
    def function(self) -> Any:
        return getattr(run_source(self.source), self.name).code.function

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

    @property
    def function(self) -> Any:
        terms = list(getattr(run_source(self.chain.source), self.chain.name).walk())
        return terms[self.place].definition.code.function

    @property
    def fingerprint(self) -> str:
        return short_hash(f"{self.chain.fingerprint} {self.chain.name} {self.place}")
