import threading
from contextlib import suppress
from types import SimpleNamespace

import psutil
import pytest

from arena.workers import supervised, worker
from tests.workers.faults import FAULTS, SPEED_UP


@pytest.fixture
def hurry(monkeypatch):
    """Time each child by the CPU that it uses, sped up. A busy machine then times nobody out."""
    local, supervise = threading.local(), worker.Worker._supervise

    def supervise_by_cpu(self, child, *call):
        local.pid = child.pid
        return supervise(self, child, *call)

    def monotonic():
        with suppress(AttributeError, psutil.Error):  # there is no child yet, or no longer
            process = psutil.Process(local.pid)
            family = [process, *process.children(recursive=True)]
            local.now = SPEED_UP * sum(sum(member.cpu_times()[:2]) for member in family)
        return getattr(local, "now", 0)

    def start():
        monkeypatch.setattr(worker.Worker, "_supervise", supervise_by_cpu)
        for module in (worker, supervised):
            monkeypatch.setattr(module, "time", SimpleNamespace(monotonic=monotonic))

    return start


@pytest.fixture(params=FAULTS)
def fault(request, monkeypatch, hurry):
    statement, reason, detail = FAULTS[request.param]
    if reason == "timeout":
        hurry()
    if request.param == "memory":
        monkeypatch.setattr("arena.workers.limits.DEFAULT_PLAYER_MEMORY", 0.25)
    return statement, reason, detail
