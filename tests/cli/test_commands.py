import json
import os
import shlex
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest

import arena
from arena.cli.output import exit_status

CHECKOUT = Path(__file__).parents[2]


def as_json(cli, *words, status=0):
    result = cli(*words, "--json")
    assert result.exit_code == status
    return json.loads(result.stdout)


@pytest.mark.slow
def test_the_demo_does_the_main_job(cli):
    result = cli("demo")
    assert result.exit_code == 0
    steps = ["4x4x4: ", "as O", "refuted: minimax(depth=3)", "??", "proved:", "arena.load"]
    assert all(step in result.stdout for step in steps)
    prose = [line for line in result.stdout.split("\n") if not line.startswith("  arena ")]
    assert max(map(len, prose)) <= 80
    assert arena.verify("results/demo/tuning/best.toml", seat="O").verdict == "proved"
    assert "always wins as X on 3x3x3" in result.stdout
    assert arena.verify("results/demo/tuning-3d/best.toml", "3x3x3", goal="win").verdict == "proved"
    games = eval(result.stdout.split(" = ")[-1], {"arena": arena})
    assert set(games.board) == {"3x3", "4x4", "3x3x3", "4x4x4"}
    assert cli("demo").stdout == result.stdout


@pytest.mark.slow
def test_init_writes_what_works_and_overwrites_nothing(cli):
    assert cli("init").exit_code == 0
    assert "my_bot" in cli("run", "configs/starter.toml").stdout
    assert cli("tune", "configs/starter-tune.toml").stdout.startswith("proved")
    listed = cli("list").stdout
    assert all(name in listed for name in ("minimax(depth", "forks", "my_bot", "growth=4.0"))
    Path("strategies/my_bot.py").write_text("mine")
    assert "Kept" in cli("init").stdout and Path("strategies/my_bot.py").read_text() == "mine"


@pytest.mark.slow
@pytest.mark.parametrize(
    "config", sorted((CHECKOUT / "configs").glob("*.toml")), ids=lambda p: p.stem
)
def test_every_config_runs(cli, config):
    if config.stem.startswith("tune"):
        assert json.loads(cli("tune", config, "--trials", 1, "--json").stdout)["trials"] == 1
    elif config.stem.startswith("learn"):
        small = "search(nodes=20)" if "gomoku" in config.stem else "minimax(1, patterns)"
        assert json.loads(cli("learn", config, "-p", small, "--games=9", "--json").stdout)["games"]
    else:
        assert as_json(cli, "run", config, "--games", 1)["games"] > 0


def test_the_json_of_each_command(cli):
    run = as_json(cli, "run", "-p", "random", "-p", "medium", "--games", 5)
    assert run["games"] == len(arena.load(run["out"])) == 10
    assert [row["player"] for row in run["standings"]] == ["medium", "random"]
    assert as_json(cli, "report", run["out"])["standings"] == run["standings"]
    verify = as_json(cli, "verify", "minimax(depth=3)", "--seat", "o", status=1)
    assert (verify["seat"], verify["blunder"]) == ("O", {"ply": 4, "played": 8, "safe": [0, 2, 6]})
    solve = as_json(cli, "solve", "XXOOX.O..")
    assert [solve[key] for key in ("value", "plies", "best", "fastest")] == [
        "win",
        1,
        [5, 7, 8],
        [7, 8],
    ]
    assert as_json(cli, "odds", "random", "random")["draw"] == pytest.approx(8 / 63)
    assert as_json(cli, "compare", "medium", "random")["verdict"] == "stronger"
    assert as_json(cli, "compare", "random", "medium", status=1)["elo"] < 0
    assert as_json(cli, "compare", "random", "random", "--max-pairs", 50, status=3)["pairs"] == 50


def test_replay_marks_the_losing_move(cli):
    games = arena.run(["first", "perfect + first"], games=1, out="run")
    assert games.moves[1] == "0 1 3 2 6"
    shown = cli("replay", "run", 1).stdout
    assert "2. O b1 ??" in shown and "Safe instead: b2 (4)" in shown and "wins as X" in shown
    assert cli("replay", "run", 2).exit_code == 2


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("verify minmax", "minmax: did you mean minimax?"),
        ("verify minimax(dept=2)", "did you mean depth?"),
        ("verify minimax(2,lines(mine=[1])) -b 4x4", "needs 3, such as [1, 10, 100]"),
        ("verify lines", "try minimax(depth=2, utility=lines)"),
        ("verify medium -b 3by3", "as in 3x3"),
        ("verify medium --seat Z", "choose from both, X, O"),
        ("solve XX.......", "X moves first"),
        ("solve X0.......", "the letter O"),
        ("solve X...", "has 4 cells, but 3x3 has 9"),
        ("solve -b 3x3 4x4", "both boards"),
        ("verify win+best.toml", 'put a path in "quotes"'),
        ("run -p random", "two players"),
        ("run missing.toml", "cannot read missing.toml"),
        ("tune --against random", "--goal most-wins or score"),
        ("report nowhere", "no run.json"),
    ],
)
def test_bad_input_gets_one_message(cli, words, message):
    result = cli(*words.split())
    assert (result.exit_code, result.stdout) == (2, "")
    assert message in result.stderr and result.stderr.count("\n") == 1


