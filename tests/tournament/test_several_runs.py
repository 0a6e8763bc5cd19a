"""Several runs as one table, and the report of any table."""

import json
from pathlib import Path

import pandas as pd
import pytest

import arena
from tests.tournament.same import assert_same_games

BOT = "@strategy\ndef bot(pos):\n    return pos.moves[:{}]\n".format


@pytest.fixture
def runs():
    one = arena.run(["random", "medium"], games=30, out="one")
    return one, arena.run(["rules", "medium"], ["4x4", "3x3"], games=5, moves="b2", out="two")


def test_ids_stay_distinct_and_a_merge_keeps_its_rows(runs):
    games = arena.load("one", "two")
    assert games.equals(arena.load([Path("one"), "two"]))
    assert list(games["game"]) == [*range(60), *range(100, 120)]
    assert set(games.groupby("pair").size()) == {2} and not games["is_copy"].any()
    assert_same_games(games[games["run"] == "one"][runs[0].columns], runs[0])
    moves = arena.moves(games)
    assert len(moves.merge(games, on="game")) == len(moves)
    assert list(arena.roster(games)["player"]) == ["random", "medium", "rules"]
    assert arena.replay(games, 107).moves == arena.replay("two", 7).moves
    pd.testing.assert_frame_equal(arena.ratings(games), arena.ratings(pd.concat(runs)))


def test_where_ids_collide_the_functions_that_need_them_say_so(runs):
    joined = pd.concat(runs)
    for function in (arena.moves, arena.blunders, arena.report):
        with pytest.warns(UserWarning, match=r"several games have the id 0.*arena\.load\("):
            function(joined)
    with pytest.raises(arena.ArenaError, match=r"2 games whose id is 0.*arena\.load\("):
        arena.replay(joined, 0)


def test_two_players_of_one_name_stay_apart(write, capsys):
    for day, width in [("monday", 1), ("tuesday", 2), ("friday", 1)]:
        arena.run({"bot": write("bot.py", BOT(width)), "rules": "rules"}, seed=len(day), out=day)
    games = arena.load("monday", "tuesday", "friday")
    assert "bot is not the same player" in capsys.readouterr().err
    counts = arena.standings(games).set_index("player")["games"].to_dict()
    assert counts == {"bot (monday)": 400, "bot (tuesday)": 200, "rules": 600}
    assert len(arena.roster(games)) == 3


def test_games_that_two_runs_share_narrow_no_interval(capsys):
    one = arena.run(["random", "medium"], "connect4", games=300, out="a/run")
    arena.run(["medium", "random"], "connect4", games=300, out="b/run")
    games = arena.load("a/run", "b/run")
    assert "share a seed, and so 600 games" in capsys.readouterr().err
    assert games.groupby("run", observed=True)["is_copy"].sum().to_dict() == {
        "a/run": 0,
        "b/run": 600,
    }
    for table in (games, games[games["is_copy"]]):
        pd.testing.assert_frame_equal(arena.ratings(table), arena.ratings(one), rtol=0.001)


@pytest.mark.parametrize(
    ("given", "problem"),
    [([], "empty"), (["one", "./one"], "given twice"), (["one", "no"], "not a run")],
)
def test_bad_lists(given, problem, runs):
    for function in (arena.load, arena.report):
        with pytest.raises(arena.ArenaError, match=problem):
            function(given)


def content(report):
    """What comes before it says where the runs are, as seen from the page."""
    return Path(report).read_text().split("<main>")[1]


def test_a_report_of_several_runs_leaves_their_own_alone(runs, cli):
    own = Path("one/report.html").read_bytes()
    shown = json.loads(cli("report", "one", "two", "--json").stdout)
    page = Path(shown["report"]).read_text()
    assert shown["games"] == 80 and "80 games between 3 players on 2 boards" in page
    assert arena.report(["one", "two"], out="both").read_text() == page
    assert content(arena.report(arena.load("one", "two"), out="my/page.html")) == content(
        shown["report"]
    )
    assert Path("one/report.html").read_bytes() == own
    assert content(arena.report("one", out="a.html")) == content("one/report.html")


def test_a_report_of_a_filtered_table_or_of_a_csv_file(runs):
    games = arena.load("one", "two").query("board == '3x3' and game > 40")
    games.to_csv("games.csv")
    for table in (games, pd.read_csv("games.csv")):
        page = arena.report(table).read_text()
        assert "29 games between 3 players" in page and "The top two meet" in page
    with pytest.raises(arena.ArenaError, match="no games"):
        arena.report(games[:0])


@pytest.mark.parametrize("moves", [{}, {"moves": ["b2 a1", None, "a1 a2 b1 b2 c1"]}])
def test_a_report_of_games_from_elsewhere(moves):
    rows = [("3X3", "Ada", "<b>", "1-0"), ("3x3", "<b>", "Ada", "Draw"), ("3x3", "<b>", "Cy", "x")]
    club = pd.DataFrame(rows, columns=["Board", "X", "O", "Winner"]).assign(**moves)
    page = arena.report(club).read_text()
    assert "3 games between 3 players" in page and "&lt;b&gt;" in page
    assert ">nan" not in page.lower()
