"""A class at once: folders and patterns, in `verify` and in a run."""

import json
import shutil
from pathlib import Path

import pandas as pd
import pytest

import arena
from arena.proofs import groups
from tests.outside.bots.test_functions import HOLES, SAMPLES, edit, needs_node

PATTERN = "class/*/bot.py:respond"
DECORATED = "from _rules import MOVES\n@strategy\ndef bot(pos):\n    return {}"


def hand_in(student, *files):
    Path("class", student).mkdir(parents=True)
    for file, name in files or (("strings.py", "bot.py"), ("flat_search.py", "flat_search.py")):
        shutil.copy(SAMPLES / file, Path("class", student, name))


@pytest.fixture
def students():
    for student in ("=ann (2)", "bob", "cy", "dee"):
        hand_in(student)
    place, hole = HOLES["flat_search.py"]
    edit("class/bob/flat_search.py", place, hole + place)
    Path("class/cy/bot.py").write_text("def respond(board):\n    ...\nraise KeyError")
    Path("class/dee/bot.py").write_text("def respond(board):\n    return 'north'")


@pytest.mark.slow
def test_a_pattern_gets_a_row_for_each_student(students, cli):
    result = cli("verify", PATTERN, "--json", "--out", "marks")
    rows = json.loads(result.stdout)["players"]
    assert result.exit_code == 1
    assert [(row["player"], row["verdict"], row["seat"]) for row in rows] == [
        ("=ann (2)", "proved", None),
        ("bob", "refuted", "O"),
        ("cy", "refuted", None),
        ("dee", "unread", None),
    ]
    assert rows[1]["moves"][:2] == [4, 1] and "KeyError" in rows[2]["fault"]
    assert rows[3]["fault"] is None and "no convention fits" in rows[3]["note"]
    table = pd.read_csv("marks/verdicts.csv")
    assert table.player.tolist() == ["'=ann (2)", "bob", "cy", "dee"]
    assert table.moves[1] == " ".join(map(str, rows[1]["moves"])) and table.blunder[1] == 2


def test_a_run_enters_each_match_but_blames_nobody_for_being_unread(students, capsys):
    games = arena.run([PATTERN], games=1)
    assert set(games.x) == {"=ann (2)", "bob", "cy"}
    assert set(games.query("x == 'cy'").reason) == {"error"}
    assert "dee is not entered" in capsys.readouterr().err


def test_a_function_under_another_name_is_not_refuted():
    hand_in("ann")
    assert arena.verify("class/*/bot.py:reply").players[0]["verdict"] == "unread"


@pytest.mark.slow
def test_a_folder_and_the_status_of_its_worst(write, write_rules, cli):
    write("bots/good.py", DECORATED.format("MOVES[pos.cells]"))
    write_rules("bots")
    assert cli("verify", "bots", "--seat", "O").exit_code == 0
    write("bots/plain.py", "def move(board): ...")
    assert cli("verify", "bots", "--seat", "O").exit_code == 2
    write("bots/weak.py", DECORATED.format("pos.moves[0]"))
    for spec in ("bots", "bots/*.py"):
        result = cli("verify", spec, "--seat", "O")
        assert result.exit_code == 1 and "of 3 players on 3x3" in result.stdout
        row = next(line for line in result.stdout.splitlines() if "weak" in line)
        assert "refuted" in row and "??" in row


@needs_node
def test_javascript_and_a_convention_that_is_spelled_out():
    for student in ("ann", "bob"):
        hand_in(student, ("indices.js", "bot.js"))
    given = "'flat', ['X', 'O', 'index'], ['board', 'mark'], answer='cell', at='index'"
    games = arena.run([f"function('class/*/bot.js:minimax', {given})"], games=1)
    assert games[["x", "winner"]].to_numpy().tolist() == [["ann", "draw"], ["bob", "draw"]]


def test_what_is_refused(write):
    with pytest.raises(arena.ArenaError, match=r"class/\*/bot.py matches no file"):
        arena.verify(PATTERN)
    hand_in("ann")
    with pytest.raises(arena.ArenaError, match=r"give a pattern, such as class/\*/"):
        arena.verify("class")
    with pytest.raises(arena.ArenaError, match="only run and verify take one"):
        arena.odds(PATTERN, "random")
    with pytest.raises(arena.ArenaError, match="is a file"):
        arena.verify(PATTERN, out=write("marks.csv", "mine"))
    for number in range(257):
        write(f"many/{number}.py", "")
    with pytest.raises(arena.ArenaError, match="over 256 files"):
        arena.verify("many/*.py:move")


LOWEST = "def move(board):\n    return board.index(' ')"


def test_a_folder_whose_file_is_misnamed_gets_a_row(write):
    write("class/ann/bot.py", LOWEST)
    write("class/bob/bot.py.txt", LOWEST)
    ann, bob = arena.verify("class/*/bot.py:move").players
    assert (ann["verdict"], bob["player"], bob["verdict"]) == ("refuted", "bob", "unread")
    assert bob["note"] == "class/bob has no bot.py. It has bot.py.txt"


def test_a_table_that_a_person_wrote_or_edited_is_not_replaced(write):
    typed = write("typed/verdicts.csv", "name,grade")
    for _ in range(2):
        arena.verify("first", out="edited")
    (edited := Path("edited/verdicts.csv")).write_text(edited.read_text() + "see me")
    for path in (typed, edited):
        before = path.read_text()
        with pytest.raises(arena.ArenaError, match="is not as arena wrote it"):
            arena.verify("first", out=path.parent)
        assert path.read_text() == before


def test_a_class_that_is_stopped_goes_on_from_its_verdicts(write, monkeypatch, cli):
    for name in ("ann", "bob", "cy"):
        write(f"class/{name}/bot.py", LOWEST)
    command, examined = ("verify", "class/*/bot.py:move", "--out", "marks", "--json"), []

    def examine(member, *rest, real=groups._examine_member):
        examined.append(member.name)
        if examined == ["ann", "bob", "cy"]:
            raise KeyboardInterrupt
        return real(member, *rest)

    monkeypatch.setattr(groups, "_examine_member", examine)
    assert "To go on, run the same again" in cli(*command).stderr
    assert Path("marks/verdicts.csv").read_text().count("refuted") == 2
    write("class/bob/bot.py", LOWEST + "  # edited")
    resumed = cli(*command).stdout
    assert examined[3:] == ["bob", "cy"]
    assert cli(*command).stdout == resumed and examined[5:] == ["ann", "bob", "cy"]