@pytest.mark.parametrize(
    "words", ["verify win -b 4x5 -b 3x3", "verify win --seat X --seat=O", "tune -p win -p block"]
)
def test_a_second_board_seat_or_player_does_not_silently_replace_the_first(cli, words):
    result = cli(*words.split())
    assert result.exit_code == 2 and "once: run it for each in turn" in result.stderr


@pytest.mark.parametrize("cells", ["----X----", "-x-/---/--o"])
def test_a_position_may_start_with_a_dash(cli, cells):
    assert as_json(cli, "solve", cells)["best"] == arena.solve(cells).best


def test_help_imports_nothing_heavy(python):
    imports = python("-X", "importtime", "-m", "arena", "--help")
    assert "verify" in imports.stdout
    assert not {"numpy", "pandas", "numba", "optuna", "rich"} & set(imports.stderr.split())


@pytest.mark.slow
def test_the_example_program_wins_and_blocks():
    program = f'program("perl {CHECKOUT}/examples/medium.pl")'
    bot = arena.strategy(lambda pos: pos.wins or pos.blocks or pos.moves)
    games = [arena.run({"a": spec, "b": "random"}, games=200).moves for spec in (program, bot)]
    assert games[0].equals(games[1])
    assert arena.odds(program, "medium").x == pytest.approx(1177 / 3780)


def test_a_verdict_that_nobody_declared_is_no_success():
    assert [exit_status(verdict) for verdict in ("proved", "refuted", "hopeful")] == [0, 1, 3]


def test_an_unexpected_error_is_not_taken_for_a_refutation(cli, monkeypatch):
    monkeypatch.setattr("arena.proofs.verify.prove", lambda *arguments: 1 / 0)
    result = cli("verify", "medium")
    assert result.exit_code == 4 and result.stderr.startswith("arena: unexpected ZeroDivisionError")


def test_a_closed_pipe_is_not_taken_for_a_refutation():
    reading, writing = os.pipe()
    os.close(reading)
    command = [sys.executable, "-m", "arena", "verify", "perfect"]
    with os.fdopen(writing) as output:
        result = subprocess.run(command, stdout=output, stderr=subprocess.PIPE, timeout=240)
    assert (result.returncode, result.stderr) == (141, b"")


@pytest.mark.parametrize("command", ["verify rules", "odds win win", "tune -p minimax(depth=4)"])
def test_a_huge_limit_is_no_limit(cli, command):
    limits = (f"--{name}=1e300" for name in ("memory-limit", "time-limit", "move-timeout"))
    assert cli(*command.split(), *limits).exit_code == 0


@pytest.mark.parametrize("out", ["-best", "-xox", "a+b (1)", "a=b"])
def test_the_check_of_a_saved_player_runs(cli, out):
    assert cli("tune", "-p", "minimax(depth=4)", "--out", out).exit_code == 0
    check = tomllib.loads(Path(out, "best.toml").read_text())["check"]
    assert cli(*shlex.split(check)[1:]).stdout.startswith("proved")


def test_a_config_with_no_player_tunes_none_in_silence(cli, write):
    result = cli("tune", write("empty.toml", "# to do\n"), "--trials", 1)
    assert result.exit_code == 2 and "empty.toml is empty" in result.stderr
    assert cli("tune", "empty.toml", "-p", "minimax(depth=4)").exit_code == 0
    assert "names no player" in cli("tune", write("short.toml", "trials = 1")).stderr


def test_help_is_grouped_by_job_with_the_rare_flags_apart(cli):
    sections = {part.split(":")[0]: part for part in cli("--help").stdout.split("\n\n")}
    assert "compare" in sections["Run a tournament"] and "replay" in sections["Study the results"]
    assert "Commands" not in sections
    common, _, rare = cli("run", "--help").stdout.partition("Rarely needed:")
    assert "--games" in common and "--cluster" in rare and "--cluster" not in common
