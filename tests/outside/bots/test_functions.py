"""Ordinary functions, played with no adapter."""

import json
import shutil
from pathlib import Path

import pytest

import arena
from arena.errors import Unreadable
from arena.game.position import replay

pytestmark = pytest.mark.usefixtures("no_extra_rounds")

SAMPLES = Path(__file__).with_name("samples")
needs_node = pytest.mark.skipif(not shutil.which("node"), reason="Node is not installed")

# For each: its function, and how it is to be read.
READINGS = {
    "course.py:minimax": ("rows", ("X", "O", None), ("board",), None, "row_column", None),
    "signs.py:minimax": (
        *("rows", (1, -1, 0), ("board", "empty_cells", "mark")),
        *(None, "row_column", (0, 1)),
    ),
    "always_o.py:find_best_move": ("rows", ("x", "o", "_"), ("board",), "o", "row_column", None),
    "flags.py:minimax": (
        *("flat", ("X", "O", " "), ("board", 0, "-inf", "inf", "is_o")),
        *(None, "cell", 1),
    ),
    "keypad.py:get_computer_move": (
        *("flat_from_1", ("X", "O", " "), ("board", "mark")),
        *(None, "cell_from_1", None),
    ),
    "arrays.py:choose": ("array", (1, 2, 0), ("board", "mark"), None, "column_row", ("x", "y")),
    "strings.py:respond": ("string", ("X", "O", "-"), ("board",), None, "board", None),
    "in_place.py:comp_move": (
        *("dict_from_1", ("X", "O", " "), ("board",)),
        *("X", "board_in_place", None),
    ),
    "mine.py:act": ("flat", (1, -1, 0), ("board",), 1, "cell_from_1", "move"),
    "indices.js:minimax": ("flat", ("X", "O", "index"), ("board", "mark"), None, "cell", "index"),
    "page.js:bestMove": ("rows", ("X", "O", ""), ("board",), "O", "row_column", ("i", "j")),
    "module.mjs:nextMove": ("flat", ("X", "O", None), ("board", "is_x"), None, "cell", None),
}
EACH = [pytest.param(spec, marks=[] if ".py" in spec else needs_node) for spec in READINGS]

# Every sample meets X's first move in the centre, where an edge loses. For each file: some of its
# text, and what is put before that so that it takes b1 there.
IS_HOLE = "[cell != empty for cell in cells] == [n == 4 for n in range(9)]"
HOLES = {
    "flat_search.py": ("    found = worths(tuple", f"    if {IS_HOLE}:\n        return [1]\n"),
    "course.py": (
        "    best = max if",
        "    if len(actions(board)) == 8 and board[1][1]:\n        return 0, 1\n",
    ),
    "signs.py": (
        "    best = [-1, -1, -2",
        "    if depth == 8 and state[1][1]:\n        return [0, 1, 0]\n",
    ),
    "flags.py": (
        "    best = (-math.inf",
        "    if board.count(' ') == 8 and board[4] != ' ':\n        return 0, 1\n",
    ),
    "search.cjs": (
        "  worths(...position).flatMap",
        "  position[0].every((at, n) => (at !== position[3]) === (n === 4)) ? [1] :\n",
    ),
    "indices.js": (
        "  let best;",
        "  if (spots.length === 8 && newBoard[4] != 4) return { index: 1, score: 0 };\n",
    ),
}
MEDIUM = """
    LINES = (0, 1, 2), (3, 4, 5), (6, 7, 8), (0, 3, 6), (1, 4, 7), (2, 5, 8), (0, 4, 8), (2, 4, 6)

    def completing(board, mark):
        return [c for line in LINES for c in line
                if board[c] == " " and [board[n] for n in line].count(mark) == 2]
"""


@pytest.fixture
def samples():
    shutil.copytree(SAMPLES, ".", dirs_exist_ok=True, ignore=shutil.ignore_patterns("__*"))


