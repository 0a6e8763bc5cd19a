"""Utilities as tables: `squares`, sums, and the traits that follow from the tables."""

import json
import random
from pathlib import Path

import pytest

import arena
from arena.engine.evaluation import EmptyCell, Evaluation
from arena.engine.plan import Criterion, Ending
from arena.engine.shortcuts import NO_SHORTCUT, Shortcut
from arena.players.engines import Engines
from arena.players.evaluation import built_in
from arena.players.parameters import Weight
from arena.specs.built_ins import BUILT_INS
from arena.tuning.space import Space
from tests import naive
from tests.exporting.test_export import LANGUAGES, assert_same_moves, built, untested  # noqa: F401
from tests.proofs.test_shortcuts import walked
from tests.tournament.same import assert_same_games

EMPTY = arena.Game("3x3").position()
LOPSIDED = [9, 1, 0, 4, 2, -3, 7, 5, 6]


def assert_as_twin(utility, score, board, depths=(1, 2, 3), positions=12):
    twin = naive.board(board)
    for seed in range(positions):
        cells, depth = twin.random_position(seed, 2 * seed % 15), depths[seed % len(depths)]
        values = twin.minimax(cells, depth, score)
        for prune in (True, False):
            player = arena.player(f"minimax({depth}, {utility}, prune={prune})")
            analysis = player.analyse(twin.game.position(cells))
            assert (analysis.choices, analysis.values) == (naive.best_of(values), values), cells


@pytest.mark.parametrize(
    ("board", "first"),
    [
        *((board, "lines") for board in ("3x3", "4x4", "3x3x3")),
        *(("4x5g", name) for name in ("outcome", "forks", "parity")),
        ("connect4", "parity"),
    ],
)
@pytest.mark.parametrize("is_seeded", [False, True])
def test_a_sum_with_squares_equals_its_twin(board, first, is_seeded):
    twin, rng = naive.board(board), random.Random(board)
    weights = [rng.randint(-50, 200) for _ in twin.start] if is_seeded else None

    def score(cells, me):
        return twin.utility(cells, me, *twin.weights(first)) + twin.squares(cells, me, weights)

    assert_as_twin(f"{first} + squares({weights or ''})", score, board)


def test_forks_and_parity_add_up():
    twin = naive.board("4x5g")

    def score(cells, me):
        return sum(twin.utility(cells, me, *twin.weights(name)) for name in ("forks", "parity"))

    assert_as_twin("forks + parity", score, "4x5g", positions=30)


def test_a_line_utility_adds_up_with_a_built_in_in_its_own_units():
    @arena.line_utility
    def halves(mine, theirs):
        return mine / 2

    twin = naive.board("3x3")

    def score(cells, me):
        marks = sum(cells[cell] == me for line in twin.lines for cell in line)
        return 500 * marks + 1000 * twin.squares(cells, me, LOPSIDED)

    assert_as_twin(f"halves + squares({LOPSIDED})", score, "3x3")
    doubled = BUILT_INS["minimax"](1, halves + halves).analyse(EMPTY).values
    assert doubled == arena.player("minimax(1, halves + halves)").analyse(EMPTY).values
    assert doubled[4] == 4000


@pytest.fixture
def every_fact(monkeypatch):
    """A new built-in, declared as any would be. No two kinds of cell have one score."""
    monkeypatch.setattr(built_in, "UTILITIES", declared := dict(built_in.UTILITIES))

    @built_in.utility(seed=Weight())
    def every_fact(game, seed):
        return Evaluation.of(game, empty_cell=lambda cell: hash((seed, *cell)) % 2001 - 1000)

    monkeypatch.setitem(BUILT_INS, "every_fact", declared["every_fact"])


def twin_of_every_fact(twin, cells, me):
    def lines_through(cell, mark, missing):
        lines = twin.open_lines(cells, mark)
        return min(sum(cell in line and n == twin.k - missing for line, n in lines), missing)

    total = 0
    for cell in naive.empty(cells):
        height = twin.shape[0] - twin.points[cell][0] if twin.gravity else 1
        marks = me, naive.other(me)
        counts = [lines_through(cell, mark, missing) for missing in (1, 2) for mark in marks]
        where = cell in twin.moves(cells), height % 2 == (me == "X")
        facts = EmptyCell(*where, *counts, min(len(twin.winning_cells(cells, me)), 2))
        total += hash((7, *facts)) % 2001 - 1000 if any(counts) else 0
    return total


