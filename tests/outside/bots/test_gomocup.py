"""Mock engines, each with one habit of real ones or one fault. Each should play as `first` does."""

import os
import shutil
import sys
from pathlib import Path
from unittest.mock import patch

import psutil
import pytest

import arena
from arena.support.system import join_command
from tests.tournament.same import assert_same_games
from tests.workers.waiting import wait_for

pytestmark = pytest.mark.slow

ENGINE = Path(__file__).with_name("samples") / "pbrain.py"


def engine(habit="", settings="seconds=0.01"):
    return f"gomocup({join_command([sys.executable, '-S', str(ENGINE), habit])!r}, {settings})"


def games_of(spec, board="6x6k5", **settings):
    return arena.run({"it": spec, "other": "random"}, board, **{"games": 2} | settings)


@pytest.mark.parametrize(
    "habit", ["", "chatters", "crlf", "cr", "fussy", "suggests", "drops", "garbles", "dawdles"]
)
def test_a_habit_costs_no_game(habit):
    settings = {"games": 1, "openings": 0 if habit == "dawdles" else 3}
    assert_same_games(games_of(engine(habit), **settings), games_of("first", **settings))


@pytest.mark.parametrize(("board", "openings"), [("5x7k5", 0), ("7x5k5", 2), ("gomoku", 5)])
def test_cells_are_the_same_on_any_shape_and_at_any_jobs(board, openings):
    expected = games_of("first", board, openings=openings)
    for jobs in (1, 2):
        assert_same_games(games_of(engine(), board, openings=openings, jobs=jobs), expected)


def test_in_a_chain_it_is_told_of_the_moves_that_it_did_not_make():
    chain = "mix(corner, {}, p=0.3)".format
    assert_same_games(games_of(chain(engine())), games_of(chain("first")))


def test_what_it_is_told():
    settings = {"games": 1, "moves": "c1 a2 f6", "jobs": 1, "move_timeout": 4}
    games_of(engine("logs", "seconds=0.25, nodes=500"), **settings)
    first, second = Path("heard.log").read_text().split("END\n")
    assert first.startswith("START 6\nINFO timeout_turn 250\n")
    assert "INFO rule 0\nINFO max_node 500\nBOARD\n2,0,1\n0,1,2\n5,5,1\n" in first
    assert "BOARD\n2,0,2\n0,1,1\n5,5,2\nDONE\nTURN " in second
    assert first.count("BOARD") == second.count("BOARD") == 1


@pytest.mark.parametrize(
    ("fault", "reason", "words"),
    [
        ("error", "error", "answered 'ERROR out of ideas'"),
        ("taken", "illegal", "and is taken"),
        ("outside", "illegal", "answered '99,0', which is off the board"),
        ("junk", "illegal", "answered 'I resign', which is no move"),
        ("crashes", "crash", "'MESSAGE this is the end' and 'no table'"),
        ("hangs", "timeout", "It last said 'MESSAGE still thinking'"),
        ("floods", "timeout", "It last said 'D"),
        ("endless", "illegal", "a line over the limit"),
    ],
)
def test_a_fault_forfeits_that_game_alone(fault, reason, words, write):
    last = write("last.py", "@strategy\ndef last(pos):\n    return pos.moves[-1]")
    settings = {"games": 1, "moves": "f6 a6", "move_timeout": 1.5, "jobs": 1}
    on_time, forfeit = arena.run({"it": engine(fault), "last": last}, "6x6k5", **settings).iloc
    assert (on_time.x, on_time.reason) == ("it", "line")
    assert (forfeit.winner, forfeit.reason, forfeit.plies) == ("X", reason, 3)
    assert words in forfeit.detail


def test_after_a_fault_in_the_middle_of_a_game_the_next_is_played():
    games, expected = (games_of(spec, games=6, jobs=1) for spec in (engine("error"), "first"))
    is_forfeit = games["reason"] == "error"
    assert games["plies"][is_forfeit].max() > 2 and is_forfeit.idxmax() < is_forfeit[::-1].idxmin()
    assert_same_games(games[~is_forfeit], expected[~is_forfeit])


@pytest.mark.parametrize(
    ("habit", "board", "words"),
    [
        ("small", "6x6k5", "answered START 6 with 'ERROR only 15x15'"),
        ("square", "5x7k5", "answered RECTSTART 7,5 with 'UNKNOWN RECTSTART'"),
    ],
)
def test_an_engine_that_refuses_the_board(habit, board, words):
    assert set(games_of(engine(habit), board, games=1)["detail"]) == {words}


@pytest.mark.parametrize("board", ["3x3", "6x7k5g", "5x5x5", "9x9k4", "connect4"])
def test_another_game_is_refused(board):
    with pytest.raises(arena.ArenaError, match="needs a flat board with five in a row"):
        games_of(engine(), board)


def test_a_path_alone_may_have_spaces_and_is_started_in_its_own_folder():
    path = Path("Ann's engines/pbrain-x")
    path.parent.mkdir()
    path.write_text(
        f"#!{sys.executable} -S\n" + ENGINE.read_text().replace('else ""', 'else "logs"')
    )
    path.chmod(0o755)
    assert_same_games(games_of(f'gomocup("{path}")'), games_of("first"))
    assert "INFO timeout_turn 100\n" in path.with_name("heard.log").read_text()
    with pytest.raises(arena.ArenaError, match="cannot run"):
        games_of("gomocup('pbrain-none')")


def test_no_engine_outlives_its_run():
    """Some spin for ever once their input ends."""
    own = shutil.copy(ENGINE, f"spinner{os.getpid()}.py")
    games_of(engine("spins").replace(str(ENGINE), own))
    wait_for(
        lambda: (
            not [p for p in psutil.process_iter(["cmdline"]) if own in (p.info["cmdline"] or ())]
        )
    )


def test_it_plays_in_compare_in_play_and_in_a_tuning(cli):
    assert arena.compare("medium", engine(), "6x6k5", elo1=400, max_pairs=12).faults == 0
    shown = cli("play", engine(), "-b", "6x6k5", "--plain", input="c3\nc4\nundo\nd4\nquit\n")
    assert shown.exit_code == 0 and shown.stdout.count("1 O [O]") == 2
    settings = {"goal": "score", "games": 2, "trials": 1}
    with patch("arena.tuning.judging.FEWEST_PAIRS", 4):
        tuned = arena.tune("minimax(depth=1)", "6x6k5", against=[engine()], **settings)
    assert tuned.gains[0]["default"] > 0.9


def test_it_is_never_proved():
    result = arena.verify(
        f"win + block + {engine(settings='nodes=9')}",
        "5x5",
        seat="O",
        position="XOXOXXOXOXOXOXOXOXOXO....",
    )
    assert result.verdict == "unknown" and "goes by the clock" in str(result)
