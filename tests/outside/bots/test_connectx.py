"""Kaggle's ConnectX agents."""

import json
from importlib.util import find_spec
from pathlib import Path

import pytest

import arena
from tests.tournament.same import assert_same_games

AGENT = Path(__file__).parents[3] / "examples" / "submission.py"
LEFTMOST = "[column for column in range(config.columns) if obs.board[column] == 0][0]"
needs_kaggle = pytest.mark.skipif(not find_spec("kaggle_environments"), reason="not installed")


def submit(text, name="submission.py"):
    Path(name).write_text(text)
    return name


def answering(answer):
    return submit(
        f"import numpy as np\ndef agent(obs, config):\n    obs.board\n    return {answer}"
    )


@pytest.mark.parametrize(
    "spec", ["submission.py", "submission.py:agent", "connectx('submission.py')", "sub*.py"]
)
def test_it_is_recognised_by_its_path(spec):
    answering(LEFTMOST)
    games = arena.run([spec, "first"], ["connect4", "4x5k3g"], games=1)
    assert games.moves[0].startswith("35 28 21 14") and set(games.reason) == {"line"}
    assert arena.roster(games).spec.str.startswith('connectx("submission.py"').any()


def test_what_it_is_shown():
    submit(
        """
def agent(observation, configuration):
    assert observation.board == observation["board"] == [0] * 15 + [1, 0, 0, 0, 0]
    assert (observation.mark, observation.step, observation.remainingOverageTime) == (2, 1, 60)
    assert (configuration.rows, configuration["columns"], configuration.inarow) == (4, 5, 3)
    assert configuration.actTimeout == 2 and "__file__" not in globals()
    return 0

def earlier(observation): return 4
last = agent
if __name__ == "__main__": raise SystemExit
"""
    )
    position = arena.Game("4x5k3g").position(moves="1")
    assert arena.player("submission.py").choices(position) == [10]
    assert arena.player("connectx('submission.py', 'earlier')").choices(position) == [19]


COUNTER = """
moves = 0
def agent(obs, config):
    global moves
    moves += 1
    assert moves == obs.step // 2 + 1
    free = [column for column in range(config.columns) if obs.board[column] == 0]
    return free[moves % len(free)]
"""


def test_the_file_starts_afresh_for_each_game_and_only_then(cli):
    players = [submit(COUNTER), "random"]
    games = arena.run(players, "connect4", games=40, jobs=1)
    assert set(games.reason) <= {"line", "full"}
    assert_same_games(arena.run(players, "connect4", games=40, jobs=2), games)
    said = cli("play", "submission.py", "-b", "connect4", input="7\n7\n7\nhistory\n").stdout
    assert "6. O d6" in said


@pytest.mark.slow
def test_an_agent_that_keeps_state_is_not_proved():
    body = "    return arena.player('perfect').choices(game.position(obs.board))[0] % 4\n"
    head = "import arena\ngame, calls = arena.Game('4x4g'), 0\ndef agent(obs):\n"
    start = arena.Game("4x4g").position(moves="123412")
    assert arena.verify(submit(head + body), position=start, seat="O").verdict == "proved"
    tires = "    global calls\n    calls += 1\n    if calls > 10**6: return 0\n"
    result = arena.verify(submit(head + tires + body), position=start, seat="O")
    assert result.verdict == "unknown" and "calls" in result.notes[0]


@pytest.mark.parametrize(
    ("answer", "reason", "detail"),
    [
        ("None", "illegal", "Kaggle would play column 0"),
        ("True", "illegal", "a column is an int"),
        ("'3'", "illegal", "a column is an int"),
        ("7", "illegal", "are 0 to 6"),
        ("-1", "illegal", "are 0 to 6"),
        ("0", "illegal", "that column is full"),
        ("np.Inf", "error", "removed in the NumPy 2.0"),
        ("__file__", "error", "Kaggle gives a submission no __file__"),
    ],
)
def test_a_mistake_is_named(answer, reason, detail):
    games = arena.run([answering(answer), "first"], "connect4", games=1)
    assert games.reason[0] == reason and detail in games.detail[0]


@pytest.mark.slow
def test_a_numpy_integer_plays_with_a_warning(python):
    words = "run", "-b", "connect4", "-p", answering(f"np.int64({LEFTMOST})"), "-p", "random"
    said = python("-m", "arena", *words, "--games", 2, "--json")
    assert said.returncode == 0 and "which Kaggle rejects" in said.stderr
    assert "illegal" not in said.stdout


@pytest.mark.parametrize("board", ["6x7k4", "score4"])
def test_it_needs_a_flat_board_with_gravity(board):
    with pytest.raises(arena.ArenaError, match="needs a flat board with gravity"):
        arena.verify(answering(LEFTMOST), board)


