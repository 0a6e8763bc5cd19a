"""`arena.report` and `arena.replay`, the Python forms of those commands."""

from pathlib import Path

import pytest

import arena


@pytest.fixture
def games():
    return arena.run(["first", "perfect + first"], games=1, out="run")


def test_report_writes_the_page_again(games):
    page = Path("run/report.html")
    before = page.read_text()
    page.unlink()
    assert arena.report("run") == page and page.read_text() == before


def test_replay_is_the_same_from_a_folder_a_table_and_the_command(games, cli):
    shown = arena.replay("run", 0)
    assert (shown.moves, shown.blunder.ply) == ([0, 4, 1, 2, 3, 6], 5)
    assert shown.positions[-1].winner == shown.row["winner"] == "O"
    assert arena.replay(games, 0)._repr_html_() == shown._repr_html_()
    for text in (cli("replay", "run", 0).stdout, shown._repr_html_()):
        assert "The blunder (??) is move 5" in text


def test_replay_refuses_what_it_cannot_find(games):
    with pytest.raises(arena.ArenaError, match="no games whose id is 9"):
        arena.replay(games, 9)
    with pytest.raises(arena.ArenaError, match="needs the column moves"):
        arena.replay(games.drop(columns="moves"), 0)
