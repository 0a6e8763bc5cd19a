import tracemalloc

import pandas as pd
import pytest

from arena import ratings, standings
from arena.analysis.summary import summarise
from arena.tournament.store.parquet import SCHEMA
from tests.analysis.made_up import forfeited, results, simulated, stored, varied


def board_of(games):
    (board,) = summarise([games]).boards
    return board


def beats(winner, loser, games=20):
    return [(winner, loser, "X", games), (loser, winner, "O", games)]


def test_parts_in_any_order_give_what_the_whole_table_does():
    games = varied(simulated({"a": 0, "b": 90, "c": 200, "bad": 0}, 100, draws=0.4, decided=0.5))
    games = forfeited(games, "bad", "error", "oops")[list(SCHEMA.names)]
    parts = [games[600:], games[:0], games[:2].astype({"x": "str"}), games[2:600]]
    (streamed,), whole = summarise(iter(parts)).boards, board_of(games)

    expected = ratings(games).drop(columns="advantage").merge(standings(games))
    pd.testing.assert_frame_equal(streamed.standings, expected, check_like=True)
    assert streamed.games == len(games)
    assert (streamed.notes, streamed.faults) == (whole.notes, whole.faults)
    assert streamed.samples == whole.samples


def test_no_games():
    summary = summarise([])
    assert (summary.games, summary.boards) == (0, [])
    assert summary.standings.empty and "elo" in summary.standings


def test_256_players():
    board = board_of(simulated({f"p{n}": 4 * n for n in range(256)}, 1))
    assert board.crosstable.shape == (256, 256)
    assert board.standings["player"].str[1:].astype(int).corr(board.standings["elo"]) > 0.99
    assert len(board.verdict) < 200


def test_memory_does_not_grow_with_the_parts():
    part = simulated({"a": 0, "b": 0}, 10_000)

    def numbered(ids):
        return part.assign(game=ids, number=ids // 2)

    def peak(parts):
        tracemalloc.start()
        summarise(numbered(part["game"] + n * len(part)) for n in range(parts))
        _, most = tracemalloc.get_traced_memory()
        tracemalloc.stop()
        return most

    assert peak(30) < 1.2 * peak(3)


def test_the_verdict_names_the_stronger_player():
    board = board_of(varied(simulated({"weak": 0, "strong": 300}, 100, draws=0.3)))
    assert board.verdict.startswith("On 3x3, strong is stronger than weak by ")
    assert board.notes == []


def test_the_verdict_admits_a_tie():
    level = [("a", "b", "draw", 20), ("b", "a", "draw", 20)]
    board = board_of(varied(stored(results(*level, *beats("a", "c"), *beats("b", "c")))))
    assert "cannot tell a and b apart; a is stronger than c" in board.verdict


@pytest.mark.parametrize(
    ("rows", "words"),
    [
        ([*beats("a", "b"), *beats("c", "d")], "group 1 is a and b; group 2 is c and d"),
        ([("a", "b", "X", 9), ("b", "a", "X", 9)], "X won every game"),
        ([("a", "b", "draw", 9), ("b", "a", "draw", 9)], "Every game was drawn"),
        (
            [*beats("a", "b"), *beats("b", "c"), *beats("c", "d")],
            "a and c have not met, nor have 2",
        ),
        (beats("a", "b"), "a won every game, while b lost every game"),
        (
            [*beats("a", "b"), *beats("b", "c"), *beats("c", "a"), *beats("a", "d")],
            "a beats b, which beats c, which beats a.",
        ),
        (
            [*beats("a", "b"), *beats("b", "c"), *beats("c", "d"), *beats("d", "a")],
            "a beats b, which beats c, which beats d, which beats a.",
        ),
    ],
)
def test_notes(rows, words):
    assert words in " ".join(board_of(varied(stored(results(*rows)))).notes)


def test_repeats_are_noted_with_what_to_do():
    note = board_of(stored(results(*beats("a", "b", 10)))).notes[-1]
    assert "their 20 games count as 2" in note and "use --openings 4" in note


def test_luck_among_equals_is_no_cycle():
    assert board_of(varied(simulated({f"p{n}": 0 for n in range(30)}, 10))).notes == []


def test_forfeits_are_counted_with_an_example_and_are_no_repeats():
    games = forfeited(simulated({"good": 0, "bad": 0}, 20), "bad", "timeout", "10 s passed")
    board = board_of(games)
    (fault,) = board.faults
    assert (fault.player, fault.games) == ("bad", 40)
    assert (fault.example.game, fault.example.detail) == (0, "10 s passed")
    assert "bad forfeited 40 of the 40 games" in board.notes[-1]
    assert "repeat" not in " ".join(board.notes)


def test_two_broken_players_do_not_change_what_the_first_move_is_worth():
    games = varied(simulated({"a": 0, "b": 50, "bad": 0, "worse": 0}, 300, advantage=80))
    sound = games[games["x"].isin(["a", "b"]) & games["o"].isin(["a", "b"])]
    games = forfeited(forfeited(games, "bad", "error", "oops"), "worse", "error", "oops")
    games.loc[(games["x"] == "bad") & (games["o"] == "worse"), "winner"] = "O"
    board, alone = board_of(games), board_of(sound)
    assert board.advantage == pytest.approx(alone.advantage, abs=0.5)
    assert board.advantage_margins == pytest.approx(alone.advantage_margins, abs=0.5)
    assert "bad and worse, X failed first" in board.notes[-1]


def test_the_leaders_one_loss_is_the_first_sample():
    games = stored(results(*beats("a", "b", 5000), ("b", "a", "X", 1), *beats("a", "b", 5)))
    first = board_of(games).samples[0]
    assert (first.caption, first.game) == ("The leader's first loss", 10_000)
