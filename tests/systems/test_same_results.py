"""Every system plays the same games, and opens what another has stored."""

import os
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest

import arena
from tests.systems import exchange
from tests.test_contract import test_the_golden_games_of_seed_7  # noqa: F401
from tests.tournament.same import assert_same_games
from tests.workers.waiting import wait_for

BOT = "import random\n\n@strategy\ndef bot(pos):\n    return random.choice(pos.moves)\n"


def on_linux(size):
    """Wine starts a Linux program, but can neither wait for it nor read what it prints."""
    paths = subprocess.check_output(["winepath", "--unix", ".", exchange.__file__], text=True)
    (folder, script), python = paths.splitlines(), os.environ["ARENA_LINUX_PYTHON"]
    command = f"cd '{folder}'; '{python}' '{script}' {size} 2>log; echo $? >status"
    subprocess.run(["start", "/unix", "/bin/sh", "-c", command], check=True)
    wait_for(lambda: Path("status").exists() and Path("status").read_text())
    assert Path("status").read_text() == "0\n", Path("log").read_text()
    Path("status").unlink()


def on_windows(size):
    subprocess.run([sys.executable, exchange.__file__, str(size)], check=True)


@pytest.mark.skipif("ARENA_LINUX_PYTHON" not in os.environ, reason="it needs Wine")
@pytest.mark.parametrize("systems", [(on_linux, on_windows), (on_windows, on_linux)])
def test_what_one_system_stores_the_other_extends(systems, write):
    write("strategies/bot.py", BOT)
    write("strategies/saved.toml", "format = 1\nplayer = \"win + 'bot.py:bot'\"")
    first, second = systems
    first(3)
    stored = {part: part.read_bytes() for part in Path("run/games").glob("*.parquet")}
    second(6)
    assert stored and all(part.read_bytes() == data for part, data in stored.items())
    whole = arena.run(exchange.PLAYERS, games=6, **exchange.SETTINGS)
    assert_same_games(arena.load("run"), whole)
    arena.tune(*exchange.TUNING.values(), trials=6, out="at once")
    tried = [
        pd.read_parquet(f"{name}/trials.parquet").filter(like="params")
        for name in ("study", "at once")
    ]
    assert tried[0].shape == (6, 4) and tried[0].equals(tried[1])
