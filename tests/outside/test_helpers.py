"""The files beside a plug-in that it imports."""

import importlib
import shutil

import pytest

import arena

BOT = "{}\n@strategy\ndef bot(pos):\n    return pos.moves[INDEX]"
LOWEST, HIGHEST = "0 1 2 3 4 5 6", "8 0 7 1 6"

# The plug-in's statement, the file that sets INDEX, and the files between the two.
LAYOUTS = [
    ("from taste import INDEX", "taste.py", {}),
    ("import a; INDEX = a.b.INDEX", "b.py", {"a.py": "import b, a"}),
    ("from lib import *", "lib/b.py", {"lib/__init__.py": "from .b import INDEX"}),
    ("import lib.in_.a as a; INDEX = a.b.INDEX", "lib/b.py", {"lib/in_/a.py": "from .. import b"}),
]


@pytest.fixture(params=LAYOUTS)
def make_bot(request, write):
    statement, setting, between = request.param

    def make(folder, index):
        for name, text in (between | {setting: f"INDEX = {index}"}).items():
            write(f"{folder}/{name}", text)
        return write(f"{folder}/bot.py", BOT.format(statement))

    return make


def as_x(bot, **settings):
    return arena.run({"bot": bot, "first": "first"}, games=1, **settings)["moves"][0]


def test_two_versions_of_a_bot_each_get_their_own(make_bot):
    games = arena.run([make_bot("old", 0), make_bot("new", -1)], games=1)
    assert list(games["moves"]) == ["0 8 1 7 2", "8 0 7 1 6"]


def test_an_edit_makes_another_player(make_bot):
    start = arena.Game("3x3").position()
    assert as_x(make_bot("mine", 0), out="out") == LOWEST
    assert arena.player("mine/bot.py").choices(start) == [0]
    with pytest.raises(arena.ArenaError, match="source of bot has changed"):
        as_x(make_bot("mine", -1), out="out")
    assert arena.player("mine/bot.py").choices(start) == [8]
    assert as_x(make_bot("moved", 0), out="out") == LOWEST


def test_workers_run_the_text_that_was_read(make_bot):
    player = arena.player(make_bot("mine", -1))
    shutil.rmtree("mine")
    assert as_x(player) == HIGHEST


@pytest.mark.parametrize("name", ["random", "numpy", "arena"])
def test_a_library_comes_first(name, write):
    write(f"mine/{name}.py", "1 / 0")
    assert as_x(write("mine/bot.py", BOT.format(f"import {name}; INDEX = -1"))) == HIGHEST


def test_what_no_statement_names_comes_from_the_disk(write):
    write("mine/hidden.py", "INDEX = -1")
    assert as_x(write("mine/bot.py", BOT.format("INDEX = __import__('hidden').INDEX"))) == HIGHEST


def test_a_broken_helper_is_named(write):
    write("mine/typo.py", "def (")
    with pytest.raises(arena.ArenaError, match=r"SyntaxError.*typo\.py"):
        as_x(write("mine/bot.py", BOT.format("import typo")))


def test_the_users_own_module_of_that_name_is_left_alone(write, monkeypatch):
    write("own/twin.py", "INDEX = 0")
    write("mine/twin.py", "INDEX = -1")
    monkeypatch.syspath_prepend("own")
    for edit in ("", "# once the user has imported it"):
        bot = write("mine/bot.py", BOT.format(f"from twin import INDEX {edit}"))
        assert arena.player(bot).choices(arena.Game("3x3").position()) == [8]
        assert importlib.import_module("twin").INDEX == 0


@pytest.mark.parametrize(
    "read",
    ["resources.files('lib').joinpath('index').read_text()", "pkgutil.get_data('lib', 'index')"],
)
def test_a_package_reads_its_data_files(read, write):
    write("mine/lib/__init__.py", "")
    write("mine/lib/index", "-1")
    source = f"import lib, pkgutil\nfrom importlib import resources\nINDEX = int({read})"
    assert as_x(write("mine/bot.py", BOT.format(source))) == HIGHEST
