import json

import pytest

import arena


@pytest.mark.parametrize(
    ("a", "b", "verdict", "status"),
    [
        ("medium", "random", "stronger", 0),
        ("random", "medium", "not-stronger", 1),
        ("perfect", "perfect", "not-stronger", 1),
    ],
)
def test_verdicts(a, b, verdict, status, cli):
    result = cli("compare", a, b, "--json")
    assert (json.loads(result.stdout)["verdict"], result.exit_code) == (verdict, status)


@pytest.mark.parametrize(
    ("a", "b", "elo0", "elo1", "claim"),
    [
        ("medium", "random", 0, 10, "stronger: medium is stronger than random."),
        ("medium", "random", 50, 60, "medium is stronger than random by over 50 Elo."),
        (
            "a=perfect",
            "b=perfect",
            -9,
            0,
            "regression: a is not weaker than b by as much as 9 Elo.",
        ),
        ("random", "medium", -600, -500, "600 Elo. Of the two, medium is the stronger."),
        ("medium", "random", 500, 600, "600 Elo. Of the two, medium is the stronger."),
        ("random", "medium", -60, -50, "medium is stronger than random by over 50 Elo."),
    ],
)
def test_the_sentence_claims_only_what_was_tested(a, b, elo0, elo1, claim):
    assert arena.compare(a, b, elo0=elo0, elo1=elo1).summary[0].endswith(claim)


def test_repeated_games_are_pointed_out():
    repeated, varied = (arena.compare("rules + first", "first", openings=n) for n in (0, 4))
    assert "only 1 different one" in repeated.notes[0] and "--openings 4" in repeated.notes[0]
    assert (repeated.verdict, repeated.pairs) == ("unknown", 50)
    assert (varied.verdict, varied.notes) == ("stronger", [])


@pytest.mark.parametrize(
    ("board", "plies", "cells"), [("3x3", 4, 9), ("connect4", 6, None), ("15x15k5", 4, 25)]
)
def test_the_default_openings_suit_the_board(board, plies, cells):
    arena.compare("random", "random", board, max_pairs=200, elo1=1, out="out")
    games = arena.load("out")
    openings = games["moves"].str.split().str[:plies]
    assert set(games["opening"]) == {plies} and openings.map(tuple).nunique() > 180
    assert cells in (None, openings.explode().nunique())


def test_a_stored_test_of_two_ply_openings_goes_on_without_the_flag():
    stored = arena.compare("random", "random", max_pairs=50, openings=2, out="out")
    assert arena.compare("random", "random", max_pairs=50, out="out") == stored


def test_too_few_pairs_are_unknown():
    result = arena.compare("random", "random", max_pairs=70)
    assert (result.verdict, result.pairs) == ("unknown", 70)


def test_it_counts_the_games_of_a_run_at_any_jobs():
    result = arena.compare("a=medium", "win", jobs=1)
    assert result == arena.compare("a=medium", "win", jobs=4)
    games = arena.run(["a=medium", "win"], games=result.pairs, openings=4)
    won = (games["winner"] == "X") & (games["x"] == "a") | (games["winner"] == "O") & (
        games["o"] == "a"
    )
    points = (2 * won + (games["winner"] == "draw")).groupby(games["pair"]).sum()
    assert result.counts == [(points == half_points).sum() for half_points in range(5)]


def test_a_stored_test_resumes_to_the_same_result(write):
    source = "@strategy\ndef bot(pos):\n    return None if pos.cells[:2] == 'XO' else pos.moves"
    players = write("bot.py", source), "random"
    for max_pairs in (70, 200, 100):
        stored = arena.compare(*players, max_pairs=max_pairs, out="out")
        assert stored == arena.compare(*players, max_pairs=max_pairs)
    assert stored.faults and "as by bot.py (illegal: answered None" in stored.notes[0]
    assert list(arena.load("out")["game"]) == list(range(400))


def test_a_stored_test_is_a_finished_run(cli):
    arena.compare("medium", "random", out="out")
    assert "unfinished" not in cli("report", "out").stdout


def test_it_takes_only_two_players():
    with pytest.raises(arena.ArenaError, match="not a grid or a folder"):
        arena.compare("minimax(depth={1,2})", "random")
