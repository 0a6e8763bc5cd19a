"""A fault loses one game, for the player that made it, and changes no other."""

import json
import sys
from pathlib import Path

import pytest

import arena
from arena.game.position import replay
from tests.tournament.same import assert_same_games
from tests.workers.faults import HELPERS, TIMEOUT

BOARD = arena.Game("4x4")
STRATEGY = """
@strategy
def bot(pos):
    if pos.cells in {traps}:
        {statement}
    return pos.moves
"""
PROGRAM = """
for line in sys.stdin:
    cells = line.split()[1]
    if cells in {traps}:
        {statement}
    print(*(cell for cell, mark in enumerate(cells) if mark == "."), flush=True)
"""
RIVAL = """
import random

@strategy
def rival(pos):
    return random.choice(pos.moves)
"""


@pytest.fixture
def play(write):
    write("rival.py", RIVAL)

    def against_rival(bot, games):
        players = {"bot": bot, "rival": "rival.py", "medium": "medium"}
        return arena.run(players, BOARD, games=games, jobs=1, move_timeout=TIMEOUT)

    return against_rival


@pytest.fixture
def check_traps(play):
    """Have `make(traps)` fault once in each seat against a plug-in, and nowhere else."""

    def check(make, reason, detail):
        expected = play(make([]), 4).astype({"detail": str})
        traps = []
        for game, ply, winner in ((6, 4, "O"), (13, 5, "X")):
            moves = expected.at[game, "moves"].split()[:ply]
            traps.append(replay(BOARD.position(), map(int, moves))[-1].cells)
            columns = ["moves", "plies", "winner", "reason"]
            expected.loc[game, columns] = " ".join(moves), ply, winner, reason
        games = play(make(traps), 4)
        assert list(games.query("detail != ''")["game"]) == [6, 13]
        assert all(detail in text for text in games.loc[[6, 13], "detail"])
        assert_same_games(games.assign(detail=""), expected)

    return check


def test_a_strategy_that_faults(fault, check_traps, write):
    statement, reason, detail = fault
    source = HELPERS + STRATEGY
    check_traps(
        lambda traps: write("bot.py", source.format(traps=traps, statement=statement)),
        reason,
        detail,
    )


@pytest.mark.parametrize(
    ("answer", "detail"),
    [
        ("None", "answered None: is a return missing?"),
        ("(1, 2)", "answered (1, 2): use pos.game.cell(row, col)"),
        ("[[1, 2]]", "use pos.game.cell(row, col)"),
        ("pos.cells.index('X')", "is taken"),
        ("[*pos.moves, pos.cells.index('O')]", "is taken"),
        ("16", "they count from 0"),
        ("-1", "the cells of 4x4 are 0 to 15"),
        ("10**5000", "the cells of 4x4 are 0 to 15"),
        ("'b2'", "not a str"),
        ("2.0", "not a float"),
        ("True", "not a bool"),
        ("iter(pos.moves)", "put list() around it"),
        ("object()", "answered <object object>:"),
    ],
)
def test_a_wrong_answer(answer, detail, check_traps, write):
    def make(traps):
        return write("bot.py", STRATEGY.format(traps=traps, statement=f"return {answer}"))

    check_traps(make, "illegal", detail)


def test_an_answer_that_raises_when_it_is_read(check_traps, write):
    odd = "class Odd(list):\n    __iter__ = None\n"

    def make(traps):
        return write("bot.py", odd + STRATEGY.format(traps=traps, statement="return Odd()"))

    check_traps(make, "error", "TypeError")


