import itertools
import json
import math
import os
import re
import signal
import sqlite3
import tomllib
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from unittest.mock import Mock

import optuna
import pandas as pd
import pytest

import arena
from arena.engine.plan import Moves
from arena.errors import Stopped
from arena.game.position import replay
from arena.players.engines import Engines
from arena.proofs.goals import NEVER_LOSE
from arena.proofs.verify import prove
from arena.tuning.history import History
from arena.tuning.safety import SAFE, Safety
from arena.tuning.space import Space
from arena.workers.limits import Limits
from arena.workers.worker import Worker
from tests import naive

HOPELESS = "minimax(depth=1)"  # on 3x3, so that a search runs to its last trial


def history(study):
    return [(trial.params, trial.value, trial.state) for trial in study.trials]


@pytest.mark.parametrize(
    ("board", "spec"),
    [
        ("3x3", "minimax(depth=3)"),
        ("3x3", "minimax(depth=1, utility=forks)"),
        ("4x4", "minimax(depth=1)"),
        ("4x5", "minimax(depth=2)"),
    ],
)
def test_tuning_ends_in_a_proof(board, spec):
    result = arena.tune(spec, board)
    assert (result.verdict, result.out, list(Path().iterdir())) == ("proved", None, [])
    assert len(result.study.trials) == result.trials > 1
    assert result.study.best_params == result.weights
    if board == "3x3":
        choose = naive.chooser(result.player, board)
        assert naive.board(board).shortest_failure(choose, "O", "never-lose") is None


