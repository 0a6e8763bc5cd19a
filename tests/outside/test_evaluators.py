"""Evaluators as people write them score in the search just as they do in Python."""

import linecache
import runpy
import shlex
import shutil
import textwrap
from pathlib import Path

import numpy as np
import pytest

import arena
from arena.errors import Unreadable
from arena.support.notices import notice_once
from tests import naive

EXAMPLES = Path(__file__).parents[2] / "examples"
LINES = "LINES = [list(line) for line in arena.Game('4x4').lines]\n"


def rows(cells, x="X", o="O", empty=" ", width=4):
    flat = [{"X": x, "O": o, ".": empty}[mark] for mark in cells]
    return [flat[start : start + width] for start in range(0, len(flat), width)]


def flat(cells, x="X", o="O", empty=" "):
    return rows(cells, x, o, empty, len(cells))[0]


def assert_scores(spec, by_hand, board="4x4"):
    """`by_hand(cells, me)` makes the call that the evaluator was written for."""
    twin, player = naive.board(board), arena.player(f"minimax(2, {spec})")
    for seed in range(10):
        cells = twin.quiet_position(seed, seed)
        meant = twin.minimax(cells, 2, lambda cells, me: round(1000 * by_hand(cells, me)))
        assert player.analyse(twin.game.position(cells)).values == meant


# For each: its source, and how its own game calls it.
COMPILED = {
    "None for an empty cell": (
        """
        def evaluate(board, player, centre=3):
            total = 0
            for r in range(4):
                for c in range(4):
                    if board[r][c] is not None:
                        sign = 1 if board[r][c] == player else -2
                        total += (r + 1 + centre * (c in (1, 2))) * sign
            return total
        """,
        lambda f, cells, me: f(rows(cells, empty=None), me),
    ),
    "generators, a table and a dict": (
        LINES
        + textwrap.dedent("""
        WORTH = {1: 1, 2: 7, 3: 40.5}
        def held(board, line, mark): return sum(1 for cell in line if board[cell] == mark)
        def evaluate(board: list[str], player: str) -> float:
            other = "O" if player == "X" else "X"
            mine = [held(board, w, player) for w in LINES if all(board[c] != other for c in w)]
            threat = any(held(board, line, other) == 3 for line in LINES)
            return sum(WORTH.get(n, 0) for n in mine) - WORTH[2] * threat + board.count("-")
        """),
        lambda f, cells, me: f(flat(cells, empty="-"), me),
    ),
    "windows of an array": (
        """
        import numpy as np
        EMPTY, HUMAN, AI = 0, 1, 2
        def worth(window, piece, bonus=5):
            other = HUMAN if piece == AI else AI
            return bonus * (window.count(piece) == 2) - window.count(other) * window.count(EMPTY)
        def evaluate(board, piece):
            score = 0
            for c in range(4):
                score += worth([int(each) for each in list(board[:, c])], piece) * (c + 1)
                score += worth(board[c].tolist()[1:], piece) + board.tolist()[c].count(piece) * c
            return score
        """,
        lambda f, cells, me: f(np.array(rows(cells, 1, 2, 0)), "XO".index(me) + 1),
    ),
    "patterns in text": (
        """
        PATTERNS = {"XX.": 5, ".X.": 1, "OO.": -7}
        def evaluate(board):
            score = 0
            for row in board:
                text = "".join(row)
                for pattern, worth in PATTERNS.items():
                    score += worth * text.count(pattern)
            return score + (board[1][1] == "X") - (board[1][1] == "O") + (board[0][0] == ".")
        """,
        lambda f, cells, me: f(rows(cells, *("XO" if me == "X" else "OX"), ".")),
    ),
    "signs, and no mark": (
        """
        TABLE = [3, 1, 1, 3, 1, 2, 2, 1] * 2
        def evaluate(board):
            return sum(board[n] * TABLE[n] for n in range(16))
        """,
        lambda f, cells, me: f(flat(cells, *((1, -1) if me == "X" else (-1, 1)), 0)),
    ),
    "one that scores for O": (
        """
        def evaluate(board):
            return 3 * board[:8].count("O") - board[4:].count("X") + board[5:9].count(" ") / 4
        """,
        lambda f, cells, me: f(flat(cells, *("XO" if me == "O" else "OX"))),
    ),
    "both marks, and a helper module": (
        """
        import _parts
        from _parts import corners
        def evaluate(me, board, opponent):
            return corners(board, me) - 2 * _parts.corners(board, opponent) + _parts.BIAS[0]
        """,
        lambda f, cells, me: f(me, rows(cells), naive.other(me)),
    ),
}
PARTS = """
from functools import cache
BIAS, ENDS = [0.25], {0, 3}
@cache
def is_end(n): return n in ENDS
def corners(board, mark):
    return sum(board[r][c] == mark for r in range(4) for c in range(4) if is_end(r) and is_end(c))
"""