@pytest.mark.parametrize("board", ["4x4", "4x5g", "2x3x3k3g", "3x3k2"])
def test_the_kernel_scores_every_fact_about_an_empty_cell(board, every_fact):
    twin = naive.board(board)
    assert_as_twin(
        "every_fact(7)", lambda *seen: twin_of_every_fact(twin, *seen), board, (1, 2), 16
    )


@pytest.mark.slow
@pytest.mark.parametrize("board", ["4x4", "connect4"])
@pytest.mark.parametrize("language", LANGUAGES)
def test_sums_and_new_features_export(language, board, every_fact, untested):  # noqa: F811
    twin = naive.board(board)
    lopsided = f"squares({[cell**3 % 101 for cell in range(twin.game.size)]})"
    sum_ = "parity + squares" if twin.gravity else "lines + squares"
    spec = f"seats(x=minimax(2, {sum_}), o=minimax(2, every_fact + {lopsided}))"
    positions = [twin.game.position(twin.quiet_position(n, twin.game.size - n)) for n in range(14)]
    positions += [twin.game.position(twin.random_position(n, n % 14)) for n in range(40)]
    assert_same_moves(built(spec, board, language, time_limit=0.1), spec, board, positions)


def test_json_takes_a_new_format_only_for_tables_that_the_first_lacks():
    def written(utility):
        path = arena.export(f"minimax(2, {utility})", "connect4", "json", time_limit=0.1).path
        found = json.loads(path.read_text())
        return found["format"], found["seats"]["X"][0]["steps"][0]["minimax"]

    form, search = written("parity(my_threats=5)")
    assert (form, search["danger"], search["my_threats"], search["their_threats"]) == (
        1,
        0,
        5,
        1000,
    )
    assert list(search) == ["depth", "hurry", "danger", "my_threats", "their_threats", "scores"]
    form, search = written("parity(my_threats=5) + squares")
    assert (form, search["my_threats"], search["cells"][1][:4]) == (2, 0, [-3, -4, -5, -7])
    assert search["empty_cells"][0][1][1][0][0][0] == [5, 5, 5]


@pytest.mark.parametrize(
    ("board", "utility", "merges"),
    [
        ("3x3", "lines + forks", Shortcut.SYMMETRY | Shortcut.OPEN_LINES),
        ("3x3", "lines + squares", Shortcut.SYMMETRY),
        ("3x3", f"lines + squares({LOPSIDED})", NO_SHORTCUT),
        ("4x4g", "parity + squares", Shortcut.SYMMETRY),
        ("4x4g", f"parity + squares({[1, 2, 2, 1] * 3 + [9, 0, 0, 9]})", Shortcut.SYMMETRY),
        ("4x4g", f"parity + squares({[1, 2, 3, 4] * 4})", NO_SHORTCUT),
    ],
)
def test_a_proof_takes_only_the_shortcuts_that_the_tables_allow(board, utility, merges):
    game, spec = arena.Game(board), f"minimax(2, {utility})"
    with Engines().open(game, [arena.player(spec)]) as engine:
        for side in (0, 1):
            question = game.position(), side, Criterion(Ending.DRAW, finishes_ply=True)
            quick, plain = walked(engine, *question), walked(engine, *question, NO_SHORTCUT)
            assert quick.shortcuts & (Shortcut.SYMMETRY | Shortcut.OPEN_LINES) == merges
            assert quick.chance_of_failure == pytest.approx(plain.chance_of_failure)


