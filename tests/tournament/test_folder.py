"""A stored run loses nothing, whatever happens to it."""

import errno
import json
import os
import shutil
from pathlib import Path

import pandas as pd
import pytest
from filelock import FileLock

import arena
from tests.tournament.same import assert_same_games

PLAYERS = ["random", "medium", "minimax(depth=2)"]
RUN = ["run", *(f"--player={spec}" for spec in PLAYERS), "--out=out"]
BOT = "@strategy\ndef bot(pos):\n    return pos.moves\n"


def parts():
    return {path: path.read_bytes() for path in sorted(Path("out/games").iterdir())}


@pytest.fixture
def stored():
    """A run in two parts."""
    arena.run(PLAYERS, games=4, out="out")
    return arena.run(PLAYERS, games=10, out="out")


def test_a_run_is_extended_and_never_shortened(stored):
    assert_same_games(stored, arena.run(PLAYERS, games=10))
    before = parts()
    assert_same_games(arena.run(PLAYERS, games=10, out="out"), stored)
    assert_same_games(arena.run(PLAYERS, games=3, out="out"), stored[:18])
    assert parts() == before
    assert_same_games(arena.load("out"), stored)
    assert list(pd.read_parquet("out/games")["moves"]) == list(stored["moves"])


@pytest.mark.slow
def test_twenty_kills_lose_and_repeat_nothing(python):
    result = python(Path(__file__).with_name("killer.py"), 20_000, 20, *PLAYERS)
    assert result.returncode == 0, result.stderr
    counts = list(map(int, result.stdout.split()))
    assert counts == sorted(counts) and len(counts) == 20
    assert len(set(counts)) >= 15 and counts[-1] < 120_000
    resumed = arena.run(PLAYERS, games=20_000, out="out")
    assert_same_games(resumed, arena.run(PLAYERS, games=20_000))
    assert len(pd.read_parquet("out/games")) == 120_000


@pytest.mark.parametrize(
    ("change", "difference"),
    [
        ({"seed": 1}, "seed = 0, not 1"),
        ({"boards": "4x4"}, "boards = ['3x3'], not ['4x4']"),
        ({"openings": 1}, "openings = 0, not 1"),
        ({"move_timeout": 2}, "move_timeout = 10.0, not 2.0"),
        ({"players": ["c=random", "d=win"]}, "players = ['a', 'b'], not ['c', 'd']"),
        ({"players": ["a=random", "b=block"]}, "its b is 'win', not 'block'"),
    ],
)
def test_another_run_is_refused(change, difference):
    settings = {"players": ["a=random", "b=win"], "games": 1, "out": "out"}
    arena.run(**settings)
    before = parts(), Path("out/run.json").read_text()
    with pytest.raises(arena.ArenaError) as refusal:
        arena.run(**settings | change)
    assert difference in str(refusal.value)
    assert (parts(), Path("out/run.json").read_text()) == before


def test_a_plug_in_may_move_but_not_change(write):
    arena.run([f"bot={write('a/bot.py', BOT)}", "random"], games=1, out="out")
    assert len(arena.run([f"bot={write('b/bot.py', BOT)}", "random"], games=2, out="out")) == 4
    with pytest.raises(arena.ArenaError, match="source of bot has changed"):
        arena.run([f"bot={write('b/bot.py', BOT + 'x = 1')}", "random"], out="out")


def test_without_out_each_run_has_its_own_folder(cli):
    def folder(*more):
        return json.loads(cli(*RUN[:-1], "--json", "--games=1", *more).stdout)["out"]

    assert folder() == folder("--games=2", "--jobs=1") != folder("--seed=1")


def test_reading_a_run_runs_no_plug_in(write, cli):
    arena.run([write("bot.py", "open('ran', 'w')\n" + BOT), "random"], games=2, out="out")
    Path("ran").unlink()
    assert len(arena.load("out")) == 4
    assert cli("report", "out").exit_code == cli("replay", "out", 0).exit_code == 0
    assert not Path("ran").exists()


