"""Keep compiled code on disk, and never load any that is stale or damaged."""

import hashlib
import os
import shutil
import sys
import zlib
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

import numba
from filelock import FileLock
from numba.core.compiler_lock import global_compiler_lock

from arena.errors import RunFailed
from arena.kernel.layout import STATE
from arena.notices import notice

_notice_once = cache(notice)


@global_compiler_lock  # type: ignore[untyped-decorator]  # Numba's folder is a global
def cached(name: str, build: Callable[[bool], Any]) -> Any:
    """`build(True)` with a sound Numba cache in place, or `build(False)` if there can be none."""
    if numba.config.DISABLE_JIT:
        raise RunFailed("NUMBA_DISABLE_JIT is set, but the engine must be compiled: unset it")
    folder, configured = _root() / name, numba.config.CACHE_DIR
    try:
        if folder.parts[0] == "~":
            raise OSError(0, "there is no home folder")
        _root().mkdir(parents=True, exist_ok=True)
        with FileLock(f"{folder}.lock"):
            # LLVM aborts the process on damaged machine code, so check it before Numba loads it.
            seal = folder / "seal"
            if not seal.is_file() or seal.read_bytes() != _checksum(folder):
                _notice_once("Compiling the engine. Each part is compiled once, on first use.")
                shutil.rmtree(folder, ignore_errors=True)
            numba.config.CACHE_DIR = str(folder)
            function = build(True)
            if not seal.is_file() or seal.read_bytes() != _checksum(folder):
                seal.write_bytes(_checksum(folder))
            return function
    except OSError as error:
        _notice_once(
            f"Cannot keep the compiled engine in {_root().parent} ({error.strerror}), so each "
            "start compiles it again. Set NUMBA_CACHE_DIR to a folder that you can write."
        )
        return build(False)
    finally:
        numba.config.CACHE_DIR = configured


@cache
def _root() -> Path:
    """Numba misses an edit to a callee in another file, so any edit names a new folder."""
    package = Path(__file__).parent
    # The layout of the state holds the limits that the kernel takes from `game`.
    settings = package, sys.version, numba.__version__, numba.config.BOUNDSCHECK, STATE
    digest = hashlib.sha256(repr(settings).encode())
    for source in sorted(package.rglob("*.py")):
        digest.update(source.read_bytes())
    home = os.environ.get("NUMBA_CACHE_DIR") or os.environ.get("XDG_CACHE_HOME")
    home = home or os.path.expanduser("~/.cache")  # noqa: PTH111, as pathlib's raises with no home
    return Path(home, "tictactoe-arena", digest.hexdigest()[:16])


def _checksum(folder: Path) -> bytes:
    return str([zlib.crc32(path.read_bytes()) for path in sorted(folder.rglob("*.nb?"))]).encode()
