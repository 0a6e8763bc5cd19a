"""Ctrl-C and kill -9, sent to a real `arena` process."""

import signal
import subprocess
import sys
from pathlib import Path

import psutil
import pytest

import arena
from tests.tournament.same import assert_same_games
from tests.workers.faults import STUCK
from tests.workers.waiting import PATIENCE, is_gone, wait_for

pytestmark = pytest.mark.slow


@pytest.fixture
def start():
    started = []

    def start_arena(*words):
        process = subprocess.Popen(
            [sys.executable, "-m", "arena", *words],
            stderr=subprocess.PIPE,
            text=True,
            # A shell's background jobs inherit an ignored SIGINT.
            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
        )
        started.append(process)
        return process

    yield start_arena
    for process in started:
        with process:
            process.kill()


@pytest.fixture
def start_run(start):
    """A run that has stored its first pairing, and is stuck in its second."""

    def stuck_on(third, board):
        players = ["-p", "random", "-p", "medium", "-p", third]
        process = start("run", *players, "-b", board, "--jobs=1", "--move-timeout=600", "--out=out")
        wait_for(lambda: any(Path("out/games").glob("*.parquet")))
        return process

    return stuck_on


def stop(process, how):
    """Signal a process, see that it leaves none behind, and give what it said."""
    family = psutil.Process(process.pid).children(recursive=True)
    process.send_signal(how)
    said = process.communicate(timeout=PATIENCE)[1]
    wait_for(lambda: all(map(is_gone, family)))
    assert process.returncode == (130 if how == signal.SIGINT else -how)
    assert "Traceback" not in said
    return said, family


def test_ctrl_c_inside_a_search_that_cannot_finish(start_run):
    said, _ = stop(start_run("minimax", "4x4x4"), signal.SIGINT)
    assert said.startswith("Warning: minimax may never finish a move on 4x4x4")
    assert "What is finished is in out. To go on, run the same again." in said
    assert list(arena.load("out")["moves"]) == list(
        arena.run(["random", "medium"], "4x4x4")["moves"]
    )


@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGKILL])
def test_a_run_is_stopped_inside_a_plug_in_and_resumes(how, start_run, write):
    write("stuck.py", STUCK)
    hang = write("hang", "")
    process = start_run("stuck.py", "3x3")
    wait_for(Path("thinking").exists)
    _, family = stop(process, how)
    assert len(family) == 2  # the host and its child
    assert len(arena.load("out")) == 200
    hang.unlink()
    players = ["random", "medium", "stuck.py"]
    assert_same_games(arena.run(players, move_timeout=600, out="out"), arena.run(players))


def test_a_program_and_its_own_children_die_with_arena(start):
    program = "program(\"sh -c 'sleep 600 & echo $! > pid; touch thinking; wait'\")"
    process = start("verify", program, "--seat=X", "--move-timeout=600")
    wait_for(Path("thinking").exists)
    _, family = stop(process, signal.SIGKILL)
    assert int(Path("pid").read_text()) in [member.pid for member in family]


def test_a_run_outlives_the_host_of_its_children(write):
    source = """
    import os

    @strategy
    def bot(pos):
        if os.path.exists("once"):
            os.remove("once")
            os.kill(os.getppid(), 9)
        return pos.moves
    """
    players = [write("bot.py", source), "random"]
    write("once", "")
    games = arena.run(players, jobs=1)
    assert not Path("once").exists()
    assert_same_games(games, arena.run(players))


def test_ctrl_c_while_a_file_hangs_at_import(start, write):
    write("stuck.py", "open('thinking', 'w')\nwhile True: pass")
    process = start("verify", "stuck.py", "--move-timeout=600")
    wait_for(Path("thinking").exists)
    assert stop(process, signal.SIGINT)[0].endswith("Interrupted.\n")


def test_a_ctrl_c_that_lands_in_a_finaliser_still_stops_the_command(python):
    script = """
import signal, sys, time
from arena.cli import app
from arena.solving import solve

class Unlucky:
    def __del__(self):
        signal.raise_signal(signal.SIGINT)

def slow(**options):
    Unlucky()
    for _ in range(600):
        time.sleep(0.05)

signal.signal(signal.SIGINT, signal.default_int_handler)
solve.solve, sys.argv = slow, ["arena", "solve"]
app.main()
"""
    process = python("-c", script)
    assert (process.returncode, process.stderr) == (130, "Interrupted.\n")
