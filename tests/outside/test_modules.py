"""A plug-in is a module with its own name, and each player and board has its own copy."""

import multiprocessing
import shutil
import sys
from pathlib import Path

import pytest

import arena

LOWEST, HIGHEST = "0 1 2 3 4 5 6", "8 0 7 1 6"
CACHED = """
import numba

@numba.njit(cache=True)
def index(count):
    return count + {index}

@numba.njit(cache=True)
def pick(cells):
    return (cells.ravel() == 0).nonzero()[0][index(0)]

@strategy
def bot(pos):
    return int(pick(pos.to_numpy()))
"""
POOLED = """
import functools, multiprocessing
import taste

def pick(moves):
    return taste.pick(moves)

@functools.cache
def pool():
    return multiprocessing.get_context("{method}").Pool(1)

@strategy
def bot(pos):
    return [pool().apply(pick, [pos.moves]), pool().apply(taste.pick, [pos.moves])]
"""
# It answers every board and every index as it did the first.
LOOSE = """
first = []

@strategy
def bot(pos, index=0):
    first[:] = first or [(pos.game.size, index)]
    assert first == [(pos.game.size, index)]
    return pos.moves[index]
"""


def as_x(*bots):
    """Each bot's game against `first`, all in one process."""
    players = {"first": "first"} | {str(number): bot for number, bot in enumerate(bots)}
    games = arena.run(players, games=1, jobs=1, gauntlet="first", move_timeout=120)
    assert set(games["detail"]) == {""}
    return list(games["moves"][1::2])


@pytest.mark.slow
def test_numbas_cache_survives_a_move_and_serves_an_import(write, python):
    assert as_x(write("old/fast.py", CACHED.format(index=0))) == [LOWEST]
    assert list(Path("old").rglob("*.nbi"))
    shutil.move("old", "new")
    assert as_x("new/fast.py") == [LOWEST]
    script = "import fast, numpy; print(fast.pick(numpy.array([[1, 0]], 'i1')))"
    assert python("-c", script, cwd="new").stdout == "1\n"


def test_two_cached_files_of_one_name_each_run_their_own_code(write):
    low, high = (write(f"{n}/bot.py", CACHED.format(index=n)) for n in (0, -1))
    assert as_x(low) + as_x(high) == as_x(low, high) == [LOWEST, HIGHEST]


def test_a_cache_that_names_a_module_that_is_gone(write, python):
    path = write("fast.py", CACHED.format(index=0))
    script = """
    import sys, types
    module = sys.modules["arena_plug_in_0123"] = types.ModuleType("arena_plug_in_0123")
    exec(compile(open(sys.argv[1]).read(), sys.argv[1], "exec"), vars(module))
    module.bot(arena.Game("3x3").position())
    """
    assert python(write("script.py", script), path.resolve()).returncode == 0
    assert as_x(path) == [LOWEST]


@pytest.mark.parametrize("method", multiprocessing.get_all_start_methods())
def test_process_pools_run_their_own_plug_ins_code(method, write):
    for index in (0, -1):
        write(f"{index}/bot.py", POOLED.format(method=method))
        Path(f"{index}/taste.py").write_text(f"def pick(moves): return moves[{index}]")
    games = arena.run({"a": "0/bot.py", "b": "./-1/bot.py"}, games=1, jobs=1, move_timeout=120)
    assert list(games["moves"]) == ["0 8 1 7 2", HIGHEST]


def test_a_helper_that_is_imported_during_a_move(write):
    for index in (0, -1):
        source = "@strategy\ndef bot(pos):\n    import taste\n    return pos.moves[taste.INDEX]"
        write(f"at{index}/bot.py", source)
        write(f"at{index}/taste.py", f"INDEX = {index}")
    games = arena.run(["at0/bot.py", "at-1/bot.py"], games=1, jobs=1)
    assert list(games["moves"]) == ["0 8 1 7 2", HIGHEST]


def test_a_helper_may_import_its_plug_in_as_under_python(write):
    write("taste.py", "from bot import INDEX")
    source = "import taste\nINDEX = -1\n@strategy\ndef bot(pos):\n    return pos.moves[INDEX]"
    assert as_x(write("bot.py", source)) == [HIGHEST]


def test_the_users_process_is_left_as_it_was(write):
    path = list(sys.path)
    player = arena.player(write("mine/loose.py", LOOSE))
    assert player.choices(arena.Game("3x3").position()) == [0]
    assert "loose" not in sys.modules and sys.path == path


def test_no_state_crosses_boards_or_players(write):
    write("bot.py", LOOSE)
    boards = [f"3x{columns}" for columns in range(3, 13)]
    games = arena.run(["bot.py:bot(index={0, -1})", "random"], boards, games=2, jobs=1)
    assert len(games) == 120 and set(games["detail"]) == {""}
    assert arena.odds("bot.py:bot(index=0)", "bot.py:bot(index=-1)").notes == []


def test_no_state_crosses_boards_in_a_program_or_an_imported_module(write, monkeypatch):
    loop = "while True: seen.add(input()[:3]); print('?' * (len(seen) - 1), flush=True)"
    Path("program").write_text(f"seen = set()\n{loop}")
    write("sizes.py", "seen = set()")
    monkeypatch.syspath_prepend(Path.cwd())

    @arena.strategy
    def bot(pos):
        import sizes

        sizes.seen.add(pos.game)
        return [] if len(sizes.seen) == 1 else None

    games = arena.run([f"program('{sys.executable} program')", bot], ["3x3", "4x4"], jobs=1)
    assert set(games["detail"]) == {""}
