"""What a page says. test_browser.py tests what it shows."""

import math
import re

import numpy as np
import pytest

from arena.analysis.examples import Sample
from arena.game.board import Game
from arena.reports.charts import Axis
from arena.reports.pages import MAX_BYTES
from arena.reports.viewer import sample_viewer
from arena.solving.losses import Blunder
from arena.solving.oracle import Cause, Loss
from tests.analysis.made_up import forfeited, results, simulated, stored
from tests.reports.made_up_pages import REFUTATION, searchers, tournament, tuning


def has_only_numbers(html):
    return not re.search(r"\b(nan|inf|None)\b", html)


def test_a_tournament_has_every_part():
    html = tournament(forfeited(searchers(), "random", "illegal", "cell 4 is taken"))
    for words in ("Ratings", "Crosstable", "the game is a draw", "Rating against depth"):
        assert words in html
    for words in ("Strength against cost", "cell 4 is taken", "forfeits (illegal)"):
        assert words in html
    assert has_only_numbers(html)


@pytest.mark.parametrize(
    "rows",
    [
        [],
        [("a", "b", "X", 1)],
        [("a", "b", "draw", 9), ("b", "a", "draw", 9)],
        [("a", "b", "X", 9), ("c", "d", "O", 9)],
    ],
)
def test_degenerate_tournaments(rows):
    html = tournament(stored(results(*rows))) if rows else tournament()
    assert f"{sum(row[3] for row in rows)} game" in html
    assert has_only_numbers(html)


def test_only_a_few_games_are_shown():
    games = searchers()
    html = tournament(*(games.assign(board=f"{rows}x3") for rows in range(3, 11)))
    assert html.count("data-game=") == 24


@pytest.mark.parametrize(
    ("loss", "words", "is_marked"),
    [
        (Loss(Cause.START), "from the start", False),
        (Loss(Cause.OPENING, 2), "The opening had", False),
        (Loss(Cause.LATEST, 2), "too hard", True),
        (Loss(Cause.MISSED_BLOCK, 2), "block", True),
    ],
)
def test_a_game_without_a_blunder_says_why(loss, words, is_marked):
    sample = Sample(0, "3x3", "a", "b", "X", "line", "", (0, 3, 1, 4, 2), 0)
    shown = sample_viewer(Game("3x3"), sample, (loss, None))
    assert words in shown.why and bool(shown.marked) == is_marked


def test_many_safe_moves_are_counted_and_not_named():
    sample = Sample(0, "5x5", "a", "b", "X", "line", "", (0, 5, 1, 6, 2, 7, 3, 8, 4), 0)
    explanation = Loss(Cause.BLUNDER, 2), Blunder(2, 5, list(range(6, 25)))
    shown = sample_viewer(Game("5x5"), sample, explanation)
    assert "Safe instead: 19 cells" in shown.why and len(shown.safe) == 19


@pytest.mark.slow
def test_a_huge_run_stays_under_the_limit():
    games = simulated({f"{n}{'<' * 300}": n for n in range(256)}, 1)
    html = tournament(games, games.assign(board="4x3"))
    assert len(html.encode()) < MAX_BYTES
    assert "standings.csv has them all" in html


def test_a_proof_is_not_on_the_scale():
    html = tuning([-42, math.nan, -65, -10_000], verdict="proved", positions=12_345)
    assert "proved in trial 4" in html and "12,345 positions" in html
    assert "10,000" not in html and has_only_numbers(html)


@pytest.mark.parametrize("values", [[], [math.nan], [-10_000], [-40], np.linspace(0, -99, 20_000)])
def test_any_number_of_trials(values):
    html = tuning(values)
    assert "mine_1" in html and has_only_numbers(html)
    assert len(html.encode()) < MAX_BYTES / 4


@pytest.mark.parametrize(
    ("moves", "blunder", "words"),
    [
        ([4], {"ply": 2, "played": None, "safe": [0, 2, 6, 8]}, "O forfeits."),
        ([0, 3, 1, 4, 2], None, "X wins."),
        ([], None, "O is lost by force."),
    ],
)
def test_refutations_without_a_losing_move(moves, blunder, words):
    assert words in tuning([], refutation=REFUTATION | {"moves": moves, "blunder": blunder})


def test_gains():
    gain = {"default": 0.5, "tuned": 0.625, "gain": 0.125, "low": 0.1, "high": 0.15}
    gains = [{"opponent": "all", "held_out": False}, {"opponent": "rules", "held_out": True}]
    html = tuning([0.4, 0.6], goal="score", verdict="improved", gains=[g | gain for g in gains])
    assert html.count("+12.5") == 2 and html.count("held out") == 1


@pytest.mark.parametrize("values", [[0], [5, 5], [-3e9, 7e9], [0.501, 0.502], [1e-9, 1e-3]])
def test_an_axis_holds_its_values_and_its_ticks(values):
    for log in {False, min(values) > 0}:
        axis = Axis(values, log=log)
        places = [axis.across(value) for value in [*values, *dict(axis.ticks)]]
        assert 1 <= len(axis.ticks) <= 6
        assert all(0 <= float(place[:-1]) <= 100 for place in places)


def test_a_narrow_log_axis_is_not_stretched_to_whole_decades():
    axis = Axis([270, 2400], log=True)
    assert list(dict(axis.ticks)) == [500, 1000, 2000]
    assert axis.share(2400) - axis.share(270) > 0.9
    assert list(dict(Axis([1, 1.5], log=True, finest=1).ticks)) == [1, 2]
