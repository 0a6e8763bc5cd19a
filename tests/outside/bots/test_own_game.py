"""A verdict on a function is of the call that its own game makes. No bug is read away."""

import json
import shutil
import textwrap
from pathlib import Path

import pytest

import arena
from arena.errors import Unreadable

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("no_extra_rounds")]

# Each plays perfectly with any empty cell, so only the bot's own lines can tell them apart.
PYTHON = """
from functools import cache
TRIPLES = "012", "345", "678", "036", "147", "258", "048", "246"

@cache
def ranked(cells, mover, waiter, plies):
    if any(all(cells[int(n)] == waiter for n in triple) for triple in TRIPLES):
        return -1, None
    places = [n for n in range(9) if cells[n] not in (mover, waiter)] if plies else []
    after = [(*cells[:n], mover, *cells[n + 1 :]) for n in places]
    worths = [-ranked(each, waiter, mover, plies - 1)[0] for each in after]
    return max(zip(worths, places), default=(0, None))

def perfect(cells, mover, waiter=None, plies=9):
    waiter = waiter or ("X" if mover == "O" else "O")
    marks = tuple(cell if cell in (mover, waiter) else None for cell in cells)
    return ranked(marks, mover, waiter, plies)[1]
"""
JAVASCRIPT = """
const TRIPLES = ["012", "345", "678", "036", "147", "258", "048", "246"], memo = new Map();
function ranked(cells, mover, waiter, plies) {
  const key = JSON.stringify([cells, mover, plies]);
  if (memo.has(key)) return memo.get(key);
  if (TRIPLES.some((triple) => [...triple].every((n) => cells[n] === waiter))) return [-1];
  let best;
  cells.forEach((cell, n) => {
    if (!plies || cell === mover || cell === waiter) return;
    const worth = -ranked(cells.map((c, i) => (i === n ? mover : c)), waiter, mover, plies - 1)[0];
    if (!best || worth > best[0]) best = [worth, n];
  });
  memo.set(key, best ?? [0]);
  return memo.get(key);
}
function perfect(cells, mover, plies = 9) {
  return ranked([...cells], mover, mover === "X" ? "O" : "X", plies)[1];
}
"""


def bot(source):
    """Write it after the search in its language, and give its spec."""
    is_python = "def move" in source
    if not is_python and not shutil.which("node"):
        pytest.skip("Node is not installed")
    path = Path("bot.py" if is_python else "bot.js")
    path.write_text((PYTHON if is_python else JAVASCRIPT) + textwrap.dedent(source))
    return f"{path}:move"


# An edge loses to the centre. Each takes one as its first reply, but only with its own blank.
OPENING_BUGS = {
    "a constant": """
        BLANK = "-"
        def move(board, player):
            is_first = sum(BLANK == cell for cell in board) == 8 and board[4] == "X"
            return 1 if is_first else perfect(board, player)
        """,
    "its empty board": """
        def move(board, player):
            is_first = sum(map(bool, board)) == 1 and board[4]
            return 1 if is_first else perfect(board, player)
        if __name__ == "__main__":
            board = [0] * 9
        """,
    "a function that makes its board": """
        def new_game():
            return [str(n + 1) for n in range(9)]
        def move(board, player):
            return 1 if "".join(board) == "1234X6789" else perfect(board, player)
        """,
    "a page's board": """
        let squares = Array(9).fill("_");
        function move(board, player) {
          return board.join("") === "____X____" ? 1 : perfect(board, player);
        }
        """,
}


@pytest.mark.parametrize("source", OPENING_BUGS.values(), ids=OPENING_BUGS)
def test_the_files_own_empty_cell_is_used(source):
    result = arena.verify(bot(source), seat="O")
    assert (result.verdict, result.moves[:2]) == ("refuted", [4, 1])


UNSHOWN = {
    "a bug with numbers": 'return 1 if "".join(board) == "1234X6789" else perfect(board, player)',
    "a bug with None": "return 1 if sum(map(bool, board)) == 1 else perfect(board, player)",
    "a bug with a string": 'return 1 if board == "    X    " else perfect(board, player)',
    "a bug that play would read away": (
        "return perfect(board, player) if all(board) else list(map(bool, board)).index(False)"
    ),
}


