"""Chosen openings, and those that `arena openings` writes."""

import json
import shlex
from pathlib import Path

import pandas as pd
import pytest

import arena
from arena.game.openings import Openings
from arena.tournament.openings import distinct
from arena.tuning.goals.score import Score
from tests import naive
from tests.tournament.same import assert_same_games

PLAYERS = ["random", "medium", "rules"]
STEADY = {"deep": "minimax(depth=3) + first", "shallow": "minimax(depth=2) + first"}


def connect4_openings(count):
    game = arena.Game("connect4")
    return [list(moves) for moves in distinct(game, Openings(6), count, seed=0)]


def starts(games):
    return [" ".join(row.moves.split()[: row.opening]) for row in games.itertuples()]


def test_every_pairing_plays_them_in_turn_from_both_seats(monkeypatch):
    settings = {"boards": ["3x3", "4x4"], "games": 7, "moves": ["b2 a1", "c1", "", [0, 1, 2]]}
    games = arena.run(PLAYERS, **settings)
    for (board, _, _), matchup in games.groupby(["board", "x", "o"], observed=True):
        expected = ["4 0" if board == "3x3" else "5 0", "2", "", "0 1 2"]
        assert starts(matchup) == (expected * 2)[:7]
        assert list(matchup["opening_number"]) == [1, 2, 3, 4, 1, 2, 3]
    monkeypatch.setattr("arena.tournament.dispatch.MAX_CHUNK_GAMES", 6)
    arena.run(PLAYERS, out="out", **settings | {"games": 3})
    assert_same_games(arena.run(PLAYERS, jobs=2, out="out", **settings), games)
    with pytest.raises(arena.ArenaError, match="it has chosen_openings = '4 with the hash"):
        arena.run(PLAYERS, out="out", **settings | {"moves": "b2"})


def test_a_game_that_kills_its_worker_leaves_the_others_their_openings(write):
    bot = "@strategy\ndef bot(pos):\n    assert pos.cells[8] != 'X' or __import__('os')._exit(1)\n"
    games = arena.run(
        [write("bot.py", bot + "    return pos.moves"), "first"], games=3, moves=["a1", "c3", "b1"]
    )
    assert starts(games) == ["0", "0", "8", "8", "1", "1"]
    assert "crash" in set(games["reason"])


def test_random_plies_follow_a_chosen_opening():
    games = arena.run(PLAYERS[:2], "gomoku", games=30, moves="a1", openings=2)
    cells = [list(map(int, start.split())) for start in starts(games)]
    assert {(len(each), each[0]) for each in cells} == {(3, 0)} and len(set(starts(games))) > 20
    assert all(5 <= n <= 9 for each in cells for cell in each[1:] for n in divmod(cell, 15))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_file_as_people_save_it(encoding, cli):
    text = '# mine\r\nd6 D5  # centre\r\n\r\n"44"\r\n4_4,,\r\n38_31\r\n1. d 2. d\r\n,,\r\n'
    Path("configs").mkdir()
    Path("configs/book.txt").write_bytes(text.encode(encoding))
    Path("configs/run.toml").write_text(
        'opening_file = "book.txt"\nmoves = "a"\nboard = "connect4"'
    )
    cli("run", "configs/run.toml", "-p", "random", "-p", "win", "--games=6", "--out=out")
    games = arena.load("out")[::2]
    assert starts(games) == ["35", *["38 31"] * 5]
    assert list(games["opening_number"]) == [1, 2, 2, 2, 2, 2]


@pytest.mark.parametrize(
    ("board", "line", "problem"),
    [
        ("3x3", "b2 b2", "is taken"),
        ("3x3", "b2 z9", "z9"),
        ("3x3", "a1 a2 b1 b2 c1", "it ends the game on 3x3"),
        ("3x3", "a1 a2 b1 b2 c1 c2", "is over"),
        ("connect4", "3_3_0", "count from 0, add 1 to each, or write their letters: 'd d a'"),
        ("connect4", "330", "count from 0"),
        ("connect4", "3 3 2", "join them: '3_3_2'. If yours count from 0"),
    ],
)
def test_a_bad_opening_is_refused_with_its_line(board, line, problem, write, cli):
    path = write("book.txt", f"# a comment\n\n{line}\n")
    for command in (
        ["run", "-p", "win", "-p", "block"],
        ["compare", "win", "block"],
        ["tune", "--goal=score"],
    ):
        result = cli(*command, "-b", board, "--opening-file", path)
        assert result.exit_code == 2
        assert "book.txt, line 3" in result.stderr and problem in result.stderr
    assert problem in cli("run", "-b", board, "--moves", line).stderr
    assert not Path("results").exists()


