"""Threat sequences and their zones, against the twin."""

import pytest

import arena
from arena.engine.plan import UNLIMITED
from arena.engine.watch import Watch
from arena.engine.workspace import Workspace
from arena.game.rules import NO_CELL
from tests import naive

# With the fewest and the most marks to try on each. The last two have over 64 cells.
BOARDS = {"4x4k3": (1, 6), "5x5k4": (6, 16), "6x6k4": (4, 16), "4x4x4": (8, 22), "7x7k5": (14, 30)}
BOARDS |= {"9x9k4": (6, 14), "3x5x5k4": (8, 16)}


def positions(board, count):
    twin, (low, high) = naive.board(board), BOARDS[board]
    for seed in range(count):
        marks = low + seed % (high - low)
        quiet = twin.quiet_position(seed, len(twin.start) - marks)
        yield twin.random_position(seed, marks) if seed % 4 == 0 else quiet


@pytest.mark.slow
@pytest.mark.parametrize("board", BOARDS)
@pytest.mark.parametrize("step", ["threats", "block_threats"])
def test_the_steps_agree_with_their_twins(board, step):
    twin, choose, narrowed = naive.board(board), naive.chooser(step, board), 0
    for cells in positions(board, 100 if step == "threats" else 24):
        assert choose(cells) == twin.chain([step], cells), cells
        narrowed += choose(cells) != naive.empty(cells)
    assert narrowed


@pytest.mark.slow
@pytest.mark.parametrize("board", BOARDS)
@pytest.mark.parametrize("nodes", [50, UNLIMITED])
def test_no_mark_outside_its_zone_stops_a_sequence(board, nodes):
    twin, workspace = naive.board(board), Workspace(arena.Game(board), Watch())
    in_zone, found = workspace.state["sequences"]["in_zone"], 0
    for cells in positions(board, 30):
        attacker = ~(len(cells) - cells.count(".")) & 1
        if twin.winning_cells(cells, "X") or twin.winning_cells(cells, "O"):
            continue
        workspace.set_up(naive.position(twin.game, cells))
        if workspace.call("solvers.sequences.has_sequence", attacker, NO_CELL, nodes):
            found += 1
            for cell in naive.empty(cells):
                assert in_zone[cell] or twin.has_threat_win(naive.put(cells, cell)), (cells, cell)
    assert found
