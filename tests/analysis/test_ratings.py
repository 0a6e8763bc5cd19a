import numpy as np
import pandas as pd
import pytest

from arena import ArenaError, ratings
from arena.analysis.elo import ELO_PER_LOGIT
from arena.analysis.games import Games
from arena.analysis.ratings import fit
from arena.analysis.tally import tallies
from tests.analysis.made_up import results, simulated, varied

TRUTH = {"a": -150, "b": -30, "c": 40, "d": 140}


def test_three_points_in_four_are_191_elo():
    games = results(("a", "b", "X", 3000), ("a", "b", "O", 1000))
    swapped = results(("b", "a", "O", 2000), ("b", "a", "draw", 2000))
    table = ratings(pd.concat([games, swapped]))
    assert table["elo"].tolist() == pytest.approx([190.85 / 2, -190.85 / 2], abs=0.1)
    assert table["advantage"].tolist() == pytest.approx([0, 0], abs=0.1)


def test_the_fit_and_its_intervals_agree_with_statsmodels():
    import statsmodels.api as sm

    games = varied(simulated(TRUTH, 1000, advantage=80, draws=0.5, decided=0.6))
    design = pd.get_dummies(games["x"], dtype=float) - pd.get_dummies(games["o"], dtype=float)
    points = games["winner"].map({"X": 1, "draw": 0.5, "O": 0}).astype(float)
    model = sm.GLM(points, design.drop(columns="a").assign(first=1.0), sm.families.Binomial())
    theirs = model.fit(cov_type="cluster", cov_kwds={"groups": games["pair"]})
    elo, margin = theirs.params * ELO_PER_LOGIT, theirs.bse * ELO_PER_LOGIT * 1.96

    ours = ratings(games, anchor="a").set_index("player")
    for name in "bcd":
        assert ours.loc[name, "elo"] == pytest.approx(elo[name], abs=0.15)
        assert ours.loc[name, "high"] - ours.loc[name, "elo"] == pytest.approx(margin[name], 0.002)
    fitted = fit(tallies(Games(games))[0])
    assert fitted.advantage == pytest.approx(elo["first"], abs=0.1)
    assert fitted.advantage_margins == pytest.approx([margin["first"]] * 2, rel=0.002)


@pytest.mark.slow
@pytest.mark.parametrize(("draws", "decided"), [(0.3, 0.8), (0.9, 0.5)])
def test_intervals_cover_the_truth_95_times_in_100(draws, decided):
    covered = []
    for seed in range(400):
        games = simulated(TRUTH, 50, advantage=80, draws=draws, decided=decided, seed=seed)
        fitted = fit(tallies(Games(games.drop(columns="moves")))[0])
        covered += list(abs(fitted.elo - list(TRUTH.values())) <= fitted.margins())
    print(f"coverage {np.mean(covered):.1%} of {len(covered)} intervals")
    assert 0.93 <= np.mean(covered) <= 0.97


@pytest.mark.parametrize(
    "rows",
    [
        [("a", "b", "X", 100_000), ("b", "a", "O", 100_000)],
        [("a", "b", "draw", 1000), ("b", "a", "draw", 1000)],
        [("a", "b", "X", 1000), ("b", "a", "X", 1000)],
        [("a", "b", "X", 1)],
        [("a", "b", "draw", 50)],
        [("a", "a", "X", 10)],
        [("a", "b", "X", 5), ("c", "d", "draw", 5), ("e", "e", "O", 1)],
        [(f"p{n}", f"p{n + 1}", "X", 500) for n in range(60)],
    ],
    ids=["100%", "draws", "X wins", "one game", "one seat", "alone", "groups", "ladder"],
)
def test_degenerate_tables_give_finite_ratings_and_real_intervals(rows):
    table = ratings(results(*rows))
    assert np.isfinite(table[["elo", "low", "high", "advantage"]]).all(axis=None)
    assert (table["high"] - table["low"] > 0.1).all()
    assert table["elo"].mean() == pytest.approx(0, abs=1e-6)


def test_a_board_that_x_always_wins_credits_the_seat():
    table = ratings(results(("a", "b", "X", 300), ("b", "a", "X", 100)))
    assert (table["advantage"] > 800).all()
    assert ((table["low"] < 0) & (table["high"] > 0)).all()


def test_players_with_no_link_are_in_separate_groups():
    pairings = [("a", "b", "X", 9), ("b", "a", "draw", 9), ("c", "d", "O", 9), ("d", "c", "X", 9)]
    table = ratings(results(*pairings), anchor="b").set_index("player")
    assert table["group"].to_dict() == {"a": 1, "b": 1, "d": 2, "c": 2}
    assert table.loc["b", "elo"] == 0 < table.loc["a", "elo"]
    assert table.loc["c", "elo"] == pytest.approx(-table.loc["d", "elo"])


def test_an_unknown_anchor_is_refused():
    with pytest.raises(ArenaError, match="did you mean medium"):
        ratings(results(("medium", "random", "X", 1)), anchor="meduim")


def test_too_many_players_are_refused():
    with pytest.raises(ArenaError, match="limit is 2,000"):
        ratings(results(*[(f"p{n}", "hub", "X", 1) for n in range(2000)]))
