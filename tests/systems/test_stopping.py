"""A real process is stopped inside a plug-in, leaves none behind, and goes on when run again."""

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

# Ctrl-C goes to a whole console on Windows, so the process has one of its own, and presses it.
ARENA = """
import os, signal, threading, time
from arena.cli.app import main
from arena.support import system

def press_ctrl_c():
    while not os.path.exists("press"):
        time.sleep(0.05)
    os.kill(*((0, signal.CTRL_C_EVENT) if os.name == "nt" else (os.getpid(), signal.SIGINT)))

system.CAN_FORK = False
signal.signal(signal.SIGINT, signal.default_int_handler)
threading.Thread(target=press_ctrl_c, daemon=True).start()
main()
"""


@pytest.mark.parametrize("how", ["Ctrl-C", "kill"])
def test_a_run_is_stopped_and_resumes(how, write):
    players, hang = ["random", "medium", str(write("stuck.py", STUCK))], write("hang", "")
    words = ["run", *(f"-p{name}" for name in players), "--jobs=1", "--move-timeout=600"]
    with subprocess.Popen(
        [sys.executable, write("start.py", ARENA), *words, "--out=out"],
        stderr=subprocess.PIPE,
        creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
    ) as process:
        try:
            wait_for(lambda: Path("thinking").exists() and any(Path("out/games").glob("*.parquet")))
            family = psutil.Process(process.pid).children(recursive=True)
            process.kill() if how == "kill" else write("press", "")
            said = process.communicate(timeout=PATIENCE)[1].decode()
        finally:
            process.kill()
    assert how == "kill" or (process.returncode, "run the same again" in said) == (130, True)
    assert family and "Traceback" not in said
    wait_for(lambda: all(map(is_gone, family)))
    assert len(arena.load("out")) == 200
    hang.unlink()
    assert_same_games(arena.run(players, move_timeout=600, out="out"), arena.run(players))
