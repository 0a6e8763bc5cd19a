"""The pair and triple rules, against their twin and against every player that they speak of."""

from collections import Counter
from functools import cache

import pytest

import arena
from arena.engine.plan import Criterion, Ending
from arena.engine.shortcuts import Shortcut
from arena.engine.watch import Watch
from arena.engine.workspace import Workspace
from arena.players.engines import Engines
from tests import naive

BOARDS = ["3x3", "3x4", "2x3x3k3", "4x4", "4x5", "5x5k4", "2x4x4k4", "5x5", "5x6k5", "2x5x5k5"]
PAIRS, TRIPLES = 2, 3


@cache
def positions(board):
    twin = naive.board(board)
    quiet = {twin.quiet_position(seed, 4 + seed % 10) for seed in range(500)}
    return sorted(quiet | {twin.random_position(seed, len(twin.start) - 8) for seed in range(40)})


def rule_on(board):
    workspace = Workspace(arena.Game(board), Watch())

    def fires(cells, side, lines):
        workspace.set_up(naive.position(workspace.game, cells))
        return workspace.call("cut_offs.cannot_lose", side, lines)

    return fires


def can_be_beaten(engine, cells, side):
    start = naive.position(engine.game, cells)
    walk = engine.walk(start, side, Criterion(Ending.DRAW), Shortcut.OPEN_LINES)
    walk.run(2**31)
    return bool(walk.failures(1))


def careless(board, depth):
    """Unless it sees a win, it plays every move that does not lose within its depth."""
    player = arena.player(f"minimax({depth}, outcome, hurry=False)")
    return Engines().open(arena.Game(board), [player])


@pytest.mark.slow
@pytest.mark.parametrize("board", BOARDS)
def test_the_rules_agree_with_their_twin(board):
    twin, fires = naive.board(board), rule_on(board)
    for cells in positions(board):
        for side, seat in enumerate("XO"):
            for lines in (1, PAIRS, TRIPLES):
                assert fires(cells, side, lines) == twin.cannot_lose(cells, seat, lines), cells


@pytest.mark.slow
@pytest.mark.parametrize("board", BOARDS)
@pytest.mark.parametrize(("lines", "depth"), [(PAIRS, 2), (PAIRS, 3), (TRIPLES, 4), (TRIPLES, 5)])
def test_where_a_rule_stops_no_player_that_avoids_short_losses_can_lose(board, lines, depth):
    fires, stopped = rule_on(board), Counter()
    with careless(board, depth) as engine:
        for cells in positions(board):
            for side in (0, 1):
                if fires(cells, side, lines) and not fires(cells, side, lines - 1):
                    assert not can_be_beaten(engine, cells, side), (cells, side)
                    stopped[side] += 1
    assert stopped[0] and stopped[1]


def test_a_large_board_is_judged_by_its_empty_cells():
    """The kernel has one bit for each of those, wherever on the board they are."""
    twin, fires, seen = naive.board("9x9k7"), rule_on("9x9k7"), set()
    for seed in range(60):
        cells = twin.quiet_position(seed, 20 + seed % 40)
        for lines in (PAIRS, TRIPLES):
            seen.add(stops := fires(cells, 1, lines))
            assert stops == twin.cannot_lose(cells, "O", lines)
    assert seen == {True, False}
