"""The goals win, keep-value and most-wins."""

import json
import re
import tomllib
from pathlib import Path

import pytest

import arena
from arena.game.position import replay
from tests import naive
from tests.proofs.test_verify import check_refutation
from tests.tuning.test_never_lose import history


@pytest.mark.slow
@pytest.mark.parametrize(
    ("board", "spec", "goal", "seat"),
    [
        ("3x3x3", "minimax(depth=1)", "win", "X"),
        ("3x4", "minimax(depth=2)", "win", "X"),
        ("3x3", "minimax(depth=3)", "keep-value", "O"),
        ("3x4", "minimax(depth=4)", "keep-value", "O"),
    ],
)
def test_tuned_weights_pass_verify_with_the_same_goal(cli, board, spec, goal, seat):
    answer = json.loads(cli("tune", "-b", board, "-p", spec, "--goal", goal, "--json").stdout)
    saved = tomllib.loads(Path(answer["out"], "best.toml").read_text())
    assert (answer["verdict"], answer["wins"], saved["seat"]) == ("proved", None, seat)
    assert saved["check"].endswith(goal) and cli(*saved["check"].split()[1:]).exit_code == 0
    assert cli("report", answer["out"]).exit_code == 0
    choose = naive.chooser(answer["player"], board)
    assert naive.board(board).shortest_failure(choose, seat, goal) is None


@pytest.mark.parametrize(("board", "goal"), [("3x3x3", "win"), ("3x3", "keep-value")])
def test_a_search_that_fails_shows_the_game(board, goal):
    result = arena.tune("minimax(depth=1)", board, goal=goal, trials=1)
    assert (result.verdict, result.verification.goal) == ("refuted", goal)
    assert result.verification.blunder
    check_refutation(result.verification, result.player)


def test_no_weights_win_a_drawn_board():
    result = arena.tune("minimax(depth=2)", goal="win")
    assert (result.verdict, result.trials) == ("refuted", 0)
    assert "held to a draw" in result.summary[0]
    assert result.advice[0].endswith("most-wins --seat X")


@pytest.mark.parametrize("against", [None, "win"])
def test_most_wins_is_safe_and_exact(against):
    result = arena.tune("minimax(depth=2)", goal="most-wins", against=against, trials=120)
    twin, opponent = naive.board("3x3"), naive.chooser(against or "random", "3x3")
    tuned, default, perfect = (
        naive.chooser(spec, "3x3") for spec in (result.player, "minimax(depth=2)", "perfect")
    )
    wins = [float(twin.odds(opponent, choose)[1]) for choose in (tuned, default, perfect)]
    assert result.verdict == "proved" and twin.shortest_failure(tuned, "O", "never-lose") is None
    assert result.wins == pytest.approx(wins[0]) == result.study.best_value
    assert re.findall(r"0\.\d+", result.summary[1]) == [f"{chance:.4f}" for chance in wins]
    assert wins[0] > wins[1] and result.trials == 120


def test_the_reference_chances_of_winning():
    safe = "minimax(2, lines(mine=[106, 326, 626], theirs=[11, 444, 115]))"
    cases = [("perfect", "3x3"), ("perfect", "4x4"), (safe, "4x4")]
    chances = [round(arena.odds("random", spec, board).o, 4) for spec, board in cases]
    assert chances == [0.7775, 0.5368, 0.7558]
    assert arena.verify(safe, "4x4", seat="O").verdict == "proved"


def test_most_wins_takes_the_mean_of_seats_and_opponents():
    pool = ["random", "medium"]
    result = arena.tune("minimax(depth=2)", goal="most-wins", against=pool, seat="both", trials=9)
    each = [arena.odds(result.player, o).x + arena.odds(o, result.player).o for o in pool]
    assert result.wins == pytest.approx(sum(each) / 4)


@pytest.mark.slow
def test_most_wins_resumes_and_reports(cli):
    settings = {"player": "minimax(depth=3)", "goal": "most-wins"}
    whole = arena.tune(trials=100, jobs=1, **settings)
    arena.tune(trials=45, jobs=2, out="run", **settings)
    resumed = arena.tune(trials=100, jobs=2, out="run", **settings)
    assert (history(resumed.study), resumed.wins) == (history(whole.study), whole.wins)
    assert f"{whole.wins:.4f}" in Path("run/report.html").read_text()
    with pytest.raises(arena.ArenaError, match="players"):
        arena.tune(trials=100, out="run", against="medium", **settings)


def test_most_wins_with_no_safe_weights_is_refuted():
    result = arena.tune("minimax(depth=1)", goal="most-wins", trials=30)
    assert (result.verdict, result.wins) == ("refuted", None)
    assert replay(result.verification.start, result.verification.moves)[-1].winner == "X"


def test_most_wins_against_a_plug_in(write):
    bot = write("bot.py", "@strategy\ndef bot(pos):\n    return pos.wins or pos.moves")
    result = arena.tune("minimax(depth=2)", goal="most-wins", against=bot, trials=9)
    assert result.wins == pytest.approx(arena.odds("win", result.player).o)


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"against": "mcts"}, "no exact odds"),
        ({"against": "dice.py"}, "no exact odds"),
        ({"against": []}, "no opponent"),
        ({"games": 10}, "games belongs to --goal score"),
    ],
)
def test_most_wins_refuses_what_has_no_exact_odds(write, settings, message):
    write("dice.py", "import random\n@strategy\ndef bot(pos):\n    return random.choice(pos.moves)")
    with pytest.raises(arena.ArenaError, match=message):
        arena.tune(goal="most-wins", **settings)
