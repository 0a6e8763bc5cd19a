"""Luck and repeats are not taken for a difference in strength."""

import pandas as pd
import pytest

import arena
from arena.analysis.summary import summarise


@pytest.mark.slow
@pytest.mark.parametrize(("players", "boards"), [(2, 1), (8, 1), (30, 1), (2, 3)])
def test_equals_are_seldom_told_apart(players, boards):
    def claims(seed):
        equals = {f"m{n}": "medium" for n in range(players)}
        games = arena.run(equals, ["3x3", "3x4", "4x4k3"][:boards], seed=seed, jobs=1)
        return any("is stronger" in board.verdict for board in summarise([games]).boards)

    print(claimed := sum(map(claims, range(100))), "of 100 seeds claim a difference")
    assert claimed <= 8


def test_repeats_do_not_narrow_an_interval():
    once, often = (arena.run(["perfect + first", "first"], games=n) for n in (1, 500))
    pd.testing.assert_frame_equal(arena.ratings(often), arena.ratings(once))
    (board,) = summarise([often[:300], often[300:]]).boards
    assert "cannot tell" in board.verdict and "1,000 games count as 2" in board.notes[-1]


def test_an_opening_counts_once_between_players_that_never_vary():
    def width(games):
        rated = arena.ratings(arena.run(["medium + first", "first"], games=games, openings=1))
        return (rated["high"] - rated["low"]).mean()

    assert width(5000) == pytest.approx(width(200), rel=0.15)


def test_varied_games_count_in_full():
    games = arena.run(["medium", "random"], games=3000)
    assert games["moves"].duplicated().any()
    pd.testing.assert_frame_equal(arena.ratings(games), arena.ratings(games.drop(columns="moves")))


def test_a_game_that_both_forfeit_is_no_draw(write):
    for name in ("ada", "ben"):
        write(f"class/{name}.py", "def (")
    games = arena.run(["class", "random", "medium"], games=10, out="out")
    both = games["winner"].isna()
    assert both.sum() == 20 == pd.read_parquet("out/games")["winner"].isna().sum()
    pd.testing.assert_frame_equal(arena.ratings(games), arena.ratings(games[~both]))
    pairing = arena.pairings(games).set_index(["x", "o"]).loc["ada", "ben"]
    assert list(pairing[["games", "x_wins", "draws", "o_wins"]]) == [10, 0, 0, 0]
    (board,) = summarise([arena.run("class", games=10, out="alone")]).boards
    assert (board.games, board.draws) == (20, 0)


def test_repeats_count_towards_a_rating_as_towards_a_score():
    games = arena.run(["random", "medium", "minimax(depth={2,4})"])
    assert list(arena.ratings(games)["player"]) == list(arena.standings(games)["player"])
