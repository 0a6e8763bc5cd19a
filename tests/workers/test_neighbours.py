"""What one player does to its process is not held against another."""

import shutil
import subprocess
from pathlib import Path

import pytest

import arena
from tests.tournament.same import assert_same_games

INNOCENT = """
import random, time

@strategy
def bot(pos):
    {}
    return random.choice(pos.moves)
"""


def play(*players, **settings):
    return arena.run(players, **{"games": 2, "jobs": 1} | settings)


@pytest.mark.parametrize("when", ["{}\ndef move(board):", "def move(board):\n    {}"])
def test_each_player_has_its_own_working_folder(when, write):
    read = "\n    return next(n for n in eval(open('order').read()) if board[n] == ' ')"
    for name, start in (("ann", 4), ("bob", 7)):
        write(
            f"{name}/bot.py",
            "import os\n" + when.format("os.chdir(os.path.dirname(__file__))") + read,
        )
        write(f"{name}/order", str([start, *range(9)]))
    write("cy.py", "def move(board):" + read)
    write("order", str([2, *range(9)]))
    games = play("ann=ann/bot.py:move", "bob=bob/bot.py:move", "cy=cy.py:move")
    firsts = set(zip(games.x, games.moves.str[0], strict=True))
    assert firsts == {("ann", "4"), ("bob", "7"), ("cy", "2")}
    assert arena.odds("ann/bot.py:move", "bob/bot.py:move").notes == []


def with_thread(statement):
    start = f"threading.Thread(target=lambda: {statement}, daemon=True).start()"
    return INNOCENT.format(f"import os, threading; {start}")


def test_players_that_are_kept_apart_play_the_same_games(write):
    write("other.py", INNOCENT.format("pass"))
    spec = "bot=mix(minimax(depth=2) + 'bot.py', mcts(simulations=9))"
    write("bot.py", INNOCENT.format("pass"))
    together = play(spec, "other.py", games=20, openings=1)
    write("bot.py", with_thread("time.sleep(60)"))
    apart = play(spec, "other.py", games=20, openings=1)
    assert_same_games(apart, together)
    assert apart.x_nodes.equals(together.x_nodes) and apart.o_nodes.sum() > 0


def test_a_thread_that_ends_the_process_costs_the_opponent_nothing(write):
    write("bot.py", with_thread("time.sleep(0.05) or os._exit(1)"))
    write("other.py", INNOCENT.format("time.sleep(0.1)"))
    faults = arena.standings(play("bot.py", "other.py", games=1)).set_index("player").faults
    assert faults["other.py"] == 0


def test_no_player_meets_the_threads_of_another(write):
    write("bot.py", with_thread("time.sleep(60)"))
    write("other.py", INNOCENT.format("import threading; assert threading.active_count() == 1"))
    assert set(play("bot.py", "medium", "other.py").detail) == {""}


@pytest.mark.slow
def test_the_limit_on_memory_is_for_each_player(write):
    for name in ("ann", "bob"):
        write(f"{name}.py", "TABLE = b'x' * 300_000_000\n" + INNOCENT.format("time.sleep(0.1)"))
    assert set(play("ann.py", "bob.py", games=1, memory_limit=0.6).detail) == {""}
    write("bob.py", INNOCENT.format("table = b'x' * 700_000_000; time.sleep(1)"))
    games = play("ann.py", "bob.py", games=1, memory_limit=0.6)
    assert list(games.winner) == ["X", "O"] and "used over 0.6 GB" in games.detail[0]


GARBAGE = """
public class Bot {
  static volatile Object latest;
  public static void main(String[] arguments) {
    for (var input = new java.util.Scanner(System.in); input.hasNextLine();) {
      var kept = new java.util.ArrayList<long[]>();
      for (int n = 0; n < 1_500_000; n++) {
        latest = new long[30];
        if (n % 10 == 0) kept.add(new long[30]);
      }
      System.out.println(input.nextLine().indexOf('.') - 4);
    }
  }
}
"""


@pytest.mark.slow
@pytest.mark.skipif(not shutil.which("javac"), reason="Java is not installed")
def test_a_jvm_collects_its_garbage_before_it_meets_the_limit(capsys):
    Path("Bot.java").write_text(GARBAGE)
    subprocess.run(["javac", "Bot.java"], check=True)
    assert set(play("program('java -cp . Bot')", "first", memory_limit=0.4).detail) == {""}
    assert "JAVA_TOOL_OPTIONS" not in capsys.readouterr().err


@pytest.mark.slow
def test_many_jobs_and_boards_fit_in_256_open_files(write, python):
    write("bot.py", INNOCENT.format("time.sleep(0.002)"))
    script = """
import resource, arena
resource.setrlimit(resource.RLIMIT_NOFILE, (256, 256))
boards = [f"3x{n}k3" for n in range(3, 11)]
print(set(arena.run(["bot.py", "random"], boards, games=150, jobs=14).detail))
"""
    result = python("-c", script)
    assert result.stdout == "{''}\n", result.stderr
