"""Keep compiled functions on the disk, a file each, and never load one that is stale or damaged."""

import hashlib
import os
import pickle
import sys
import zlib
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

import numba
from filelock import FileLock
from numba.core import serialize
from numba.core.compiler import CompileResult
from numba.core.registry import cpu_target

from arena.kernel.records.state import State

CHECKSUM_BYTES = 4


class Cache:
    """The folder for this kernel on this machine. Every installation of it shares that folder."""

    def __init__(self) -> None:
        home = os.environ.get("NUMBA_CACHE_DIR") or os.environ.get("XDG_CACHE_HOME")
        home = home or os.path.expanduser("~/.cache")  # noqa: PTH111, as pathlib's may raise
        self.folder = Path(home, "tictactoe-arena", _version())

    def has(self, name: str) -> bool:
        return self._read(name) is not None

    def load(self, name: str) -> Any:
        """What was saved, or None."""
        if (data := self._read(name)) is None:
            return None
        if isinstance(saved := pickle.loads(data), str):
            return saved
        return CompileResult._rebuild(cpu_target.target_context, *saved)

    def lock(self, name: str) -> FileLock:
        """Whoever holds it is compiling that function. This may raise OSError, as `save` may."""
        if self.folder.parts[0] == "~":
            raise OSError(0, "there is no home folder")
        self.folder.mkdir(parents=True, exist_ok=True)
        return FileLock(self.folder / f"{name}.lock")

    def save(self, name: str, built: Any) -> None:
        """Numba's CompileResult, or a text that says why there is none."""
        saved = built if isinstance(built, str) else built._replace(type_annotation="")._reduce()
        data = serialize.dumps(saved)
        (self.folder / name).write_bytes(_checksum(data) + data)

    def _read(self, name: str) -> bytes | None:
        """LLVM would abort the process on machine code that is damaged, or only half written."""
        with suppress(OSError):
            stored = (self.folder / name).read_bytes()
            data = stored[CHECKSUM_BYTES:]
            if stored[:CHECKSUM_BYTES] == _checksum(data):
                return data
        return None


@cache
def _version() -> str:
    """A hash of all that the machine code depends on. State has the limits that `game` sets."""
    processor = cpu_target.target_context.codegen().magic_tuple()
    settings = sys.version, numba.__version__, processor, numba.config.BOUNDSCHECK, State.dtype
    digest = hashlib.sha256(repr(settings).encode())
    for source in sorted(Path(__file__).parents[1].rglob("*.py")):
        digest.update(source.read_bytes())
    return digest.hexdigest()[:16]


def _checksum(data: bytes) -> bytes:
    """Four zero bytes, as a crash may leave, are not the checksum of nothing."""
    return zlib.crc32(data, 1).to_bytes(CHECKSUM_BYTES)
