"""Patterns and quiescence, against their slow twins."""

import random
from functools import partial

import pytest

import arena
from arena.engine.features import MAX_WEIGHT
from arena.engine.pattern_reader import PatternReader
from arena.game.position import replay
from arena.game.symmetry import rigid_symmetries
from tests import naive, naive_patterns
from tests.naive_patterns import random_weights, settled, written

BOARDS = ["3x3", "1x7k3", "2x3k2", "5x5k4", "9x9k5", "gomoku", "16x17k8", "3x3x3", "4x4x4"]
BOARDS += ["2x5x6k4", "2x3x2x2k2", "3x3x3x3", "3x4x4x4k3", "connect4", "5x4k3g", "7x7k5g"]
BOARDS += ["9x9k5g", "score4", "3x3x5k3g", "4x2x2x4k4g", "8x8k4g"]


@pytest.mark.parametrize("board", BOARDS)
def test_kept_up_through_random_play_with_undo_they_equal_a_fresh_count(board):
    twin, rng, moves = naive.board(board), random.Random(board), []
    weights = random_weights(twin.game, most=MAX_WEIGHT, is_symmetric=False)
    reader, positions = PatternReader(weights), [twin.start]
    for _ in range(40):
        del moves[max(0, len(moves) - rng.choice([0, 0, 1, 2, 7])) :]
        del positions[len(moves) + 1 :]
        for _ in range(min(positions[-1].count("."), rng.randint(0, 2 + len(twin.start) // 12))):
            moves.append(rng.choice(twin.moves(positions[-1])))
            positions.append(naive.put(positions[-1], moves[-1]))
        cells, reading = positions[-1], reader.read(moves)
        assert reading.patterns.tolist() == [
            [
                naive_patterns.pattern(twin, cells, cell, mark) if at == "." else 0
                for cell, at in enumerate(cells)
            ]
            for mark in "XO"
        ]
        assert reading.score == naive_patterns.score(twin, weights, cells, naive.to_move(cells))


@pytest.mark.parametrize("board", ["4x4", "2x3k2", "9x9k5", "4x4x4", "connect4", "score4"])
def test_mirror_images_have_one_score(board):
    twin = naive.board(board)
    weights = random_weights(twin.game)
    reader = PatternReader(weights)
    assert weights.is_symmetric
    for seed in range(10):
        moves = twin.game.position(twin.random_position(seed, 2 + seed)).move_order()
        images = (each[list(moves)].tolist() for each in rigid_symmetries(twin.game))
        assert len({reader.read(image).score for image in images}) == 1


# By board: the depth, and the fewest marks.
SEARCHES = {"3x3": (3, 0), "4x4": (3, 6), "5x5k4": (2, 8), "3x3x3": (2, 1), "4x4x4": (1, 8)}
SEARCHES |= {"connect4": (3, 8), "4x4g": (4, 5), "5x4k3g": (3, 1), "score4": (1, 10)}


def assert_same_values(board, utility, twin_utility, quiescence=True):
    twin, (deepest, marks) = naive.board(board), SEARCHES[board]
    for seed in range(10):
        depth, hurry = max(1, deepest - seed % 2), seed % 3 > 0
        cells = twin.random_position(seed, marks + seed % 7)
        if seed % 4:
            cells = twin.quiet_position(seed, len(cells) - marks - seed % 7)
        leaf = settled(twin, twin_utility, hurry) if quiescence else twin_utility
        values = twin.minimax(cells, depth, leaf, hurry)
        for on in (True, False):
            switches = f"hurry={hurry}, prune={on}, table={on}, quiescence={quiescence}"
            player = arena.player(f"minimax({depth}, {utility}, {switches})")
            analysis = player.analyse(twin.game.position(cells))
            assert (analysis.choices, analysis.values) == (naive.best_of(values), values)


@pytest.mark.parametrize("quiescence", [True, False])
@pytest.mark.parametrize("board", SEARCHES)
def test_minimax_with_patterns(board, quiescence):
    twin = naive.board(board)
    weights = random_weights(twin.game, most=3, is_symmetric=quiescence)  # so that there are ties
    utility = partial(naive_patterns.score, twin, weights)
    assert_same_values(board, written(weights), utility, quiescence)


@pytest.mark.parametrize("board", SEARCHES)
def test_quiescence_with_tables_that_differ_by_side(board):
    twin = naive.board(board)
    mine, theirs = [2, 11, 144][: twin.k - 1], [3, 9, 37][: twin.k - 1]
    assert_same_values(
        board,
        f"forks({mine}, {theirs}, danger=7) + squares",
        lambda cells, me: twin.utility(cells, me, mine, theirs, 7) + twin.squares(cells, me),
    )


def test_patterns_add_up_with_a_line_utility_at_its_scale():
    @arena.line_utility
    def halves(mine, theirs):
        return (mine - 3 * theirs) / 2

    twin = naive.board("connect4")
    weights = random_weights(twin.game, most=5)

    def utility(cells, me):
        on_lines = "".join(cells[cell] for line in twin.lines for cell in line)
        of_lines = 500 * (on_lines.count(me) - 3 * on_lines.count(naive.other(me)))
        return of_lines + 1000 * naive_patterns.score(twin, weights, cells, me)

    assert_same_values("connect4", f"halves + {written(weights)}", utility)


def test_quiescence_with_a_function_of_the_whole_board():
    @arena.board_utility
    def slope(cells, lines):
        return sum([cell * (place % 5) for place, cell in enumerate(cells)])

    def utility(cells, me):
        signs = {me: 1000, naive.other(me): -1000, ".": 0}
        return sum(signs[mark] * (place % 5) for place, mark in enumerate(cells))

    assert_same_values("4x4", "slope", utility)


def test_quiescence_on_every_open_3x3_position():
    twin = naive.board("3x3")
    leaf = settled(twin, lambda cells, me: twin.utility(cells, me, *twin.weights()))
    for depth in (1, 2, 3):
        choose = naive.chooser(f"minimax({depth}, quiescence=True)", "3x3")
        for cells in twin.open_positions():
            assert choose(cells) == naive.best_of(twin.minimax(cells, depth, leaf))


def test_alphabeta_and_a_budget_take_patterns_too():
    game = arena.Game("connect4")
    utility = written(random_weights(game))
    for position in replay(game.position(), [38, 31, 37, 39, 24]):
        meant = arena.player(f"minimax(3, {utility})").choices(position)
        assert arena.player(f"alphabeta(3, {utility})").choices(position) == meant[:1]
        assert arena.player(f"minimax(3, {utility}, nodes=10000)").choices(position) == meant
