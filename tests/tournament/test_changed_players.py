"""Stored games are served only for the bot that played them."""

import json
import shutil
import sys
from pathlib import Path

import pytest

import arena

PYTHON = f"{sys.executable} -S -B"
LOOP = (
    "\nwhile cells := input()[4:]: print([n for n in range(9) if cells[n] == '.'][END], flush=True)"
)
PLUG_IN = "\n@arena.strategy\ndef bot(pos):\n    return pos.moves[END]"
# For each: a spec, the files that stay, and the one in which 0 becomes -1.
BOTS = {
    "a program's helper": (
        f"program('{PYTHON} main.py')",
        {"main.py": "from lib.brain import END" + LOOP},
        ("lib/brain.py", "END = {}"),
    ),
    "a program's data": (
        f"program('{PYTHON} -m main')",
        {"main.py": "END = int(open('end.txt').read())" + LOOP},
        ("end.txt", "{}"),
    ),
    "an executable": (
        "program('bin/bot')",
        {},
        ("bin/bot", f"#!{sys.executable}\nEND = {{}}" + LOOP),
    ),
    "a JavaScript helper": (
        "bot.js:move",
        {"bot.js": "const move = (b) => [...b.keys()].filter(n => !b[n]).at(require('./aid').e)"},
        ("aid.js", "exports.e = {};"),
    ),
    "a plug-in's data": (
        "bot.py",
        {"bot.py": "import arena\nEND = int(open('end.txt').read())" + PLUG_IN},
        ("end.txt", "{}"),
    ),
    "data whose name is worked out": (
        "bot.py",
        {"bot.py": "import arena\nEND = int(open(f'end{1 + 1}.txt').read())" + PLUG_IN},
        ("end2.txt", "{}"),
    ),
    "a library": (
        "bot.py",
        {"bot.py": "import arena\nfrom taste import END" + PLUG_IN},
        ("elsewhere/taste.py", "END = {}"),
    ),
}
UNSEEN = (
    f"program('{PYTHON} main.py')",
    {"main.py": "END = int(open(f'end{1 + 1}.txt').read())" + LOOP},
    ("end2.txt", "{}"),
)


@pytest.fixture
def bot(monkeypatch):
    """Write one of those, with a value in the file that changes. Gives its spec."""
    Path("elsewhere").mkdir()
    monkeypatch.syspath_prepend(Path("elsewhere").resolve())

    def write(case, value):
        spec, files, (name, text) = case
        if ".js" in spec and not shutil.which("node"):
            pytest.skip("Node is not installed")
        for path, content in (files | {name: text.format(value)}).items():
            Path(path).parent.mkdir(exist_ok=True)
            Path(path).write_text(content)
            Path(path).chmod(0o755)
        return spec

    return write


def run(spec, games=2):
    return arena.run({"bot": spec, "first": "first"}, games=games, out="out")


@pytest.mark.parametrize("case", BOTS.values(), ids=BOTS)
def test_a_change_that_no_move_shows_is_refused(case, bot):
    run(bot(case, "0"))
    assert len(run(bot(case, "0"), games=3)) == 6
    with pytest.raises(arena.ArenaError, match="has changed since"):
        run(bot(case, "+0"))


def test_a_change_that_no_file_shows_is_refused(bot):
    run(bot(UNSEEN, "0"))
    with pytest.raises(arena.ArenaError, match="the player bot no longer makes the moves"):
        run(bot(UNSEEN, "-1"))


@pytest.mark.parametrize("case", [BOTS["a program's helper"], UNSEEN])
def test_with_no_out_a_changed_bot_gets_a_new_run(case, bot, cli):
    def folder(value):
        return json.loads(cli("run", "-p", bot(case, value), "-p", "first", "--json").stdout)["out"]

    old, new, old_again = map(folder, ("0", "-1", "0"))
    assert old == old_again != new
    assert [arena.load(out).moves[0][0] for out in (old, new)] == ["0", "8"]


@pytest.mark.parametrize("case", [BOTS["a plug-in's data"], UNSEEN])
def test_a_tuning_is_guarded_too(case, bot):
    def tune(value):
        spec = f"early({bot(case, value).replace('bot.py', repr('bot.py'))}, 6) + minimax(depth=1)"
        return arena.tune(spec, goal="score", against="medium", games=200, trials=1, out="out")

    assert tune("0").trials == tune("0").trials == 1
    with pytest.raises(arena.ArenaError, match="holds another run"):
        tune("-1")


@pytest.mark.parametrize(
    "top",
    [
        "END = 0; print('started', file=open('history.txt', 'a'), flush=True)",
        "END = 0; import os; os.path.exists('book.bin') or open('book.bin', 'w')",
        "import random; END = -(random.random() < 0.5)",
    ],
)
def test_a_program_that_writes_files_or_draws_still_resumes(top):
    Path("main.py").write_text(top + LOOP)
    for games in range(1, 5):
        assert len(run(f"program('{PYTHON} main.py')", games)) == 2 * games


def test_a_bot_that_keeps_state_still_resumes(write):
    source = """
    calls = []

    @strategy
    def bot(pos):
        calls.append(pos)
        return pos.moves[len(calls) % len(pos.moves)]
    """
    for games in range(1, 5):
        assert len(run(write("bot.py", source), games)) == 2 * games
