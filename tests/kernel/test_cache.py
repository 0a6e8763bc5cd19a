"""The compile cache repairs itself. One small function stands for the kernel."""

import os
import sys
from pathlib import Path

import numba
import pytest

from arena.kernel import cache
from arena.kernel.jit import compiled

SOURCE = "def double(n: int) -> int:\n    return 2 * n\n"


@pytest.fixture
def start(monkeypatch, capsys):
    """Build the function as a new process would. Says whether the cache had it."""
    Path("small.py").write_text(SOURCE)
    monkeypatch.syspath_prepend(Path.cwd())
    monkeypatch.setenv("NUMBA_CACHE_DIR", os.fspath(Path.cwd() / "cache"))
    monkeypatch.setattr(numba.config, "reload_config", lambda: None)
    monkeypatch.setattr(cache, "_root", cache._root.__wrapped__)
    monkeypatch.setattr(cache, "_notice_once", cache.notice)

    def build():
        function = compiled(__import__("small").double)
        assert function(21) == 42
        return bool(function.stats.cache_hits)

    yield build
    sys.modules.pop("small", None)


def flip_a_bit(data):
    middle = len(data) // 2
    return data[:middle] + bytes([data[middle] ^ 1]) + data[middle + 1 :]


@pytest.mark.parametrize("file", ["*.nbc", "*.nbi", "seal"])
@pytest.mark.parametrize("damage", [flip_a_bit, lambda data: data[: len(data) // 2]])
def test_a_damaged_file_is_compiled_again(file, damage, start, capsys):
    assert [start(), start()] == [False, True]
    capsys.readouterr()
    [path] = Path("cache").rglob(file)
    path.write_bytes(damage(path.read_bytes()))
    assert [start(), start()] == [False, True]
    assert capsys.readouterr().err.count("Compiling the engine") == 1


def test_nothing_is_written_beside_the_source(start):
    start()
    assert {path.parts[0] for path in Path().rglob("*.nb?")} == {"cache"}


def test_a_cache_that_cannot_be_written(start, capsys):
    Path("cache").touch()  # permissions would not stop root
    assert [start(), start()] == [False, False]
    assert "Set NUMBA_CACHE_DIR to a folder that you can write" in capsys.readouterr().err
    assert not list(Path().rglob("*.nb?"))


def test_a_user_with_no_home(start, capsys, monkeypatch):
    for name in ("HOME", "XDG_CACHE_HOME", "NUMBA_CACHE_DIR"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setattr("pwd.getpwuid", {}.__getitem__)
    assert not start()
    assert "there is no home folder" in capsys.readouterr().err
    assert not Path("~").exists()


def test_numba_switched_off_is_named(python):
    result = python("-m", "arena", "verify", "win", env=os.environ | {"NUMBA_DISABLE_JIT": "1"})
    assert result.returncode == 4
    assert result.stderr.startswith("arena: NUMBA_DISABLE_JIT") and result.stderr.count("\n") == 1
