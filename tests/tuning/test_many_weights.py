"""SPSA, and what each weight is worth."""

import json
import math
import shlex
import sys
from pathlib import Path

import pytest

import arena
from arena.game.openings import Openings
from arena.tuning.space import Space

# Every cell starts with one worth, though the central ones are far better.
FLAT = """
@board_utility
def flat(cells, lines, *, table=[tunable(1.0, 0, 9)] * 25, idle=tunable(1, 0, 5)):
    return sum(table[n] * cells[n] for n in range(25))
"""
SPEC, BOARD = "minimax(2, flat)", "5x5k4"


@pytest.fixture(autouse=True)
def flat(write):
    write("strategies/flat.py", FLAT)


def tune(**settings):
    return arena.tune(SPEC, BOARD, **{"goal": "score", "games": 140} | settings)


@pytest.mark.slow
@pytest.mark.parametrize("settings", [{}, {"against": "minimax(depth=2)"}, {"seat": "X"}])
def test_the_centre_is_found_to_be_worth_more(settings, cli):
    result = tune(games=700, trials=41, out="out", **settings)
    assert result.verdict == "improved" and result.weights["table_13"] > result.weights["table_1"]
    worth = result.ablation.set_index("weight")
    assert worth.loc["table", "low"] > 0 and worth.loc["idle", "low":].tolist() == [0, 0]
    assert "What each weight is worth" in (result.out / "report.html").read_text()
    assert cli(*shlex.split(result.export)[1:], "--time-limit", 1).exit_code == 0


@pytest.mark.slow
def test_the_same_trials_at_any_jobs_and_after_a_resume():
    whole = tune(trials=20, jobs=1)
    tune(trials=12, jobs=3, out="out")
    resumed = tune(trials=20, out="out")
    one, other = ([(t.params, t.value) for t in each.study.trials] for each in (whole, resumed))
    assert one == other and resumed.gains == whole.gains and len({str(t) for t in one}) == 20


def test_a_study_that_a_sampler_began_goes_on_with_it():
    stored = tune(trials=3, games=14, openings=2, sampler="cma-es", out=True)
    resumed = tune(trials=4, games=14, out=True)
    assert resumed.out == stored.out and "point" not in resumed.study.trials[-1].user_attrs


def test_no_opening_of_the_judging_was_met_in_a_step(monkeypatch):
    from tests.tuning.test_score import openings_met

    met = openings_met(monkeypatch, arena.Game(BOARD))
    tune(trials=3)
    assert len(met[True]) > 100 and len(met[False]) > 100 and met[True].isdisjoint(met[False])


BY_TABLE = "max((n for n in range(25) if board[n] == {!r}), key=lambda n: table[n])"


@pytest.mark.slow
@pytest.mark.parametrize("kind", ["function", "program"])
def test_a_function_or_a_program_with_many_tunables(kind, write):
    table = "table=[tunable(4.0, 0, 9)] * 25"
    write("bot.py", f"def move(board, {table}):\n    return {BY_TABLE.format(' ')}")
    loop = f"while board := input().split()[1]: print({BY_TABLE.format('.')}, flush=True)"
    Path("main.py").write_text(f"import sys\ntable = eval(sys.argv[1])\n{loop}")
    program = f"program('{sys.executable} -S main.py {{table}}', {table})"
    spec = "medium + " + ("'bot.py:move'" if kind == "function" else program)
    result = arena.tune(spec, BOARD, goal="score", games=300, trials=25)
    assert "point" in result.study.trials[-1].user_attrs
    assert result.verdict == "improved" and result.weights["table_13"] > result.weights["table_1"]


def test_an_int_is_right_on_average():
    space = Space.of(arena.player(SPEC), [arena.Game(BOARD)], [0, 1], {})
    point = [0.25] * len(space.ranges)
    assert sum(space.weights_at(point, [n / 100] * 26)["idle"] for n in range(100)) == 125
    assert space.weights_at(space.point_of(space.start)) == pytest.approx(space.start)


def test_an_ablation_agrees_with_a_tournament(cli):
    said = cli("ablate", "minimax(depth=1)", "-b", "4x4x4", "--games", 6000, "--json").stdout
    rows = {row["weight"]: row for row in json.loads(said)["ablation"]}
    assert set(rows) == {
        f"{name}{n}" for name in ("mine", "theirs") for n in ("", "_1", "_2", "_3")
    }
    assert (rows["theirs"]["value"], rows["theirs_3"]["value"]) == ([1, 10, 100], 100)
    without = "without=minimax(depth=1, utility=lines(theirs=[1, 10, 0]))"
    plies = Openings.plenty_for(arena.Game("4x4x4")).plies
    games = arena.run(["whole=minimax(depth=1)", without], "4x4x4", games=3000, openings=plies)
    score = arena.standings(games).set_index("player").score["whole"]
    lead = 400 * math.log10(score / (1 - score))
    assert rows["theirs_3"]["low"] - 15 < lead < rows["theirs_3"]["high"] + 15 and lead > 50


def test_a_weight_of_one_seat_and_a_player_with_none():
    table = arena.ablate("seats(x=minimax(1, squares), o=medium)", games=40)
    assert table[["weight"]].to_dict("list") == {"weight": ["x.weights"]}
    assert list(table) == ["weight", "value", "elo_lost", "low", "high"]
    with pytest.raises(arena.ArenaError, match="has no weights"):
        arena.ablate("medium + mcts(simulations=9)")


def test_a_proof_says_which_weights_it_needs():
    result = arena.tune("minimax(depth=1, utility=forks)")
    assert result.verdict == "proved" and set(result.needed.values()) == {True, False}
    for name, is_needed in result.needed.items():
        w = result.weights | {name: 0}
        lines = f"[{w['mine_1']}, {w['mine_2']}], [{w['theirs_1']}, {w['theirs_2']}]"
        without = arena.verify(f"minimax(1, forks({lines}, {w['danger']}))", seat="O")
        assert without.verdict == ("refuted" if is_needed else "proved")
    assert any(sentence.startswith("The proof needs") for sentence in result.summary)


def test_proved_weights_are_rounded_and_still_proved(write):
    source = """
    @line_utility
    def pressure(mine, theirs, *, growth=tunable(1.0, 1, 10), fear=tunable(0.0, 0, 3)):
        return 0 if mine and theirs else growth**mine - fear * growth**theirs
    """
    write("strategies/pressure.py", source)
    result = arena.tune("minimax(2, pressure)")
    assert all(round(value, 2) == value for value in result.weights.values())
    assert result.trials > 1 and arena.verify(result.player, seat="O").verdict == "proved"
    assert f"growth={result.weights['growth']}," in result.paste


def test_an_export_is_suggested_only_if_it_is_sure_to_work():
    settings = {"goal": "score", "against": "random", "games": 2, "trials": 1}
    assert "--to javascript" in arena.tune("rules + minimax(1)", BOARD, **settings).export
    assert "--to python" in arena.tune(SPEC, BOARD, **settings).export
    assert arena.tune("threats + minimax(1)", BOARD, **settings).export == ""