@pytest.mark.parametrize(
    ("trait", "utility"),
    [
        ("is_symmetric", f"squares({list(range(16))})"),
        ("sees_only_open_lines", f"squares({[9, 5, 5, 9, *[5, 1, 1, 5] * 2, 9, 5, 5, 9]})"),
    ],
)
def test_a_trait_that_a_table_did_not_have_would_change_the_odds(trait, utility, monkeypatch):
    """On 4x4, a player that sees only open lines cannot tell a corner from the centre."""
    spec = f"minimax(1, {utility})"
    with Engines().open(arena.Game("4x4"), [arena.player("medium"), arena.player(spec)]) as engine:
        plain = walked(engine, engine.game.position(), None, Criterion(), NO_SHORTCUT)
    exact = plain.chances_of_endings()[0]
    assert arena.odds("medium", spec, "4x4").x == pytest.approx(exact)
    monkeypatch.setattr(Evaluation, trait, property(lambda evaluation: True))
    assert arena.odds("medium", spec, "4x4").x != pytest.approx(exact)


def test_a_book_tells_tables_and_mirror_images_apart():
    for utility in ("lines", "lines + squares", f"lines + squares({LOPSIDED})", "lines + forks"):
        players, settings = [f"a=minimax(2, {utility})", "random"], {"games": 60, "openings": 1}
        plain = arena.run(players, **settings)
        assert_same_games(arena.run(players, book="my.book", **settings), plain)


def test_the_tuner_gives_mirror_images_one_weight():
    def space(*boards):
        return Space.of(arena.player("minimax(2, squares)"), list(map(arena.Game, boards)), [1], {})

    assert space("3x3").defaults == {"weights_1": 3, "weights_2": 2, "weights_5": 4}
    tuned = space("3x3").player_at({"weights_1": 7, "weights_2": 8, "weights_5": 9})
    assert str(tuned) == "minimax(depth=2, utility=squares(weights=[7, 8, 7, 8, 9, 8, 7, 8, 7]))"
    assert len(space("connect4").defaults) == 6 * 4
    with pytest.raises(arena.ArenaError, match="other weights on 3x4 than on 3x3"):
        space("3x3", "3x4")


@pytest.mark.slow
@pytest.mark.parametrize(("board", "utility"), [("3x3", "lines"), ("4x4g", "parity")])
def test_a_sum_is_tuned_until_it_is_proved(board, utility):
    spec = f"minimax(depth=2, utility={utility} + squares)"
    result = arena.tune(spec, board, out="run")
    assert result.verdict == "proved" and {"mine_1", "weights_1"} <= result.weights.keys()
    choose = naive.chooser(Path("run/best.toml"), board)
    assert naive.board(board).shortest_failure(choose, "O", "never-lose") is None


def test_a_sum_prints_as_it_is_typed_and_has_its_numbers_in_the_roster():
    spec = "minimax(depth=1, utility=lines(mine=[1, 2]) + squares + outcome)"
    assert str(arena.player(spec)) == spec
    row = arena.roster(arena.run([spec, "first"], games=1)).iloc[0]
    assert (row.utility, row.mine_2, row.weights_5) == ("lines + squares + outcome", 2, 4)


def test_the_weights_may_be_written_in_rows():
    flat, rows = f"squares({LOPSIDED})", f"squares({[LOPSIDED[:3], LOPSIDED[3:6], LOPSIDED[6:]]})"
    assert arena.player(f"minimax(1, {rows})") == arena.player(f"minimax(1, {flat})")


@pytest.mark.parametrize(
    ("utility", "message"),
    [
        ("squares([1, 2])", "has 2 weights, but 3x3 needs one for each of its 9 cells"),
        ("squares([0.5])", "whole number"),
        ("lines + win", "only utilities can be added to a utility, and not win"),
        ("win + lines", "must be a utility"),
        ("lines + whole", "whole scores the whole board, so it cannot be part of a sum"),
        ("lines + parity", "no meaning without gravity"),
        ("lines(mine=[1, 1e12]) + open_lines", "add up to over 1,000,000,000,000"),
        ("lines(mine=[1, 1e10]) + part", "add up to over 1,000,000,000 "),
    ],
)
def test_a_bad_utility(utility, message, write):
    write(
        "strategies/mine.py",
        "@board_utility\ndef whole(cells, lines): return 0\n"
        "@line_utility\ndef part(mine, theirs): return 0",
    )
    with pytest.raises(arena.ArenaError, match=message):
        arena.run([f"minimax(1, {utility})", "first"], games=1)
