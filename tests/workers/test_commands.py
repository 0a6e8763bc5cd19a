"""Faults under every command but `run`."""

import pytest

import arena
from tests.workers.faults import HELPERS, TIMEOUT

pytestmark = pytest.mark.slow


@pytest.fixture
def bot(fault, write):
    def make(when):
        source = "@strategy\ndef bot(pos, w=tunable(1, 0, 3)):\n"
        write("bot.py", f"{HELPERS}{source}    if {when}:\n        {fault[0]}\n    return []")
        return "'bot.py'"

    return make


@pytest.mark.parametrize(("seat", "cells", "plies"), [("X", "XO.......", 2), ("O", "........X", 1)])
def test_a_fault_refutes(fault, bot, seat, cells, plies):
    spec = bot(f"pos.cells == {cells!r}") + " + perfect"
    result = arena.verify(spec, "3x3", seat=seat, move_timeout=TIMEOUT)
    assert (result.verdict, result.seat) == ("refuted", seat)
    assert result.moves == [cells.index(mark) for mark in "XO"[:plies]]
    assert result.fault.startswith(fault[1]) and fault[2] in result.fault


def test_a_fault_is_a_loss_in_the_odds(bot):
    spec = bot("pos.cells in ('XO.......', '........X')") + " + perfect"
    as_o = arena.odds("perfect", spec, move_timeout=TIMEOUT)
    as_x = arena.odds(f"{spec} + first", "random", move_timeout=TIMEOUT)
    assert (as_o.x, as_o.o, as_o.draw) == pytest.approx((1 / 9, 0, 8 / 9))
    assert as_x.o == pytest.approx(1 / 8)
    assert "X loses by a fault with probability 0.125" in as_x.notes[0]


@pytest.mark.parametrize("fault", ["hang"], indirect=True)
def test_odds_gives_up_on_a_player_that_always_hangs(bot, monkeypatch):
    monkeypatch.setattr("arena.proofs.odds.MAX_STALLS", 2)
    result = arena.odds("random", bot("True"), move_timeout=TIMEOUT)
    assert result.x is None
    assert "O was asked no more after 2 faults (gave no answer in 120 s)" in result.notes[0]


@pytest.mark.parametrize(
    "spec",
    [
        "minimax(depth=1, utility='bot.py:line')",
        "minimax(depth=1, utility='bot.py:board')",
        "program('sh -c \"kill -SEGV $$\"')",
    ],
)
def test_utilities_and_programs_fault_as_strategies_do(spec, write, cli):
    crash = "(a, b):\n    ctypes.string_at(0)\n"
    write("bot.py", f"{HELPERS}@line_utility\ndef line{crash}@board_utility\ndef board{crash}")
    for seat in "XO":
        result = arena.verify(spec, seat=seat)
        assert (result.verdict, result.seat) == ("refuted", seat)
        assert "SIGSEGV" in result.fault and len(result.moves) == "XO".index(seat)
    assert "forfeits (crash" in cli("play", spec, "--seat=O", input="quit\n").stdout
    odds = arena.odds("first", spec)
    if ":line" in spec:  # it is tabulated before there is a position to forfeit
        assert odds.x is None and "O was asked no more after 2 faults" in odds.notes[0]
    else:
        assert odds.x == 1


@pytest.mark.parametrize("goal", ["never-lose", "score"])
def test_a_fault_fails_one_trial(fault, bot, goal, monkeypatch):
    monkeypatch.setattr("arena.tuning.judging.FEWEST_PAIRS", 2)  # the defaults fault there too
    settings = {"against": ["random"], "games": 2} if goal == "score" else {}
    spec = bot("w == 1") + " + rules"
    result = arena.tune(spec, goal=goal, trials=4, move_timeout=TIMEOUT, **settings)
    failed = [trial.state.name == "FAIL" for trial in result.study.trials]
    assert failed == [trial.params["w"] == 1 for trial in result.study.trials]
    assert failed[0] and not all(failed)
    assert result.weights["w"] != 1
    assert fault[2] in result.advice[0]


@pytest.mark.parametrize(("goal", "status"), [("never-lose", 1), ("score", 2)])
@pytest.mark.parametrize("fault", ["hang"], indirect=True)
def test_tune_gives_up_on_a_player_that_always_hangs(bot, goal, status, cli, monkeypatch):
    monkeypatch.setattr("arena.tuning.history.STALLS", 2)
    result = cli("tune", "-p", bot("True"), "--goal", goal, "--move-timeout", TIMEOUT)
    assert result.exit_code == status
    assert "the first 2 trials stalled: gave no answer in 120 s" in result.stderr


def test_a_player_that_always_faults_is_the_weaker(bot):
    result = arena.compare("random", bot("True"), max_pairs=15, elo1=200, move_timeout=TIMEOUT)
    assert result.verdict == "stronger"
    assert result.faults == 2 * result.pairs == 2 * result.counts[4]


@pytest.mark.parametrize(("seat", "typed"), [("X", "b2\nquit\n"), ("O", "quit\n")])
def test_a_person_wins_by_a_fault(fault, bot, cli, seat, typed):
    words = "play", bot("True"), "--plain", "--seat", seat, "--move-timeout", TIMEOUT
    result = cli(*words, input=typed)
    assert result.exit_code == 0
    assert f'You win: "bot.py" forfeits ({fault[1]}: ' in " ".join(result.stdout.split())


@pytest.mark.parametrize("command", ["verify", "odds random", "compare random", "play", "tune -p"])
def test_a_file_that_crashes_at_import_is_bad_input(command, write, cli):
    result = cli(*command.split(), write("bot.py", "import ctypes\nctypes.string_at(0)"))
    assert result.exit_code == 2
    assert "bot.py fails to load: it was killed by SIGSEGV" in result.stderr


@pytest.mark.parametrize("fault", ["hang"], indirect=True)
def test_a_timeout_is_headlined_as_that(bot, cli):
    result = cli("verify", bot("pos.ply == 3") + " + perfect", "--move-timeout", TIMEOUT)
    said = " ".join(result.stdout.split())
    assert result.exit_code == 1 and "timed out as O on 3x3" in said and "--move-timeout" in said
    assert "beaten" not in said and "Safe" not in said


@pytest.mark.parametrize(
    "statement", ["open('once', 'x')", "os.path.exists('once') and os.abort()"]
)
def test_a_file_that_loads_only_once_is_headlined_as_that(statement, write, cli):
    write(
        "bot.py", f"import os\n{statement}\nopen('once', 'w')\n@strategy\ndef bot(pos): return []"
    )
    said = " ".join(cli("verify", "bot.py", "--seat=O").stdout.split())
    assert "fails to load as O on 3x3" in said and "must load every time" in said
    assert "beaten" not in said and "Safe" not in said
