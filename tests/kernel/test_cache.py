"""The compile cache repairs itself, and is shared. One small function stands for the kernel."""

import os
import shutil
from pathlib import Path

import numba
import pytest

import arena
from arena.kernel.compiling import loader
from arena.kernel.compiling.jit import compiled
from arena.support.notices import notice


def double(n: int) -> int:
    return 2 * n


@pytest.fixture
def start(monkeypatch, capsys):
    """Load the function as a new process would. Says whether the cache had it."""
    monkeypatch.setenv("NUMBA_CACHE_DIR", os.fspath(Path.cwd() / "cache"))
    monkeypatch.setattr(numba.config, "reload_config", lambda: None)
    monkeypatch.setattr(loader, "notice_once", notice)

    def load():
        function, compiles = compiled(double), []
        build = function.compile
        function.compile = lambda: compiles.append(function) or build()
        loader.load([function])
        assert function(21) == 42
        return not compiles

    return load


def flip_a_bit(data):
    middle = len(data) // 2
    return data[:middle] + bytes([data[middle] ^ 1]) + data[middle + 1 :]


@pytest.mark.parametrize(
    "damage",
    [flip_a_bit, lambda data: data[: len(data) // 2], lambda data: b"", lambda data: bytes(4)],
)
def test_a_damaged_file_is_compiled_again(damage, start, capsys):
    assert [start(), start()] == [False, True]
    capsys.readouterr()
    [path] = Path("cache").rglob("*.double")
    path.write_bytes(damage(path.read_bytes()))
    assert [start(), start()] == [False, True]
    assert capsys.readouterr().err.count("Compiling the engine") == 1


def test_a_cache_that_cannot_be_written(start, capsys):
    Path("cache").touch()  # permissions would not stop root
    assert [start(), start()] == [False, False]
    assert "Set NUMBA_CACHE_DIR to a folder that you can write" in capsys.readouterr().err


def test_a_user_with_no_home(start, capsys, monkeypatch):
    for name in ("HOME", "XDG_CACHE_HOME", "NUMBA_CACHE_DIR"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setattr("pwd.getpwuid", {}.__getitem__)
    assert not start()
    assert "there is no home folder" in capsys.readouterr().err
    assert not Path("~").exists()


@pytest.mark.slow
def test_another_installation_shares_the_cache_until_its_kernel_is_edited(python):
    shutil.copytree(Path(arena.__file__).parent, "arena")
    asked = "arena.player('win').choices(arena.Position('2x2', 'XO..'))"
    script = f"import arena; print(arena.__file__, {asked})"

    def compiles():
        process = python("-c", script)
        assert process.stdout == f"{Path('arena/__init__.py').resolve()} [2, 3]\n", process.stderr
        return "Compiling" in process.stderr

    assert not compiles()
    with Path("arena/kernel/lines.py").open("a") as callee:
        callee.write(f"# {Path.cwd()}\n")
    assert compiles()


def test_numba_switched_off_is_named(python):
    result = python("-m", "arena", "verify", "win", env=os.environ | {"NUMBA_DISABLE_JIT": "1"})
    assert result.returncode == 4
    assert result.stderr.startswith("arena: NUMBA_DISABLE_JIT") and result.stderr.count("\n") == 1
