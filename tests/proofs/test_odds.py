import pytest

import arena
from tests import naive


def chances(*players, **settings):
    odds = arena.odds(*players, **settings)
    return odds.x, odds.o, odds.draw


def test_the_reference_odds():
    assert chances("random", "random") == pytest.approx((737 / 1260, 121 / 420, 8 / 63), rel=1e-12)
    assert chances("medium", "medium") == pytest.approx(
        (1177 / 3780, 73 / 420, 139 / 270), rel=1e-12
    )
    assert arena.odds("random", "minimax(depth=3)", "3x3").x == pytest.approx(4 / 315, rel=1e-12)
    assert arena.odds("random", "minimax(depth=2)", "4x5").x == pytest.approx(6e-6, abs=0.5e-6)


@pytest.mark.parametrize(
    ("x", "o", "board"),
    [("rules", "random", "3x3"), ("medium + first", "corner", "3x3"), ("medium", "focus", "3x4")],
)
def test_odds_agree_with_the_twin(x, o, board):
    expected = naive.board(board).odds(naive.chooser(x, board), naive.chooser(o, board))
    assert chances(x, o, board) == pytest.approx(expected, rel=1e-12)


def test_the_walk_counts_every_position():
    """Without symmetry it meets the unfinished ones: 4,520 of 3x3's 5,478."""
    unmerged = "early(first, plies=0)"
    assert arena.odds(unmerged, "random").positions == 4520
    no_open_line_key = "early(centre, plies=0)"
    assert arena.odds(no_open_line_key, "random").positions == 627  # of the 765 up to symmetry


def test_a_plug_in_has_the_odds_of_the_built_in_that_it_copies():
    bot = arena.strategy(lambda pos: pos.wins or pos.blocks or pos.moves)
    assert chances(bot, "medium") == pytest.approx(chances("medium", "medium"), rel=1e-12)


def test_no_odds_for_mcts_or_beyond_a_limit(cli):
    assert cli("odds", "mcts", "random").exit_code == 2
    assert cli("odds", "random", "random", "-b", "4x4x4", "--memory-limit", 0.001).exit_code == 3


def test_state_that_shows_only_as_a_fault_is_refused():
    calls = []

    def once(pos):
        calls.append(pos)
        return pos.moves if len(calls) > 1 else None

    with pytest.raises(arena.ArenaError, match="keeps state"):
        arena.odds(arena.strategy(once), "random")


def test_no_chance_is_above_one():
    for board in ("3x3", "3x4", "3x3x3"):
        for o in ("perfect", "minimax(depth=2)", "medium"):
            result = arena.odds("perfect", o, board)
            assert 0.5 < max(result.x, result.o, result.draw) <= 1