@pytest.mark.parametrize("line", UNSHOWN.values(), ids=UNSHOWN)
def test_readings_that_differ_in_the_walk_are_asked_about(line):
    with pytest.raises(Unreadable, match="Give the one that is meant") as asked:
        arena.verify(bot(f"def move(board, player):\n    {line}"), seat="O")
    specs = str(asked.value).split("\n  ")[1:]
    assert {arena.verify(spec, seat="O").verdict for spec in specs} == {"proved", "refuted"}


def test_a_tournament_asks_too_if_they_differ_in_the_opening():
    spec = bot(f"def move(board, player):\n    {UNSHOWN['a bug with None']}")
    with pytest.raises(Unreadable, match="Give the one that is meant"):
        arena.run([spec, "random"])


def test_readings_that_agree_in_the_walk_are_not():
    spec = bot("def move(board, player):\n    return perfect(board, player)")
    assert len(arena.player(spec).steps[0].definition.rivals) > 5
    assert arena.verify(spec, seat="O").verdict == "proved"


SHALLOW = {
    "a constant": """
        LOOK_AHEAD, EMPTY = 2, " "
        def move(board, depth, player):
            return perfect(board, player, plies=depth)
        def turn(board):
            return move(board, LOOK_AHEAD, "O")
        """,
    "in place of a default": """
        def move(board, player, depth=9):
            return perfect(board, player, plies=depth)
        def main():
            ahead = 2
            print(move([" "] * 9, "X", depth=ahead))
        """,
    "a level": """
        def move(board, player, level="hard"):
            return perfect(board, player, plies=9 if level == "hard" else 2)
        def turn(board):
            return move(board, "O", "easy")
        """,
    "in JavaScript": """
        const MAX = 2;
        const move = (board, player, depth) => perfect(board, player, depth);
        function onClick(board) { return move(board, "O", MAX); }
        """,
}


@pytest.mark.parametrize("source", SHALLOW.values(), ids=SHALLOW)
def test_the_files_own_depth_is_used(source):
    result = arena.verify(bot(source), seat="O")
    assert result.verdict == "refuted" and ("2" in result.call or "easy" in result.call)


@pytest.mark.parametrize(
    "passed", ["int(input())", "9 if board[0] else 2", "min(2, board.count(0))"]
)
def test_a_depth_that_the_file_works_out_is_asked_for(passed):
    spec = bot(SHALLOW["a constant"].replace("board, LOOK_AHEAD", f"board, {passed}"))
    with pytest.raises(Unreadable, match=r"as its depth .* bot.py:move\(depth="):
        arena.verify(spec, seat="O")
    assert arena.verify(f"{spec}(depth=9)", seat="O").verdict == "proved"


def test_a_depth_that_counts_the_empty_cells_is_that():
    spec = bot(SHALLOW["a constant"].replace("board, LOOK_AHEAD", "board, board.count(' ')"))
    assert '"empty_cells"' in arena.verify(spec, seat="O").player


# Each is its game's second player, and searches for its opponent.
WRONG_SIDES = {
    "a named mark": 'AI, HUMAN = "O", "X"\ndef move(board):\n    return perfect(board, HUMAN)',
    "no named mark": 'def move(board):\n    return perfect(board, "X")',
    "numbers": "HUMAN, BOT = 1, 2\ndef move(board):\n    return perfect(board, HUMAN, BOT)",
    "in the call": (
        'COMPUTER, HUMAN = "O", "X"\ndef move(board, player):\n    return perfect(board, player)\n'
        "def turn(board):\n    return move(board, HUMAN)"
    ),
    "a flag in the call": (
        'def move(board, maximizing):\n    return perfect(board, "O" if maximizing else "X")\n'
        "def turn(board):\n    return move(board, False)"
    ),
}


@pytest.mark.parametrize("source", WRONG_SIDES.values(), ids=WRONG_SIDES)
def test_marks_are_not_swapped_for_a_seat_that_was_named(source):
    assert arena.verify(bot(source), seat="O").verdict == "refuted"


def test_a_number_that_the_file_passes_as_its_mark_is_passed_in_either_seat():
    source = """
        def move(board, player):
            is_first = board.count(0) == 8 and board[4]
            return 1 if is_first and player == 1 else perfect(board, player, -player)
        def turn(board):
            return move(board, 1)
        """
    result = arena.verify(bot(source), seat="O")
    assert result.verdict == "refuted" and "-1, 0, 0, 0, 0], 1) answers 1" in result.call


