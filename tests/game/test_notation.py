"""Positions, moves and cells as people have them."""

import json

import numpy as np
import pandas as pd
import pytest

import arena
from arena.game import drawing
from tests import naive

GAME = arena.Game("3x3")
CELLS = "XO..X...."
ROWS = [["X", "O", None], [None, "X", None], [None, None, None]]
SIGNS = [[1, -1, 0], [0, 1, 0], [0, 0, 0]]
FORMS = [
    ROWS,
    [mark for row in ROWS for mark in row],
    *([mark.lower().replace(".", empty) for mark in CELLS] for empty in ("", " ", ".", "-", "_")),
    ("XO.", ".X.", "..."),
    ["XO ", " X ", "   "],
    ["X", "O", 2, 3, "X", 5, 6, 7, 8],
    ["X", "O", "3", "4", "X", "6", "7", "8", "9"],
    ["X", "O", 0, 0, "X", 0, 0, 0, 0],
    SIGNS,
    np.array(SIGNS, float),
    np.array(SIGNS).ravel() % 3,
    np.array(ROWS),
    pd.DataFrame(ROWS),
    list(np.array(SIGNS)),
    *map(str, (ROWS, SIGNS, np.array(SIGNS), np.array(SIGNS, float), ["XO.", ".X.", "..."])),
    repr(np.array(SIGNS, np.int8)),
    json.dumps(ROWS),
    "120010000",
    "120/010/000",
    "1,-1,0,0,1,0,0,0,0",
    "X,O,,,X,,,,",
    "XO34X6789",
    "XO\t\t.\t\t.X\t\t.\t\t...",
    "XO  X    ",
    "XO \n X \n   ",
    "XO.|.X.|...",
    "×○.·×.…",
    " X | O |   \n---+---+---\n   | X |   \n---+---+---\n   |   |   ",
    "X | O |\r\n---------\r\n  | X |\r\n---------\r\n  |   |\r\n",
    "X|O| \n-+-+-\n |X| \n-+-+-\n | | ",
    "X | O | -\n- | X | -\n- | - | -",
    "+---+---+---+\n| X | O | 3 |\n+---+---+---+\n| 4 | X | 6 |\n| 7 | 8 | 9 |\n+---+---+---+",
    "| X | O |   |\n|---|---|---|\n|   | X |   |\n|   |   |   |",
    "    a   b   c\n1 | X | O |   |\n2 |   | X |   |\n3 |   |   |   |",
    "_X_|_O_|___\n___|_X_|___\n   |   |   ",
    "   |   |\n X | O |\n___|___|___\n   |   |\n   | X |\n___|___|___\n   |   |\n   |   |\n",
    "┌─┬─┬─┐\n│X│O│ │\n├─┼─┼─┤\n│ │X│ │\n├─┼─┼─┤\n│ │ │ │\n└─┴─┴─┘",
    "1 | 2 | 0\n0 | 1 | 0\n0 | 0 | 0",
]


@pytest.mark.parametrize("form", FORMS, ids=range(len(FORMS)))
def test_a_position_as_people_have_it(form):
    assert GAME.position(form).cells == CELLS
    assert arena.solve(form, detail="value").position.cells == CELLS


@pytest.mark.parametrize("board", ["3x3", "4x5", "1x5k3", "3x3x3", "8x8x8", "2x3x2x3", "gomoku"])
def test_what_a_position_gives_is_read_back(board):
    twin = naive.board(arena.Game(board).name)
    for seed in range(8):
        position = twin.game.position(twin.random_position(seed, seed % 5))
        marked = drawing.as_text(twin.game, position.cells, {0, 3})
        for form in (str(position), marked, position.to_numpy(), str(position.to_numpy())):
            assert twin.game.position(form) == position


@pytest.mark.parametrize(
    ("form", "message"),
    [
        ([1, -1, 2, 0, 0, 0, 0, 0, 0], "both -1 and 2"),
        ("X | 0 |\n  |   |\n  |   |", "the letter O, not a zero"),
        ("0X.......", "the letter O, not a zero"),
        ("100030000", "holds '1'|holds '3'"),
        ([True] + [False] * 8, "holds True"),
        (["X", -1, 0, 0, 0, 0, 0, 0, 0], "holds -1"),
        ([["X", "O"], ["", "", ""], ["", "", "", ""]], "a row of 3x3 has 3 cells"),
        ("O........", "add --first O"),
        (100020000, "a position is a string"),
        ("X" * 200_000, "over the limit"),
    ],
    ids=range(10),
)
def test_a_doubtful_position_is_refused(form, message):
    with pytest.raises(arena.ArenaError, match=message):
        GAME.position(form)