def test_too_many_openings_or_none(write):
    for text, problem in [("b2\n" * 50_001, "over the limit"), ("# none", "has no openings")]:
        with pytest.raises(arena.ArenaError, match=problem):
            arena.run(PLAYERS, opening_file=write("book.txt", text))


def test_going_round_again_narrows_no_interval(capsys, cli):
    def width(games):
        return arena.ratings(games).eval("high - low").max()

    settings = {"boards": "connect4", "moves": connect4_openings(150)}
    once = arena.run(STEADY, games=150, **settings)
    assert "round again" not in capsys.readouterr().err
    often = arena.run(STEADY, games=900, out="out", **settings)
    assert "needs 900 openings and has 150 chosen ones" in capsys.readouterr().err
    often.to_csv("games.csv")
    stored = pd.read_csv("out/standings.csv").eval("high - low").max()
    for found in (width(often), width(pd.read_csv("games.csv")), stored):
        assert found == pytest.approx(width(once), rel=0.01)
    assert width(often.drop(columns="opening_number")) < width(once) / 2


def test_players_that_vary_still_gain_evidence_from_one_opening():
    few, many = (arena.run(PLAYERS[:2], "connect4", games=n, moves="d") for n in (100, 1600))
    widths = [arena.ratings(games).eval("high - low").max() for games in (few, many)]
    assert widths[1] < widths[0] / 2.5


def test_a_comparison_counts_each_pair_once():
    settings = {"board": "connect4", "moves": connect4_openings(50), "elo1": 1}
    once, often = (arena.compare(*STEADY.values(), max_pairs=n, **settings) for n in (50, 5000))
    assert (often.verdict, often.pairs) == ("unknown", 500)
    assert often.margin == pytest.approx(once.margin) and "goes round again" in often.notes[0]


@pytest.mark.slow
@pytest.mark.parametrize("sampler", ["cma-es", "spsa"])
@pytest.mark.parametrize(
    ("count", "said"), [(90, ": 30 of yours."), (1, "with random moves added.")]
)
def test_a_tuning_is_judged_on_what_it_never_saw(sampler, count, said, monkeypatch):
    chosen, goals, conclude = connect4_openings(count), [], Score.conclude
    monkeypatch.setattr(Score, "conclude", lambda goal: goals.append(goal) or conclude(goal))
    monkeypatch.setattr("arena.tuning.goals.score.MANY_WEIGHTS", 1 if sampler == "spsa" else 99)
    result = arena.tune(
        "minimax(depth=1)", "connect4", goal="score", moves=chosen, trials=3, out="t"
    )
    (goal,), game = goals, arena.Game("connect4")
    searched, judged = set(goal._search.openings_on(game)), set(goal._judge.openings[game])
    assert result.summary[1].endswith(said)
    assert searched.isdisjoint(judged)
    assert {moves[:6] for moves in searched | judged} == set(map(tuple, chosen))


def test_on_a_small_board_even_openings_are_draws(capsys):
    found, game = arena.openings("3x3", 500, plies=2), arena.Game("3x3")
    assert len(found) == 5  # of the 12 that differ
    assert "Found only 5 even openings" in capsys.readouterr().err
    for line in arena.openings("3x4", 10, plies=3):
        assert arena.solve("3x4", moves=line).value == "draw"
    for line in found:
        assert naive.board("3x3").value(game.position(moves=line).cells) == 0


@pytest.mark.slow
def test_on_connect4_they_are_more_even_than_random_ones():
    def lopsidedness(openings):
        games = arena.run("minimax(depth={4,5,6})", "connect4", games=len(openings), moves=openings)
        scores = games["winner"].map({"X": 0.5, "O": -0.5, "draw": 0}).astype(float)
        return scores.groupby(games["opening_number"]).mean().abs().mean()

    assert lopsidedness(arena.openings("connect4", 200)) < 0.85 * lopsidedness(
        connect4_openings(200)
    )


def test_the_command_writes_distinct_central_openings(cli):
    words = "openings", "-b", "9x9k5", "--count=12", "--out=my books/a.txt"
    said, lines = cli(*words).stdout, Path("my books/a.txt").read_text().splitlines()
    assert lines == json.loads(cli(*words, "--jobs=1", "--json").stdout)["openings"]
    game = arena.Game("9x9k5")
    listed = tuple(tuple(map(game.cell, line.split())) for line in lines)
    assert len(distinct(game, Openings(listed=listed), 99, seed=0)) == 12
    assert all(2 <= n <= 6 for moves in listed for cell in moves for n in divmod(cell, 9))
    assert (
        cli(*shlex.split(" ".join(said.split()).partition("To use them: arena")[2])).exit_code == 0
    )
    refused = cli(*words, "--seed=1")
    assert refused.exit_code == 2 and Path("my books/a.txt").read_text().splitlines() == lines
