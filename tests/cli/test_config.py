"""Configs as people write them."""

import json
from pathlib import Path

import pytest

import arena
from arena.cli.config import read_config

KEYS = ["boards", "players", "games", "move_timeout"]
CLEAN = """boards = ["4x4"]
games = 1000
move_timeout = 2.5

[players]
"Zoë B" = "medium"
deep = "minimax(depth=2)"
"""


def read(data):
    Path("run.toml").write_bytes(data)
    return read_config(Path("run.toml"), KEYS)


def test_utf_16_with_no_byte_order_mark_is_named():
    with pytest.raises(arena.ArenaError, match="save the file as UTF-8"):
        read(CLEAN.encode("utf-16-le"))


@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_however_it_is_saved(encoding, ending):
    assert read(CLEAN.replace("\n", ending).encode(encoding)) == read(CLEAN.encode())


@pytest.mark.parametrize(
    ("clean", "typed"),
    [
        ('boards = ["4x4"]', 'board = "4 × 4"'),
        ("1000", '"1,000"'),
        ("1000", '"1 000"'),
        ("1000", "1e3"),
        ("2.5", '"2.5"'),
        ("move_timeout", "Move-Timeout"),
        ("[players]", "[Players]"),
        ('"medium"', "“medium”"),
        ("games = ", "games\u00a0=\u00a0"),
    ],
)
def test_however_it_is_typed(clean, typed):
    assert read(CLEAN.replace(clean, typed).encode()) == read(CLEAN.encode())


@pytest.mark.parametrize(
    ("clean", "typed", "line", "message"),
    [
        ("games", "gmaes", 2, "did you mean games?"),
        ("1000", "1,000", 2, "write a number as 1000"),
        ("1000", "1.000", 2, "no point in it"),
        ("1000", '"1.000"', 2, "a number without quotes"),
        ("1000", "0x" + "f" * 4000, 2, "games must be at most"),
        ("2.5", "-1", 3, "above 0"),
        ("2.5", '"1,500"', 3, "such as 1.5 or 1500"),
        ("games = 1000", "json = True", 2, "in small letters"),
        ("games = 1000", 'board = "3x3"', 2, "boards is set twice"),
        ("games = 1000", 'out = "C:\\Users"', 2, "'single' quotes"),
        ("games = 1000", 'out = "runs\\new"', 2, "'single' quotes"),
        ('"4x4"', '"4x"', 1, "is not a board"),
        ('"Zoë B"', "Zoë B", 6, "a name with a space or an accent needs quotes"),
        ('"medium"', "medium", 6, "text in quotes"),
        ('"medium"', '"meduim"', 6, "did you mean medium?"),
        ("depth=2", "depth=two", 7, "depth must be a whole number"),
        ("deep =", "seed = 1\ndeep =", 5, "a setting goes above [players]"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_mistake_is_named_with_its_line(clean, typed, line, message, cli):
    Path("run.toml").write_text(CLEAN.replace(clean, typed))
    result = cli("run", "run.toml")
    assert (result.exit_code, result.stderr.count("\n")) == (2, 1)
    assert f"line {line}" in result.stderr and message in result.stderr


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("#" * 1_000_001, "larger than the limit of 1,000,000 bytes"),
        ("games = " + "[" * 100_000, "nested too deeply"),
        (f"players = {['random'] * 50_000}", "over the limit of 256"),
    ],
    ids=["size", "nesting", "players"],
)
def test_limits(text, message, write, cli):
    result = cli("run", write("run.toml", text))
    assert result.exit_code == 2 and message in result.stderr


def test_a_folder_of_players_is_not_a_config(cli):
    Path("students").mkdir()
    result = cli("run", "students")
    assert result.exit_code == 2 and "write -p students" in result.stderr


def test_paths_are_relative_to_it_and_flags_override_it(write, cli):
    write("my runs/bots/é.py", "@strategy\ndef bot(pos): return pos.moves")
    text = "players = ['bots\\é.py', 'random']\ngames = 50\nout = 'out'\njson = true"
    result = json.loads(cli("run", write("my runs/run.toml", text), "--games", 2).stdout)
    assert (result["out"], result["games"]) == ("my runs/out", 4)
