"""Chance that no answer need show: the order of a set, and the draws of another program."""

import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import arena
from arena.outside.dependencies import chance_named_by
from arena.outside.plugins.inventory import inventory_of

pytestmark = pytest.mark.usefixtures("no_extra_rounds")

# `rules` cannot lose, whichever of its moves is taken. So only the check can refuse these.
BY_HASH = {
    "a set's order": ("", "list({'first', 'last'})[0] == 'first'"),
    "a set at the start": ("LEVEL = set(['hard', 'easy']).pop()", "LEVEL == 'hard'"),
    "a hash": ("", "hash(pos.cells) % 2"),
}


@pytest.mark.slow
@pytest.mark.parametrize(("top", "condition"), BY_HASH.values(), ids=BY_HASH)
def test_a_choice_by_hash_order_is_never_proved(top, condition, write):
    choice = f"pos.moves[0] if {condition} else []"
    write("bot.py", f"{top}\n@strategy\ndef bot(pos):\n    return {choice}")
    result = arena.verify("rules + 'bot.py'", seat="O")
    assert result.verdict == "unknown" and "a set of strings has another order" in result.notes[0]


@pytest.mark.slow
def test_a_set_that_decides_nothing_is_proved(write):
    write("bot.py", "@strategy\ndef bot(pos):\n    return set(map(int, set(map(str, pos.moves))))")
    assert "in 9 new processes" in arena.verify("rules + 'bot.py'", seat="O").notes[0]


LEVELS = {"easy", "hard"}


def test_the_code_that_other_hash_seeds_are_spared(write):
    def may(source):
        path = write("bot.py", f"@strategy\ndef bot(pos):\n    {source}")
        return inventory_of([arena.player(path)]).may_use_hash_order

    write("_helper.py", "ORDER = [mark for mark in {'a', 'b', 'c'}]")
    users = "{c for c in pos.cells}", "{1: 2}.keys() - [1]", "import _helper", "import scipy"
    assert all(map(may, users)) and not may("import numpy, math; return {'a': 1}['a']")
    live = lambda pos: next(iter(LEVELS)), lambda pos: frozenset(), lambda pos: pos.moves
    found = [inventory_of([arena.player(arena.strategy(f))]).may_use_hash_order for f in live]
    assert found == [True, True, False]


LOOP = "while cells := input()[4:]: print(flush=True)"


def test_a_program_that_names_chance_is_proved_only_if_the_user_vouches():
    Path("bot.py").write_text(f"import luck\n{LOOP}")
    Path("luck.py").write_text("import random\nNEVER = random.random() < 0")
    spec = f"rules + program('{sys.executable} -S -B bot.py'{{}})"
    result = arena.verify(spec.format(""), seat="O")
    assert result.verdict == "unknown" and "luck.py names random" in result.notes[0]
    assert arena.verify(spec.format(", repeatable=True"), seat="O").verdict == "proved"
    Path("luck.py").write_text('"""Nothing is random."""\noperand = 1  # nor shuffled: no rand()')
    assert arena.verify(spec.format(""), seat="O").verdict == "proved"


JAVA = "class Bot {{ public static void main(String[] a) {{ new Aid(); }} }}"
JAVA += "class Aid {{ double x = {}; }}"
CSHARP = "class Bot {{ static void Main() {{ System.Console.Write({}); }} }}"
C = "#include <stdlib.h>\n#include <time.h>\nint main(void) {{ return {}; }}"
PROGRAMS = {
    "Bot.java": (JAVA, "javac Bot.java", "java -cp . Bot", "Math.random()", "System.nanoTime()"),
    "Bot.cs": (CSHARP, "mcs Bot.cs", "mono Bot.exe", "new System.Random()", "System.DateTime.Now"),
    "main.c": (C, "cc main.c -o engine", "./engine", "rand()", "time(0)"),
    "bot.pl": ("print {};", "", "perl bot.pl", "rand", "time()"),
    "bot.js": ("console.log({})", "", "node bot.js", "Math.random()", "Date.now()"),
}


@pytest.mark.slow
@pytest.mark.parametrize("file", PROGRAMS)
def test_chance_and_the_clock_are_found_in_each_language(file):
    source, build, command, *uses = PROGRAMS[file]
    if not shutil.which(tool := (build or command).split()[0]):
        pytest.skip(f"{tool} is not installed")
    for use in ("1", *uses):
        Path(file).write_text(source.format(use))
        if build:
            subprocess.run(build.split(), check=True)
            Path(file).unlink()
        assert bool(chance_named_by(arena.player(f"program('{command}')"))) == (use != "1"), use


def test_only_an_unedited_export_is_trusted():
    path = arena.export("medium", out="bot.py").path
    player = arena.player(f"program('{sys.executable} bot.py')")
    path.write_bytes(path.read_bytes().replace(b"\n", b"\r\n"))
    assert chance_named_by(player) == ""
    path.write_text(path.read_text() + "EASY = True\n")
    assert chance_named_by(player) == "bot.py names random"


COMPILED = "import numba, numpy as np\nroll = numba.njit(lambda: {})\nroll()"
LIBRARIES = {
    "Numba's NumPy": (COMPILED.format("np.random.randint(0, 1000)"), "roll()"),
    "Numba's random": ("import random\n" + COMPILED.format("random.randrange(1000)"), "roll()"),
    "SciPy": ("from scipy import stats", "int(1000 * stats.uniform.rvs())"),
}


@pytest.mark.slow
@pytest.mark.parametrize(("top", "draw"), LIBRARIES.values(), ids=LIBRARIES)
def test_chance_in_a_library_is_seeded_and_seen(top, draw, write):
    write(
        "bot.py", f"{top}\n@strategy\ndef bot(pos):\n    return pos.moves[{draw} % len(pos.moves)]"
    )
    runs = [arena.run(["bot.py", "first"], games=n, jobs=n // 10).moves[:20] for n in (10, 20)]
    assert runs[0].equals(runs[1]) and runs[0].nunique() > 10
    write(
        "bot.py", f"{top}\n@strategy\ndef bot(pos):\n    return [] if {draw} ** 0.5 < 99 else None"
    )
    assert arena.verify("rules + 'bot.py'", seat="O").verdict == "unknown"
