"""`search` has no twin, as it promises no value. So the solver and the rules judge its moves."""

import pytest

import arena
from arena.errors import ArenaError
from arena.players.engines import Engines
from tests import naive
from tests.naive_patterns import random_weights, written

BOARDS = ["3x3", "2x3k2", "5x5k4", "9x9k5", "4x4x4", "3x3x3x3", "connect4", "score4"]


def sign(value):
    return (value > 0) - (value < 0)


@pytest.mark.parametrize("nodes", [1, 500])
@pytest.mark.parametrize("board", BOARDS)
def test_it_takes_a_win_or_else_blocks_even_when_it_is_lost(board, nodes):
    twin, forced = naive.board(board), 0
    choose = naive.chooser(f"search({nodes}, {written(random_weights(twin.game))})", board)
    for seed in range(50):
        cells = twin.random_position(seed, 1 + seed % min(twin.game.size - 1, 50))
        me = naive.to_move(cells)
        musts = twin.winning_cells(cells, me) or twin.winning_cells(cells, naive.other(me))
        [move] = choose(cells)
        assert move in (musts or twin.moves(cells)), cells
        forced += bool(musts)
    assert forced > 5


@pytest.mark.parametrize("board", ["3x3", "4x3g"])
@pytest.mark.parametrize("utility", ["patterns", "outcome"])
def test_it_keeps_the_value_in_every_position_of_a_small_board(board, utility):
    twin, choose = naive.board(board), naive.chooser(f"search(utility={utility})", board)
    for cells in twin.open_positions():
        [move] = choose(cells)
        assert sign(twin.move_values(cells)[move]) == sign(twin.value(cells)), cells


@pytest.mark.parametrize("board", ["4x4x4", "6x6k4", "connect4"])
def test_where_threats_would_win_it_makes_a_move_that_the_solver_says_wins(board):
    twin, tried = naive.board(board), 0
    players = [arena.player("search")]
    with Engines().open(twin.game, players) as engine:
        for seed in range(60):
            start = twin.game.position(twin.quiet_position(seed, twin.game.size - 8 - seed % 9))
            if not twin.has_threat_win(start.cells):
                continue
            [move] = engine.choose(start)
            assert arena.solve(start.play(move), detail="value").value == "loss", start.cells
            tried += 1
    assert tried > 3


def test_two_lines_that_lack_the_same_cell_are_no_fork():
    """X X . . X X on the top row, while O has an open three, which it must stop."""
    rows = ["XX..XX...", *["........."] * 3, "...OOO...", *["........."] * 3, "O........"]
    position = arena.Game("9x9k5").position("".join(rows))
    ends = arena.Game("9x9k5").position("".join(rows))
    choose = naive.chooser("search(nodes=2000)", "9x9k5")
    while not ends.winner and ends.ply < position.ply + 8:
        ends = ends.play(choose(ends.cells)[0])
    assert ends.winner is None


def test_it_plays_well_with_no_weights_file():
    players = {"search": "search(nodes=1000)", "minimax": "minimax(depth=2)"}
    games = arena.run(players, "gomoku", games=20, moves="h8 h9", openings=1)
    assert arena.standings(games).set_index("player").score["search"] > 0.85


def test_it_keeps_to_its_nodes_and_its_seconds():
    start = arena.Game("gomoku").position(moves="h8 h9")
    assert 5000 <= arena.player("search(nodes=5000)").analyse(start).nodes < 5020
    assert arena.player("search(seconds=0.01)").analyse(start).nodes > 0
    assert arena.verify("search(seconds=0.001)").verdict == "unknown"
    with pytest.raises(ArenaError, match="nodes"):
        arena.player("search(nodes=0)")


def test_it_follows_any_utility():
    @arena.board_utility
    def likes(cells, lines, *, cell=0):
        return cells[cell]

    start = arena.Game("6x6k5").position()
    for cell in (14, 21):
        weights = [9 * (each == cell) for each in range(36)]
        assert arena.player(f"search(200, squares({weights}))").choices(start) == [cell]
        assert arena.player(f"search(200, likes(cell={cell}))").choices(start) == [cell]


def test_it_can_be_proved_and_takes_no_shortcut_that_needs_a_trait():
    proof = arena.verify("search(nodes=2000)", "3x3", seat="O")
    twin, choose = naive.board("3x3"), naive.chooser("search(nodes=1)", "3x3")
    assert proof.verdict == "proved"
    refuted = arena.verify("search(nodes=1)", "3x3", seat="O")
    assert len(refuted.moves or ()) == (twin.shortest_failure(choose, "O", "never-lose") or 0)
