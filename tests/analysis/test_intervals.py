"""Intervals of lopsided results, against scipy's exact binomial test."""

import numpy as np
import pytest
from scipy.stats import binomtest

import arena
from arena.analysis.summary import summarise
from tests.analysis.made_up import results, stored, varied


def match(one, other, wins, losses):
    """From each seat."""
    return [
        *[(one, other, "X", wins), (other, one, "O", wins)],
        *[(one, other, "O", losses), (other, one, "X", losses)],
    ]


def lead(*rows):
    table = arena.ratings(results(*rows), anchor="b").set_index("player")
    return table.loc["a", ["low", "high"]].tolist()


def test_ten_wins_in_ten_games_beside_a_third_player():
    rows = *match("a", "b", 5, 0), *match("b", "c", 10, 10)
    exact = binomtest(10, 10).proportion_ci().low
    assert lead(*rows)[0] == pytest.approx(400 * np.log10(exact / (1 - exact)), abs=15)
    assert "a is stronger than" in summarise([varied(stored(results(*rows)))]).boards[0].verdict


@pytest.mark.parametrize("wins", [5, 6])
def test_the_least_run_of_wins_that_shows_a_lead(wins):
    run = ("a", "b", "X", 3), ("b", "a", "O", wins - 3)
    assert (lead(*run, *match("b", "c", 10, 10))[0] > 0) == (binomtest(wins, wins).pvalue < 0.05)


@pytest.mark.parametrize("third", [0, 10])
@pytest.mark.parametrize("losses", range(4))
def test_zero_is_ruled_out_when_the_exact_test_rules_it_out(losses, third):
    for wins in range(losses + 1, 16):
        low, _ = lead(*match("a", "b", wins, losses), *match("b", "c", third, third))
        chance = binomtest(2 * wins, 2 * (wins + losses)).pvalue
        assert (low > 0) == (chance < 0.05) or 0.04 < chance < 0.06, (wins, low, chance)


@pytest.mark.parametrize(("wins", "losses"), [(9, 1), (20, 2), (100, 1), (1, 30)])
def test_both_ends_agree(wins, losses):
    exact = np.array(binomtest(2 * wins, 2 * (wins + losses)).proportion_ci())
    in_elo = 400 * np.log10(exact / (1 - exact))
    assert lead(*match("a", "b", wins, losses)) == pytest.approx(in_elo, abs=15, rel=0.05)
