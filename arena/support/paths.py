"""Paths as people write them, and as arena stores them."""

import os
from contextlib import suppress
from pathlib import Path
from typing import Any

from arena.errors import ArenaError, shorten

RESULTS = Path("results")  # where a job stores its folder, unless it is given one


def as_path(name: str, value: Any) -> Path:
    if not isinstance(value, str | os.PathLike):
        raise ArenaError(f"{name} must be a path, not {shorten(value)}")
    return Path(value)


def relative_path(path: Path, start: Path) -> str:
    """As it is stored: with /, which every system reads."""
    with suppress(ValueError):  # no relative path leads to another drive
        return Path(os.path.relpath(path.resolve(), start.resolve())).as_posix()
    return path.resolve().as_posix()


def locate(base: Path, written: str) -> Path:
    """A path as it was written, also with ~ or with the backslashes of Windows."""
    with suppress(OSError, ValueError, RuntimeError):
        path = base / Path(written).expanduser()
        return path if path.exists() else base / Path(written.replace("\\", "/")).expanduser()
    return base / written


# Unlike pathlib's, these are False for text that is too long to be a path.
is_file, is_folder = os.path.isfile, os.path.isdir


def as_argument(path: Path) -> str:
    """For a command line, where it must not look like an option."""
    return f"./{path}" if str(path).startswith("-") else str(path)