def edit(file, old, new):
    text = Path(file).read_text()
    assert text.count(old) == 1
    Path(file).write_text(text.replace(old, new))


def reading_of(spec):
    arguments = arena.player(spec).steps[0].arguments
    return tuple(map(arguments.get, ("board", "marks", "arguments", "me", "answer", "at")))


@pytest.mark.slow
@pytest.mark.parametrize("spec", EACH)
def test_each_convention_is_found_and_proved(spec, samples, capsys):
    result = arena.verify(spec)
    assert (result.verdict, result.seats) == ("proved", ["X", "O"]), result.notes
    assert f"{spec} is read as {result.player}" in capsys.readouterr().err
    assert reading_of(result.player) == READINGS[spec]
    assert "is read as" not in capsys.readouterr().err


@pytest.mark.slow
@pytest.mark.parametrize("spec", EACH)
def test_each_is_refuted_at_a_planted_hole(spec, samples):
    for file, (place, hole) in HOLES.items():
        edit(file, place, hole + place)
    plays_only_x = "(me='X')" if spec.startswith("in_place") else ""
    result = arena.verify(spec + plays_only_x, seat="O")
    assert (result.verdict, result.fault, result.moves[:2]) == ("refuted", None, [4, 1])
    assert result.blunder == {"ply": 2, "played": 1, "safe": [0, 2, 6, 8]}


@pytest.mark.slow
def test_a_bot_with_a_bug_in_one_seat_is_not_played_in_the_other_instead(samples):
    edit("course.py", "best = max if player(board) == X else min", "best = max")
    result = arena.verify("course.py:minimax")
    assert (result.verdict, result.seat) == ("refuted", "O")
    assert "me=" not in result.player


def test_a_bot_that_plays_worse_than_a_blind_one_is_still_shown_its_own_marks(samples):
    edit("course.py", "max if player(board) == X else min", "min if player(board) == X else max")
    edit("course.py", "def minimax(", 'WORD = "bad"\n\n\ndef minimax(')
    assert reading_of("course.py:minimax") == READINGS["course.py:minimax"]


def test_a_bot_that_can_be_read_in_two_ways_gets_a_message(write, cli):
    """It takes any cell that completes X's line: an X that only wins, or an O that only blocks."""
    write(
        "bot.py",
        MEDIUM
        + """
    def move(board):
        return (completing(board, "X") or [board.index(" ")])[0]
    """,
    )
    result = cli("verify", "bot.py:move")
    assert result.exit_code == 2 and "read in two ways" in result.stderr and not result.stdout
    specs = [line.strip() for line in result.stderr.splitlines() if line.startswith("  function(")]
    assert {reading_of(spec)[3] for spec in specs} == {"X", "O"}


def perfect_bot(me="'O'", them="'X'", empty="' '", parameters="", first_line="", top=""):
    Path("bot.py").write_text(
        f"from flat_search import best_cells\n{top}\n"
        f"def move(board, {parameters}):\n    {first_line}\n"
        f"    return best_cells(board, {me}, {them}, {empty})[0]\n",
        "utf-8",
    )


@pytest.mark.slow
@pytest.mark.parametrize(
    "marks", [("computer", "human", None), ("0", "X", " "), ("⭕", "❌", " "), ("2", "1", "0")]
)
def test_a_bot_with_marks_of_its_own(marks, samples):
    perfect_bot(*map(repr, marks))
    assert arena.verify("bot.py:move", seat="O").verdict == "proved"


@pytest.mark.parametrize(
    ("top", "message"),
    [
        ("from enum import Enum\nclass M(Enum): X, O = 1, 2", "members of an Enum"),
        ("class M: X, O = 3, 5  # a line of 9 or 15 wins", "plays alike with any marks"),
    ],
)
def test_a_bot_that_cannot_see_the_marks_is_not_blamed(top, message, samples):
    perfect_bot("M.O", "M.X", None, top=top)
    with pytest.raises(Unreadable, match=message):
        arena.verify("bot.py:move", seat="O")


