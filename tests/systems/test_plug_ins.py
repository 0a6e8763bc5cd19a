"""Users' code, in children that are new processes."""

import sys
from pathlib import Path

import pytest

import arena
from arena.support.system import IS_WINDOWS
from tests.tournament.same import assert_same_games
from tests.workers.faults import FAULTS, HELPERS

pytestmark = pytest.mark.slow

PYTHON = Path(sys.executable).as_posix()
TIMEOUT = 5
# On Windows, ctypes turns a bad address into an OSError.
KINDS = FAULTS | {
    "segfault": ("import faulthandler; faulthandler._sigsegv()", "crash", ""),
    "memory": ("hoard()", "crash", "used over 0.5 GB"),
}
# tests/workers tries every kind in forks. These are the ones that meet what differs by system.
TRIED = ["raise", "segfault", "hang in C"]
if IS_WINDOWS:
    TRIED += ["input", "os._exit", "memory", "flood"]
STRATEGY = """
@strategy
def bot(pos):
    if not pos.ply:
        {statement}
    return pos.moves[0]
"""
PROGRAM = """
for line in sys.stdin:
    if "X" not in line:
        {statement}
    print(line.split()[1].index("."), flush=True)
"""


def assert_forfeits_as_x(bot, reason, detail):
    timeout = TIMEOUT if reason == "timeout" else 120
    games = arena.run({"bot": bot, "medium": "medium"}, games=1, jobs=1, move_timeout=timeout)
    assert games.loc[0, ["x", "winner", "reason"]].tolist() == ["bot", "O", reason]
    assert detail.replace("120 s", f"{TIMEOUT} s") in games.detail[0]
    assert_same_games(games[1:], arena.run({"bot": "first", "medium": "medium"}, games=1)[1:])


@pytest.fixture(autouse=True)
def little_memory(monkeypatch):
    monkeypatch.setattr("arena.workers.limits.DEFAULT_PLAYER_MEMORY", 0.5)


@pytest.mark.parametrize("kind", TRIED)
def test_a_strategy_that_faults(kind, write):
    statement, reason, detail = KINDS[kind]
    bot = write("bot.py", HELPERS + STRATEGY.format(statement=statement))
    assert_forfeits_as_x(bot, reason, detail)


@pytest.mark.parametrize(
    ("statement", "reason", "detail"),
    [
        ("sys.exit(3)", "crash", "the program exited with status 3"),
        ("spin()", "timeout", "gave no answer"),
        ("hoard()", "crash", "GB of memory"),
        ("os.write(1, b'thinking\\r\\n7\\r\\n'); continue", "illegal", "more than one line"),
    ],
)
def test_a_program_that_faults(statement, reason, detail):
    Path("bot.py").write_text(HELPERS + PROGRAM.format(statement=statement))
    assert_forfeits_as_x(f"program('{PYTHON} -S bot.py')", reason, detail)


def test_a_plug_in_is_refuted_proved_or_doubted(write, write_rules):
    write_rules()
    source = """
    import itertools, random
    from _rules import MOVES

    calls = itertools.count()

    @strategy
    def careless(pos):
        return pos.wins or pos.blocks or pos.moves

    @strategy
    def careful(pos):
        return random.choice(MOVES[pos.cells])

    @strategy
    def moody(pos):
        moves = MOVES[pos.cells]
        return moves[next(calls) % len(moves)]
    """
    write("bots.py", source)
    assert arena.verify("bots.py:careless").moves == [0, 1, 2, 3, 4, 6, 8]
    assert arena.verify("bots.py:careful", seat="O").verdict == "proved"
    assert arena.verify("bots.py:moody", seat="O").verdict == "unknown"


def test_a_notebooks_function_and_a_compiled_utility(write):
    @arena.strategy
    def lowest(pos):
        return pos.moves[0]

    write("middle.py", "@board_utility\ndef middle(cells, lines):\n    return cells[4]")
    games = arena.run([lowest, "minimax(depth=1, utility='middle.py:middle')"], games=1)
    assert games.moves[0].startswith("0 4 1") and set(games.detail) == {""}


def test_a_child_is_no_copy_of_another_process(write):
    source = """
    import sys

    @strategy
    def bot(pos):
        raise ValueError(sys.orig_argv[-1])
    """
    detail = arena.run([write("bot.py", source), "random"], games=1).detail[0]
    assert "from arena.workers.child import main" in detail


@pytest.mark.skipif(not IS_WINDOWS, reason="a batch file is for Windows")
def test_a_batch_file_in_another_folder():
    Path("my bots").mkdir()
    Path("my bots/bot.py").write_text("import sys" + PROGRAM.format(statement="pass"))
    Path("my bots/bot.bat").write_text(f'@"{sys.executable}" -S bot.py\n')
    bot = arena.player("program('./bot.bat', cwd='my bots')")
    assert bot.choices(arena.Game("3x3").position("X........")) == [1]


@pytest.mark.parametrize(("habit", "forfeits"), [("chatters", 0), ("crashes", 1)])
def test_a_gomocup_engine(habit, forfeits):
    engine = (Path(__file__).parents[1] / "outside/bots/samples/pbrain.py").as_posix()
    players = {"it": f'gomocup(\'"{PYTHON}" "{engine}" {habit}\')', "first": "first"}
    games = arena.run(players, "6x6k5", games=1, moves="f6 a6", jobs=1, move_timeout=120)
    assert games["detail"].str.contains("this is the end").sum() == forfeits
    assert (games["reason"] == "line").sum() == 2 - forfeits
