"""`pairings`, `moves` and `roster`, against plain loops over the same games."""

from collections import Counter

import pandas as pd
import pytest

import arena
from tests import naive
from tests.analysis.made_up import results, stored

PLAYERS = ["random", "medium", "minimax(depth=2)"]
WORDS = {-1: "loss", 0: "draw", 1: "win"}


@pytest.fixture(scope="module")
def games():
    return arena.run(PLAYERS, ["3x3", "3x4k3g"], games=6, openings=1)


def test_pairings(games):
    table = arena.pairings(games).set_index(["board", "x", "o"])
    assert len(table) == 12
    for key, own in games.groupby(["board", "x", "o"], observed=True):
        won = Counter(own["winner"])
        expected = [6, won["X"], won["draw"], won["O"], len(set(own["moves"]))]
        assert table.loc[key].tolist() == expected


def test_pairings_without_moves_and_without_games(games):
    table = arena.pairings(results(("a", "b", "1-0", 2), ("a", "b", "draw", 1)))
    assert table.iloc[0, :-1].tolist() == ["3x3", "a", "b", 3, 2, 1, 0]
    assert table["distinct"].isna().all()
    for function in (arena.pairings, arena.moves):
        empty = function(games.head(0))
        assert empty.empty and list(empty) == list(function(games))


def test_moves_and_their_values(games):
    games, expected = games.sample(frac=1, random_state=0), []
    for row in games.itertuples():
        twin, position = naive.board(row.board), arena.Game(row.board).position()
        for ply, cell in enumerate(map(int, row.moves.split()), 1):
            values, seat = twin.move_values(position.cells), position.to_move
            words = [WORDS[(v > 0) - (v < 0)] for v in (max(values.values()), values[cell])]
            player = row.x if seat == "X" else row.o
            expected.append(
                [row.game, row.board, ply, seat, player, position.cells, cell, ply == 1]
            )
            expected[-1] += words
            position = position.play(cell)
    assert arena.moves(games, values=True).to_numpy().tolist() == expected
    assert arena.moves(games).to_numpy().tolist() == [row[:-2] for row in expected]


def test_values_are_missing_where_the_solver_gives_up():
    table = arena.moves(arena.run(["random", "other=random"], "9x9k5", games=1), values=True)
    assert table["value_before"].iloc[-1] == "win" and pd.isna(table["value_after"].iloc[0])


@pytest.mark.parametrize("written", ["a1 b2", "0, 4", " 0  4 ", [0, 4], "[0, 4]"])
def test_moves_as_people_write_them(written):
    table = results(("a", "b", "X", 1)).assign(moves=[written])
    assert arena.moves(table)["cell"].tolist() == [0, 4]


@pytest.mark.parametrize(
    ("board", "written", "words"),
    [("3x3", "0 0", "taken"), ("3x3", "0 9", "not on 3x3"), ("4x4g", "12 0", "float")],
)
def test_impossible_moves_are_refused_with_their_row(board, written, words):
    table = stored(results(("a", "b", "X", 1))).assign(board=board, moves=written).set_axis([7])
    with pytest.raises(arena.ArenaError, match=f"row 7, column moves: .*{words}"):
        arena.moves(table)


def test_moves_past_the_limit_are_refused(games, monkeypatch):
    monkeypatch.setattr("arena.analysis.moves.MAX_POSITION_BYTES", 1000)
    with pytest.raises(arena.ArenaError, match="filter or sample"):
        arena.moves(games)


def test_the_roster_has_every_number_and_switch():
    players = ["a=mcts(20)", "b=minimax(2, lines(mine=[3, 7]), prune=False)", "c=random"]
    arena.run(players, games=1, out="run")
    table = arena.roster(arena.load("run")).set_index("player")
    assert table.loc["a", "simulations"] == 20 and table.loc["c"].drop("spec").isna().all()
    wanted = table.loc["b", ["depth", "prune", "hurry", "mine_1", "mine_2", "theirs_1"]]
    assert wanted.tolist() == [2, False, True, 3, 7, 1]
