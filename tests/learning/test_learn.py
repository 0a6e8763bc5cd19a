import json
import shlex
import shutil
import tomllib
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest

import arena
from arena.errors import ArenaError
from arena.learning import course
from arena.learning.highlights import in_words
from arena.learning.pupil import Pupil
from arena.players.files import takes_file
from arena.tuning.judging import Judge
from tests import naive, naive_patterns

BOARD, QUICK = "5x5k4g", "minimax(depth=2, quiescence=True, utility=patterns)"


def learn(out="learned", **settings):
    return arena.learn(**{"player": QUICK, "board": BOARD, "games": 3000, "out": out} | settings)


def weights_in(folder):
    return Path(folder, "weights.json").read_text()


def test_it_learns_a_stronger_player_that_plays_from_anywhere(cli, monkeypatch):
    result = learn(board="connect4", games=10_000)
    assert result.verdict == "improved" and result.head_to_head["low"] > 0.05
    assert result.games == result.curve.games.iloc[-1] == 10_000
    assert result.curve.score.iloc[-1] > 0.6
    assert arena.player(result.player) == arena.player("learned/best.toml")
    check = tomllib.loads(Path("learned/best.toml").read_text())["check"]
    assert cli(*shlex.split(check)[1:]).stdout.count("stronger: ") == 1
    before = arena.player(result.player)
    shutil.move("learned", "moved")
    monkeypatch.chdir("moved")
    assert arena.player("best.toml") == before


@pytest.mark.parametrize("player", [QUICK, "win + search(nodes=50)"])
def test_one_seed_gives_the_same_weights_at_any_jobs(player):
    for jobs in (1, 2, 3):
        learn(f"on{jobs}", player=player, games=700, jobs=jobs)
    learn("other", player=player, games=700, seed=1)
    assert weights_in("on1") == weights_in("on2") == weights_in("on3") != weights_in("other")


def test_ctrl_c_keeps_what_it_has_and_the_same_command_ends_with_the_same_weights(monkeypatch):
    learn("whole")
    step = course.Course._learn_from

    def interrupted(self, *arguments):
        if self.games > 1000:
            raise KeyboardInterrupt
        step(self, *arguments)

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt) as interrupt:
        patch.setattr(course.Course, "_learn_from", interrupted)
        learn()
    assert "best.toml" in interrupt.value.__notes__[0]
    saved = tomllib.loads(Path("learned/best.toml").read_text())
    assert (saved["verdict"], saved["games"]) == ("unknown", 1310)
    assert "weights.json" in saved["player"] and arena.player("learned/best.toml")
    assert "not judged" in Path("learned/report.html").read_text()
    assert learn().games == 3000
    assert weights_in("learned") == weights_in("whole")


def test_a_time_limit_alone_is_all_used_and_with_games_it_cuts_them_short():
    whole = learn(games=None, time_limit=0.5)
    assert whole.games > 0 and whole.gains and not whole.advice
    cut = learn("cut", games=10**8, time_limit=0.2)
    assert 0 < cut.games < 10**8 and "time ran out" in cut.advice[0]


def test_a_time_limit_that_passes_during_a_checkpoint_is_still_all_used(monkeypatch):
    clock = SimpleNamespace(now=0)

    def slow_score(self, workers):
        clock.now += 100
        return 0.5

    def batch(self, workers, count):
        clock.now += 1

    monkeypatch.setattr(course, "time", SimpleNamespace(monotonic=lambda: clock.now))
    monkeypatch.setattr(course.Course, "_score", slow_score)
    monkeypatch.setattr(course.Course, "_learn_from", batch)
    assert not learn(games=None, time_limit=10).advice


def test_it_is_judged_on_the_openings_that_self_play_was_kept_from(monkeypatch):
    seen, judge, start = {}, Judge.judge, course.SelfPlay.__init__

    def judging(self, *arguments):
        [seen["judged"]] = self.openings.values()
        return judge(self, *arguments)

    def starting(self, game, syllabus, watch):
        seen["held out"] = syllabus.held_out
        start(self, game, syllabus, watch)

    monkeypatch.setattr(Judge, "judge", judging)
    monkeypatch.setattr(course.SelfPlay, "__init__", starting)
    learn(games=300)
    assert seen["judged"] == seen["held out"] and len(set(seen["judged"])) > 200
    assert len(Path("learned/openings.txt").read_text().splitlines()) == len(seen["judged"])