def written(write, source, monkeypatch):
    write("_parts.py", PARTS)
    monkeypatch.syspath_prepend(Path.cwd())
    return runpy.run_path(str(write("mine.py", source)))["evaluate"]


@pytest.mark.slow
@pytest.mark.parametrize(("source", "call"), COMPILED.values(), ids=COMPILED)
def test_it_is_read_compiled_and_exported(source, call, write, monkeypatch, capsys):
    function = written(write, source, monkeypatch)
    assert_scores("'mine.py:evaluate'", lambda cells, me: call(function, cells, me))
    assert "runs as Python" not in capsys.readouterr().err
    result = arena.export("minimax(2, 'mine.py:evaluate')", "4x4", out="out/bot.py", time_limit=2)
    assert result.kind == "search" and result.tested > 20


IN_PYTHON = {
    "a class": (
        """
        class Tally:
            def of(self, board, mark): return board[3:].count(mark)
        def evaluate(board, player): return Tally().of(board, player)
        """,
        "it uses the class Tally",
    ),
    "a library": (
        """
        import statistics
        def evaluate(board, player):
            return statistics.mean([n for n in range(16) if board[n] == player] + [0])
        """,
        "Numba cannot compile line 6 of mine.py",
    ),
    "numbers that overflow": (
        "def evaluate(board, player): return 7 ** (30 + board[2:].count(player)) % 11",
        "compiled, it gives another score",
    ),
}


@pytest.mark.parametrize(("source", "why"), IN_PYTHON.values(), ids=IN_PYTHON)
def test_what_cannot_be_compiled_runs_as_python(source, why, write, monkeypatch, capsys):
    function = written(write, source, monkeypatch)
    assert_scores("'mine.py:evaluate'", lambda cells, me: function(flat(cells), me))
    said = capsys.readouterr().err
    assert said.count("runs as Python") == 1 and why in said


def test_a_run_on_two_cores_says_so_once(write, capfd):
    write("mine.py", IN_PYTHON["a class"][0])
    arena.run(["minimax(1, 'mine.py:evaluate')", "random", "medium"], "4x4", games=300, jobs=2)
    assert capfd.readouterr().err.count("runs as Python") == 1


WEIGHTS_IN_THE_FILE = """
    TABLE = tunable([[1, 2], [3, 4]], 0, 9)
    EDGE, KINDS = 2, {"mine": tunable(1.0, 0, 5), "theirs": -1}
    def worth(r, c): return TABLE[r // 2][c // 2] + EDGE * (c == 0)
    %s
    def evaluate(board, player, tilt=[tunable(0.5, 0, 1)] * 2):
        marks = [(r, c) for r in range(4) for c in range(4) if board[r][c] != " "]
        return tilt[1] + sum(
            worth(r, c) * (KINDS["mine"] if board[r][c] == player else KINDS["theirs"])
            for r, c in marks
        )
"""


@pytest.mark.parametrize("is_compiled", [True, False])
def test_a_spec_sets_parameters_and_variables(is_compiled, write, monkeypatch, capsys):
    source = WEIGHTS_IN_THE_FILE % ("" if is_compiled else "from fractions import Fraction")
    source = source if is_compiled else source.replace("tilt[1]", "float(Fraction(1 * tilt[1]))")
    function = written(write, source, monkeypatch)
    assert_scores("'mine.py:evaluate'", lambda cells, me: function(rows(cells), me))
    other = {"TABLE": [[9, 0], [5, 7]], "EDGE": 3, "KINDS": {"mine": 2.5, "theirs": -1}}
    function.__globals__.update(other)
    spec = "'mine.py:evaluate'(TABLE=[9, 0, 5, 7], EDGE=3, KINDS_mine=2.5, tilt=[0.25] * 2)"
    assert_scores(spec, lambda cells, me: function(rows(cells), me, [0.25] * 2))
    assert ("runs as Python" in capsys.readouterr().err) != is_compiled