@pytest.mark.slow
@pytest.mark.parametrize(
    ("statement", "reason", "detail"),
    [
        ("sys.exit(3)", "crash", "the program exited with status 3"),
        ("ctypes.string_at(0)", "crash", "the program was killed by SIGSEGV"),
        ("os.close(1); time.sleep(60)", "crash", "the program closed its output"),
        ("spin()", "timeout", "gave no answer"),
        ("hoard()", "crash", "GB of memory"),
        ("sys.stdout = sys.stderr; flood()", "error", "printed over 8 MB"),
        ("print('x' * 10**6)", "illegal", "over the limit of 65,536 bytes"),
        ("os.write(1, b'thinking\\n7\\n'); continue", "illegal", "more than one line"),
        ("os.write(1, b'b2\\xff\\n'); continue", "illegal", "write only cell numbers"),
        ("os.write(1, b'%d\\n' % cells.index('X')); continue", "illegal", "is taken"),
    ],
)
def test_a_program_that_faults(statement, reason, detail, check_traps, hurry, monkeypatch):
    if reason == "timeout":
        hurry()
    monkeypatch.setattr("arena.workers.limits.DEFAULT_PLAYER_MEMORY", 0.25)

    def make(traps):
        Path("bot.py").write_text(HELPERS + PROGRAM.format(traps=traps, statement=statement))
        return f"program('{sys.executable} -S bot.py')"

    check_traps(make, reason, detail)


def assert_forfeits_all(games, reference, reason, detail, plies):
    own = (games["x"] == "bot") | (games["o"] == "bot")
    assert_same_games(games[~own], reference[~own])
    for game in games[own].itertuples():
        assert (game.winner, game.reason) == ("O" if game.x == "bot" else "X", reason)
        assert detail in game.detail
        assert game.plies == len(game.moves.split()) == plies[game.o == "bot"]


def against_one(bot):
    """The gauntlet leaves the bot one game in each seat, and the rival some others."""
    players = {"bot": bot, "rival": "rival.py", "medium": "medium"}
    return arena.run(players, games=1, gauntlet="rival", jobs=1, move_timeout=TIMEOUT)


def test_a_line_utility_that_faults(fault, write):
    statement, reason, detail = fault
    write("rival.py", RIVAL)
    write("bot.py", f"{HELPERS}\n@line_utility\ndef score(mine, theirs):\n    {statement}\n")
    games = against_one("minimax(depth=1, utility='bot.py:score')")
    # It is tabulated before the game, so one that hangs there leaves no moves.
    plies = 0, int(reason != "timeout")
    assert_forfeits_all(games, against_one("first"), reason, detail, plies)


def test_a_board_utility_that_faults(fault, write):
    statement, reason, detail = fault
    write("rival.py", RIVAL)
    source = f"""
def fail():
    {statement}

@board_utility
def score(cells, lines):
    return fail() if abs(cells).sum() > 2 else 0
"""
    write("bot.py", HELPERS + source)
    games = against_one("minimax(depth=1, utility='bot.py:score')")
    assert_forfeits_all(games, against_one("first"), reason, detail, (2, 3))


@pytest.mark.slow
@pytest.mark.parametrize(
    ("statement", "reason", "detail"),
    [
        ("return cells[99]", "error", "IndexError"),
        ("return 1e300", "error", "a score must be a finite number"),
        ("while cells[0] < 9: pass", "timeout", "gave no answer"),
    ],
)
def test_a_compiled_board_utility_that_faults(statement, reason, detail, write, hurry, capsys):
    hurry()
    write("rival.py", RIVAL)
    write("bot.py", f"@board_utility\ndef score(cells, lines):\n    {statement}\n    return 0\n")
    games = against_one("minimax(depth=1, utility='bot.py:score')")
    assert_forfeits_all(games, against_one("first"), reason, detail, (0, 1))
    assert "runs as Python" not in capsys.readouterr().err


@pytest.mark.parametrize("score", ["None", "'1'", "float('nan')", "10**10"])
def test_a_utility_that_gives_no_score(score, write):
    write("rival.py", RIVAL)
    write("bot.py", f"@line_utility\ndef score(mine, theirs):\n    return {score}\n")
    games = against_one("minimax(depth=1, utility='bot.py:score')")
    assert_forfeits_all(games, against_one("first"), "error", "a score must be", (0, 1))