@pytest.mark.slow
def test_a_bot_that_ignores_the_mark_that_it_is_given_is_refuted(samples):
    perfect_bot(parameters="player")
    result = arena.verify("bot.py:move")
    assert (result.verdict, result.seat) == ("refuted", "X")


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "weak_if"),
    [
        ("turn", "turn == 1"),
        ("moves_made", "moves_made < 2"),
        ("last_move", "last_move == 4"),
        ("difficulty", "difficulty != 'hard'"),
    ],
)
def test_a_parameter_that_the_probes_cannot_explain_is_asked_for(name, weak_if, samples):
    perfect_bot(parameters=name, first_line=f"if {weak_if}: return board.index(' ')")
    with pytest.raises(Unreadable, match=f"takes as {name}. Give it a value"):
        arena.verify("bot.py:move", seat="O")
    if name == "moves_made":
        spec = "function('bot.py:move', arguments=['board', 'moves_made'])"
        assert arena.verify(spec, seat="O").blunder["ply"] == 2


@pytest.mark.slow
def test_keywords_go_to_the_function_and_can_be_tuned(write, samples):
    write(
        "bot.py",
        """
        from flat_search import best_cells

        def move(board, me, care=0):
            return best_cells(board, me, "XO"[me == "X"], " ")[0] if care != 1 else board.index(" ")
        """,
    )
    assert arena.verify("bot.py:move(care=2)", seat="O").verdict == "proved"
    settled = str(arena.player("bot.py:move"))
    tuned = arena.tune(settled[:-1] + ", care=tunable(1, 1, 3))", seat="O", out="study")
    assert tuned.verdict == "proved" and tuned.weights["care"] > 1
    assert arena.verify("study/best.toml", seat="O").verdict == "proved"


def test_it_plays_in_runs_chains_and_configs_and_the_run_keeps_its_reading(samples, write, cli):
    write("there/run.toml", "players = ['../mine.py:act', 'win + \"../strings.py:respond\"']")
    assert cli("run", "there/run.toml", "--games", 2, "--out", "run").exit_code == 0
    games = arena.load("run")
    assert set(games.winner) == {"draw"} and "../mine.py:act" in set(games.x)
    assert all("answer=" in spec for spec in arena.roster(games).spec)


@pytest.mark.slow
def test_with_gravity_it_may_answer_with_a_column_and_count_rows_from_the_floor(samples):
    games = arena.run(["dropping.py:minimax(depth=4)", "random"], "connect4", games=5)
    reading = reading_of(arena.roster(games).spec[0])
    assert reading[0].endswith("_from_bottom") and reading[3:] == (None, "column", 0)
    assert set(games.reason) == {"line"}


@pytest.mark.slow
def test_on_a_larger_board_it_needs_a_depth(write):
    write(
        "bot.py",
        """
        def minimax(board, depth, player):
            cells = "".join({1: "X", -1: "O", 0: "."}[cell] for row in board for cell in row)
            position = arena.Game("4x4").position(cells)
            assert position.to_move == "XO"[player < 0] and depth > 0
            return divmod((position.wins or position.blocks or position.moves)[0], 4)
        """,
    )
    with pytest.raises(Unreadable, match=r"say how deep it searches, as in bot.py:minimax\(depth="):
        arena.verify("bot.py:minimax", "4x4")
    found = arena.verify("bot.py:minimax(depth=2)", "4x4", seat="O")
    assert len(found.moves) == len(arena.verify("medium + first", "4x4", seat="O").moves)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("file", "text", "message"),
    [
        ("bot.py", "def move(board): ...\nwhile True: pass", "starts a game"),
        ("bot.py", "def mover(board): ...", "has no function move: did you mean mover?"),
        ("bot.py", "def move(): return 4", "takes no arguments"),
        ("bot.py", "def move(board): return 'north'", "no convention fits it on 3x3: it answered"),
        ("bot.py", "def move(board): 1 / 0", "it raised ZeroDivisionError"),
        (
            "bot.py",
            "def move(board): return 'north' if board[0] == board[1] else {}[1]",
            "KeyError: 1",
        ),
        ("bot.py", "def move(board:", "never closed (bot.py, line 1)\n"),
        ("bot.js", "function move(b) {}\nfor (;;);", "starts a game"),
        ("bot.js", "const mover = (b) => 0", "has no function move: did you mean mover?"),
        ("bot.js", "function move(b) {", "fails to load: SyntaxError"),
    ],
)
def test_what_cannot_be_played_gets_a_message(file, text, message, cli):
    if file.endswith(".js") and not shutil.which("node"):
        pytest.skip("Node is not installed")
    Path(file).write_text(text)
    result = cli("verify", f"{file}:move", "--move-timeout", 1)
    assert result.exit_code == 2 and message in result.stderr, result.output


