"""A book saves searches, and never changes a move."""

import re
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest

import arena
from tests.tournament.same import assert_same_games
from tests.workers.waiting import wait_for

PLAYERS = ["random", "minimax(depth=3)", "corner + minimax(depth=3)", "perfect"]


def sql(statement):
    with closing(sqlite3.connect("my.book", timeout=60)) as database, database:
        return database.execute(statement).fetchall()


@pytest.fixture
def play(capsys):
    """Check that the book changes no game, and give its hits and its new searches."""

    def with_book(players, board="3x3", **settings):
        games = arena.run(players, board, book="my.book", **settings)
        assert_same_games(games, arena.run(players, board, **settings))
        found = re.search(r"([\d,]+) hits, ([\d,]+) new", capsys.readouterr().err)
        return [int(number.replace(",", "")) for number in found.groups()]

    return with_book


@pytest.mark.parametrize("board", ["3x3", "3x4", "3x3x3"])
def test_a_second_run_searches_nothing(board, play):
    hits, searches = play(PLAYERS, board, games=15, openings=1)
    assert searches > 0
    assert play(PLAYERS, board, games=15, openings=1) == [hits + searches, 0]


def test_symmetric_positions_share_an_entry(play):
    play(["early(minimax(depth=2), plies=2)", "random"], games=100)
    # The empty board; and X in a corner, on an edge or in the centre.
    assert sql("SELECT count(*) FROM choices") == [(4,)]


def test_a_changed_player_finds_nothing_of_the_old_one(play, write):
    def first_move(arguments, utility="mine - theirs"):
        write("u.py", f"@line_utility\ndef u(mine, theirs):\n    return {utility}")
        spec = f"early(minimax(utility='u.py:u', {arguments}), plies=1)"
        return play([spec, "random"], games=1)

    assert first_move("depth=1") == [0, 1]
    assert first_move("depth=1") == [1, 0]
    assert first_move("depth=2") == [0, 1]
    assert first_move("depth=1, hurry=False") == [0, 1]
    assert first_move("depth=1", "theirs - mine") == [0, 1]


@pytest.mark.parametrize("cells", ["''", "'99'", "'what'", "NULL"])
def test_a_damaged_entry_is_searched_again(cells, play):
    use = play(PLAYERS, games=5, jobs=1)
    sql(f"UPDATE choices SET cells = {cells}")
    assert play(PLAYERS, games=5, jobs=1) == use


@pytest.mark.slow
def test_it_survives_two_runs_at_once_and_a_kill(play):
    players = ["random", "minimax(depth=2)"]
    play(players, games=1)
    script = (
        "import arena, arena.players.book as book; book.SAVE_EVERY_SECONDS = 0.02; "
        f"arena.run({players}, '5x5', games=10**6, jobs=1, book='my.book')"
    )
    with subprocess.Popen([sys.executable, "-c", script]) as other:
        try:
            query = "SELECT 1 FROM choices WHERE board = '5x5' LIMIT 1 OFFSET 50"
            wait_for(lambda: other.poll() is not None or sql(query))
            assert play(players, "4x4", games=10)[1] > 0
        finally:
            other.kill()
    assert other.returncode == -9
    assert play(players, "5x5", games=1)[1] == 0
    assert play(players, "4x4", games=10)[1] == 0
    assert sql("PRAGMA integrity_check") == [("ok",)]


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: Path("my.book").write_text("my diary\n" * 50), "not a book"),
        (lambda: sql("CREATE TABLE recipes (name)"), "some other database"),
        (
            lambda: (arena.run(PLAYERS, games=1, book="my.book"), sql("PRAGMA user_version = 2")),
            "upgrade arena",
        ),
    ],
)
def test_a_foreign_or_newer_file_is_left_alone(make, message):
    make()
    before = Path("my.book").read_bytes()
    with pytest.raises(arena.ArenaError, match=message):
        arena.run(PLAYERS, book="my.book")
    assert Path("my.book").read_bytes() == before