def test_a_file_that_faults_while_it_is_imported(fault, write):
    statement, reason, _ = fault
    write("rival.py", RIVAL)
    write("class/bot.py", f"{HELPERS}\n{statement}")
    games = against_one("class")
    assert_forfeits_all(games, against_one("first"), reason, "bot.py fails to load", (0, 1))


def test_a_player_that_floods_and_then_answers_is_the_one_blamed(write, monkeypatch):
    monkeypatch.setattr("arena.workers.worker.MAX_OUTPUT_PER_MOVE", 2**19)
    write("rival.py", RIVAL)
    write("bot.py", "@strategy\ndef bot(pos):\n    print('x' * 600_000)\n    return pos.moves")
    games = arena.run(["bot=bot.py", "rival.py"], games=3, jobs=1).query("reason == 'error'")
    assert len(games)
    assert ((games["x"] == "bot") == (games["winner"] == "O")).all()


@pytest.mark.slow
def test_a_player_that_always_hangs_is_benched(write, hurry, capsys):
    hurry()
    source = HELPERS + "@strategy\ndef bot(pos):\n    return spin() if pos.ply > 1 else pos.moves"
    players = [f"bot={write('bot.py', source)}", "random", "medium"]
    games = arena.run(players, games=2000, jobs=2, move_timeout=TIMEOUT).query(
        "x == 'bot' or o == 'bot'"
    )
    assert len(games) == 8000
    assert (games["reason"] == "timeout").all()
    assert ((games["x"] == "bot") == (games["winner"] == "O")).all()
    assert 8 <= games["detail"].str.startswith("gave no answer").sum() <= 24
    said = capsys.readouterr().err
    assert all(f"bot is not asked again after 4 games as {seat} on 3x3" in said for seat in "XO")


def test_a_player_that_hangs_in_a_few_games_is_not_benched(write, hurry):
    write("bot.py", STRATEGY.format(traps=[], statement="pass"))
    expected = arena.run(["bot=bot.py", "medium"], BOARD, games=100)
    starts = [list(map(int, moves.split()[:6])) for moves in expected["moves"][20:200:36]]
    traps = [replay(BOARD.position(), moves)[-1].cells for moves in starts]
    write("bot.py", HELPERS + STRATEGY.format(traps=traps, statement="spin()"))
    hurry()
    games = arena.run(["bot=bot.py", "medium"], BOARD, games=100, move_timeout=TIMEOUT)
    hung = games["reason"] == "timeout"
    assert list(games["game"][hung]) == list(range(20, 200, 36))
    assert_same_games(games[~hung], expected[~hung])


@pytest.mark.slow
def test_thirty_students_get_a_leaderboard_and_a_reason_for_each_forfeit(write, cli):
    bot = HELPERS + "@strategy\ndef bot(pos):\n    "
    broken = {
        "typo": ("def bot(pos)\n", "SyntaxError"),
        "bare": ("def bot(pos): return 0\n", "no convention fits it"),
        "needy": ("import no_such_library\n", "ModuleNotFoundError"),
        "twice": (bot + "pass\n@strategy\ndef other(pos): pass", "several (bot, other)"),
        "silent": (bot + "pass", "is a return missing?"),
        "quitter": (bot + "exit()", "SystemExit"),
        "fatal": (bot + "os._exit(1)", "exited with status 1"),
    }
    for name, (source, _) in broken.items():
        write(f"students/{name}.py", source)
    for name in ["José Ñ", "random", "numpy", *(f"student{number}" for number in range(20))]:
        write(f"students/{name}.py", bot + "print(pos); return pos.wins or pos.moves")
    command = "run", "-b", "3x3", "-p", "students/", "--games", 1
    result = cli(*command)
    assert result.exit_code == 0
    text = " ".join(result.stdout.split())
    for name, (_, why) in broken.items():
        assert why in text.partition(f"Forfeit: {name},")[2].partition("Forfeit:")[0]
    assert "The rest of what plug-ins print is not shown" in result.stderr
    standings = json.loads(cli(*command, "--json").stdout)["standings"]
    assert len(standings) == 30
    assert {row["player"] for row in standings if row["faults"]} == set(broken)
