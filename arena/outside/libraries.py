"""Tell the user's own code from a library's."""

import sys
from functools import lru_cache
from importlib.machinery import PathFinder


@lru_cache(maxsize=1024)
def is_library(module: str | None) -> bool:
    """Is a module part of Python, of arena or of an installed package, and so not the user's?"""
    name = str(module).partition(".")[0]
    installed = [entry for entry in sys.path if entry.endswith("-packages")]
    is_known = name == "arena" or name in sys.stdlib_module_names
    return is_known or PathFinder.find_spec(name, installed) is not None
