"""What differs by system. `make test-windows` runs this folder in Python for Windows."""

import pytest


@pytest.fixture(autouse=True)
def without_forks(monkeypatch):
    """On Linux, start each child as macOS does. The other folders test the forks."""
    monkeypatch.setattr("arena.support.system.CAN_FORK", False)
