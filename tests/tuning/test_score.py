import json

import numpy as np
import pytest

import arena
from arena.tuning.matches import CANDIDATE, Matches, standard_error
from arena.tuning.space import Space
from arena.workers.worker import Worker

POOL = ["medium", "minimax(depth=2)"]


def test_a_real_gain_is_found_and_holds_in_a_separate_run():
    result = arena.tune(
        "minimax(depth=1)", "4x4x4", goal="score", against=POOL, games=200, trials=60
    )
    pool, *opponents, outsider = result.gains
    assert result.verdict == "improved" and pool["low"] > 0
    assert [gain["opponent"] for gain in opponents] == POOL
    assert outsider["held_out"] and outsider["opponent"] not in POOL
    assert "PRUNED" in {trial.state.name for trial in result.study.trials}
    games = arena.run(
        [f"tuned={result.player}", *POOL], "4x4x4", gauntlet="tuned", openings=2, games=500, seed=77
    )
    assert arena.standings(games).set_index("player").score["tuned"] == pytest.approx(
        pool["tuned"], abs=0.06
    )


@pytest.mark.parametrize(
    ("sides", "column"), [([0, 1], "score"), ([0], "score_x"), ([1], "score_o")]
)
def test_a_trial_scores_what_a_tournament_does(sides, column):
    game, player = arena.Game("3x3"), arena.player("minimax(depth=1)")
    space = Space.of(player, [game], sides, {})
    matches = Matches(space, {"medium": arena.player("medium")}, 300, 2, seed=5)
    games = arena.run({CANDIDATE: player, "medium": "medium"}, games=300, openings=2, seed=5)
    expected = arena.standings(games).set_index("player")[column][CANDIDATE]
    assert matches.scores(Worker(10), space.defaults).mean() == pytest.approx(expected)


def test_the_interval_covers_the_truth():
    rng = np.random.default_rng(0)
    chances = np.array([0.1, 0.5, 0.8])[:, None, None]  # opponents that differ
    samples = [rng.binomial(2, chances, (3, 1, 200)) / 2 for _ in range(2000)]
    covered = [abs(s.mean() - chances.mean()) < 1.96 * standard_error(s) for s in samples]
    assert 0.93 < np.mean(covered) < 0.97


def test_a_tunable_that_changes_nothing_is_no_improvement(cli, write):
    write(
        "strategies/idle.py",
        "@strategy\ndef idle(pos, *, unused=tunable(1.0, 0, 2)):\n    return []",
    )
    words = ["tune", "-p", "idle + medium", "--goal", "score", "--against", "random", "--trials", 9]
    result = cli(*words, "--games", 40, "--json")
    assert (result.exit_code, json.loads(result.stdout)["verdict"]) == (1, "not-improved")
    assert "(held out)" in cli(*words, "--games", 40).stdout


def test_the_same_trials_at_any_jobs_and_after_a_resume():
    settings = {"goal": "score", "against": POOL, "games": 80}
    whole = arena.tune("minimax(depth=1)", "3x3x3", trials=30, jobs=1, **settings)
    arena.tune("minimax(depth=1)", "3x3x3", trials=12, jobs=3, out="run", **settings)
    resumed = arena.tune("minimax(depth=1)", "3x3x3", trials=30, out="run", **settings)
    assert [(t.params, t.value) for t in resumed.study.trials] == [
        (t.params, t.value) for t in whole.study.trials
    ]
    assert resumed.gains == whole.gains


def test_a_rare_fault_of_the_defaults_costs_them_only_that_game():
    @arena.strategy
    def shaky(pos, *, steady=arena.tunable(0, 0, 1)):
        return None if pos.cells == "X...O...X" and not steady else []

    pool = arena.tune(shaky + "medium", goal="score", against="medium", games=200, trials=9).gains[
        0
    ]
    assert 0.4 < pool["default"] <= pool["tuned"] < 0.6


def test_judging_that_runs_out_of_time_is_unknown(time_runs_out_in):
    time_runs_out_in("arena.tuning.goals.score._judge")
    settings = {"goal": "score", "against": "random", "games": 2, "trials": 2}
    result = arena.tune("minimax(depth=2)", "4x4x4", time_limit=3600, **settings)
    assert (result.verdict, result.gains) == ("unknown", [])
    assert "--trials 2 and no --time-limit" in result.advice[0]
