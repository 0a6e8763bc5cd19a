"""A job compiles or loads only the functions that it may run, and shares the work out."""

import os
import subprocess
import sys
from pathlib import Path

import joblib
import pytest

SCRIPT = """
import sys, arena
{}
from arena.engine.functions import loaded
print(*loaded, *(["numba"] if "numba" in sys.modules else []))
"""
GAMES = "numba games.play_games"
SOLVER = "chain.set_up solvers.alpha_beta.value solvers.alpha_beta.at_least"
WALK = "chain.choose_after walk.expand walk.merge walk.digest"

pytestmark = pytest.mark.slow


@pytest.mark.parametrize(
    ("work", "functions"),
    [
        ("import arena.cli.app; [getattr(arena, name) for name in arena.__all__]", ""),
        ("arena.player('perfect + minimax')", ""),
        ("arena.run(['random', 'medium'])", f"{GAMES} steps.win steps.block"),
        ("arena.run(['random', 'minimax'])", f"{GAMES} search.minimax"),
        ("arena.run(['random', 'search'])", f"{GAMES} selective.search.search"),
        ("arena.solve('3x3')", f"numba {SOLVER}"),
        ("arena.verify('first')", f"numba {SOLVER} {WALK} steps.first"),
    ],
)
def test_what_each_kind_of_work_loads(work, functions, python):
    process = python("-c", SCRIPT.format(work))
    assert process.returncode == 0, process.stderr
    assert set(process.stdout.split()) == set(functions.split())


def test_the_other_players_compile_nothing_of_patterns_or_search():
    from arena.kernel.compiling import loader

    names = "games.play_games", "search.minimax", "deepening.minimax", "textbook.alphabeta"
    reached = {
        each.name for each in loader._reached(map(loader.find, names), loader.KernelFunction)
    }
    assert "nodes.leaf_value" in reached
    assert not [name for name in reached if name.startswith(("patterns.", "leaves.", "selective."))]


COUNTING = """
import arena
from arena.kernel.compiling.jit import Compiled
from arena.support import progress

progress._LOG_SECONDS, compiled_here, build = 0, [], Compiled.compile
Compiled.compile = lambda function: compiled_here.append(function) or build(function)
print(arena.verify("rules").verdict, len(compiled_here))
"""


@pytest.mark.skipif(joblib.cpu_count() < 2, reason="one core")
def test_other_cores_help_and_the_progress_names_what_is_compiled(python):
    process = python("-c", COUNTING, env=os.environ | {"NUMBA_CACHE_DIR": "cache"})
    verdict, compiled_here = process.stdout.split()
    cached = [path for path in Path("cache").glob("*/*/*") if path.suffix != ".lock"]
    assert verdict == "proved" and 0 < int(compiled_here) < len(cached)
    assert f"Compiling: 0/{len(cached)} functions, now walk.expand" in process.stderr


def test_two_commands_can_start_on_one_empty_cache():
    command = [sys.executable, "-m", "arena", "solve", "--json"]
    settings = {"env": os.environ | {"NUMBA_CACHE_DIR": "cache"}, "stdout": subprocess.PIPE}
    with subprocess.Popen(command, **settings) as one, subprocess.Popen(command, **settings) as two:
        assert one.stdout.read() == two.stdout.read() != b""
    assert one.returncode == two.returncode == 0
