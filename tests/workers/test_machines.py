"""A machine that is short of threads or full of files, and plug-ins that share their memory."""

import os
import resource
import threading

import psutil
import pytest

import arena
from arena.workers.host import HOST

BOT = "@strategy\ndef bot(pos):\n    return pos.moves"


@pytest.mark.parametrize("allowed", range(6))
def test_a_refused_thread_is_a_clear_error(allowed, monkeypatch, cli):
    start, turns = threading.Thread.start, iter(range(allowed))

    def limited(thread):
        if next(turns, None) is None:
            raise RuntimeError("can't start new thread")
        start(thread)

    monkeypatch.setattr(threading.Thread, "start", limited)
    result = cli("run", "-p", "random", "-p", "medium", "--jobs", 2)
    assert result.exit_code == 4 and "refuses to start a thread" in result.stderr


@pytest.mark.slow
@pytest.mark.skipif(resource.getrlimit(resource.RLIMIT_NOFILE)[1] < 2000, reason="too few files")
def test_over_a_thousand_open_files(write, python):
    write("bot.py", BOT)
    script = """
    import os, resource
    resource.setrlimit(resource.RLIMIT_NOFILE, (2000, 2000))
    files = [open(os.devnull) for _ in range(1100)]
    program = arena.player("program('sh -c \\"while read line; do echo; done\\"')")
    print(len(program.choices(arena.Game("3x3").position())))
    print(*arena.run(["bot.py", program], games=2)["detail"].unique(), "!")
    """
    assert python(write("script.py", script)).stdout == "9\n !\n"


def test_a_host_that_is_dead_but_looks_alive_is_replaced(write, monkeypatch):
    players = [write("bot.py", BOT), "random"]
    arena.run(players, games=1)
    monkeypatch.setattr(HOST._process, "poll", lambda: None)
    os.kill(HOST._process.pid, 9)
    assert list(arena.run(players, games=1)["detail"]) == ["", ""]


@pytest.mark.slow
@pytest.mark.skipif(not psutil.LINUX, reason="it needs fork")
@pytest.mark.parametrize(("work", "is_over"), [("len(TABLE)", False), ("TABLE * 1 + b'!'", True)])
def test_memory_that_processes_share_counts_once(work, is_over, write, monkeypatch):
    source = f"""
    import multiprocessing, time
    TABLE = b"x" * 2**27

    def think(number):
        kept = {work}
        time.sleep(1.5)

    @strategy
    def bot(pos):
        if not pos.ply:
            with multiprocessing.get_context("fork").Pool(6) as pool:
                pool.map(think, range(6), 1)
        return pos.moves
    """
    monkeypatch.setattr("arena.workers.limits.DEFAULT_PLAYER_MEMORY", 0.5)
    detail = arena.run([write("bot.py", source), "random"], games=1)["detail"][0]
    assert detail == "used over 0.5 GB of memory (--memory-limit)" * is_over
