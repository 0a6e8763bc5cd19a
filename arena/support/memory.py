"""How much memory a job may use."""

import sys
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path, PurePosixPath

import psutil

from arena.errors import positive


def total_memory() -> int:
    """The machine's bytes, or a container's."""
    return min([psutil.virtual_memory().total, *_cgroup_limits(Path("/"))])


def _cgroup_limits(root: Path) -> Iterator[int]:
    """Those of this process's control group and of each group above it, in version 2 or 1."""
    with suppress(OSError):
        for line in (root / "proc/self/cgroup").read_text().splitlines():
            _, controller, group = line.split(":", 2)
            name = "memory.limit_in_bytes" if controller else "memory.max"
            for folder in PurePosixPath(group, name).parents:
                with suppress(OSError, ValueError):  # there is no such file, or it says "max"
                    yield int(Path(f"{root}/sys/fs/cgroup/{controller}{folder}", name).read_text())


def default_memory(total: int | None = None) -> int:
    """The bytes that a job's walks may take: half of the `total`, or else of this machine's."""
    return min(total or sys.maxsize, total_memory()) // 2


def memory_bytes(gigabytes: float | None) -> int:
    if gigabytes is None:
        return default_memory()
    return int(min(positive("memory_limit", gigabytes) * 2**30, sys.maxsize))
