"""Start one run again and again, and kill it each time. Prints the games stored after each kill.

Each start is a fork of this warm process, so that the kills land in the work, not in the imports.
"""

import os
import random
import signal
import sys
import time
from pathlib import Path
from unittest.mock import patch

import arena

games, kills, *players = sys.argv[1:]
arena.run(players, games=1, out="warm")
# Small parts, stored at once: most of the time then goes on writing, where a kill hurts most.
patch("arena.tournament.dispatch.MAX_CHUNK_GAMES", 20).start()
patch.multiple("arena.tournament.storing", MIN_WAIT_SECONDS=0, WAIT_SHARE=0).start()
rng = random.Random(0)


def count_parts():
    return len(list(Path("out/games").glob("*.parquet")))


for kill in range(int(kills)):
    before = count_parts()
    if (pid := os.fork()) == 0:
        try:
            arena.run(players, games=int(games), jobs=rng.randint(1, 3), out="out")
        finally:
            os._exit(1)
    while kill % 4 != 3 and count_parts() == before:  # every fourth may land in the resuming
        assert os.waitpid(pid, os.WNOHANG) == (0, 0)
        time.sleep(0.001)
    time.sleep(rng.uniform(0, 0.03))
    os.kill(pid, signal.SIGKILL)
    assert os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1]) == -signal.SIGKILL
    print(len(arena.load("out")), flush=True)
