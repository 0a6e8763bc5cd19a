import json

import numpy as np
import pytest

import arena
from arena.game.openings import Openings
from arena.game.symmetry import rigid_symmetries
from arena.tournament.chunks import Chunk, play_chunk
from arena.tuning.judging import Judgement
from arena.tuning.matches import CANDIDATE, Matches, standard_error
from arena.workers.limits import Limits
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
        [f"tuned={result.player}", *POOL], "4x4x4", gauntlet="tuned", openings=4, games=500, seed=77
    )
    assert arena.standings(games).set_index("player").score["tuned"] == pytest.approx(
        pool["tuned"], abs=0.06
    )


@pytest.mark.parametrize(
    ("sides", "column"), [([0, 1], "score"), ([0], "score_x"), ([1], "score_o")]
)
def test_a_trial_scores_what_a_tournament_does(sides, column):
    game, player = arena.Game("3x3"), arena.player("minimax(depth=1)")
    openings = {("medium", game): Openings(2)}
    matches = Matches([game], sides, {"medium": arena.player("medium")}, 300, openings, seed=5)
    games = arena.run({CANDIDATE: player, "medium": "medium"}, games=300, openings=2, seed=5)
    expected = arena.standings(games).set_index("player")[column][CANDIDATE]
    assert matches.scores(Worker(Limits()), player).mean() == pytest.approx(expected)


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
    time_runs_out_in("arena.tuning.judging.play_all")
    settings = {"goal": "score", "against": "random", "games": 2, "trials": 2}
    result = arena.tune("minimax(depth=2)", "4x4x4", time_limit=3600, **settings)
    assert (result.verdict, result.gains) == ("unknown", [])
    assert "no --time-limit, or to judge these, add --trials 2" in result.advice[0]


def openings_met(monkeypatch, game):
    """Gathers their positions from now on: under False the search's, and under True the rest."""
    met, play = {False: set(), True: set()}, Matches._play

    def noting(matches, worker, pairing, numbers):
        games = play_chunk(worker, Chunk(0, pairing, numbers)).played.moves() if numbers else []
        for moves, plies in zip(games[::2], pairing.openings.lengths_of(numbers), strict=False):
            cells = game.position(moves=moves.split()[:plies]).cells
            met[matches.faults_lose] |= {
                "".join(np.array([*cells])[s]) for s in rigid_symmetries(game)
            }
        return play(matches, worker, pairing, numbers)

    monkeypatch.setattr(Matches, "_play", noting)
    monkeypatch.setattr("arena.tuning.goals.score.Score._ablate", lambda *_: None)
    return met


@pytest.mark.parametrize(
    ("board", "openings"), [("3x3", None), ("connect4", None), ("connect4", 2), ("4x4", 0)]
)
def test_no_opening_of_the_judging_was_met_before(board, openings, monkeypatch):
    met = openings_met(monkeypatch, arena.Game(board))
    settings = {"goal": "score", "against": POOL, "games": 100, "trials": 2, "openings": openings}
    arena.tune("minimax(depth=1)", board, **settings)
    assert len(met[True]) > 100 and met[False] and met[True].isdisjoint(met[False])


def test_weights_that_are_not_better_are_not_kept(monkeypatch):
    worse = {"mine_1": 1000, "mine_2": 1, "mine_3": 1, "theirs_1": 1, "theirs_2": 1, "theirs_3": 1}
    monkeypatch.setattr("arena.tuning.best_trial.BestTrial.winner", lambda *_: worse)
    settings = {"goal": "score", "against": "medium", "games": 20, "trials": 2}
    result = arena.tune("minimax(depth=1)", "4x4x4", out="out", **settings)
    assert result.verdict == "not-improved" and result.head_to_head["high"] < 0
    assert "the starting ones are kept" in result.summary[0] and "[1000, 1, 1]" in result.advice[0]
    assert "the same command with --trials 6" in result.advice[-1]
    assert "mine=[1, 10, 100]" in str(arena.player("out/best.toml"))


@pytest.mark.parametrize(
    ("pool", "duel", "is_improved"),
    [
        (0.2, 0.0, True),
        (0.01, 0.2, True),
        (0.2, -0.01, False),
        (-0.01, 0.2, False),
        (0.01, 0.01, False),
    ],
)
def test_one_test_must_show_a_gain_and_the_other_no_loss(pool, duel, is_improved):
    pool, duel = ({"gain": gain, "low": gain - 0.05} for gain in (pool, duel))
    assert Judgement(pool, [], {}, duel).is_improved == is_improved


@pytest.mark.parametrize("out", ["out", True])
def test_a_study_of_two_ply_openings_goes_on_without_the_flag(out):
    settings = {"goal": "score", "against": "medium", "games": 40, "out": out}
    stored = arena.tune("minimax(depth=1)", "4x4", trials=3, openings=2, **settings)
    assert arena.tune("minimax(depth=1)", "4x4", trials=4, **settings).out == stored.out
