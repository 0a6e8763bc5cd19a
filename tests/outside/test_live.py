"""Functions that have no file of their own, as in a notebook."""

import threading

import pytest

import arena
from arena.outside.plugins.fingerprint import fingerprint_of
from tests.tournament.same import assert_same_games

CELLS = """
from functools import lru_cache, partial
from random import choice
from arena import strategy

@lru_cache(maxsize=None)
def steps(cell):
    return 0 if cell == 0 else 1 + steps(cell - 1)

class Taste:
    def __init__(self, favourite):
        self.favourite = favourite

    def distance(self, cell):
        return abs(steps(cell) - self.favourite)

def likes(taste, moves):
    return sorted(moves, key=taste.distance)[:WIDTH]

def make(like):
    def bot(pos):
        return choice(like(pos.moves))
    return strategy(bot)

WIDTH = 3
bot = make(partial(likes, Taste(4)))
"""
SCRIPT = 'print(len(arena.run([bot, "random"], games=5, out="out")))'


def notebook(cells=CELLS):
    names = {"__name__": "__main__"}
    exec(compile(cells, "<cell>", "exec"), names)
    return names["bot"]


def test_it_plays_as_the_same_code_in_a_file(write):
    games = arena.run({"bot": notebook(), "other": "random"}, games=30)
    assert set(games["detail"]) == {""}
    assert_same_games(
        games, arena.run({"bot": write("bot.py", CELLS), "other": "random"}, games=30)
    )


def test_a_spec_can_name_it_and_it_can_call_itself():
    @arena.strategy
    def ahead(pos, depth=1):
        return pos.moves[-1] if depth == 0 else ahead(pos, depth - 1)

    games = arena.run(["win + ahead(depth=3)", "first"], games=1)
    assert list(games["moves"]) == ["8 0 7 1 6", "0 8 1 7 2"]


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("1 + steps", "2 + steps"),
        ("abs(", "-abs("),
        ("WIDTH = 3", "WIDTH = 2"),
        ("Taste(4)", "Taste(5)"),
        ("choice(like", "min(like"),
    ],
)
def test_a_change_in_anything_that_it_uses_makes_another_player(old, new):
    def described(cells):
        return fingerprint_of(notebook(cells).code.function)

    assert (
        described(CELLS)
        == described(f"# moved down\n{CELLS}")
        != described(CELLS.replace(old, new))
    )


@pytest.mark.slow
def test_a_stored_run_resumes_in_another_process(write, python):
    arena.run([notebook(), "random"], games=2, out="out")
    assert python(write("script.py", CELLS + SCRIPT)).stdout == "10\n"
    assert_same_games(arena.load("out"), arena.run([notebook(), "random"], games=5))
    with pytest.raises(arena.ArenaError, match="source of bot has changed"):
        arena.run([notebook(CELLS.replace("WIDTH = 3", "WIDTH = 2")), "random"], out="out")


def test_one_that_cannot_travel_is_refused():
    lock = threading.Lock()
    with pytest.raises(arena.ArenaError, match="cannot be sent to a worker"):
        arena.run([arena.strategy(lambda pos: lock and pos.moves), "random"])


def test_a_plain_function_is_told_to_be_decorated():
    with pytest.raises(arena.ArenaError, match=r"put @arena\.strategy on it"):
        arena.run([lambda pos: pos.moves, "random"])
