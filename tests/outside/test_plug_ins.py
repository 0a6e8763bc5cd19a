"""Users' files: how they are found, seeded and heard."""

import json
import sys
from pathlib import Path

import pytest

import arena
from arena.specs import saved
from tests.tournament.same import assert_same_games

LOWEST = "@strategy\ndef {name}(pos, skip=tunable(0, 0, 3)):\n    return pos.moves[skip:][:1]\n"
EMPTY = arena.Game("3x3").position()


@pytest.mark.parametrize(
    ("imports", "move"),
    [
        ("import random", "random.choice(pos.moves)"),
        ("from random import choice", "choice(pos.moves)"),
        ("import numpy as np", "np.random.choice(pos.moves)"),
        ("import random; random.seed()", "random.choice(pos.moves)"),
    ],
)
def test_chance_is_seeded_for_each_game(imports, move, write, monkeypatch):
    bot = write("bot.py", f"{imports}\n@strategy\ndef bot(pos):\n    return {move}")
    games = arena.run([bot, bot], games=50, jobs=1)
    assert set(games["reason"]) == {"line", "full"}
    assert games["moves"].nunique() > 90
    monkeypatch.setattr("arena.tournament.dispatch.MAX_CHUNK_GAMES", 14)
    assert_same_games(arena.run([bot, bot], games=50, jobs=3), games)


def test_a_random_table_does_not_depend_on_which_file_loads_first(write):
    source = "import random\nKEYS = random.sample(range(9), 9)\n@strategy\ndef bot(pos):\n    "
    a, b = (write(f, source + "return min(pos.moves, key=KEYS.index)") for f in ("a.py", "b.py"))
    games = arena.run([a, b, "first"], games=1, jobs=1, gauntlet="first")
    assert list(games["moves"][:2]) == list(games["moves"][2:])


def test_prints_go_to_standard_error(write, cli):
    source = "import os\nprint('loading')\n@strategy\ndef bot(pos):\n    "
    bot = write("bot.py", source + "os.write(1, b'\\x1b[2Jthinking'); return pos.moves")
    result = cli("run", "-p", bot, "-p", "random", "--games", 1, "--json")
    assert json.loads(result.stdout)["games"] == 2
    assert "loading" in result.stderr and r"\x1b[2Jthinking" in result.stderr


def test_a_closed_stream_spoils_no_other_pairing(write):
    source = "import sys\n@strategy\ndef bot(pos):\n    {}; return pos.moves"
    rude = write("rude.py", source.format("sys.stdout.close()"))
    chatty = write("chatty.py", source.format("print('hello')"))
    games = arena.run([rude, chatty, "first"], games=1, jobs=1, gauntlet="first")
    assert set(games["detail"]) == {""}


def test_a_broken_file_stops_only_the_specs_that_need_it(write, cli):
    write("strategies/good.py", LOWEST.format(name="good"))
    write("strategies/bad.py", "open('ran', 'w')\n1 / 0\n" + LOWEST.format(name="bad"))
    assert len(arena.run(["GOOD", "random"], games=1)) == 2
    assert not Path("ran").exists()
    with pytest.raises(arena.ArenaError, match=r"ZeroDivisionError.*\(bad.py, line 4\)"):
        arena.run(["bad", "random"])
    listed = json.loads(cli("list", "--json").stdout)
    assert [row["name"] for row in listed["yours"]] == ["good(skip=0)"]
    assert [row["file"] for row in listed["problems"]] == ["strategies/bad.py"]


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({"a": LOWEST.format(name="twin"), "b": LOWEST.format(name="twin")}, "both a.py and b.py"),
        ({"a": "def twin(pos): pass"}, "add @strategy"),
        ({"a": LOWEST.format(name="twins")}, "did you mean twins"),
        ({"a": "twins = 2\n" + LOWEST.format(name="zed")}, "did you mean win"),
        ({"a": "@strategy\ndef twin(): pass"}, r"must take \(pos\)"),
    ],
)
def test_a_name_that_is_not_one_strategy(files, message, write):
    for name, source in files.items():
        write(f"strategies/{name}.py", source)
    with pytest.raises(arena.ArenaError, match=message):
        arena.player("twin")


@pytest.mark.parametrize("step", ["highest", "make()", "early(highest, plies=9)"])
def test_a_chain_in_a_file_keeps_the_files_helpers(step, write):
    source = f"""
    from arena.players.primitives import early, win

    def pick(moves):
        return moves[-1]

    def make():
        return strategy(lambda pos: pick(pos.moves))

    @strategy
    def highest(pos):
        return pick(pos.moves)

    mine = win + {step}
    """
    games = arena.run([write("bot.py", source), "first"], games=1)
    assert list(games["moves"]) == ["8 0 7 1 6", "0 8 1 7 2"]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_file_saved_on_windows(encoding):
    text = "from arena import *\n# café\n" + LOWEST.format(name="bot")
    Path("Zoë's bot.py").write_bytes(text.replace("\n", "\r\n").encode(encoding))
    assert arena.player("Zoë's bot.py").choices(EMPTY) == [0]


@pytest.mark.parametrize(
    "spec",
    [
        "medium + first",
        "minimax(depth=2, utility=forks(mine=[1, 10], theirs=[10, 18], danger=-4), hurry=False)",
        "seats(x=early(focus + corner, plies=3), o=mcts(simulations=9))",
        "near(skip=2)",
        "win + 'far away/o\\'s.py:far'(skip=tunable(1, 1, 2, log=True))",
        """program('echo "a b" {w}', w=tunable(1.0, 0.0, 5.0))""",
    ],
)
def test_a_player_prints_as_its_own_spec(spec, write):
    write("strategies/near.py", LOWEST.format(name="near"))
    write("far away/o's.py", LOWEST.format(name="far"))
    player = arena.player(spec)
    assert arena.player(str(player)) == player != arena.player("random")
    assert str(arena.player(str(player))) == str(player)


def test_a_saved_player_plays_from_another_folder(write, monkeypatch, capsys):
    bot = write("home/strategies/bot.py", LOWEST.format(name="bot")).resolve()
    write("home/last.py", "while True: print(input().rindex('.') - 4, flush=True)")
    Path("home/out").mkdir()
    with monkeypatch.context() as patch:
        patch.chdir("home")
        spec = f"seats(x=bot(skip=1), o=program('{sys.executable} last.py'))"
        saved.write(Path("out/best.toml"), arena.player(spec), {})
    bot = Path("home").rename("moved") / "strategies" / bot.name
    games = arena.run(["moved/out/best.toml", "first"], games=1)
    assert list(games["moves"]) == ["1 0 3 2 5 4 7 6", "0 8 1 7 2"]
    assert "may have changed" not in capsys.readouterr().err
    bot.write_text(bot.read_text() + "# edited")
    arena.player("moved/out/best.toml")
    assert "bot may have changed since" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("format = 2\nplayer = 'medium'", "upgrade arena"),
        ("format = '1'\nplayer = 'medium'", "has format '1', which is no version number"),
        ("format = 1\nplayer = 'meduim'", "best.toml: unknown name meduim"),
        ("players = ['medium']", "not a saved player"),
        ("format = 1\nplayer = 'best.toml'", "leads back to itself"),
    ],
)
def test_a_bad_saved_player(text, message, write):
    with pytest.raises(arena.ArenaError, match=message):
        arena.player(write("best.toml", text))
