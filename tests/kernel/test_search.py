import itertools

import pytest
from hypothesis import given, settings, strategies as st

import arena
from tests import naive

SWITCHES = list(itertools.product((True, False), repeat=2))


def spec(depth, weights, prune=True, table=True, hurry=True):
    mine, theirs, danger, *threats = weights
    utility = f"forks(mine={list(mine)}, theirs={list(theirs)}, danger={danger})"
    if threats:
        utility = f"parity({list(mine)}, {list(theirs)}, {threats[0]}, {threats[1]})"
    return f"minimax({depth}, {utility}, prune={prune}, table={table}, hurry={hurry})"


@pytest.mark.parametrize("hurry", [True, False])
@pytest.mark.parametrize("depth", [*range(1, 10), None])
def test_tie_sets_on_every_open_3x3_position(depth, hurry):
    twin = naive.board("3x3")
    positions, weights = twin.open_positions(), twin.weights()
    expected = [naive.best_of(twin.minimax(cells, depth, weights, hurry)) for cells in positions]
    assert len(expected) == 4520
    for prune, table in SWITCHES:
        choose = naive.chooser(
            f"minimax({depth}, prune={prune}, table={table}, hurry={hurry})", "3x3"
        )
        assert list(map(choose, positions)) == expected


@pytest.mark.parametrize("depth", [1, 2, 3, 4])
@pytest.mark.parametrize(
    ("board", "utility"),
    [("3x3", utility) for utility in ("outcome", "open_lines", "forks")]
    + [("4x3g", utility) for utility in ("lines", "forks", "parity")],
)
def test_the_utilities_on_every_open_position(board, utility, depth):
    twin, choose = naive.board(board), naive.chooser(f"minimax({depth}, {utility})", board)
    for cells in twin.open_positions():
        assert choose(cells) == naive.best_of(twin.minimax(cells, depth, twin.weights(utility)))


# Shallow searches of emptier boards, and deep ones, which meet transpositions, of fuller boards.
CASES = [("3x4", 4, 2), ("4x4", 3, 2), ("5x5k4", 2, 0), ("3x3x3", 2, 0), ("4x4x4", 2, 20)]
CASES += [("3x4", 8, 4), ("4x4", 7, 8), ("5x5k4", 5, 16), ("3x3x3", 4, 16), ("4x4x4", 3, 46)]
CASES += [("2x3x2x2k2", 2, 0)]
CASES += [("4x4g", 7, 3), ("4x5g", 5, 6), ("connect4", 4, 0), ("connect4", 4, 20)]
CASES += [("5x4k3g", 5, 2), ("score4", 2, 20), ("3x3x3g", 3, 4), ("9x9k5g", 3, 40)]


@pytest.mark.parametrize(("board", "deepest", "fewest_marks"), CASES)
@settings(max_examples=12)
@given(data=st.data())
def test_random_positions_and_weights(board, deepest, fewest_marks, data):
    twin = naive.board(board)
    marks = data.draw(st.integers(fewest_marks, fewest_marks + 6))
    cells = twin.random_position(data.draw(st.integers(0, 10**6)), marks)
    weight = st.integers(-3, 12) | st.sampled_from([10**12, -(10**12)])
    lists = st.tuples(*[weight] * (twin.k - 1))
    weights = data.draw(st.tuples(lists, lists, st.sampled_from([0, 0, 7])))
    if twin.gravity and data.draw(st.booleans()):
        weights = *weights[:2], 0, data.draw(weight), data.draw(weight)
    depth, hurry = deepest - data.draw(st.integers(0, 1)), data.draw(st.booleans())
    values, position = twin.minimax(cells, depth, weights, hurry), twin.game.position(cells)
    for prune, table in SWITCHES:
        analysis = arena.player(spec(depth, weights, prune, table, hurry)).analyse(position)
        assert (analysis.choices, analysis.values) == (naive.best_of(values), values)


