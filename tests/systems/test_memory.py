"""The default memory limit follows a container's."""

from pathlib import Path

import pytest

from arena import system
from arena.exact.walking import memory_bytes

NO_LIMIT = 2**63 - 4096


@pytest.mark.parametrize(
    ("groups", "files", "limit"),
    [
        ("0::/", {"memory.max": 2**28}, 2**28),
        ("0::/pod/box", {"pod/box/memory.max": "max", "pod/memory.max": 2**27}, 2**27),
        ("0::/a", {"a/memory.max": 2**27, "b/memory.max": 2**20}, 2**27),
        ("5:cpu:/\n4:memory:/docker/1f", {"memory/memory.limit_in_bytes": 2**28}, 2**28),
        ("4:memory:/", {"memory/memory.limit_in_bytes": NO_LIMIT}, None),
        ("0::/", {"memory.max": "max"}, None),
    ],
)
def test_the_default_is_half_of_the_cgroups_limit(groups, files, limit, write, monkeypatch):
    write("proc/self/cgroup", groups + "\n")
    for name, value in files.items():
        write(f"sys/fs/cgroup/{name}", f"{value}\n")
    limits = system._cgroup_limits
    monkeypatch.setattr(system, "_cgroup_limits", lambda root: limits(Path.cwd()))
    assert memory_bytes(None) == (limit or system.psutil.virtual_memory().total) // 2
