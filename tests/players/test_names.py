"""A plug-in may share a name with a built-in. In the user's specs it wins, and nowhere else."""

import gc
import json
from pathlib import Path

import pytest

import arena
from arena.specs.built_ins import BUILT_INS

EMPTY = arena.Game("3x3").position()
LAST = "@strategy\ndef {}(pos):\n    return pos.moves[-1]\n"
BACKWARDS = "@line_utility\ndef {}(mine, theirs):\n    return theirs - mine\n"


def choices(spec):
    return arena.player(spec).choices(EMPTY)


@pytest.mark.parametrize("name", BUILT_INS)
def test_the_users_name_wins_with_a_notice(name, write, capsys):
    write("strategies/mine.py", LAST.format(name))
    assert choices(name) == [8] == choices(str(arena.player(name)))
    assert f"{name} means your plug-in" in capsys.readouterr().err


def test_a_function_of_this_process_wins_too():
    def corner(pos):
        return 1

    mine = arena.strategy(corner)
    assert choices("corner") == [1] == choices(str(arena.player(mine)))
    del mine
    gc.collect()
    assert choices("corner") == [0, 2, 6, 8]


def test_the_built_in_can_still_be_named_and_prints_so(write, cli):
    write("strategies/mine.py", LAST.format("first"))
    assert choices("arena.first") == [0]
    assert str(arena.player("win + arena.first")) == "win + arena.first"
    games = arena.run(["first", "arena.first"], games=1)
    assert (games.x[0], games.o[0], games.moves[0][:3]) == ("first", "arena.first", "8 0")
    assert json.loads(cli("list", "--json").stdout)["yours"][0]["name"] == "first"
    with pytest.raises(arena.ArenaError, match="no built-in frist: did you mean first"):
        arena.player("arena.frist")


def test_built_in_chains_and_defaults_mean_the_built_ins(write):
    write("strategies/mine.py", LAST.format("win") + BACKWARDS.format("lines"))
    assert choices("medium") == EMPTY.moves
    assert choices("minimax(depth=1)") == [4] != choices("minimax(depth=1, utility=lines)")


@pytest.mark.slow
def test_a_tuned_player_is_the_same_in_its_file_and_as_it_is_printed(write):
    raising = "@strategy\ndef {}(pos):\n    1 / 0\n"
    names = "minimax", "medium", "random"
    write("strategies/mine.py", "".join(map(raising.format, names)) + BACKWARDS.format("lines"))
    result = arena.tune(out="run")
    assert result.verdict == "proved" and result.player.startswith("arena.minimax(")
    assert arena.player(result.player) == arena.player("run/best.toml")
    assert arena.verify("run/best.toml", seat="O").verdict == "proved"
    gains = arena.tune(goal="score", trials=1, games=14).gains
    assert {gain["opponent"]: gain["default"] < 1 for gain in gains}["medium"]


def test_a_file_can_build_on_the_built_in_that_it_replaces(write):
    write("strategies/a.py", 'medium = arena.player("medium + corner")\nmore = medium + "first"')
    write("strategies/b.py", 'corner = arena.player("corner + medium")')
    assert choices("medium") == [0, 2, 6, 8] and choices("more") == [0]


@pytest.mark.parametrize("line", ["def minimax(board): pass", "lines = [(0, 1, 2)]"])
def test_a_file_that_only_uses_the_word_is_not_run(line, write):
    write("strategies/mine.py", f"open('ran', 'w')\n{line}")
    assert choices("minimax(1, lines)") == [4] and not Path("ran").exists()


def test_a_broken_plug_in_is_not_replaced_by_the_built_in(write):
    write("strategies/mine.py", LAST.format("medium") + "1 / 0")
    with pytest.raises(arena.ArenaError, match=r"ZeroDivisionError.*write arena\.medium"):
        arena.player("medium")
    assert choices("arena.medium") == EMPTY.moves


@pytest.mark.parametrize(("folder", "players"), [("rules", {"rules"}), ("connectx", {"bot"})])
def test_a_folder_with_a_built_ins_name(folder, players, write):
    write(f"{folder}/bot.py", LAST.format("bot"))
    assert set(arena.run([folder, "first"], games=1).x) == {*players, "first"}