def test_with_no_shortcut_the_search_visits_the_whole_tree():
    start = arena.Game("3x3").position()
    nodes = {
        (prune, table): arena.player(f"minimax(prune={prune}, table={table})").analyse(start).nodes
        for prune, table in SWITCHES
    }
    assert nodes[False, False] == 549_946
    assert nodes[True, True] < nodes[True, False] < nodes[False, True] < nodes[False, False]


@pytest.mark.parametrize("step", ["corner", "block", "first", "focus"])
def test_an_earlier_step_narrows_only_the_root(step):
    twin, choose = naive.board("3x3"), naive.chooser(f"{step} + minimax(depth=4)", "3x3")
    for cells in twin.open_positions():
        values = twin.minimax(cells, 4, twin.weights())
        assert choose(cells) == naive.best_of({c: values[c] for c in twin.chain([step], cells)})


def test_a_line_utility_may_score_empty_and_mixed_lines():
    @arena.line_utility
    def odd(mine, theirs, *, twist=arena.tunable(0.3, 0, 1)):
        return 1 + mine * mine - twist * theirs - 2 * mine * theirs

    twin = naive.board("3x4")

    def utility(cells, me):
        marks = [[cells[cell] for cell in line] for line in twin.lines]
        return sum(round(1000 * odd(on.count(me), on.count(naive.other(me)))) for on in marks)

    for seed in range(30):
        cells = twin.random_position(seed, seed % 8)
        analysis = arena.player("minimax(3, odd)").analyse(twin.game.position(cells))
        assert analysis.values == twin.minimax(cells, 3, utility)


@pytest.mark.parametrize("compiles", [True, False])
def test_a_board_utility_compiled_or_not(compiles, capsys):
    def lopsided(cells, lines, *, pull=arena.tunable(1.5, 0, 5), skip=1):
        total = 0.0
        for line in lines[skip:]:
            total += cells[line[0]] * pull + cells[line].sum() ** 2
        return total

    def by_way_of_python(cells, lines, **arguments):
        return lopsided(cells, lines, pull=2.25)

    lopsided.__name__ = by_way_of_python.__name__ = "shaped"
    shaped = arena.board_utility(lopsided if compiles else by_way_of_python)
    twin = naive.board("3x4")

    def utility(cells, me):
        signs = [(mark == me) - (mark == naive.other(me)) for mark in cells]
        terms = (
            signs[line[0]] * 2.25 + sum(signs[c] for c in line) ** 2 for line in twin.game.lines[1:]
        )
        return round(1000 * sum(terms))

    player = arena.player(f"minimax(3, {shaped.name}{'(pull=2.25)' * compiles})")
    for seed in range(12):
        cells = twin.random_position(seed, seed % 8)
        analysis, values = (
            player.analyse(twin.game.position(cells)),
            twin.minimax(cells, 3, utility),
        )
        assert (analysis.choices, analysis.values) == (naive.best_of(values), values)
    assert capsys.readouterr().err.count("runs as Python") == (0 if compiles else 1)


@pytest.mark.parametrize(
    ("score", "message"),
    [(lambda cells, lines: cells[99], "IndexError"), (lambda cells, lines: 1e10, "finite")],
)
def test_a_compiled_utility_that_fails_says_why(score, message):
    score.__name__ = "failing"
    failing = arena.board_utility(score)
    with pytest.raises(arena.ArenaError, match=message):
        arena.player(f"minimax(2, {failing.name})").choices(arena.Game("3x3").position())


def test_alphabeta_visits_the_textbooks_nodes():
    assert arena.player("alphabeta").analyse(arena.Game("3x3").position()).nodes == 18_297


@pytest.mark.parametrize("hurry", [True, False])
@pytest.mark.parametrize("board", ["3x4", "3x3x3", "4x5g"])
def test_alphabeta_equals_its_twin(board, hurry):
    twin = naive.board(board)
    for seed in range(20):
        cells, depth = twin.quiet_position(seed, seed % 10), 1 + seed % 4
        values = twin.minimax(cells, depth, twin.weights("lines"), hurry=hurry)
        player = arena.player(f"alphabeta({depth}, hurry={hurry})")
        analysis = player.analyse(twin.game.position(cells))
        assert (analysis.choices, analysis.values) == (naive.best_of(values)[:1], values)
