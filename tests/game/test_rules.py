"""One suite of random play that every kind of board passes, and what is particular to gravity."""

import random

import pytest

import arena
from arena.engine.watch import Watch
from arena.engine.workspace import Workspace
from arena.game.board import advice_on_board
from arena.game.symmetry import all_symmetries
from arena.kernel.compiling import loader
from arena.kernel.compiling.jit import compiled
from arena.kernel.position import make, unmake
from arena.kernel.records.state import State
from tests import naive

FREE = ["3x3", "4x5", "5x5k4", "3x3x3", "2x3x2x2k2", "1x7k3"]
GRAVITY = ["3x3g", "connect4", "7x3k4g", "3x3x3g", "score4", "3x2x2x3k3g", "1x7k3g", "7x1k2g"]
CONNECT4 = arena.Game("connect4")


@compiled
def made(s: State, cell: int) -> bool:
    return make(s.position, cell)


@compiled
def taken_back(s: State) -> None:
    unmake(s.position)


def snapshot(state):
    s = state["position"]
    free = s["moves"][: s["move_count"]]
    assert s["place_in_moves"][free].tolist() == list(range(len(free)))
    marks = s["marks"][: s["size"]].tobytes().decode()
    return marks, free.tolist(), s["lines"][: s["line_count"]].tolist(), s["ply"], s["left"]


@pytest.mark.parametrize("board", FREE + GRAVITY)
def test_random_play_with_undo(board):
    """A position, the kernel and the twin agree after each move, and undo leaves no trace."""
    twin, rng = naive.board(board), random.Random(board)
    game, workspace = twin.game, Workspace(twin.game, Watch())
    state = workspace.state
    loader.load([made, taken_back])
    for _ in range(12):
        workspace.set_up(game.position())
        trail = [(game.position(), snapshot(state))]
        while not (position := trail[-1][0]).winner:
            cells, mover = position.cells, position.to_move
            assert snapshot(state) == trail[-1][1]
            assert (cells, position.moves) == (trail[-1][1][0], sorted(trail[-1][1][1]))
            assert position.moves == twin.moves(cells) and not twin.winner(cells)
            assert set(position.wins) == twin.winning_cells(cells, mover)
            assert set(position.blocks) == twin.winning_cells(cells, naive.other(mover))
            assert game.position(cells) == position == game.position(moves=position.move_order())
            if len(trail) > 1 and rng.random() < 0.3:
                taken_back(state)
                trail.pop()
                continue
            after = position.play(cell := rng.choice(position.moves))
            assert made(state, cell) == (after.winner == mover)
            trail.append((after, snapshot(state)))
        assert position.winner == twin.winner(position.cells)
        assert game.position(moves=position.move_order()) == game.position(position.cells)
        for image in all_symmetries(game):
            assert game.position([position.cells[c] for c in image]).winner == position.winner


@pytest.mark.slow
def test_the_counts_of_positions():
    level, counts = {CONNECT4.position()}, []
    for _ in range(8):
        counts.append(len(level))
        level = {position.play(cell) for position in level for cell in position.moves}
    assert [*counts, len(level)] == [1, 7, 49, 238, 1120, 4263, 16_422, 54_859, 184_275]
    assert len(CONNECT4.lines) == 69
    assert len(naive.board("4x4g").positions()) == 161_029


def test_just_the_positions_that_play_reaches_are_accepted():
    twin = naive.board("3x3g")
    reached = set(twin.positions())
    for cells in naive.board("3x3").positions():
        try:
            assert twin.game.position(cells).cells in reached
        except arena.ArenaError:
            assert cells not in reached


@pytest.mark.parametrize(
    ("typed", "name", "symmetries"),
    [
        ("connect4", "6x7k4g", 2),
        ("Connect Four", "6x7k4g", 2),
        ("6 x 7, k=4, G", "6x7k4g", 2),
        ("4x4k4g", "4x4g", 2),
        ("score4", "4x4x4g", 8),
    ],
)
def test_names(typed, name, symmetries):
    game = arena.Game(typed)
    assert (game.name, game.gravity, len(all_symmetries(game))) == (name, True, symmetries)
    assert game != arena.Game(name[:-1]) and not arena.Game(name[:-1]).gravity


def test_a_board_that_looks_like_connect_four_says_that_it_is_not():
    assert advice_on_board(arena.Game("6x7k4")).endswith("no gravity. For Connect Four: connect4.")
    assert "7 rows" in advice_on_board(arena.Game("7x6k4g")) and not advice_on_board(CONNECT4)


@pytest.mark.parametrize("moves", ["4453", 4453, " 4453\n", "ddec", "d d e c", "d6 d5 e6 c6"])
def test_columns_as_people_write_them(moves):
    assert CONNECT4.position(moves=moves) == CONNECT4.position(moves=[38, 31, 39, 37])


def test_columns_go_on_from_a_position_and_work_in_a_cube():
    assert CONNECT4.position(CONNECT4.position(moves="44"), moves="4").cells[24] == "X"
    assert CONNECT4.position().play("d").play("D").move_order() == [38, 31]
    assert arena.Game("score4").position(moves="b2b2 a1").move_order() == [53, 37, 48]


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({"cells": "X" + "." * 41}, "the mark on a1 floats"),
        ({"cells": "O" + "." * 41, "first": "O"}, "the mark on a1 floats"),
        ({"cells": "." * 28 + "X......O......"}, "cannot have dropped its marks by turns"),
        ({"moves": [3]}, r"d1 \(3\), but it would float above d6 \(cell 38\)"),
        ({"moves": "4444444"}, "move 7 .* full column"),
        ({"moves": "48"}, "a column of 6x7k4g must be at most 7"),
        ({"moves": "40"}, "columns count from 1, and here is a 0"),
    ],
)
def test_what_is_refused(given, message):
    with pytest.raises(arena.ArenaError, match=message):
        CONNECT4.position(**given)