def test_where_nothing_is_gained_the_starting_player_is_kept(cli):
    done = cli("learn", "-p", "minimax(utility=patterns)", "--games", 300, "--out", "x", "--json")
    assert (done.exit_code, json.loads(done.stdout)["verdict"]) == (1, "not-improved")
    assert arena.player("x/best.toml") == arena.player("minimax(utility=patterns)")


@pytest.mark.parametrize(
    ("pool", "head_to_head", "verdict"),
    [(-0.01, 0.08, "improved"), (-0.05, 0.08, "not-improved"), (0.05, 0.01, "not-improved")],
)
def test_the_verdict_needs_a_gain_head_to_head_and_no_clear_loss(
    monkeypatch, pool, head_to_head, verdict
):
    judge = Judge.judge

    def judging(*arguments):
        judged = judge(*arguments)
        for test, gain in ((judged.pool, pool), (judged.head_to_head, head_to_head)):
            test |= {"gain": gain, "low": gain - 0.02, "high": gain + 0.02}
        return judged

    monkeypatch.setattr(Judge, "judge", judging)
    assert learn(games=10).verdict == verdict


def test_it_goes_on_from_a_file_and_fills_in_every_place():
    learn("first", games=300)
    first = 'minimax(depth=2, utility=patterns("first/weights.json"))'
    with_lines = first.replace('.json")', '.json") + lines')
    twice = f"seats(x={first}, o=block + {with_lines})"
    learn("second", player=twice, games=1)
    before, after = (np.array(json.loads(weights_in(f))["cells"]) for f in ("first", "second"))
    assert 0 < np.mean(before != after) < 0.5
    pupil = Pupil.of(arena.player(twice), arena.Game(BOARD))
    filled = str(pupil.with_file(takes_file("", "second/weights.json")))
    assert filled.count("second/weights.json") == 2 and "first/" not in filled


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"player": "minimax(depth=2)"}, "has no patterns to learn"),
        ({"games": 0}, "games must be"),
        ({"time_limit": -1}, "time_limit must be"),
    ],
)
def test_bad_settings_are_refused_and_nothing_is_written(settings, message):
    with pytest.raises(ArenaError, match=message):
        learn(**settings)
    assert not Path("learned").exists()


def test_a_folder_that_holds_something_else_is_left_alone(write):
    write("mine/weights.json", "precious")
    with pytest.raises(ArenaError, match=r"has a weights\.json but no run\.json"):
        learn("mine")
    learn(games=10)
    with pytest.raises(ArenaError, match="holds another run"):
        learn(games=20)
    Path("learned/course.npz").write_bytes(b"PK")
    with pytest.raises(ArenaError, match=r"course\.npz is damaged"):
        learn(games=10)


def test_the_report_draws_patterns_that_its_positions_really_have(cli):
    learn()
    twin, result = naive.board(BOARD), json.loads(Path("learned/run.json").read_text())["result"]
    assert len(result["highlights"]) > 5
    for each in result["highlights"]:
        number = naive_patterns.pattern(twin, each["cells"], each["cell"], each["side"])
        assert each["pattern"] == in_words(naive_patterns.PATTERNS[number])
        assert each["is_to_move"] == (naive.to_move(each["cells"]) == each["side"])
        assert each["is_playable"] == (each["cell"] in twin.moves(each["cells"]))
    page = Path("learned/report.html")
    page.unlink()
    assert cli("report", "learned").exit_code == 0
    assert "Learning curve" in page.read_text()
    assert page.read_text().count('class="safe"') == len(result["highlights"])


def test_a_pattern_in_words():
    assert in_words((8, 5, 0)) == [
        "two lines or more, two marks short",
        "two lines, three marks short",
    ]
