"""Points go to the player that earned them, and one name means one player."""

import json
import pickle
import shutil
import sys
import warnings
from pathlib import Path

import pandas as pd
import pytest

import arena

LOOP = "while cells := input()[4:]: print(cells.{find}('.'), flush=True)"
MODULE = f"program('{sys.executable} -S -B -m bot', cwd='{{}}')"


@pytest.fixture
def broken_class(write):
    write("class/ada.py", "def (")
    write("class/ben.py", "raise OSError")
    write("class/cy.py", "@strategy\ndef bot(pos):\n    return None")


@pytest.mark.parametrize("openings", [0, 1, 8])
def test_a_player_that_never_loaded_scores_nothing(openings, broken_class, cli):
    games = arena.run(["class", "random"], games=10, openings=openings, out="out")
    games.to_csv("games.csv")
    tables = [arena.standings(table) for table in (games, pd.read_csv("games.csv"))]
    for table in (*tables, pd.read_csv("out/standings.csv")):
        rows = table.set_index("player").loc[["ada", "ben"], ["score", "losses"]]
        assert rows.to_numpy().tolist() == [[0, 60]] * 2
    assert arena.crosstable(games).loc["3x3"].loc[["ada", "ben"]].max().max() == 0
    for seat in "xo":
        assert not (games[seat].isin(["ada", "ben"]) & (games["winner"] == seat.upper())).any()
    assert "Nobody wins, as both forfeit" in cli("replay", "out", 0).stdout
    assert "a loss for both" in cli("report", "out").stdout


def test_a_stored_run_that_credited_such_a_player_is_corrected(broken_class, cli, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr("arena.tournament.store.games.forfeit_unloaded", lambda games, roster: games)
        assert set(arena.run("class", games=2, out="out")["winner"]) == {"O"}
    assert arena.standings(arena.load("out")).set_index("player").at["ada", "score"] == 0
    rows = json.loads(cli("report", "out", "--json").stdout)["standings"]
    assert {row["player"]: row["score"] for row in rows} == {"ada": 0, "ben": 0, "cy": 0.5}
    assert json.loads(cli("replay", "out", 0, "--json").stdout)["winner"] is None


@pytest.fixture
def folders():
    for name, find in (("alice", "index"), ("bob", "rindex")):
        Path("project", name).mkdir(parents=True)
        Path("project", name, "bot.py").write_text(LOOP.format(find=find))


def extend(cwd, out="project/out"):
    return arena.run({"me": MODULE.format(cwd), "it": "random"}, games=2, out=out)


def forget_files():
    """As in a run that release 1 or 2 stored."""
    manifest = json.loads((path := Path("project/out/run.json")).read_text())
    del manifest["files"]
    path.write_text(json.dumps(manifest))


@pytest.mark.parametrize("prepare", [lambda: None, forget_files])
def test_one_command_in_two_folders_is_two_players(prepare, folders):
    extend("project/alice")
    prepare()
    with pytest.raises(arena.ArenaError, match=r"the player me (uses|no longer makes)"):
        extend("project/bob")


def test_an_edited_module_is_another_player(folders):
    extend("project/alice")
    shutil.copy("project/bob/bot.py", "project/alice")
    with pytest.raises(arena.ArenaError, match="which the player me uses, has changed"):
        extend("project/alice")


@pytest.mark.parametrize("prepare", [lambda: None, forget_files])
def test_a_programs_run_resumes_after_a_move(prepare, folders):
    moves = list(extend("project/alice")["moves"])
    prepare()
    Path("project/alice/games.json").write_text("[]")
    shutil.move("project/alice", "project/renamed")
    assert list(extend("project/renamed")["moves"]) == moves
    Path("project/renamed/notes.py").write_text("1")
    shutil.move("project", "moved")
    assert list(extend("moved/renamed", "moved/out")["moves"]) == moves


def test_a_tuning_run_knows_its_programs_folder(folders):
    spec = MODULE + " + minimax(depth=1)"
    arena.tune(spec.format("project/alice"), trials=1, out="out")
    with pytest.raises(arena.ArenaError, match="which the player tuned uses, has changed"):
        arena.tune(spec.format("project/bob"), trials=2, out="out")


def test_joining_runs_warns_if_a_name_means_two_players(folders, write):
    def play(spec, out=None):
        return arena.run({"me": spec, "it": "random"}, games=1, out=out)

    source = "@strategy\ndef bot(pos):\n    return pos.moves[{}]"
    rivals = [
        (play("medium"), play("rules").query("plies > 0")),
        (play(write("bot.py", source.format(0))), play(write("bot.py", source.format(-1)))),
        (play(MODULE.format("project/alice"), "out"), play(MODULE.format("project/bob"))),
    ]
    for tables in rivals:
        with pytest.warns(match="'me' is not the same player"):
            pd.concat(tables)
    with warnings.catch_warnings(action="error"):
        assert pd.concat([arena.load("out"), play(MODULE.format("project/alice"))]).attrs
        pd.concat([play("medium"), arena.run({"me": "medium", "other": "rules"}, games=1)])
    assert b"arena" not in pickle.dumps(play("medium").attrs)


def test_names_that_differ_in_case_warn_unless_one_run_has_both():
    club = pd.DataFrame({"board": "3x3", "x": ["Ada", "ADA"], "o": "Ben", "winner": "X"})
    for table_of in (arena.standings, arena.crosstable, arena.ratings):
        with pytest.warns(match="'ADA' and 'Ada' count as two players") as caught:
            assert len(table_of(club)) == 3
        assert caught[0].filename == __file__
    with warnings.catch_warnings(action="error"):
        arena.standings(arena.run({"Ada": "random", "ADA": "medium"}, games=1))
