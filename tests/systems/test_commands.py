"""Each command, through the installed program."""

import shutil
import subprocess
import sysconfig
from pathlib import Path

import pytest

import arena
from arena.support import system

pytestmark = pytest.mark.slow


def arena_says(*words, status=0, typed=""):
    program = shutil.which("arena", path=sysconfig.get_path("scripts"))
    done = subprocess.run([program, *words], input=typed.encode(), capture_output=True, timeout=600)
    assert done.returncode == status, done.stderr
    return done.stdout.decode(errors="replace")


@pytest.mark.skipif(not system.IS_WINDOWS, reason="tests/cli runs it on this system")
def test_the_demo():
    said = arena_says("demo")
    assert said.index("refuted: minimax(depth=3)") < said.index("proved: ")
    assert "Ratings" in Path("results/demo/report.html").read_text("utf-8")


def test_the_other_commands(cli):
    def says(*words, status=0, typed=None):
        result = cli(*words, input=typed)
        assert result.exit_code == status, result.output
        return result.stdout

    says("init")
    assert "my_bot" in says("list")
    says("run", str(Path("configs", "starter.toml")), "--games=4", "--out=my run é", "--book=b")
    assert "my_bot" in says("report", "my run é")
    assert "1. X" in says("replay", "my run é", 0)
    assert "X to move: draw" in says("solve")
    assert "0.5849" in says("odds", "random", "random")
    assert "stronger" in says("compare", "medium", "random")
    assert "perfect wins" in says("play", "perfect", "--plain", typed="a1\nb1\na2\n")


@pytest.mark.parametrize(
    ("is_windows", "line", "words"),
    [
        (True, r'C:\bots\a.exe "my file" \\host\b', [r"C:\bots\a.exe", "my file", r"\\host\b"]),
        (False, r"./a 'my file' b\c", ["./a", "my file", "bc"]),
    ],
)
def test_a_command_line_is_split_as_its_system_would(is_windows, line, words, monkeypatch):
    monkeypatch.setattr(system, "IS_WINDOWS", is_windows)
    assert system.split_command(line) == words
    assert system.split_command(system.join_command(words)) == words


def test_a_pattern_and_a_raw_string_reach_arena_as_they_were_typed():
    for name in ("ann", "bob"):
        Path("class", name).mkdir(parents=True)
        Path("class", name, "bot.py").write_text(
            "import arena\nbot = arena.strategy(lambda pos: pos.moves)"
        )
    assert "of 2 players" in arena_says("verify", "class/*/bot.py", status=1)
    assert arena.player(r'program(r"bots\a.exe")').steps[0].arguments["command"] == r"bots\a.exe"


@pytest.mark.skipif(not system.IS_WINDOWS, reason="only Windows has batch files")
def test_a_compiler_that_is_a_batch_file_is_run(monkeypatch):
    for tool in ("mcs.bat", "mono.bat"):
        Path(tool).write_text("@echo it ran\n@exit /b 1\n")
    monkeypatch.setenv("PATH", str(Path.cwd()), prepend=";")
    result = arena.export("medium", out="Bot.cs")
    assert result.path.exists() and "mcs failed: it ran" in result.notes[-1]
