import itertools
import math

import numpy as np
import pytest

import arena
from arena.game.symmetry import all_symmetries, rigid_symmetries
from arena.kernel.records.position import MAX_DEGREE, MAX_LINES
from tests import naive

LINES = {"3x3": 8, "3x4": 14, "4x4k3": 24, "4x4": 10, "4x5": 17, "5x5k4": 28, "5x6k4": 39}
LINES |= {"3x3x3": 49, "4x4x4": 76, "3x3x3x3": 272, "15x15k5": 572}


@pytest.mark.parametrize(("board", "count"), LINES.items())
def test_line_counts(board, count):
    assert len(arena.Game(board).lines) == count


@pytest.mark.parametrize("board", [*LINES, "1x5k3", "2x2", "2x3x4k3", "2x2x2x2", "7x2k4"])
def test_lines_are_the_naive_ones(board):
    assert sorted(arena.Game(board).lines) == sorted(naive.board(board).lines)


def test_the_kernel_has_room_for_every_board():
    """Along an axis of n, a line stays put in n ways, or runs either way in n - k + 1."""
    sides = range(1, 257)
    shapes = [
        (a, b, c, d)
        for a in sides[:4]
        for b in sides[a - 1 : 8]
        for c in sides[b - 1 : 22]
        for d in range(c, 512 // (a * b * c) + 1)
    ]
    most = max(
        (math.prod(n + 2 * max(0, n - k + 1) for n in shape) - math.prod(shape)) // 2
        for shape in shapes
        for k in range(2, 16)
    )
    assert most == len(arena.Game("4x4x4x8k2").lines) <= MAX_LINES
    # A direction adds at most as many lines through a cell as its shortest axis allows.
    degrees = (
        sum(
            min(max(0, min(k, n - k + 1)) for n in axes) << (size - 1)
            for size in range(1, 5)
            for axes in itertools.combinations(shape, size)
        )
        for shape in shapes
        for k in range(2, 16)
    )
    assert max(degrees) <= MAX_DEGREE


@pytest.mark.parametrize(
    ("board", "rigid", "in_all"),
    [("3x3", 8, 8), ("3x4", 4, 4), ("4x4", 8, 32), ("5x5", 8, 32), ("4x4x4", 48, 192)],
)
def test_symmetries_carry_lines_onto_lines(board, rigid, in_all):
    game = arena.Game(board)
    symmetries = all_symmetries(game)
    assert (len(rigid_symmetries(game)), len(np.unique(symmetries, axis=0))) == (rigid, in_all)
    for images in symmetries:
        assert {tuple(sorted(images[list(line)])) for line in game.lines} == set(game.lines)


def test_names_and_cells():
    assert [str(arena.Game(b)) for b in ("4X4", "4 × 4", "4x4k4", "5x5 k4")] == [
        *["4x4"] * 3,
        "5x5k4",
    ]
    cube = arena.Game("3x3x3")
    assert (cube.shape, cube.k, cube.cell(2, 1, 1), cube.cell_name(22)) == ((3, 3, 3), 3, 22, "3b2")
    assert arena.Game("4x5").cell(1, 4) == 9
    assert arena.Game("2x30k5").cell_name(27) == "ab1"
    with pytest.raises(arena.ArenaError, match="at most 2"):
        arena.Game("3x3").cell(0, 3)


@pytest.mark.parametrize("board", ["3", "3x3x3x3x3", "23x23k5", "3x3k4", "3x3k1", "16x16", "", 3])
def test_bad_boards(board):
    with pytest.raises(arena.ArenaError, match="board"):
        arena.Game(board)
