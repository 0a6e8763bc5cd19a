"""A real scheduler and real workers, each in a folder of its own."""

import json
import socket
import subprocess
import sys
from contextlib import ExitStack
from pathlib import Path
from types import SimpleNamespace

import pytest
from distributed import Client

import arena
from arena.workers.cluster import _Remote
from arena.workers.limits import Limits
from tests.tournament.same import assert_same_games, assert_same_pairings
from tests.workers.waiting import wait_for

pytestmark = pytest.mark.slow

LOOPBACK = "--host 127.0.0.1 --no-dashboard --dashboard-address 127.0.0.1:0".split()  # noqa: SIM905
BOT = """
from _chance import random

@strategy
def bot(pos, greed=tunable(0.5, 0, 1)):
    if pos.cells == "X...O...X":
        raise ValueError("a fault travels too")
    return pos.wins if random.random() < greed else pos.moves
"""
# On its 200th move in the doomed worker, it kills that worker.
ASSASSIN = """
import itertools, os, pathlib, random, time

moves = itertools.count()

@strategy
def bot(pos):
    doomed = pathlib.Path("doomed")
    if doomed.exists() and next(moves) == 200:
        os.kill(int(doomed.read_text()), 9)
        time.sleep(60)
    return random.choice(pos.moves)
"""


@pytest.fixture(scope="module")
def dask(tmp_path_factory):
    with ExitStack() as stack:

        def start(*words):
            folder = tmp_path_factory.mktemp(words[0])
            command = [sys.executable, "-m", "dask", *map(str, words), *LOOPBACK]
            log = stack.enter_context((folder / "log").open("w"))
            process = stack.enter_context(subprocess.Popen(command, cwd=folder, stderr=log))
            stack.callback(process.kill)
            return process, folder

        yield start


@pytest.fixture(scope="module")
def add_worker(dask, tmp_path_factory):
    file = tmp_path_factory.mktemp("address") / "scheduler.json"
    dask("scheduler", "--port", 0, "--scheduler-file", file)

    def add():
        settings = "--nthreads", 1, "--no-nanny", "--local-directory", "."
        return dask("worker", "--scheduler-file", file, *settings)

    add.scheduler_file = str(file)
    return add


@pytest.fixture(scope="module")
def client(add_worker):
    add_worker()
    file = add_worker.scheduler_file
    with Client(scheduler_file=file, timeout=120, set_as_default=False) as client:
        client.wait_for_workers(1, timeout=120)
        yield client


@pytest.fixture
def bot(write):
    """A plug-in whose files are gone, so that no worker can read them from the shared disk."""
    path, helper = write("bot.py", BOT), write("_chance.py", "import random")
    player = arena.player(path)
    path.unlink()
    helper.unlink()
    return player


def test_a_client_gives_the_games_of_a_local_run(client, bot):
    players, settings = [bot, "medium", "minimax(depth=2)"], {"games": 300, "openings": 1}
    games = arena.run(players, ["3x3", "3x3x3"], cluster=client, **settings)
    assert_same_games(games, arena.run(players, ["3x3", "3x3x3"], **settings))
    assert "error" in set(games["reason"])
    assert client.status == "running"


def test_a_ladder_grows_on_the_cluster_and_is_killed_half_way(client):
    players = ["random", "medium", "mcts(simulations=200)", "rules"]
    settings = {"games": 3000, "moves": ["b2", "a1 b1"]}
    arena.run(players[:2], out="out", cluster=client, **settings)
    parts = len(list(Path("out/games").iterdir()))
    grow = (
        f"arena.run({players[:3]}, out='out', cluster={client.scheduler.address!r}, **{settings})"
    )
    with subprocess.Popen([sys.executable, "-c", f"import arena; {grow}"]) as growing:
        wait_for(lambda: len(list(Path("out/games").glob("*.parquet"))) > parts)
        growing.kill()
    assert 6000 < len(arena.load("out")) < 18_000
    games = arena.run(players, gauntlet="rules", out="out", cluster=client, **settings)
    assert_same_pairings(games, arena.run(players, **settings))


def test_the_command_line_plays_on_the_cluster(client, write, cli):
    where = (
        "import os\n@strategy\ndef bot(pos):\n    raise ValueError(os.path.basename(os.getcwd()))"
    )
    words = "-p", write("bot.py", where), "-p", "random", "--games", 1, "--out", "out", "--json"
    result = cli("run", *words, "--cluster", client.scheduler.address)
    assert (result.exit_code, json.loads(result.stdout)["games"]) == (0, 2)
    assert arena.load("out")["detail"].str.startswith("ValueError: worker").all()


@pytest.mark.parametrize("command", ["run -p random -p", "compare random", "tune -p"])
def test_a_script_that_the_workers_lack_forfeits_nothing(client, command, write, cli):
    spec = f"program('perl {write('bot.pl', '')} {{w}}', w=tunable(1, 0, 2))"
    result = cli(*command.split(), spec, "--out", "out", "--cluster", client.scheduler.address)
    assert result.exit_code == 4 and "its bot.pl is missing" in result.stderr
    assert not list(Path("out").rglob("*.parquet"))