@pytest.mark.slow
@pytest.mark.parametrize("writes_that_succeed", range(4))
def test_a_full_disk(writes_that_succeed, stored, cli, monkeypatch):
    room = iter(range(writes_that_succeed))

    def fsync(file):
        if next(room, None) is None:
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    with monkeypatch.context() as patch:
        patch.setattr(os, "fsync", fsync)
        result = cli(*RUN, "--games=20")
    assert result.exit_code == 4
    assert "No space left on device. What was stored before is safe" in result.stderr
    assert not list(Path("out").rglob("*.tmp"))
    assert_same_games(arena.load("out")[:60], stored)
    assert_same_games(arena.run(PLAYERS, games=20, out="out"), arena.run(PLAYERS, games=20))


def test_a_second_run_on_the_same_folder(stored, cli):
    before = parts()
    with FileLock("out/.lock"):
        result = cli(*RUN)
        assert len(arena.load("out")) == len(stored)
    assert (result.exit_code, parts()) == (4, before)
    assert "another run is using out" in result.stderr


@pytest.mark.parametrize(
    "damage",
    [
        lambda path, data: path.write_bytes(b""),
        lambda path, data: path.write_bytes(data[:-50]),
        lambda path, data: path.write_bytes(data[:200] + bytes([data[200] ^ 1]) + data[201:]),
        lambda path, data: shutil.copy(path, path.with_stem(f"{path.stem} copy")),
    ],
    ids=["empty", "truncated", "one bit", "stray copy"],
)
def test_a_damaged_part_is_replayed(damage, stored, capsys):
    damage(*next(iter(parts().items())))
    with pytest.raises(arena.ArenaError, match=r"is damaged\. Give the run's command again"):
        arena.load("out")
    assert_same_games(arena.run(PLAYERS, games=10, out="out"), stored)
    assert "is damaged" in capsys.readouterr().err
    assert len(list(Path("out/damaged").iterdir())) == 1


@pytest.mark.parametrize(
    ("settings", "problem"),
    [({"games": 7}, "repeats games of another"), ({"games": 1, "seed": 1}, "is from another run")],
)
def test_a_part_copied_from_elsewhere_is_not_counted(settings, problem, stored, cli):
    arena.run(PLAYERS, out="other", **settings)
    shutil.copytree("other/games", "out/games", dirs_exist_ok=True)
    assert problem in cli("report", "out").stderr
    assert_same_games(arena.run(PLAYERS, games=10, out="out"), stored)


def test_an_unfinished_run_says_so_wherever_it_is_read(stored, cli, capsys):
    assert "unfinished" not in cli("report", "out").stdout
    next(iter(parts())).unlink()
    assert len(arena.load("out")) == 36
    assert "unfinished: it has 36 of its 60 games" in capsys.readouterr().err
    for text in (cli("report", "out").stdout, Path("out/report.html").read_text()):
        assert "unfinished, with 36 of its 60 games" in text


def test_pandas_alone_reads_the_roster_too(stored):
    assert arena.roster(pd.read_parquet("out/games")).equals(arena.roster(stored))


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda text: text.replace('"format": 1', '"format": 3'), "upgrade arena"),
        (lambda text: text.replace('"format": 1', '"format": 2'), "is damaged"),
        (lambda text: text[:100], "is damaged"),
        (lambda text: "[]", "it is damaged"),
        *(
            (lambda text, key=key: text.replace(f'"{key}"', '"?"'), "is damaged")
            for key in ("kind", "boards", "name", "roster", "games")
        ),
    ],
)
def test_a_newer_or_damaged_run_json(change, message, cli):
    arena.run(PLAYERS, games=1, out="out")
    path, before = Path("out/run.json"), parts()
    path.write_text(text := change(path.read_text()))
    for result in (cli(*RUN), cli("report", "out"), cli("replay", "out", 0)):
        assert result.exit_code == 2
        assert message in result.stderr
    assert (parts(), path.read_text()) == (before, text)


@pytest.mark.parametrize(
    ("file", "message"), [("out", "out is a file"), ("out/report.html", "but no run.json")]
)
def test_somebody_elses_files_are_not_overwritten(file, message, write):
    path = write(file, "mine")
    with pytest.raises(arena.ArenaError, match=message):
        arena.run(PLAYERS, out="out")
    assert path.read_text() == "mine"
