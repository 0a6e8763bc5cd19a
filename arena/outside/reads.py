"""Note the data files that users' Python opens, whose names its source may not show."""

import builtins
import io
import os
import sysconfig
import traceback
from functools import wraps
from pathlib import Path
from typing import Any

MAX_FILES = 2_000
_NO_DATA = (
    *(sysconfig.get_path(name) for name in ("stdlib", "purelib", "platlib")),
    *(str(Path(__file__).parents[1]), "/dev/", "/proc/", "/sys/", "/etc/", "/usr/share/"),
)
_CODE = ".py", ".pyc", ".nbi", ".nbc"  # which a traceback or Numba's cache reads

_read, _written = set[str](), set[str]()


def install() -> None:
    """For the rest of this process's life."""
    plain_open = io.open

    @wraps(plain_open)
    def watched(file: Any, mode: str = "r", *values: Any, **arguments: Any) -> Any:
        opened = plain_open(file, mode, *values, **arguments)
        if isinstance(file, str | os.PathLike) and not _is_arenas_call():
            path = str(Path(file).absolute())
            paths = _read if set(mode) <= set("rbt") else _written
            if len(paths) < MAX_FILES and not (path.startswith(_NO_DATA) or path.endswith(_CODE)):
                paths.add(path)
        return opened

    builtins.open = io.open = watched


def _is_arenas_call() -> bool:
    """Is it the kernel that reads, from its cache?"""
    modules = (frame.f_globals.get("__name__") for frame, _ in traceback.walk_stack(None))
    return any(str(module).startswith("arena.kernel.") for module in modules)


def files_read() -> set[Path]:
    """So far, but for those that have been written too."""
    return set(map(Path, _read - _written))