def test_an_array_that_lies_on_its_side_is_refused():
    with pytest.raises(arena.ArenaError, match="a row of 4x5 has 5 cells"):
        arena.Game("4x5").position(np.zeros((5, 4)))


@pytest.mark.parametrize(
    "moves",
    [
        *([0, 1, 4], np.array([0, 1, 4]), ["a1", "B1", 4], [(0, 0), (0, 1), (1, 1)]),
        *("0 1 4", "0,1,4", "[0, 1, 4]", "014", "a1 b1 b2", "A1, B1, B2", "a1b1b2"),
        *("['a1', 'b1', 'b2']", "[(0, 0), (0, 1), (1, 1)]", "(0,0) (0,1) (1,1)"),
        *("1. a1 b1 2. b2", "1. X a1  2. O b1  3. X b2"),
    ],
    ids=str,
)
def test_a_list_of_moves(moves):
    assert GAME.position(moves=moves).cells == CELLS


def test_moves_on_other_boards_and_from_a_position():
    assert arena.Game("gomoku").position(moves="h8h7i10").move_order() == [112, 97, 143]
    assert arena.Game("Qubic").position(moves="2b21a1").move_order() == [21, 0]
    assert GAME.position("X........", moves="b1").play("b2").cells == CELLS
    with pytest.raises(arena.ArenaError, match=r"move 2 is b2 \(4\), but it is taken"):
        GAME.position(moves="b2 4")
    with pytest.raises(arena.ArenaError, match="names are a1 to c3"):
        GAME.position().play("d1")


@pytest.mark.parametrize("board", ["3x3", "2x4k2"])
def test_the_move_order_reaches_every_position(board):
    game = arena.Game(board)
    for position in map(game.position, naive.board(board).positions()):
        assert game.position(moves=position.move_order()) == position


def test_a_game_that_o_began(cli):
    assert GAME.position("OX..O....", first="o") == GAME.position(moves="014", first="O")
    with pytest.raises(arena.ArenaError, match="no game that O began"):
        GAME.position(CELLS, first="O")
    solved = cli("solve", "OX..O....", "--first", "O").stdout
    assert "1 O  X  ." in solved and "X to move: loss" in solved
    assert solved == cli("solve", "--moves", "a1 b1 b2", "--first", "O").stdout

    usual = cli("verify", "minimax(depth=3)", "--seat", "O").stdout.partition("\nTo find")[0]
    swapped = cli("verify", "minimax(depth=3)", "--seat", "X", "--first", "O").stdout
    assert swapped == usual.translate(str.maketrans("XO", "OX")) != usual
    assert json.loads(cli("verify", "minimax(3)", "--first", "O", "--json").stdout)["seat"] == "X"

    odds = json.loads(cli("odds", "rules", "random", "--first", "O", "--json").stdout)
    assert (odds["x"], odds["o"]) == (arena.odds("random", "rules").o, 0)


def test_a_players_name_keeps_its_marks(cli, write):
    write("X.py", "@strategy\ndef O(pos):\n    return pos.moves")
    assert "X.py:O" in cli("verify", "X.py:O", "--first", "O").stdout


@pytest.mark.parametrize(
    "words", [["100020000"], ["3x3", "--moves", "a1 b2"], ["1 0 0 0 -1 0 0 0 0"]]
)
def test_solve_takes_them(words, cli):
    assert cli("solve", *words).stdout == cli("solve", "X...O....").stdout != ""


def test_a_position_may_start_with_a_minus(cli):
    assert cli("solve", "-1,1,0,0,0,0,0,0,0").stdout == cli("solve", "OX.......").stdout != ""


@pytest.mark.parametrize(
    "moves", [[0, 1, 4], np.array([0, 1, 4]), "[0, 1, 4]", "a1 b1 b2"], ids=str
)
def test_blunders_reads_any_list_of_moves(moves):
    games = pd.DataFrame([{"board": "3x3", "x": "a", "o": "b", "winner": "X", "moves": moves}])
    assert arena.blunders(games)[["ply", "played"]].to_numpy().tolist() == [[2, 1]]


@pytest.mark.parametrize("typed", ["2,3", "2 3", "(2, 3)", "c2", "5"])
def test_a_cell_at_the_prompt(typed, cli):
    assert "1. X c2" in cli("play", "first", "--plain", input=f"{typed}\nhistory\n").stdout


def test_a_board_with_very_long_lines_suggests_gomoku(cli):
    result = cli("run", "-b", "15x15", "-p", "medium", "-p", "win", "--games", "2")
    assert "gomoku" in result.stdout and "gomoku" in result.stderr
    assert "gomoku" not in cli("play", "first", "-b", "gomoku", input="").output