def test_the_result_is_pasted_in_the_files_own_shapes(write, monkeypatch):
    written(write, WEIGHTS_IN_THE_FILE % "", monkeypatch)
    monkeypatch.setattr("arena.tuning.judging.Judgement.is_improved", True)
    spec = "minimax(1, 'mine.py:evaluate'(EDGE=tunable(2, 0, 9)))"
    result = arena.tune(spec, "4x4", goal="score", against="random", games=20, trials=17, out="out")
    w = result.weights
    assert set(w) == {"EDGE", "KINDS_mine", "tilt_1", "tilt_2", *(f"TABLE_{n}" for n in "1234")}
    assert all(round(value, 2) == value for value in w.values())
    assert result.paste.splitlines() == [
        "# evaluate in mine.py",
        f"tilt=[{w['tilt_1']}, {w['tilt_2']}],",
        f"TABLE = [[{w['TABLE_1']}, {w['TABLE_2']}], [{w['TABLE_3']}, {w['TABLE_4']}]]",
        f"EDGE = {w['EDGE']}",
        f"KINDS = {{'mine': {w['KINDS_mine']}, 'theirs': -1}}",
    ]
    assert arena.player("out/best.toml") == arena.player(result.player)


def test_a_weight_that_is_used_as_the_file_loads_is_refused(write):
    write("mine.py", WEIGHTS_IN_THE_FILE % "TWICE = [2 * worth(0, 0)]")
    with pytest.raises(arena.ArenaError, match=r"line 7 of mine\.py uses TABLE as the file loads"):
        arena.player("minimax(2, 'mine.py:evaluate')")


def test_a_view_that_only_other_weights_would_show_is_asked_about():
    shutil.copy(EXAMPLES / "connect4_heuristic.py", "mine.py")
    with pytest.raises(Unreadable, match="Give the one that is meant") as asked:
        arena.run(["minimax(2, 'mine.py:evaluate')", "random"], "connect4")
    readings = str(asked.value).split("\n  ")[1:3]
    for view, printed in zip(("rows", "rows_from_bottom"), readings, strict=True):
        (spec,) = shlex.split(f'"minimax(depth=2, {printed})"')  # pasted into a command
        assert f'board="{view}",' in str(arena.player(spec))


@pytest.mark.parametrize("board", ["rows_from_bottom", "columns", "array_from_bottom", "string"])
def test_each_view_of_a_board_with_gravity(board, write):
    lowest = {"columns": "board[1][0]", "string": "board[13]"}.get(board, "board[0][1]")
    write("mine.py", f"def evaluate(board, player): return {lowest} == player")
    spec = f"'mine.py:evaluate'(board='{board}', marks=['X', 'O', '.'])"
    assert_scores(spec, lambda cells, me: cells[13] == me, "4x4g")


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("def evaluate(board, player): return board[9][9]", "fails with every kind of board"),
        ("def evaluate(board, player): return 1", "scores every position of 4x4 alike"),
        ("def evaluate(): return 1", "takes no board"),
        ("def evaluate(board, depth): return 1", "needs a value for depth"),
        ("def evaluat(board): return 1", "did you mean evaluat"),
        ("AI = 'O'\ndef evaluate(b): return b.count('X') - b.count('O')", "computer is the other"),
    ],
)
def test_what_is_no_evaluator(source, message, write):
    write("mine.py", source)
    with pytest.raises(arena.ArenaError, match=message):
        arena.verify("minimax(2, 'mine.py:evaluate')", "4x4")


def test_with_no_tunable_the_advice_can_be_pasted(write, cli):
    write("mine.py", COMPILED["None for an empty cell"][0])
    said = cli("tune", "-b", "4x4", "-p", "minimax(1, 'mine.py:evaluate')").stderr
    spec = said.partition("as in -p '")[2].strip().removesuffix("'")
    assert list(arena.tune(spec, "4x4", trials=2).weights) == ["centre"]


COUNTS_COMPILES = """
import numba.core.dispatcher as numba, os
usual = numba.Dispatcher.compile
numba.Dispatcher.compile = lambda *given: open(os.environ["LOG"], "a").write(".") and usual(*given)
"""


