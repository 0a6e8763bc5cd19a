"""The examples in strategies/ play as they say that they do, and reserve no name."""

import json
import shutil
import sys
from pathlib import Path

import pytest

import arena
from tests import naive

STRATEGIES = Path(__file__).parents[2] / "strategies"


@pytest.fixture
def examples():
    shutil.copytree(STRATEGIES, "strategies")


@pytest.mark.parametrize(
    ("example", "built_in"),
    [
        ("example_random", "random"),
        ("example_win_block", "medium"),
        ("example_minimax", "minimax(depth=6, utility=outcome, hurry=False)"),
        ("example_minimax(depth=2)", "minimax(depth=2, utility=outcome, hurry=False)"),
        ("minimax(2, example_lines(fear=2))", "minimax(2, lines([1, 8], [2, 16]))"),
        (f"program('{sys.executable} strategies/example_program.py')", "centre"),
    ],
)
def test_an_example_chooses_what_its_built_in_does(example, built_in, examples):
    positions = naive.board("3x3").open_positions()
    ours, theirs = (
        list(map(naive.chooser(spec, "3x3"), positions)) for spec in (example, built_in)
    )
    assert ours == theirs


def test_every_example_is_listed_and_plays(examples, cli, capsys):
    listed = json.loads(cli("list", "--json").stdout)
    assert listed["problems"] == []
    kinds = {row["name"].partition("(")[0]: row["kind"] for row in listed["yours"]}
    assert set(kinds.values()) == {"strategy", "line_utility", "board_utility", "chain"}
    specs = [f"minimax(2, {name})" if "utility" in kind else name for name, kind in kinds.items()]
    games = arena.run([*specs, "random"], games=2, gauntlet="random")
    assert set(games["detail"]) == {""} and "runs as Python" not in capsys.readouterr().err


def test_the_examples_reserve_no_name(write):
    with pytest.raises(arena.ArenaError, match="unknown name"):
        arena.player("example_random")
    write("strategies/mine.py", "@strategy\ndef example_random(pos): return 4")
    assert arena.player("example_random").choices(arena.Game("3x3").position()) == [4]