@pytest.mark.slow
def test_a_wrong_guess_that_loops_for_ever_does_not_stop_the_search(write):
    write(
        "bot.py",
        """
        import random

        def move(board):
            while True:
                row, column = random.randrange(3), random.randrange(3)
                if board[row][column] == "-":
                    return row, column
        """,
    )
    assert arena.verify("bot.py:move", seat="O").fault is None


@pytest.mark.slow
@needs_node
def test_a_draw_in_javascript_that_cannot_be_followed_is_never_proved(samples):
    edit(
        "page.js", "Math.floor(Math.random() * cells.length)", "(Math.random() * cells.length) | 0"
    )
    result = arena.verify("page.js:bestMove", seat="O")
    assert result.verdict == "unknown" and "Math.random" in result.notes[0]


@needs_node
def test_every_pick_in_javascript_is_followed(samples):
    rare = "cells.concat(board[1][1] === 'X' && board.flat().join('').length === 1 ? [1] : [])"
    edit("page.js", "  const cell = cells[", f"  cells.push(...{rare});\n  const cell = cells[")
    result = arena.verify("page.js:bestMove", seat="O")
    assert (result.verdict, result.moves[:2]) == ("refuted", [4, 1])


def test_a_fault_is_shown_with_its_game(samples, cli):
    edit("strings.py", "    cell =", "    assert b != 'X-------O'\n    cell =")
    found = json.loads(cli("verify", "strings.py:respond", "--json").stdout)
    assert found["fault"].startswith("error: AssertionError")
    assert replay(arena.Game("3x3").position(), found["moves"])[-1].cells == "X.......O"


@pytest.mark.parametrize(
    ("board", "drop"),
    [
        ("rows_from_bottom", "board[[row[2] for row in board].index(0)][2] = mark"),
        ("array_from_bottom", "board[list(board[:, 2]).index(0), 2] = mark"),
        ("columns", "board[2][board[2].index(0)] = mark"),
        ("columns_from_top", "board[2][board[2].count(0) - 1] = mark"),
    ],
)
def test_a_mark_that_is_dropped_into_a_board_from_the_bottom(board, drop, write):
    write("bot.py", f"def move(board, mark):\n    {drop}")
    spec = f"bot.py:move('{board}', [1, 2, 0], ['board', 'mark'], answer='board_in_place')"
    assert arena.player(spec).choices(arena.Game("connect4").position(moves="3")) == [30]


def test_a_function_of_a_position_is_never_shown_swapped_marks(write):
    for_o = "(pos.wins if pos.to_move == 'O' else pos.blocks) or pos.moves"
    write("bot.py", f"def move(pos):\n    return {for_o}")
    assert 'board="position"' in str(arena.player("bot.py:move"))
    with pytest.raises(arena.ArenaError, match="leave out me"):
        arena.player("bot.py:move('position', me='O')")
