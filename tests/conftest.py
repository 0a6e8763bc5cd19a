import json
import os
import pkgutil
import subprocess
import sys
import textwrap
import time
from functools import cache
from importlib import import_module
from pathlib import Path
from types import SimpleNamespace

import pytest
from hypothesis import HealthCheck, settings

import arena.kernel
from arena.engine.functions import load_functions
from arena.kernel.compiling.jit import Compiled
from tests import naive

IMPORTS = "import arena\nfrom arena import board_utility, line_utility, strategy, tunable\n"

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=[HealthCheck.function_scoped_fixture, HealthCheck.too_slow],
)
settings.load_profile("seeded")


@pytest.fixture(scope="session", autouse=True)
def whole_kernel():
    """Compile it all first, so that no test meets the wait or the notice."""
    modules = pkgutil.walk_packages(arena.kernel.__path__, "arena.kernel.")
    values = (value for module in modules for value in vars(import_module(module.name)).values())
    load_functions([value.name for value in values if isinstance(value, Compiled)])


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def reference():
    """The folder of outside answers, which is not part of the repository."""
    folder = Path(os.environ.get("ARENA_REFERENCE_DATA") or "/nowhere")
    if not folder.is_dir():
        pytest.skip("ARENA_REFERENCE_DATA does not name the reference data")
    return folder


@pytest.fixture
def write():
    """Write a file, and give its path. A plug-in gets the usual imports."""

    def write_file(name, text):
        path = Path(name)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text((IMPORTS if path.suffix == ".py" else "") + textwrap.dedent(text))
        return path

    return write_file


@cache
def _moves_of_rules():
    choose = naive.chooser("rules", "3x3")
    return {cells: choose(cells) for cells in naive.board("3x3").open_positions()}


@pytest.fixture
def write_rules(write):
    """Write the helper `_rules.py` into a folder. Its MOVES are those of `rules` on 3x3.

    A plug-in that looks its moves up there never loses, and is far quicker than one that asks.
    """

    def write_helper(folder="."):
        table = json.dumps(_moves_of_rules())
        write(Path(folder, "_rules.py"), f"import json\nMOVES = json.loads({table!r})")

    return write_helper


@pytest.fixture
def no_extra_rounds(monkeypatch):
    """Ask a program again only as often as a plug-in. test_determinism.py tests the rest."""
    monkeypatch.setattr("arena.proofs.repeatability.MOST_ROUNDS", 0)


@pytest.fixture
def time_runs_out_in(monkeypatch):
    """A job's clock jumps by a day when the named function is called, and at no other time."""

    def arrange(name):
        function, skipped = pkgutil.resolve_name(name), []
        clock = SimpleNamespace(monotonic=lambda: time.monotonic() + sum(skipped))

        def late(*arguments):
            skipped.append(86_400)
            return function(*arguments)

        monkeypatch.setattr("arena.workers.pool.time", clock)
        monkeypatch.setattr(name, late)

    return arrange


@pytest.fixture
def cli():
    """Run the command line in this process, which is quick. Gives typer's Result."""
    from typer.testing import CliRunner

    from arena.cli.app import app

    def invoke(*words, input=None):
        return CliRunner().invoke(app, list(map(str, words)), input, catch_exceptions=False)

    return invoke


@pytest.fixture
def python():
    """Run a second Python process, with text output."""

    def run(*words, **options):
        command = [sys.executable, *map(str, words)]
        return subprocess.run(command, capture_output=True, text=True, timeout=240, **options)

    return run