def test_a_trials_value_is_the_exact_chance_of_the_first_failure():
    twin, player = naive.board("3x3"), arena.player("minimax(depth=3)")
    choose, layer, failed, plies = naive.chooser(player, "3x3"), {twin.start: 1.0}, 0.0, 0
    while not failed:
        following, plies = {}, plies + 1
        for cells, chance in layer.items():
            moves = naive.empty(cells) if plies % 2 else choose(cells)
            for after in (naive.put(cells, cell) for cell in moves):
                following[after] = following.get(after, 0) + chance / len(moves)
        failed = sum(
            p for cells, p in following.items() if plies % 2 == 0 and twin.value(cells) > 0
        )
        layer = {cells: p for cells, p in following.items() if not twin.winner(cells)}
    space = Space.of(player, [twin.game], [1], {})
    trial = Safety(space, NEVER_LOSE, 2**30).trial(Worker(Limits()), space.defaults)
    assert trial.value == pytest.approx(math.log(failed) - 20 * (plies // 2))


def test_defaults_that_hold_are_kept():
    result = arena.tune("minimax(depth=2)")
    assert (result.verdict, result.trials) == ("proved", 1) and "already hold" in result.summary[0]
    assert result.player == "minimax(depth=2, utility=lines(mine=[1, 10], theirs=[1, 10]))"


def test_a_seat_that_is_lost_by_force(cli):
    result = cli("tune", "-b", "3x3x3", "-p", "minimax(depth=2)", "--json")
    answer = json.loads(result.stdout)
    assert (result.exit_code, answer["verdict"], answer["trials"]) == (1, "refuted", 0)
    assert "no player can succeed" in answer["summary"][0]
    command = "arena tune -b 3x3x3 -p 'minimax(depth=2)' --goal "
    goals = [advice.partition(command)[2] for advice in answer["advice"]]
    assert goals == ["win --seat X", "keep-value --seat O", "score --seat O"]
    assert arena.tune("minimax(depth=2)", "4x4x4", seat="X").verdict == "unknown"


@pytest.mark.slow
def test_failure_gives_the_game_and_points_to_forks():
    result = arena.tune(HOPELESS)
    proof, advice = result.verification, " ".join(result.advice)
    assert result.verdict == "refuted" == arena.verify(result.player, seat="O").verdict
    positions = replay(proof.start, proof.moves)
    assert positions[-1].winner == "X" and proof.blunder.played not in proof.blunder.safe
    for position, cell in list(zip(positions, proof.moves, strict=False))[1::2]:
        assert cell in arena.player(result.player).choices(position)
    assert "utility=forks" in advice and "depth=2" in advice and "safely in" in advice


@pytest.mark.slow
@pytest.mark.parametrize("sampler", ["cma-es", "tpe", "random"])
def test_the_same_trials_at_any_jobs_and_after_a_resume(sampler):
    settings = {"sampler": sampler, "seed": 4}
    whole = arena.tune(HOPELESS, trials=70, jobs=1, **settings)
    arena.tune(HOPELESS, trials=13, jobs=3, out="run", **settings)
    arena.tune(HOPELESS, trials=53, jobs=2, out="run", **settings)
    resumed = arena.tune(HOPELESS, trials=70, jobs=2, out="run", **settings)
    assert history(resumed.study) == history(whole.study) and resumed.player == whole.player
    assert (
        history(arena.tune(HOPELESS, trials=9, sampler=sampler).study) != history(whole.study)[:9]
    )


def test_a_sampler_object_even_one_that_does_not_repeat_itself():
    first = arena.tune(HOPELESS, trials=12, sampler=optuna.samplers.TPESampler(), out="run")
    before = history(first.study)
    second = arena.tune(HOPELESS, trials=30, sampler=optuna.samplers.TPESampler(), out="run")
    assert history(second.study)[:12] == before and second.trials == 30


def test_a_grid_is_tried_whole_and_then_the_search_ends():
    grid = {"mine_1": [1, 2, 3], "mine_2": [3, 4, 5, 6], "theirs_1": [1, 2], "theirs_2": [3, 9]}
    result = arena.tune(HOPELESS, sampler=optuna.samplers.GridSampler(grid, seed=0))
    tried = [tuple(map(trial.params.get, grid)) for trial in result.study.trials[1:]]
    assert set(tried) == set(itertools.product(*grid.values()))
    assert result.verdict == "refuted" and len(tried) < 48 + 16


@pytest.mark.filterwarnings("ignore:The value")
@pytest.mark.parametrize("grid", [{"mine_1": [1]}, {"mine_1": [0], "mine_2": [1]}])
def test_a_grid_that_does_not_fit(grid):
    sampler = optuna.samplers.GridSampler(grid | {"theirs_1": [1], "theirs_2": [1]})
    with pytest.raises(arena.ArenaError, match="does not fit the weights mine_1"):
        arena.tune(HOPELESS, sampler=sampler)


def test_a_proof_that_runs_out_of_time_is_unknown(time_runs_out_in):
    time_runs_out_in("arena.tuning.goals.proofs.prove")
    result = arena.tune("minimax(depth=2)", time_limit=3600, book="my.book")
    assert (result.verdict, result.trials) == ("unknown", 1)
    assert "goes on to the proof" in result.advice[0]


@pytest.fixture
def proofs(monkeypatch):
    """The players that were walked again after their trial."""
    again = []
    monkeypatch.setattr(
        "arena.tuning.goals.proofs.prove", lambda *given: again.append(given[1]) or prove(*given)
    )
    return again


@pytest.mark.slow
def test_the_winner_is_walked_once(proofs):
    result = arena.tune("minimax(depth=1)", boards=["4x4", "4x5"], out="run")
    assert (result.verdict, proofs) == ("proved", [])
    checks = [arena.verify(result.player, board, seat="O") for board in ("4x4", "4x5")]
    assert [check.verdict for check in checks] == ["proved"] * 2
    assert result.verification.positions == sum(check.positions for check in checks)


def test_a_stored_trial_is_not_taken_for_a_proof():
    arena.tune(HOPELESS, trials=1, out="run")
    with closing(sqlite3.connect("run/study.db")) as study, study:
        study.execute("UPDATE trial_values SET value = ?", [SAFE])
        study.execute("DELETE FROM trial_user_attributes")
    assert arena.tune(HOPELESS, out="run").verdict == "refuted"


def test_a_trial_proves_nothing_by_the_solver_alone():
    """Its criterion forbids a loss, as well as the move that the solver says leads to one."""
    space = Space.of(arena.player(HOPELESS), [arena.Game("3x3")], [1], {})
    blind = replace(NEVER_LOSE.move_by_move, moves=Moves.ANY)
    with Engines().open(space.boards[0], [space.player]) as engine:
        walk = engine.walk(space.boards[0].position(), 1, blind)
        walk.run(2**30)
    assert walk.failures(1)


def test_the_trial_of_a_random_player_is_no_proof():
    assert arena.tune("minimax(depth=2) + mcts(simulations=5)").verdict == "unknown"


def test_narrow_walks_find_counterexamples_whatever_the_jobs():
    one, two = (arena.tune("minimax(depth=2)", "4x5", jobs=jobs, seed=1) for jobs in (1, 2))
    assert history(one.study) == history(two.study) and one.verdict == "proved"
    met = [
        row["moves"] for t in one.study.trials for row in t.user_attrs.get("counterexamples", ())
    ]
    assert met
    for moves in met:
        solution = arena.solve(replay(arena.Game("4x5").position(), moves)[-1])
        assert solution.value != "loss" and "loss" in {m.value for m in solution.moves.values()}


@pytest.mark.slow
def test_a_resume_with_no_time_left_keeps_the_best(monkeypatch):
    whole = arena.tune(HOPELESS, trials=90, out="run")
    monkeypatch.setattr("arena.tuning.goals.proofs.perfect_winner", Mock(side_effect=Stopped))
    again = arena.tune(HOPELESS, trials=200, out="run")
    assert (again.trials, again.player) == (90, whole.player)


KILLED_AT_THE_TWELFTH = f"""
import os, optuna, arena

def add_trial(study, trial, add=optuna.Study.add_trial):
    add(study, trial)
    if study.study_name == "arena" and len(study.trials) == 12:
        os.kill(os.getpid(), 9)

optuna.Study.add_trial = add_trial
arena.tune({HOPELESS!r}, trials=90, out="run")
"""


@pytest.mark.slow
def test_the_same_trials_after_a_kill(python):
    assert python("-c", KILLED_AT_THE_TWELFTH).returncode == -9
    assert len(optuna.load_study(study_name="arena", storage="sqlite:///run/study.db").trials) == 12
    resumed = arena.tune(HOPELESS, trials=90, out="run")
    assert history(resumed.study) == history(arena.tune(HOPELESS, trials=90).study)


def test_ctrl_c_keeps_the_best_so_far(monkeypatch, cli):
    to_optuna = History.to_optuna

    def interrupt_at_the_twentieth(self, trial):
        if len(self.trials) == 20:
            os.kill(os.getpid(), signal.SIGINT)
        return to_optuna(self, trial)

    monkeypatch.setattr(History, "to_optuna", interrupt_at_the_twentieth)
    inherited = signal.signal(signal.SIGINT, signal.default_int_handler)  # a shell's & ignores it
    result = cli("tune", "-p", HOPELESS, "--out", "run")
    signal.signal(signal.SIGINT, inherited)
    assert result.exit_code == 130 and "run/best.toml" in result.stderr
    trials = pd.read_parquet("run/trials.parquet")
    best = trials.loc[trials.value.idxmin()]
    assert 20 <= len(trials) < 30
    assert f"mine=[{best.params_mine_1}, {best.params_mine_2}]" in str(
        arena.player("run/best.toml")
    )


def test_what_a_run_stores(cli):
    answer = json.loads(cli("tune", "-p", "minimax(depth=3)", "--json").stdout)
    out = Path(answer["out"])
    saved = tomllib.loads((out / "best.toml").read_text())
    assert (saved["verdict"], saved["boards"], saved["player"]) == (
        "proved",
        ["3x3"],
        answer["player"],
    )
    assert cli(*saved["check"].split()[1:]).stdout.startswith("proved")
    assert len(pd.read_parquet(out / "trials.parquet")) == answer["trials"]
    assert cli("report", out).stdout.startswith(f"proved: {answer['player'][:20]}")
    refused = cli("tune", "-p", "minimax(depth=3)", "--seed", 1, "--out", out)
    assert refused.exit_code == 2 and "seed" in refused.stderr


@pytest.mark.parametrize(("spec", "verdict"), [("minimax(3)", "proved"), (HOPELESS, "refuted")])
def test_the_page_gives_the_verdict(spec, verdict):
    result = arena.tune(spec, trials=20, out="run")
    text = re.sub("<.*?>", "", Path("run/report.html").read_text().partition("<h1>")[2])
    assert (result.verdict, text.split("\n")[0]) == (verdict, f"run {verdict}")
    proof = f"it lost no game. The proof covers {result.verification.positions:,} positions."
    assert (proof in " ".join(text.split())) == (verdict == "proved")
    assert ("The refutation" in text) == (verdict == "refuted")


def test_optuna_dashboard_opens_the_study():
    from wsgiref.util import setup_testing_defaults

    import optuna_dashboard

    result = arena.tune("minimax(depth=3)", out="run")
    request = {"PATH_INFO": "/api/studies/1"}
    setup_testing_defaults(request)
    app = optuna_dashboard.wsgi("sqlite:///run/study.db")
    study = json.loads(b"".join(app(request, lambda *details: None)))
    assert len(study["trials"]) == result.trials


@pytest.mark.parametrize("out", ["why?", "100%25 #1"])
def test_a_folder_whose_name_means_something_in_a_url(out):
    trials = arena.tune("minimax(depth=3)", out=out).trials
    assert [path.name for path in Path().iterdir()] == [out]
    Path(out).rename("run")
    assert (
        len(optuna.load_study(study_name=None, storage="sqlite:///run/study.db").trials) == trials
    )


def test_asking_for_fewer_trials_keeps_the_proved_player():
    proved = arena.tune("minimax(depth=3)", out="run")
    again = arena.tune("minimax(depth=3)", trials=1, out="run")
    assert (again.verdict, again.player, again.trials) == ("proved", proved.player, proved.trials)


def test_a_trial_that_runs_out_of_memory_is_not_stored():
    starved = arena.tune("minimax(depth=1)", "4x4", memory_limit=1e-5, out="run")
    assert starved.verdict == "unknown" and "--memory-limit" in starved.advice[0]
    resumed = arena.tune("minimax(depth=1)", "4x4", out="run")
    assert history(resumed.study) == history(arena.tune("minimax(depth=1)", "4x4").study)


def test_weights_that_a_range_has_moved_are_not_called_the_defaults():
    result = arena.tune(
        "minimax(depth=2)",
        ranges={"mine_1": [2, 3], "theirs_1": [2, 3], "mine_2": [20, 30], "theirs_2": [20, 30]},
    )
    assert (result.verdict, result.trials) == ("proved", 1) and "default" not in result.summary[0]


SCRIPT = """
@line_utility
def pressure(mine, theirs, *, fear=tunable(0.0, 0, 3)):
    return 0 if mine and theirs else mine**3 - fear * theirs**3

if {}:
    arena.tune("minimax(depth=2, utility=pressure)", out="run")
"""


@pytest.mark.slow
def test_a_scripts_function_plays_from_best_toml_if_the_script_is_guarded(write, python, cli):
    tuned = python(write("script.py", SCRIPT.format("__name__ == '__main__'")))
    assert (tuned.returncode, re.sub("Tuning: .*\n", "", tuned.stderr)) == (0, "")
    checked = cli("verify", "run/best.toml", "--seat", "O")
    assert (checked.exit_code, checked.stderr) == (0, "")
    write("script.py", SCRIPT.format(True))
    assert '__name__ == "__main__"' in cli("verify", "run/best.toml").stderr


def test_a_stored_trial_has_the_time_that_it_took(write):
    source = "import time\n@strategy\ndef bot(pos, w=tunable(1, 0, 3)):\n    time.sleep(0.05)\n"
    result = arena.tune(write("bot.py", source + "    return pos.moves"), trials=2, out="out")
    assert [trial.duration.total_seconds() >= 0.05 for trial in result.study.trials] == [True] * 2