def test_a_folder_of_them_and_a_saved_one(write):
    Path("class").mkdir()
    submit(AGENT.read_text(), "class/ann.py")
    assert arena.verify("class", "4x4g").players[0]["blunder"]
    write("there/best.toml", "format = 1\nplayer = 'connectx(\"../class/ann.py\")'")
    assert set(arena.run(["there/best.toml", "random"], "4x4g", games=2).reason) <= {"line", "full"}


UNDER_KAGGLE = """
import json, sys
from kaggle_environments import make

games = []
for agents in (sys.argv[1:], sys.argv[:0:-1]):
    steps = make("connectx").run(agents)
    columns = [step[ply % 2].action for ply, step in enumerate(steps[1:])]
    games.append([columns, [agent.status for agent in steps[-1]], steps[-1][0].reward])
print(json.dumps(games))
"""


@pytest.mark.slow
@needs_kaggle
@pytest.mark.parametrize("utility", ["parity", "patterns, quiescence=True"])
def test_an_export_plays_the_same_games_under_kaggle_itself(python, utility):
    spec = f"minimax(3, {utility}) + first"
    assert arena.export(spec, "connect4", out="mine.py", time_limit=1).tested
    said = python("-c", UNDER_KAGGLE, "mine.py", answering(LEFTMOST))
    theirs = json.loads(said.stdout.splitlines()[-1])
    for player in (spec, "mine.py"):
        ours = arena.run([player, "submission.py"], "connect4", games=1)
        columns = [[int(cell) % 7 for cell in moves.split()] for moves in ours.moves]
        assert theirs == [[columns[0], ["DONE"] * 2, 1], [columns[1], ["DONE"] * 2, -1]]


SETS_ITSELF_UP = """
import random

def agent(obs, config):
    global columns
    if {}:
        columns = range(config.columns)
    return random.choice([column for column in columns if not obs.board[column]])
"""


@pytest.mark.parametrize("condition", ["obs.step < 2", "sum(map(bool, obs.board)) < obs.mark"])
def test_an_agent_gets_its_first_step_after_an_opening(condition):
    def play(when):
        Path("agent.py").write_text(SETS_ITSELF_UP.format(when))
        return arena.run(["agent.py", "first"], "connect4", games=5, openings=4)

    games = play(condition)
    assert set(games["detail"]) == {""} and games["moves"].equals(play("True")["moves"])


def test_the_first_step_takes_none_of_the_games_draws():
    Path("agent.py").write_text(SETS_ITSELF_UP.format("True"))
    by_rows = "random.choice([c for c in range(7) if pos.cells[c] == '.'])"
    twin = f"lambda pos: next(cell for c in [{by_rows}] for cell in pos.moves if cell % 7 == c)"
    Path("twin.py").write_text(f"import arena, random\nbot = arena.strategy({twin})")
    agent, plug_in = (
        arena.run([f"bot={file}", "first"], "connect4", games=5, openings=4)["moves"]
        for file in ("agent.py", "twin.py")
    )
    assert agent.equals(plug_in)


DOES_FIRST = "def agent(obs, config):\n    {}\n    return obs.board.index(0)\n"
PICKLED = "import pickle\nclass Net: pass\nNET = pickle.loads(pickle.dumps(Net()))\n"


@pytest.mark.parametrize(
    ("source", "warning"),
    [
        ("\ufeff" + DOES_FIRST.format("pass"), "byte order mark"),
        (DOES_FIRST.format("import late_helper"), "imports late_helper inside a function"),
        (PICKLED + DOES_FIRST.format("pass"), "holds a Net"),
        ("import early_helper\n" + DOES_FIRST.format("import early_helper"), ""),
    ],
)
def test_what_fails_only_on_kaggle_is_pointed_out(source, warning, capsys):
    kaggle = pytest.importorskip("kaggle_environments")
    for helper in ("late_helper.py", "early_helper.py"):
        Path(helper).write_text("")
    (path := Path("agent.py").resolve()).write_text(source, "utf-8")
    assert set(arena.run(["agent.py", "first"], "connect4", games=1)["detail"]) == {""}
    said = capsys.readouterr().err
    assert warning in said and ("On Kaggle" in said) == bool(warning)
    final = kaggle.make("connectx").run([str(path), "random"])[-1]
    assert (final[0].status != "DONE") == bool(warning)


@pytest.mark.slow
def test_an_agent_may_be_large_and_slow_to_load():
    weights = f"import time\nWEIGHTS = '{'0a' * 2_000_000}'\n"
    once = "import os\nif not os.path.exists('cache'):\n    time.sleep(7)\n    os.mkdir('cache')\n"
    Path("agent.py").write_text(weights + once + DOES_FIRST.format("pass"))
    games = arena.run(["agent.py", "first"], "connect4", games=1, move_timeout=1)
    assert set(games["detail"]) == {""}
