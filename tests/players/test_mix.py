from collections import Counter
from fractions import Fraction

import pytest

import arena
from arena.cli.play.match import open_match
from tests import naive

TWIN = naive.board("3x3")
NESTED = "mix(mix(medium, first, p=0.25), corner, p=0.5)"


def nested(cells):
    chains = {1 / 8: ["win", "block"], 3 / 8: ["first"], 1 / 2: ["corner"]}
    return naive.mix(*((p, TWIN.chain(steps, cells)) for p, steps in chains.items()))


def test_its_tie_set_has_the_moves_of_each_branch():
    choose = naive.chooser(NESTED, "3x3")
    for cells in TWIN.open_positions():
        assert choose(cells) == list(nested(cells))


def test_its_odds_are_exact_in_either_seat():
    as_x, as_o = arena.odds(NESTED, "random"), arena.odds("random", f"seats(win, {NESTED})")
    assert [as_x.x, as_x.o, as_x.draw] == pytest.approx(TWIN.odds(nested, naive.empty))
    assert [as_o.x, as_o.o, as_o.draw] == pytest.approx(TWIN.odds(naive.empty, nested))


def test_its_odds_are_exact_where_positions_are_merged():
    def twin(cells):
        medium = TWIN.chain(["win", "block"], cells)
        return naive.mix((Fraction(4, 5), medium), (Fraction(1, 5), naive.empty(cells)))

    odds = arena.odds("mix(medium, random)", "mix(medium, random)")
    assert [odds.x, odds.o, odds.draw] == pytest.approx(TWIN.odds(twin, twin))
    assert odds.positions < 765


def test_games_draw_afresh_at_each_move():
    games = arena.run([f"a={NESTED}", "random"], games=40_000)
    games = games[games.x == "a"]
    openings = games.moves.str[0].astype(int).value_counts(normalize=True).to_dict()
    assert openings == pytest.approx({c: float(p) for c, p in nested("." * 9).items()}, abs=0.01)
    assert (games.winner == "X").mean() == pytest.approx(arena.odds(NESTED, "random").x, abs=0.01)


def test_a_person_meets_each_branch_as_often_as_it_says():
    replies = Counter()
    with open_match("mix(centre, random, p=0.75)", "3x3", "O", seed=1) as match:
        for _ in range(400):
            match.moves = []
            match.reply()
            replies.update(match.moves)
    assert replies[4] / 400 == pytest.approx(0.75 + 0.25 / 9, abs=0.06)


@pytest.mark.parametrize(
    ("spec", "verdict"),
    [
        ("mix(perfect, minimax(depth=6))", "proved"),
        ("mix(perfect, medium, p=0.999999)", "refuted"),
        ("mix(minimax(depth=6), random, p=0.999)", "refuted"),
        ("mix(perfect, random, p=1)", "proved"),
        ("mix(random, perfect, p=0)", "proved"),
    ],
)
def test_a_proof_covers_every_branch_that_has_a_chance(spec, verdict):
    assert arena.verify(spec).verdict == verdict


def test_a_fault_costs_only_the_chance_of_its_branch():
    @arena.strategy
    def no_opening(pos):
        return pos.moves if pos.ply else None

    player = arena.player("mix(no_opening, random, p=0.25)")
    assert arena.odds(player, "random").x == pytest.approx(0.75 * arena.odds("random", "random").x)
    assert arena.verify(player, seat="X").fault.startswith("illegal")


def test_its_chance_is_tuned_only_if_it_is_marked():
    with pytest.raises(arena.ArenaError, match="nothing to tune"):
        arena.tune("mix(perfect, random)")
    spec = "mix(perfect, random, p=tunable(0.5, 0, 1))"
    tuned = arena.tune(spec, goal="score", against="medium", trials=12)
    assert tuned.weights["p"] > 0.5


@pytest.mark.parametrize(
    ("spec", "message"),
    [
        ("win + mix(medium, random)", "whole player"),
        ("seats(x=mix(medium, random), o=win) + first", "whole player"),
        ("early(mix(medium, random), plies=2)", "whole player"),
        ("mix(medium, random, p=80)", "from 0 to 1"),
        ("mix(medium, random, p=tunable(1, 0, 2))", "from 0 to 1"),
        ("mix(medium)", "needs a value for b"),
    ],
)
def test_what_has_no_meaning_is_refused(spec, message):
    with pytest.raises(arena.ArenaError, match=message):
        arena.player(spec)


def test_it_prints_as_it_is_typed():
    assert str(arena.player("mix(medium, random, 0.5)")) == "mix(medium, random, p=0.5)"
    assert arena.player("mix(minimax(2), win)").analyse(TWIN.game.position()).values[4] == 1
