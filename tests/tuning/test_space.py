import sys

import pandas as pd
import pytest

import arena
from arena.tuning.space import Space

TUNABLES = """
    from _rules import MOVES

    @strategy
    def wary(pos, *, skill=tunable(0, 0, 3)):
        return MOVES[pos.cells] if skill >= 2 else pos.moves

    @line_utility
    def lined(mine, theirs, *, fear=tunable(0.0, 0, 3)):
        return 0 if mine and theirs else mine**3 - fear * theirs**3

    @board_utility
    def squared(cells, lines, *, sign=tunable(-1.0, -1, 1)):
        return sign * sum([cells[line].sum() ** 3 for line in lines])

    @strategy
    def brittle(pos, *, skill=tunable(0.0, 0, 1)):
        assert not 0.2 < skill < 0.9, "too middling"
        return MOVES[pos.cells] if skill >= 0.9 else pos.moves
"""
PROGRAM = """
import sys
for line in sys.stdin:
    cells = line.split()[1]
    poor = [i for i in range(9) if cells[i] == "." and i != 4]
    print(*(poor if float(sys.argv[1]) < 0.5 else []), flush=True)
"""


@pytest.fixture
def tunables(write, write_rules):
    write("strategies/mine.py", TUNABLES)
    write_rules("strategies")


def space(spec, board="3x3", sides=(1,), **ranges):
    return Space.of(arena.player(spec), [arena.Game(board)], list(sides), ranges)


def test_only_what_a_spec_leaves_unset_is_tuned():
    assert list(space("minimax(2)", "4x4").ranges) == [
        f"{s}_{n}" for s in ("mine", "theirs") for n in (1, 2, 3)
    ]
    partly = space("win + minimax(1, forks(mine=[2, 3]))")
    assert partly.defaults == {"theirs_1": 1, "theirs_2": 10, "danger": 100}
    assert str(partly.player_at({"theirs_1": 4, "theirs_2": 5, "danger": 6})) == (
        "win + minimax(depth=1, utility=forks(mine=[2, 3], theirs=[4, 5], danger=6))"
    )
    with pytest.raises(arena.ArenaError, match="nothing to tune"):
        space("rules")


def test_each_side_of_seats_and_each_repeated_step_has_weights_of_its_own():
    spec = "seats(x=minimax(1), o=minimax(3))"
    assert {name[:2] for name in space(spec).ranges} == {"o."}
    assert (
        len(space(spec, sides=(0, 1)).ranges) == 8 == len(space("minimax(2) + minimax(1)").ranges)
    )
    result = arena.tune("seats(x=minimax(1, forks), o=minimax(3))", seat="both")
    assert result.verdict == arena.verify(result.player).verdict == "proved"


@pytest.mark.slow
def test_a_config_narrows_ranges(cli, write):
    write(
        "t.toml",
        'player = "minimax(1)"\ntrials = 60\n[ranges]\nmine = [2, 5]\ntheirs_2 = [7, 7]',
    )
    assert cli("tune", "t.toml", "--out", "run").exit_code == 1
    trials = pd.read_parquet("run/trials.parquet")
    assert {*trials.params_mine_1, *trials.params_mine_2} == {2, 3, 4, 5}
    assert set(trials.params_theirs_2) == {7}
    with pytest.raises(arena.ArenaError, match="did you mean mine_1"):
        space("minimax(1)", mime_1=[1, 2])


def test_several_boards_of_one_k():
    result = arena.tune("minimax(depth=3)", boards=["3x3", "2x5k3"])
    assert {arena.verify(result.player, b, seat="O").verdict for b in ("3x3", "2x5k3")} == {
        "proved"
    }
    with pytest.raises(arena.ArenaError, match="same k"):
        arena.tune(boards=["3x3", "4x4"])


@pytest.mark.slow
@pytest.mark.parametrize("spec", ["wary", "minimax(2, lined)", "minimax(2, squared)"])
def test_each_kind_of_plug_in(spec, tunables, monkeypatch):
    result = arena.tune(spec, out="run")
    assert (result.verdict, result.trials > 1) == ("proved", True)
    monkeypatch.chdir("run")
    assert arena.verify("best.toml", seat="O").verdict == "proved"


@pytest.mark.slow
def test_a_program(tmp_path):
    (tmp_path / "bot.py").write_text(PROGRAM)
    result = arena.tune(f'program("{sys.executable} bot.py {{w}}", w=tunable(0.0, 0, 1)) + rules')
    assert result.verdict == "proved" and result.weights["w"] >= 0.5
    assert f"w={result.weights['w']}" in result.player


@pytest.mark.slow
def test_a_failing_trial_is_recorded_and_the_study_goes_on(tunables):
    result = arena.tune("brittle", sampler="random", seed=2)
    failed = [trial for trial in result.study.trials if trial.state.name == "FAIL"]
    assert result.verdict == "proved" and failed
    assert all("too middling" in trial.user_attrs["fault"] for trial in failed)