@pytest.mark.slow
def test_a_second_run_compiles_nothing_until_a_helper_changes(write, monkeypatch):
    monkeypatch.setenv("LOG", str(Path("log").resolve()))
    source = COUNTS_COMPILES + f"SALT = {hash(Path.cwd()) % 10**6}\n"
    source += "def part(b, m): return b[2:].count(m) * {}\n"
    source += "def evaluate(board, player, w=1): return w * part(board, player) + SALT"

    def compiles(factor, w):
        write("mine.py", source.format(factor))
        Path("log").write_text("")
        arena.run([f"minimax(2, 'mine.py:evaluate'(w={w}))", "random"], games=1, jobs=1)
        return bool(Path("log").read_text())

    assert [compiles(1, 1), compiles(1, 1), compiles(1, 5), compiles(2, 5)] == [1, 0, 0, 1]


def test_a_list_of_tunables_on_a_plug_in(write, capsys):
    write(
        "strategies/mine.py",
        """
        @board_utility
        def table(cells, lines, *, table=[tunable(1.0, 0, 9)] * 16):
            return sum(table[n] * cells[n] for n in range(16))
        """,
    )
    signs = {"X": {"X": 1, "O": -1, ".": 0}, "O": {"X": -1, "O": 1, ".": 0}}
    by_hand = lambda cells, me: sum(n * signs[me][mark] for n, mark in enumerate(cells))  # noqa: E731
    assert_scores(f"table(table={list(range(16))})", by_hand)
    assert "runs as Python" not in capsys.readouterr().err
    weights = arena.tune("minimax(1, table)", "4x4", trials=2).weights
    assert list(weights) == [f"table_{n}" for n in range(1, 17)]
    with pytest.raises(arena.ArenaError, match="a list of 16 numbers"):
        arena.player("minimax(1, table(table=[1, 2]))")


def test_a_tunable_is_its_default_in_the_users_own_game():
    weight, (first, second) = arena.tunable(3, 0, 9), arena.tunable([1, 2.5], 0, 9)
    assert (2 * weight, weight - 1, -weight, 7 // weight, max(weight, 4)) == (6, 2, -3, 2, 4)
    assert (first + second, type(first.default)) == (3.5, float)


def test_a_third_parameter_is_the_opponent_only_by_its_name(write):
    write("mine.py", "def evaluate(board, player, limit): return board[:limit].count(player)")
    with pytest.raises(arena.ArenaError, match="needs a value for limit"):
        arena.player("minimax(2, 'mine.py:evaluate')")
    assert_scores("'mine.py:evaluate'(limit=5)", lambda cells, me: cells[:5].count(me))


@pytest.mark.parametrize(
    ("source", "place"),
    [
        ("def part(): return tunable(2, 0, 9)", "line 3 of mine.py"),
        ("def part(w=tunable(2, 0, 9)): return w", "line 3 of mine.py"),
        ("from _far import part", "line 3 of _far.py"),
    ],
)
def test_a_tunable_that_no_spec_can_set_is_pointed_out(source, place, write, capsys):
    notice_once.cache_clear()
    write("_far.py", "W = tunable(2, 0, 9)\ndef part(): return W")
    write("mine.py", f"{source}\ndef evaluate(b, player): return part() * b[:5].count(player)")
    assert_scores("'mine.py:evaluate'", lambda cells, me: 2 * cells[:5].count(me))
    assert f"The tunable on {place} keeps its default" in capsys.readouterr().err


CELL = """
import arena
TABLE = [1, 2, 1, 2, 4, 2, 1, 2, 1]
def part(cells, n): return cells[n] * TABLE[n]
@arena.board_utility
def from_a_cell(cells, lines): return sum(part(cells, n) for n in range(9))
"""


@pytest.mark.slow
def test_a_utility_of_a_notebook_is_compiled_and_exported(monkeypatch, capfd):
    monkeypatch.setitem(linecache.cache, "<cell>", (0, None, CELL.splitlines(True), "<cell>"))
    exec(compile(CELL, "<cell>", "exec"), names := {"__name__": "__main__"})
    monkeypatch.setattr("__main__.from_a_cell", names["from_a_cell"], raising=False)
    player = arena.player("minimax(2, from_a_cell)")
    assert arena.export(player, out="bot.py").kind == "search"
    assert "runs as Python" not in capfd.readouterr().err