@pytest.mark.parametrize("command", ["run -p random -p", "compare random", "tune -p"])
@pytest.mark.parametrize("need", ["open('likes')", "os.path.exists('likes') or os._exit(1)"])
def test_a_file_that_loads_only_on_the_client_forfeits_nothing(client, command, need, write, cli):
    write("likes", "")
    write("bot.py", f"import os\n{need}\n@strategy\ndef bot(pos, w=tunable(1, 0, 2)): return []")
    result = cli(*command.split(), "bot.py", "--out", "out", "--cluster", client.scheduler.address)
    assert result.exit_code == 4 and "which loads on the client" in result.stderr
    assert not list(Path("out").rglob("*.parquet"))


def test_a_worker_is_killed_half_way(client, add_worker, write):
    process, folder = add_worker()
    (folder / "doomed").write_text(str(process.pid))
    client.wait_for_workers(2, timeout=120)
    players = [write("bot.py", ASSASSIN)] * 2 + ["medium"]  # so that it is in every task
    games = arena.run(players, games=2000, cluster=client.scheduler.address, move_timeout=120)
    assert process.wait(60) == -9
    assert_same_games(games, arena.run(players, games=2000))


@pytest.mark.parametrize("goal", ["never-lose", "score"])
def test_trials_are_those_of_a_local_study(client, goal, write):
    source = "@line_utility\ndef u(a, b, w=tunable(1.0, 0, 9)):\n    return w**a - 2**b"
    spec = f"minimax(depth=1, utility='{write('u.py', source)}:u')"
    settings = {"against": ["medium"], "games": 40} if goal == "score" else {}
    remote, local = (
        arena.tune(spec, goal=goal, trials=8, cluster=cluster, **settings)
        for cluster in (client, None)
    )
    assert remote.trials == 8
    assert (remote.player, remote.verdict) == (local.player, local.verdict)
    for theirs, ours in zip(remote.study.trials, local.study.trials, strict=True):
        assert (theirs.params, theirs.value) == (ours.params, ours.value)


def test_spsa_and_an_ablation_of_an_evaluator_are_those_of_a_local_run(client, write):
    source = "W = tunable([1.0] * 16, 0, 9)\ndef evaluate(board, player):\n"
    source += "    return sum(W[n] for n in range(16) if board[n] == player)"
    spec = f"minimax(depth=1, utility='{write('mine.py', source)}:evaluate')"
    settings = {"goal": "score", "against": "medium", "games": 140, "trials": 11}
    remote, local = (arena.tune(spec, "4x4", cluster=c, **settings) for c in (client, None))
    ends = [[trial.user_attrs["point"] for trial in r.study.trials[1:]] for r in (remote, local)]
    assert ends[0] == ends[1] and remote.ablation.equals(local.ablation)


def test_a_search_ends_when_its_client_is_killed(client):
    def is_searching():
        return any(client.run(lambda dask_worker: dask_worker.state.executing_count).values())

    words = "run -p minimax -p random -b 4x4x4 --cluster".split()  # noqa: SIM905
    wait_for(lambda: not is_searching())
    with subprocess.Popen([sys.executable, "-m", "arena", *words, client.scheduler.address]) as run:
        try:
            wait_for(is_searching)
        finally:
            run.kill()
    wait_for(lambda: not is_searching())


def test_another_version_is_refused(client, cli, monkeypatch):
    monkeypatch.setattr(arena, "__version__", "0.0.1")
    result = cli("run", "-p", "random", "-p", "medium", "--cluster", client.scheduler.address)
    assert result.exit_code == 4
    assert "not arena 0.0.1" in result.stderr


def test_an_unreachable_scheduler(cli, monkeypatch):
    monkeypatch.setattr("arena.workers.cluster.CONNECT_SECONDS", 0.5)
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{unused.getsockname()[1]}"
    result = cli("run", "-p", "random", "-p", "medium", "--cluster", address)
    assert result.exit_code == 4
    assert result.stderr == f"arena: no Dask scheduler answers at {address}: is it running?\n"


@pytest.mark.parametrize("cluster", ["", 8786, "tcp://127.0.0.1:port"])
def test_what_is_no_cluster(cluster):
    with pytest.raises(arena.ArenaError, match="address"):
        arena.run(["random", "medium"], cluster=cluster)


def test_a_worker_takes_half_of_its_own_memory(monkeypatch):
    dask = SimpleNamespace(
        memory_manager=SimpleNamespace(memory_limit=2**28), state=SimpleNamespace(nthreads=4)
    )
    monkeypatch.setattr("distributed.get_worker", lambda: dask)
    assert _Remote(Limits()).memory == 2**25
