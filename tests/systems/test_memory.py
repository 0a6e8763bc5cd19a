"""How much memory there is, and how much of it a player is charged with."""

import pkgutil
import time
from contextlib import closing
from pathlib import Path

import pytest

from arena.support import memory
from arena.support.memory import memory_bytes
from arena.workers.limits import Limits
from arena.workers.supervised import FAMILY_SECONDS
from arena.workers.worker import Worker

NO_LIMIT = 2**63 - 4096
HOARDER = """
import subprocess, sys

def start(watch):
    global process
    command = [sys.executable, "-S", "-c", "kept = b'x' * 2**29; print(flush=True); input()"]
    process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
    process.stdout.readline()
"""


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
    limits = memory._cgroup_limits
    monkeypatch.setattr(memory, "_cgroup_limits", lambda root: limits(Path.cwd()))
    assert memory_bytes(None) == (limit or memory.psutil.virtual_memory().total) // 2


def test_a_new_process_is_weighed_only_once_it_has_had_time_to_start(write, monkeypatch):
    monkeypatch.syspath_prepend(write("hoarder.py", HOARDER).resolve().parent)
    with closing(Worker(Limits(move_timeout=120))) as worker:
        with monkeypatch.context() as patched:
            patched.setattr("arena.workers.supervised.Child.uses_over", lambda *_: False)
            worker.call_in_child(pkgutil.resolve_name("hoarder:start"))
        (child,) = worker._children.values()
        looks = [time.monotonic() + 2 * FAMILY_SECONDS * look for look in (1, 2)]
        assert [child.uses_over(2**29, now) for now in looks] == [False, True]
