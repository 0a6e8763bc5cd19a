import shlex
from pathlib import Path

import pytest

import arena


def test_it_lowers_the_count_and_patches_the_rest():
    tune = {"board": "5x4g", "goal": "fewest-holes", "trials": 60}
    result = arena.tune(**tune, out="t", jobs=2)
    at_first = len(arena.patch("minimax(depth=2)", "5x4g", seat="O").holes)
    values = [trial.value for trial in result.study.trials]
    assert values[0] == at_first > min(values) == len(result.holes) > 0
    assert result.verdict == arena.verify("t/best.toml", "5x4g", seat="O").verdict == "proved"
    assert result.player.startswith('exceptions("t/holes.csv") + minimax(')
    page = Path("t/report.html").read_text()
    assert result.patch.mistakes[0] in page and "fewer holes are better" in page

    unstored = arena.tune(**tune, jobs=1)
    assert unstored.holes.equals(result.holes)
    assert arena.verify(unstored.player, "5x4g", seat="O").verdict == "proved"
    assert len(arena.tune(**tune | {"trials": 90}, out="t").holes) <= len(result.holes)
    Path("t/holes.csv").write_text("position,move\n")
    with pytest.raises(arena.ArenaError, match="would be lost"):
        arena.tune(**tune, out="t")


def test_it_ends_at_weights_with_no_hole():
    result = arena.tune("minimax(depth=3)", goal="fewest-holes", out="t")
    assert (result.verdict, len(result.holes)) == ("proved", 0) and result.trials < 100


def test_what_it_cannot_do():
    assert arena.tune(board="3x4", goal="fewest-holes").verdict == "refuted"
    with pytest.raises(arena.ArenaError, match="one board"):
        arena.tune(boards=["3x3", "3x3g"], goal="fewest-holes")


def test_a_refuted_tuning_points_to_commands_that_work(cli):
    advice = arena.tune("minimax(depth=1)", trials=9).advice
    patch, tune = (next(a for a in advice if word in a) for word in ("arena patch", "fewest-holes"))
    for sentence, more in [(patch, []), (tune, ["--trials", "9"])]:
        printed = cli(*shlex.split(sentence.partition(": arena ")[2]), *more)
        assert printed.exit_code == 0 and printed.stdout.startswith("proved: with ")