def test_a_bot_of_one_mark_is_said_to_be(cli):
    spec = bot("EMPTY = ' '\n" + WRONG_SIDES["no named mark"])
    said = " ".join(cli("verify", spec).stdout.split())
    assert "bot.py:move never loses as X, moving first or second, on 3x3" in said
    assert "plays only the mark 'X'" in said and "marks swapped" in said
    assert "give --seat X" in arena.verify(arena.player(spec), seat="O").notes[-1]
    assert arena.verify(f"{spec}(me='X')", seat="O").verdict == "proved"
    assert arena.verify(spec, seat="X", first="O").verdict == "proved"


def test_a_game_that_o_began_is_shown_as_that():
    turn = '"O" if board.count("X") > board.count("O") else "X"'
    spec = bot(f"EMPTY = ' '\ndef move(board):\n    return perfect(board, {turn})")
    assert arena.verify(spec, seat="O").verdict == "proved"
    assert arena.verify(spec, seat="O", first="O").verdict == "refuted"


@pytest.mark.parametrize("order", [(1, 3, 5, 7, 0, 2, 4, 6, 8), (5, 7, 3, 1, 8, 6, 4, 2, 0)])
def test_a_weak_bot_is_not_read_as_counting_from_1(order):
    spec = bot(f"def move(board):\n    return next(n for n in {order} if board[n] == ' ')")
    assert arena.player(spec).choices(arena.Game("3x3").position()) == [order[0]]


def test_each_verdict_shows_a_real_call(cli):
    spec = bot(OPENING_BUGS["its empty board"])
    call = "move([0, 0, 0, 0, 'X', 0, 0, 0, 0], 'O') answers 1, which is b1"
    said = cli("verify", spec, "--seat", "O").stdout
    assert said.startswith("refuted: bot.py:move can be beaten") and call in said
    assert json.loads(cli("verify", spec, "--seat", "O", "--json").stdout)["call"] == call
    assert arena.verify(spec, seat="X").call.startswith(f"move({[0] * 9}, 'X') answers")
    spec = bot(OPENING_BUGS["a page's board"])
    assert '"_", "_"], "O") answers 1' in arena.verify(spec, seat="O").call


WEAK_IF = """
function move(board, player) {{
  {} return board.indexOf(null);
  return perfect(board, player);
}}"""
INPUTS = {
    "a field": ("", 'if (document.querySelector("#level").value === "easy")', "from its page"),
    "a stored level": ("", 'if (localStorage.getItem("level") === "1")', "localStorage"),
    "jQuery": ("", 'if ($("#level").val() === "1")', "val()"),
    "another script's variable": ("", "if (window.isEasy)", "window.isEasy"),
    "the day": ("", "if (new Date().getFullYear() < 2000)", "reads the clock"),
    "the time at the start": ("const luck = Date.now();", "if (luck < 0)", "reads the clock"),
    "a budget": ("", "if (performance.now() > 1e12)", "reads the clock"),
    "entropy": ("", "if (require('crypto').randomInt(1e9) < 0)", "randomInt"),
}


@pytest.mark.parametrize(("top", "condition", "why"), INPUTS.values(), ids=INPUTS)
def test_the_page_and_the_clock_are_inputs(top, condition, why):
    result = arena.verify(bot(top + WEAK_IF.format(condition)), seat="O")
    assert result.verdict == "unknown" and why in result.notes[0]


def test_a_field_that_is_read_at_the_start_must_be_given():
    top = "const easy = document.forms[0].easy.checked === true;"
    spec = bot(top + WEAK_IF.format("if (easy)"))
    with pytest.raises(arena.ArenaError, match="it reads easy"):
        arena.verify(spec, seat="O")
    assert arena.verify(f"{spec}(easy=True)", seat="O").verdict == "refuted"
    spelled = f'{spec}("flat", ["X", "O", None], ["board", "mark"], answer="cell")'
    result = arena.verify(spelled, seat="O")
    assert result.verdict == "unknown" and "checked" in result.notes[0]


def test_a_blank_page_refutes_nobody():
    condition = 'if (document.getElementById("level").value !== "hard")'
    assert arena.verify(bot(WEAK_IF.format(condition)), seat="O").verdict == "unknown"


def test_writing_to_the_page_is_no_input():
    source = """
        const note = document.getElementById("note"), width = note.clientWidth;
        for (const cell of document.querySelectorAll("td")) cell.onclick = () => {};
        function move(board, player) {
          note.textContent = String(new Date(0));
          note.classList.add("busy");
          $("#note").text("thinking");
          return perfect(board, player);
        }
        """
    assert arena.verify(bot(source), seat="O").verdict == "proved"
