"""Who plays whom, and what a run's games may depend on."""

import tracemalloc

import pytest

import arena
from tests.tournament.same import assert_same_games

PLAYERS = ["random", "medium", "minimax(depth=2)", "mcts(simulations=20)"]


def names(players, **settings):
    return list(arena.roster(arena.run(players, games=1, **settings))["player"])


def test_names_and_repeats():
    players = ["random", "Random", "deep = minimax(depth=3)", "minimax(depth=1)", "Zoë B=medium"]
    assert names(players) == ["random", "random#2", "deep", "minimax(depth=1)", "Zoë B"]
    assert names({"a": "random", "Zoe\u0308": arena.player("medium")}) == ["a", "Zoë"]


def test_a_grid_enters_each_of_its_points():
    assert names("minimax(depth={1,2}, utility={outcome,lines})") == [
        f"minimax(depth={depth}, utility={utility})"
        for depth in (1, 2)
        for utility in ("outcome", "lines")
    ]


def test_a_folder_enters_each_file_but_its_helpers(write, capsys):
    write("my class/_tools.py", "def lowest(pos): return pos.moves[0]")
    for stray in ("_carl.py", "dee/bot.py", "eve.py.txt", ".hidden"):
        write(f"my class/{stray}", "")
    for name in ("ana", "bo"):
        source = "from _tools import lowest\n@strategy\ndef bot(pos): return lowest(pos)"
        write(f"my class/{name}.py", source)
    games = arena.run("my class", games=1)
    assert list(games["x"]) == ["ana", "bo"]
    assert set(games["moves"]) == {"0 1 2 3 4 5 6"}
    assert "start with _: _carl.py, dee, eve.py.txt\n" in capsys.readouterr().err


def test_a_gauntlet_plays_its_own_pairings_as_the_whole_run_would():
    games = arena.run(PLAYERS, games=5, gauntlet="Medium")
    whole = arena.run(PLAYERS, games=5).query("x == 'medium' or o == 'medium'")
    assert_same_games(games.assign(game=0, pair=0), whole.assign(game=0, pair=0))


def test_a_pair_shares_its_opening():
    games = arena.run(PLAYERS[:3], "4x4", games=30, openings=3)
    games["start"] = games["moves"].str.split().str[:3].str.join(" ")
    for pair, twins in games.groupby("pair"):
        first, second = twins.itertuples()
        assert (first.game, first.x, first.o, first.start) == (
            pair,
            second.o,
            second.x,
            second.start,
        )
    assert games["start"].nunique() > 80
    assert (games["opening"] == 3).all()


def test_ids_survive_a_longer_run():
    short, long = (arena.run(PLAYERS, ["3x3", "4x4"], games=games) for games in (3, 8))
    assert list(long["game"]) == list(range(2 * 12 * 8))
    assert_same_games(short, long[: len(short)])
    assert (long.groupby(long["game"] % 24)[["board", "x", "o"]].nunique() == 1).all(axis=None)


def test_games_do_not_depend_on_who_else_plays():
    alone = arena.run(["medium", "random"], games=20, openings=1)
    among = arena.run(PLAYERS, ["4x4", "3x3"], games=20, openings=1).query("board == '3x3'")
    for x, o in (("medium", "random"), ("random", "medium")):
        seated = f"x == {x!r} and o == {o!r}"
        assert list(alone.query(seated)["moves"]) == list(among.query(seated)["moves"])


def test_games_depend_on_the_seed_but_not_on_jobs():
    games = arena.run(PLAYERS, games=200, jobs=1)
    assert_same_games(arena.run(PLAYERS, games=200, jobs=5), games)
    assert (arena.run(PLAYERS, games=200, seed=1)["moves"] != games["moves"]).mean() > 0.9


@pytest.mark.parametrize(
    ("players", "settings", "message"),
    [
        (["random"], {}, "two players or more"),
        (["a=random", "a=medium"], {}, "two players are named a"),
        (["=random", "medium"], {}, "name is 1 to 200 characters"),
        (["random"] * 257, {}, "256 players, and no more"),
        (["random", 7], {}, "7 is not a player"),
        (["random", "é" * 200 + ".py"], {}, "cannot read"),
        (PLAYERS, {"gauntlet": "medum"}, "did you mean medium"),
        (PLAYERS, {"games": 0}, "games must be at least 1"),
        (PLAYERS, {"games": 10**5000}, "games must be at most"),
        (PLAYERS, {"openings": 9}, "openings on 3x3 must be at most 8"),
        (PLAYERS, {"jobs": 0}, "jobs must be at least 1"),
        (PLAYERS, {"time_limit": 10**400}, "time_limit must be finite"),
        (PLAYERS, {"move_timeout": float("nan")}, "move_timeout must be finite"),
        (PLAYERS, {"boards": []}, "1 to 64 boards"),
    ],
)
def test_bad_settings(players, settings, message):
    with pytest.raises(arena.ArenaError, match=message):
        arena.run(players, **settings)


@pytest.mark.parametrize(
    ("spec", "board", "flagged"),
    [("minimax", "4x4x4", True), ("minimax(depth=2)", "4x4x4", False), ("minimax", "3x3", False)],
)
def test_a_search_that_cannot_finish_is_flagged(spec, board, flagged, cli):
    result = cli("run", "-p", spec, "-p", "random", "-b", board, "--time-limit", 0.1, "--games", 1)
    assert ("may never finish a move" in result.stderr) == flagged
    assert result.exit_code == 3 or not flagged


@pytest.mark.parametrize("out", [None, "out"])
def test_the_largest_run_starts_without_listing_its_pairings(out, time_runs_out_in):
    players = {f"p{number}": "random" for number in range(256)}
    boards = [f"{rows}x{columns}k3" for rows in range(3, 11) for columns in range(3, 11)]
    time_runs_out_in("arena.tournament.dispatch.play_chunk")
    tracemalloc.start()
    try:
        games = arena.run(players, boards, games=1, time_limit=3600, out=out)
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert len(games) < 100 and peak < 2 * 2**20 * 16  # under 16 bytes for each of 2 million
